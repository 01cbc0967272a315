"""Sessions: anonymous readers, known by a token or by a site's own reader id."""

import hashlib
import time
from collections.abc import Sequence
from dataclasses import dataclass, fields
from typing import Any

import sqlalchemy as sa

from echochamber.store.database import rows_where_in, upsert
from echochamber.store.tables import marks, sessions, visits


@dataclass(frozen=True, slots=True)
class Session:
    id: int
    token_digest: str | None
    feed_token: str | None
    preferences: dict[str, Any]
    seen_at: float


_SESSIONS = sa.select(*(sessions.c[field.name] for field in fields(Session)))
_BY_DIGEST = _SESSIONS.filter_by(token_digest=sa.bindparam("digest"))


def digest(token: str) -> str:
    """What is stored in place of a token."""
    return hashlib.sha256(token.encode()).hexdigest()


def create(connection: sa.Connection, token: str) -> None:
    connection.execute(sa.insert(sessions).values(token_digest=digest(token), seen_at=time.time()))


def by_digest(connection: sa.Connection, token_digest: str) -> Session | None:
    return _first(connection, _BY_DIGEST, digest=token_digest)


def by_feed_token(connection: sa.Connection, token: str) -> Session | None:
    return _first(connection, _SESSIONS.filter_by(feed_token=token))


def for_update(connection: sa.Connection, session_id: int) -> Session | None:
    return _first(connection, _SESSIONS.filter_by(id=session_id).with_for_update())


def of_site_readers(connection: sa.Connection, readers: Sequence[str]) -> dict[str, Session]:
    query = _SESSIONS.add_columns(sessions.c.site_reader)
    rows = rows_where_in(connection, query, sessions.c.site_reader, readers)
    return {row[-1]: Session(*row[:-1]) for row in rows}


def ensure_site_readers(connection: sa.Connection, readers: Sequence[str]) -> dict[str, Session]:
    # In one order, or two batches on PostgreSQL could each wait for the other.
    distinct = sorted(set(readers))
    rows = [{"site_reader": reader, "seen_at": time.time()} for reader in distinct]
    upsert(connection, sessions, rows, keep_existing=True)
    return of_site_readers(connection, distinct)


def update(connection: sa.Connection, session_id: int, **values: Any) -> None:
    connection.execute(sa.update(sessions).filter_by(id=session_id).values(values))


def delete(connection: sa.Connection, session_id: int) -> None:
    connection.execute(sa.delete(sessions).filter_by(id=session_id))


def delete_idle_and_empty(connection: sa.Connection, before: float) -> None:
    connection.execute(
        sa.delete(sessions).where(
            sessions.c.seen_at < before,
            sessions.c.feed_token.is_(None),
            sa.cast(sessions.c.preferences, sa.Text) == "{}",
            ~sa.exists().where(visits.c.session_id == sessions.c.id),
            ~sa.exists().where(marks.c.session_id == sessions.c.id, marks.c.kind != "shown"),
        )
    )


def _first(connection: sa.Connection, query: sa.Select, **values: str) -> Session | None:
    row = connection.execute(query, values).first()
    return Session(*row) if row else None
