"""Articles that wait for their date. Writers hold `changes.lock_library`."""

import time
from collections.abc import Sequence
from dataclasses import dataclass

import sqlalchemy as sa

from echochamber.sources.records import PostRecord
from echochamber.store.database import rows_where_in, upsert, where_in
from echochamber.store.origins import decoded_record
from echochamber.store.tables import scheduled_posts

_EVERY = sa.select(scheduled_posts).order_by(scheduled_posts.c.due_at, scheduled_posts.c.id)
_NEXT = sa.select(sa.func.min(scheduled_posts.c.due_at))


@dataclass(frozen=True)
class Scheduled:
    id: int
    """The post's, once it is published."""
    name: str
    """What the site knows it by."""
    due_at: float
    record: PostRecord
    saved_by: list[int]
    """The sessions that had saved it, if it was published once and then put off."""


def any_is_due(connection: sa.Connection) -> bool:
    first = connection.scalar(_NEXT)
    return first is not None and first <= time.time()


def every(connection: sa.Connection, due_by: float = float("inf")) -> list[Scheduled]:
    """The soonest first."""
    return list(
        map(_from_row, connection.execute(_EVERY.where(scheduled_posts.c.due_at <= due_by)))
    )


def by_id(connection: sa.Connection, post_id: int) -> Scheduled | None:
    return next(map(_from_row, connection.execute(_EVERY.filter_by(id=post_id))), None)


def by_name(connection: sa.Connection, names: Sequence[str]) -> dict[str, Scheduled]:
    rows = rows_where_in(connection, _EVERY, scheduled_posts.c.name, names)
    return {row.name: _from_row(row) for row in rows}


def put(connection: sa.Connection, articles: Sequence[Scheduled]) -> None:
    upsert(connection, scheduled_posts, list(map(vars, articles)))


def delete(connection: sa.Connection, ids: Sequence[int]) -> int:
    return where_in(connection, sa.delete(scheduled_posts), scheduled_posts.c.id, ids).rowcount


def _from_row(row: sa.Row) -> Scheduled:
    return Scheduled(row.id, row.name, row.due_at, decoded_record(row.record), row.saved_by)
