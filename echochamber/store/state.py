"""Small named values, such as generated keys, and large ones, such as trained weights."""

import secrets
import time
from datetime import timedelta

import sqlalchemy as sa

from echochamber.store.database import upsert
from echochamber.store.tables import blobs, state

_SPENT = "spent:"


def value(connection: sa.Connection, name: str) -> str | None:
    return connection.scalar(sa.select(state.c.value).where(state.c.name == name))


def set_value(connection: sa.Connection, name: str, text: str) -> None:
    upsert(connection, state, [{"name": name, "value": text}])


def note_change(connection: sa.Connection, name: str) -> None:
    """Give a value that it never had, so that a cache can tell that it is behind."""
    set_value(connection, name, secrets.token_hex(8))


def ensure_secret(connection: sa.Connection, name: str) -> str:
    row = {"name": name, "value": secrets.token_urlsafe(32)}
    upsert(connection, state, [row], keep_existing=True)
    return str(value(connection, name))


def take_value(connection: sa.Connection, name: str) -> str | None:
    """Remove a value and return it. Of two callers, only one gets it."""
    return connection.scalar(sa.delete(state).where(state.c.name == name).returning(state.c.value))


def spend(connection: sa.Connection, ticket: str, lifetime: timedelta) -> bool:
    """Note that a signed ticket is used up, until it would have expired anyway.

    Of two callers, only one gets True.
    """
    # Times of equal width sort as text. Each caller's random ending tells who wrote the row.
    now = int(time.time())
    expired = sa.and_(state.c.name.startswith(_SPENT), state.c.value < f"{now:012}")
    connection.execute(sa.delete(state).where(expired))
    mine = f"{now + int(lifetime.total_seconds()) + 1:012}{secrets.token_hex(8)}"
    upsert(connection, state, [{"name": _SPENT + ticket, "value": mine}], keep_existing=True)
    return value(connection, _SPENT + ticket) == mine


def is_spent(connection: sa.Connection, ticket: str) -> bool:
    return value(connection, _SPENT + ticket) is not None


def blob_version(connection: sa.Connection, name: str) -> str | None:
    return connection.scalar(sa.select(blobs.c.version).where(blobs.c.name == name))


def blob_versions(connection: sa.Connection, prefix: str) -> dict[str, str]:
    query = sa.select(blobs.c.name, blobs.c.version).where(blobs.c.name.startswith(prefix))
    return {row.name: row.version for row in connection.execute(query)}


def blob(connection: sa.Connection, name: str) -> bytes | None:
    return connection.scalar(sa.select(blobs.c.data).where(blobs.c.name == name))


def set_blob(connection: sa.Connection, name: str, data: bytes) -> None:
    upsert(connection, blobs, [{"name": name, "version": secrets.token_hex(8), "data": data}])


def delete_blob(connection: sa.Connection, name: str) -> None:
    connection.execute(sa.delete(blobs).where(blobs.c.name == name))
