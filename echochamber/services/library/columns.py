"""Which of the posts' extra columns readers may see. Until one is shown, it is the admin's."""

from collections.abc import Mapping
from typing import Any

from echochamber.errors import NotFoundError
from echochamber.services.library import Library
from echochamber.store import extra_columns


def listed(library: Library) -> dict[str, bool]:
    """Every column, and whether it is shown."""
    with library.database.read() as connection:
        return extra_columns.every(connection)


def set_shown(library: Library, name: str, *, is_shown: bool) -> None:
    with library.database.write() as connection:
        if not extra_columns.set_shown(connection, name, is_shown=is_shown):
            raise NotFoundError(f"No post has a column “{name}”.")


def for_readers(library: Library, metadata: Mapping[str, Any]) -> dict[str, Any]:
    with library.database.read() as connection:
        return {
            name: metadata[name] for name in extra_columns.shown(connection) if name in metadata
        }
