"""Moving a browser between sessions: by the admin's sign-in, by a link, or from an old cookie.

Each move gives the browser a new secret, so that copies of its cookie do not move with it.
"""

import secrets
from collections.abc import Mapping
from dataclasses import dataclass
from datetime import timedelta
from typing import Any

import sqlalchemy as sa
from itsdangerous import BadData, URLSafeTimedSerializer

from echochamber.errors import NotFoundError
from echochamber.services.library import Library, admin
from echochamber.services.reader.devices import link
from echochamber.store import sessions, state
from echochamber.store.sessions import OWNER, Session, devices, visits
from echochamber.store.sessions.devices import Device

LINK_MINUTES = 15
_SPENT_LINK = "This link has been used or has expired. Make a new one under Settings."


@dataclass(frozen=True)
class SignIn:
    secret: str
    left_behind: int
    """How many other devices stay with the session that the browser had."""


def sign_in(library: Library, browser: Device | None) -> SignIn:
    """Lead the browser to the owner's session, with all that it has read.

    The first session to sign in becomes the owner's. Later, only the browser itself moves,
    since the other devices of its session may be somebody else's.
    """
    mark = admin.admin_mark(library)
    with library.database.write() as connection:
        own = sessions.for_update(connection, browser.session_id) if browser else None
        owner_id, left_behind = _owner_id(connection, own), 0
        if browser:
            devices.delete(connection, browser.id)
        if own and own.id != owner_id:
            left_behind = len(devices.of_session(connection, own.id))
            _merge(connection, own, owner_id, keep=left_behind > 0)
        return SignIn(link(connection, owner_id, "browser", mark), left_behind)


def sign_out(library: Library, browser: Device) -> str:
    """The secret with which it stays linked, as a reader."""
    with library.database.write() as connection:
        devices.delete(connection, browser.id)
        return link(connection, browser.session_id, "browser")


def owner_id(library: Library, *, create: bool) -> int | None:
    if create:
        with library.database.write() as connection:
            return _owner_id(connection, None)
    with library.database.read() as connection:
        return owner.id if (owner := sessions.owner(connection)) else None


def link_code(library: Library, maker: Device) -> str:
    """Lets one other browser join the maker's session, while the maker is still linked."""
    return _signer(library).dumps([maker.id, secrets.token_urlsafe(9)])


def check_link(library: Library, code: str) -> None:
    maker_id, ticket = _opened(library, code)
    with library.database.read() as connection:
        if state.is_spent(connection, ticket) or not devices.by_id(connection, maker_id):
            raise NotFoundError(_SPENT_LINK)


def follow_link(library: Library, code: str, browser: Device | None) -> str:
    """The browser's new secret. A link neither gives the admin's rights nor takes them."""
    maker_id, ticket = _opened(library, code)
    with library.database.write() as connection:
        maker = devices.by_id(connection, maker_id)
        if not maker or not state.spend(connection, ticket, timedelta(minutes=LINK_MINUTES)):
            raise NotFoundError(_SPENT_LINK)
        if browser:
            devices.delete(connection, browser.id)
        return link(
            connection, maker.session_id, "browser", browser.admin_mark if browser else None
        )


def from_first_release(library: Library, cookie: Mapping[str, Any], lifetime: timedelta) -> str:
    """The secret of a device for a cookie of the first release, which named only a session.

    The same cookie always gives the same secret, and makes a device only once, so it cannot bring
    back a browser that was unlinked. That release gave each browser its own CSRF token.
    """
    key, mark = cookie.get("reader"), admin.admin_mark(library)
    is_admin = admin.same_secret(cookie.get("admin", ""), mark)
    secret = devices.digest(f"{admin.secret_key(library)} {key} {cookie.get('csrf_token')}")
    with library.database.write() as connection:
        earlier = devices.by_digest(connection, key) if key else None
        is_known = earlier.kind == "earlier" if earlier else is_admin and not key
        if is_known and state.spend(connection, devices.digest(secret), lifetime):
            session_id = earlier.session_id if earlier else sessions.create(connection)
            devices.add(
                connection, session_id, "browser", secret, admin_mark=mark if is_admin else None
            )
            if is_admin:
                _own_unless_taken(connection, session_id)
    return secret


def _owner_id(connection: sa.Connection, first: Session | None) -> int:
    if owner := sessions.owner(connection):
        return owner.id
    session_id = first.id if first else sessions.create(connection)
    sessions.update(connection, session_id, role=OWNER)
    return session_id


def _own_unless_taken(connection: sa.Connection, session_id: int) -> None:
    """Two admins' browsers may have had a session each. Only a sign-in merges them."""
    if owner := sessions.owner(connection):
        if visits.count(connection, owner.id):
            return
        sessions.update(connection, owner.id, role=None)
    sessions.update(connection, session_id, role=OWNER)


def _merge(connection: sa.Connection, source: Session, owner_id: int, *, keep: bool) -> None:
    """Lists such as mutes are joined. Where any other choice differs, the owner's stands."""
    owner = sessions.for_update(connection, owner_id)
    assert owner
    merged = source.preferences | owner.preferences
    for name in source.preferences.keys() & owner.preferences.keys():
        if isinstance(merged[name], list):
            merged[name] = list(dict.fromkeys(merged[name] + source.preferences[name]))
        elif isinstance(merged[name], dict):
            merged[name] = source.preferences[name] | merged[name]
    sessions.update(connection, owner_id, preferences=merged)
    sessions.copy_reading(connection, source.id, owner_id)
    if not keep:
        sessions.delete(connection, source.id)
        sessions.update(connection, owner_id, feed_token=owner.feed_token or source.feed_token)


def _opened(library: Library, code: str) -> tuple[int, str]:
    try:
        maker_id, ticket = _signer(library).loads(code, max_age=60 * LINK_MINUTES)
    except BadData:
        raise NotFoundError(_SPENT_LINK) from None
    return maker_id, ticket


def _signer(library: Library) -> URLSafeTimedSerializer:
    return URLSafeTimedSerializer(admin.secret_key(library), salt="link a browser")
