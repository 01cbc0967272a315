"""The posts' extra columns, and which of them readers may see."""

from collections.abc import Iterable

import sqlalchemy as sa

from echochamber.store.database import upsert
from echochamber.store.tables import extra_columns

_LONGEST_NAME = 200
_EVERY = sa.select(extra_columns).order_by(extra_columns.c.name)


def every(connection: sa.Connection) -> dict[str, bool]:
    """Each name, and whether it is shown."""
    return {row.name: row.is_shown for row in connection.execute(_EVERY)}


def shown(connection: sa.Connection) -> list[str]:
    return list(connection.scalars(_EVERY.where(extra_columns.c.is_shown)))


def note(connection: sa.Connection, names: Iterable[str]) -> None:
    """A column may hold anything, such as e-mail addresses, so a new one is not shown."""
    rows = [{"name": name, "is_shown": False} for name in names if len(name) <= _LONGEST_NAME]
    upsert(connection, extra_columns, rows, keep_existing=True)


def set_shown(connection: sa.Connection, name: str, *, is_shown: bool) -> bool:
    """False if there is no such column."""
    statement = sa.update(extra_columns).filter_by(name=name).values(is_shown=is_shown)
    return connection.execute(statement).rowcount == 1
