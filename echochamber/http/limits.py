"""How much one request may hold, and how often one address may ask."""

import threading
import time
from collections import Counter

from flask import current_app, request

from echochamber.errors import RateLimitError
from echochamber.http.access import adopt, current_reader, is_admin, library
from echochamber.services.reader import sessions
from echochamber.services.reader.model import Reader

MEGABYTE = 1024 * 1024
LARGEST_REQUEST = 16 * MEGABYTE
LARGEST_ADMIN_REQUEST = 128 * MEGABYTE
LARGEST_HISTORY = 64 * MEGABYTE
_BYTES_PER_ANALYSIS = 5000


class MinuteCounts:
    """A count for each key that starts again every minute."""

    def __init__(self) -> None:
        self._counts: Counter[tuple[str, str | None]] = Counter()
        self._ends = 0.0
        self._lock = threading.Lock()

    def add(self, key: tuple[str, str | None], amount: int) -> int:
        with self._lock:
            if time.monotonic() >= self._ends:
                self._counts, self._ends = Counter(), time.monotonic() + 60
            self._counts[key] += amount
            return self._counts[key] - amount


def count_analysis() -> None:
    amount = 1 + (request.content_length or 0) // _BYTES_PER_ANALYSIS
    _count("analyses", library().settings.analyses_per_minute, amount)


def new_session_token() -> str:
    _count("new sessions", library().settings.sessions_per_minute, 1)
    return sessions.create_session(library())


def acting_reader() -> Reader:
    """The browser's reader, with a session made for them if this is their first action."""
    if current_reader().id is None:
        adopt(sessions.by_token(library(), new_session_token()) or Reader())
    return current_reader()


def _count(what: str, limit: int, amount: int) -> None:
    counts = current_app.extensions.setdefault("minute_counts", MinuteCounts())
    if limit and not is_admin() and counts.add((what, request.remote_addr), amount) >= limit:
        raise RateLimitError(f"One address may have {limit:,} {what} a minute. Try again shortly.")
