"""The browsers, apps and REST tokens that are linked to each session."""

import hashlib
from dataclasses import dataclass, fields
from typing import Any, Literal

import sqlalchemy as sa

from echochamber.store.tables import devices

Kind = Literal["browser", "app", "token", "earlier"]
"""`earlier` is the one token that a session had in the first release, and its cookies."""


@dataclass(frozen=True, slots=True)
class Device:
    id: int
    session_id: int
    kind: Kind
    user_agent: str | None
    admin_mark: str | None
    seen_at: float | None


_DEVICES = sa.select(*(devices.c[field.name] for field in fields(Device)))
_BY_DIGEST = _DEVICES.filter_by(secret_digest=sa.bindparam("digest"))


def digest(secret: str) -> str:
    """What is stored in place of a secret. Ours are long and random, so a fast hash will do."""
    return hashlib.sha256(secret.encode()).hexdigest()


def add(connection: sa.Connection, session_id: int, kind: Kind, secret: str, **values: Any) -> int:
    row = {"session_id": session_id, "kind": kind, "secret_digest": digest(secret), **values}
    return connection.execute(sa.insert(devices).returning(devices.c.id), row).scalar_one()


def by_digest(connection: sa.Connection, secret_digest: str) -> Device | None:
    row = connection.execute(_BY_DIGEST, {"digest": secret_digest}).first()
    return Device(*row) if row else None


def by_id(connection: sa.Connection, device_id: int) -> Device | None:
    row = connection.execute(_DEVICES.filter_by(id=device_id)).first()
    return Device(*row) if row else None


def of_session(connection: sa.Connection, session_id: int) -> list[Device]:
    query = _DEVICES.filter_by(session_id=session_id).order_by(devices.c.id)
    return [Device(*row) for row in connection.execute(query)]


def count_outside(connection: sa.Connection, session_id: int) -> int:
    query = sa.select(sa.func.count()).where(devices.c.session_id != session_id)
    return connection.scalar(query) or 0


def update(connection: sa.Connection, device_id: int, **values: Any) -> None:
    connection.execute(sa.update(devices).filter_by(id=device_id).values(values))


def delete(connection: sa.Connection, device_id: int) -> None:
    connection.execute(sa.delete(devices).filter_by(id=device_id))


def delete_outside(connection: sa.Connection, session_id: int) -> None:
    connection.execute(sa.delete(devices).where(devices.c.session_id != session_id))
