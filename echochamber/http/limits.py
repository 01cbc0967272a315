"""How much one request may hold, and how often one address may ask."""

from flask import request

from echochamber.errors import RateLimitError
from echochamber.http import minute_counts
from echochamber.http.access import adopt, current_reader, is_admin, library
from echochamber.services.reader import devices, sessions
from echochamber.services.reader.model import Reader

MEGABYTE = 1024 * 1024
LARGEST_REQUEST = 16 * MEGABYTE
LARGEST_ADMIN_REQUEST = 128 * MEGABYTE
LARGEST_HISTORY = 64 * MEGABYTE
_BYTES_PER_ANALYSIS = 5000


def count_analysis() -> None:
    amount = 1 + (request.content_length or 0) // _BYTES_PER_ANALYSIS
    _count("analyses", library().settings.analyses_per_minute, amount)


def count_new_session() -> None:
    _count("new sessions", library().settings.sessions_per_minute, 1)


def new_session_token() -> str:
    count_new_session()
    return sessions.create_session(library())


def acting_reader() -> Reader:
    """The browser's reader, with a session made for them if this is their first action."""
    if current_reader().id is None:
        count_new_session()
        adopt(devices.start_session(library(), "browser"))
    return current_reader()


def _count(what: str, limit: int, amount: int) -> None:
    if limit and not is_admin() and minute_counts.add(what, amount) >= limit:
        raise RateLimitError(f"One address may have {limit:,} {what} a minute. Try again shortly.")
