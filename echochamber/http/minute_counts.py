"""How often each address has done something in this minute, in this process."""

import threading
import time
from collections import Counter

from flask import current_app, request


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


def add(what: str, amount: int) -> int:
    """The asking address's count before this was added."""
    counts = current_app.extensions.setdefault("minute_counts", MinuteCounts())
    return counts.add((what, request.remote_addr), amount)
