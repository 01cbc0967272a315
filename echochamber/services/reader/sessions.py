"""Starting, finding and erasing readers' sessions."""

import secrets
import time

from echochamber.errors import NotFoundError
from echochamber.services.library import Library
from echochamber.services.reader.model import Preferences, Reader
from echochamber.store import sessions
from echochamber.store.sessions import Session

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


def erase(library: Library, reader: Reader) -> None:
    with library.database.write() as connection:
        sessions.delete(connection, reader.session_id)
    library.database.scrub()


def _reader(session: Session) -> Reader:
    return Reader(
        session.id,
        Preferences(**session.preferences),
        session.feed_token,
        session.token_digest,
        is_site_reader=session.token_digest is None,
    )
