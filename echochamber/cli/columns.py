"""The posts' extra columns."""

from __future__ import annotations

from typing import TYPE_CHECKING

import click

from echochamber.cli.common import json_option, print_json, print_table, say, with_library

if TYPE_CHECKING:
    from echochamber.services.library import Library


@click.group()
def columns() -> None:
    """Choose which of the posts' extra columns readers may see."""


@columns.command("list")
@json_option
@with_library
def list_columns(library: Library, as_json: bool) -> None:
    """List the extra columns, and who sees each."""
    from echochamber.services.library.columns import listed

    found = listed(library).items()
    if as_json:
        print_json([{"name": name, "shown": shown} for name, shown in found])
    else:
        print_table(
            ("Column", "Seen by"),
            [(name, "everyone" if shown else "the admin") for name, shown in found],
        )


@columns.command()
@click.argument("name")
@with_library
def show(library: Library, name: str) -> None:
    """Let everyone see a column, on the map and over REST."""
    from echochamber.services.library.columns import set_shown

    set_shown(library, name, is_shown=True)
    say(f"Everyone now sees “{name}”.")


@columns.command()
@click.argument("name")
@with_library
def hide(library: Library, name: str) -> None:
    """Keep a column to the admin again."""
    from echochamber.services.library.columns import set_shown

    set_shown(library, name, is_shown=False)
    say(f"Only the admin now sees “{name}”.")
