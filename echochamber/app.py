"""The application factory."""

import click
from flask import Flask
from flask.cli import FlaskGroup

from echochamber import cli
from echochamber.config import Settings, load_settings


def create_app(settings: Settings | None = None) -> Flask:
    """Under `flask fit-axes` and its like, this loads only what commands need."""
    context = click.get_current_context(silent=True)
    if settings is not None or context is None:
        from echochamber.server import build_app

        app = build_app(settings or load_settings())
    elif isinstance(context.command, FlaskGroup):
        # `flask` is looking for one of our commands, which opens the library for itself.
        app = Flask(__name__)
    else:
        app = cli.app_for_flask_command()
    for command in cli.COMMANDS:
        app.cli.add_command(command)
    return app
