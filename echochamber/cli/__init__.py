"""The commands, for `flask` and for `echochamber`.

Each imports what it needs when it runs, so that `--help` and light commands start at once.
"""

import click

from echochamber.cli import columns, lenses, outlets, panels, posts, server, sources, topics
from echochamber.cli.server import app_for_flask_command

__all__ = ["COMMANDS", "app_for_flask_command", "main"]

COMMANDS: list[click.Command] = [
    server.serve,
    server.worker,
    server.token,
    server.backup,
    server.restore,
    posts.demo,
    posts.import_files,
    posts.pull,
    sources.sources,
    outlets.outlets,
    columns.columns,
    lenses.fit_axes,
    lenses.lenses,
    topics.topics,
    topics.compare,
    lenses.export,
    lenses.standalone_map,
    panels.analyze,
    panels.train,
    panels.evaluate,
]


@click.group(commands=[*COMMANDS, server.run])
@click.version_option(package_name="echochamber")
def main() -> None:
    """Echochamber shows you your reading bubble and leads you out of it."""
