"""Starting, finding and erasing readers' sessions."""

import secrets
import time
from datetime import timedelta

from itsdangerous import BadData, URLSafeTimedSerializer

from echochamber.errors import NotFoundError
from echochamber.services.library import Library, admin
from echochamber.services.reader.model import Preferences, Reader
from echochamber.store import sessions, state
from echochamber.store.sessions import Session

HANDOVER_MINUTES = 15
_SEEN_EVERY = 3600


def create_session(library: Library) -> str:
    token = secrets.token_urlsafe(32)
    with library.database.write() as connection:
        sessions.create(connection, token)
    return token


def by_token(library: Library, token: str) -> Reader | None:
    return by_key(library, sessions.digest(token))


def by_key(library: Library, key: str) -> Reader | None:
    with library.database.read() as connection:
        session = sessions.by_digest(connection, key)
    if session and time.time() - session.seen_at > _SEEN_EVERY:
        with library.database.write() as connection:
            sessions.update(connection, session.id, seen_at=time.time())
    return _reader(session) if session else None


def by_feed_token(library: Library, token: str) -> Reader:
    with library.database.read() as connection:
        if session := sessions.by_feed_token(connection, token):
            return _reader(session)
    raise NotFoundError("This feed address has been revoked, or never existed.")


def site_reader(library: Library, name: str, *, create: bool) -> Reader:
    """The reader that a site knows as `name`. One that it has not mentioned yet has no history."""
    if create:
        with library.database.write() as connection:
            return _reader(sessions.ensure_site_readers(connection, [name])[name])
    with library.database.read() as connection:
        session = sessions.of_site_readers(connection, [name]).get(name)
    return _reader(session) if session else Reader()


def set_feed(library: Library, reader: Reader, *, enabled: bool) -> str | None:
    """Any earlier address stops working."""
    token = secrets.token_urlsafe(24) if enabled else None
    with library.database.write() as connection:
        sessions.update(connection, reader.session_id, feed_token=token)
    return token


def handover_code(library: Library, reader: Reader) -> str:
    """For a link that lets one other browser become this reader."""
    return _handover_signer(library).dumps([reader.key, secrets.token_urlsafe(9)])


def by_handover_code(library: Library, code: str, *, spend: bool) -> Reader:
    gone = NotFoundError("This link has been used or has expired. Make a new one under Settings.")
    try:
        key, ticket = _handover_signer(library).loads(code, max_age=60 * HANDOVER_MINUTES)
    except BadData:
        raise gone from None
    if spend:
        with library.database.write() as connection:
            is_fresh = state.spend(connection, ticket, timedelta(minutes=HANDOVER_MINUTES))
    else:
        with library.database.read() as connection:
            is_fresh = not state.is_spent(connection, ticket)
    if is_fresh and (reader := by_key(library, key)):
        return reader
    raise gone


def erase(library: Library, reader: Reader) -> None:
    with library.database.write() as connection:
        sessions.delete(connection, reader.session_id)
    library.database.scrub()


def _handover_signer(library: Library) -> URLSafeTimedSerializer:
    return URLSafeTimedSerializer(admin.secret_key(library), salt="carry on once")


def _reader(session: Session) -> Reader:
    return Reader(
        session.id,
        Preferences(**session.preferences),
        session.feed_token,
        session.token_digest,
        is_site_reader=session.token_digest is None,
    )
