"""Named lenses. A refit replaces the row under a new version, so it swaps in whole."""

from dataclasses import asdict, dataclass, fields
from typing import Any

import sqlalchemy as sa

from echochamber.store.database import upsert
from echochamber.store.tables import lenses

DEFAULT_LENS = "default"


@dataclass(frozen=True, slots=True)
class StoredLens:
    name: str
    version: str
    options: dict[str, Any]
    automatic: bool
    """Fitted with no options, so it may be refitted without asking."""
    on_sample: bool
    fitted_posts: int
    library_posts: int
    change: int
    languages: list[str]
    fitted_at: float


_EVERY = sa.select(*(lenses.c[field.name] for field in fields(StoredLens))).order_by(
    lenses.c.name != DEFAULT_LENS, lenses.c.name
)


def every(connection: sa.Connection) -> dict[str, StoredLens]:
    """By name, the default first."""
    return {row.name: StoredLens(*row) for row in connection.execute(_EVERY)}


def data(connection: sa.Connection, version: str) -> bytes:
    return connection.execute(sa.select(lenses.c.data).filter_by(version=version)).scalar_one()


def save(connection: sa.Connection, lens: StoredLens, archive: bytes) -> None:
    upsert(connection, lenses, [asdict(lens) | {"data": archive}])


def delete(connection: sa.Connection, name: str) -> bool:
    return connection.execute(sa.delete(lenses).filter_by(name=name)).rowcount == 1
