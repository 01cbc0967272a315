"""Named lenses. A refit replaces the row under a new version, so it swaps in whole."""

from dataclasses import asdict, dataclass, fields
from typing import Any, NamedTuple

import orjson
import sqlalchemy as sa

from echochamber.lens.model import Lens
from echochamber.store import state
from echochamber.store.database import upsert
from echochamber.store.tables import blobs, changes, lenses

DEFAULT_LENS = "default"
_TOPIC_NAMES = "topic_names"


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


class CatalogVersion(NamedTuple):
    """All that a lens's catalog depends on."""

    lens_name: str
    lens_version: str
    weights: str | None
    change: int

    def places_like(self, other: "CatalogVersion") -> bool:
        """The same lens and weights, whatever posts have changed between the two."""
        return self._replace(change=other.change) == other


_DEFAULT_FIRST = (lenses.c.name != DEFAULT_LENS, lenses.c.name)
_EVERY = sa.select(*(lenses.c[field.name] for field in fields(StoredLens))).order_by(
    *_DEFAULT_FIRST
)
_CATALOG_VERSION = (
    sa.select(
        lenses.c.name,
        lenses.c.version,
        sa.select(blobs.c.version).filter_by(name=sa.bindparam("weights")).scalar_subquery(),
        sa.select(sa.func.coalesce(sa.func.max(changes.c.number), 0)).scalar_subquery(),
    )
    .order_by(lenses.c.name != sa.bindparam("name"), *_DEFAULT_FIRST)
    .limit(1)
)


def every(connection: sa.Connection) -> dict[str, StoredLens]:
    """By name, the default first."""
    return {row.name: StoredLens(*row) for row in connection.execute(_EVERY)}


def catalog_version(
    connection: sa.Connection, name: str | None, weights: str
) -> CatalogVersion | None:
    """Of the lens of that name, or else the first. Every request asks, so it is one query."""
    row = connection.execute(_CATALOG_VERSION, {"name": name or "", "weights": weights}).first()
    return CatalogVersion(*row) if row else None


def data(connection: sa.Connection, version: str) -> bytes:
    return connection.execute(sa.select(lenses.c.data).filter_by(version=version)).scalar_one()


def save(connection: sa.Connection, lens: StoredLens, archive: bytes) -> None:
    upsert(connection, lenses, [asdict(lens) | {"data": archive}])


def layout_blob(name: str) -> str:
    return f"layout/{name}"


def delete(connection: sa.Connection, name: str) -> bool:
    """With its layout and its topics' names, since a new lens numbers its topics from 1 again."""
    state.delete_blob(connection, layout_blob(name))
    set_topic_names(connection, name, {})
    return connection.execute(sa.delete(lenses).filter_by(name=name)).rowcount == 1


def topic_names(connection: sa.Connection, lens: str) -> dict[int, str]:
    """Those that the admin has given, by topic id."""
    return dict(orjson.loads(state.value(connection, f"{_TOPIC_NAMES} {lens}") or "[]"))


def set_topic_names(connection: sa.Connection, lens: str, names: dict[int, str]) -> None:
    state.set_value(connection, f"{_TOPIC_NAMES} {lens}", orjson.dumps([*names.items()]).decode())


def topic_labels(connection: sa.Connection, name: str, lens: Lens) -> list[str]:
    """The lens's own, with the admin's names in their place."""
    given = topic_names(connection, name)
    return [given.get(*pair) for pair in zip(lens.topics.ids, lens.topics.labels, strict=True)]
