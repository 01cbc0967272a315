"""The application factory."""

import click
from flask import Flask
from flask.cli import FlaskGroup

from echochamber import cli
from echochamber.config import Settings, load_settings
from echochamber.paths import ROOT


def create_app(settings: Settings | None = None) -> Flask:
    """Under `flask fit-axes` and its like, this loads only what commands need."""
    app = Flask(__name__, static_folder=ROOT / "static", template_folder=ROOT / "templates")
    for command in cli.COMMANDS:
        app.cli.add_command(command)
    context = click.get_current_context(silent=True)
    if settings is None and context is not None and isinstance(context.command, FlaskGroup):
        # `flask` is looking for one of our commands, which opens the library for itself.
        return app
    with cli.one_line_errors(enabled=context is not None):
        _serve_from(app, settings or load_settings())
    if context is not None and context.info_name == "run":
        cli.announce(app, context.params["host"], context.params["port"])
    return app


def _serve_from(app: Flask, settings: Settings) -> None:
    from echochamber import api, web
    from echochamber.services.library import Library

    web.set_up(app, Library(settings))
    api.set_up(app)
