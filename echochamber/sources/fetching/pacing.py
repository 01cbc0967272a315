"""When each request to a server may start."""

import math
import threading
import time

from echochamber.sources.addresses import outlet_of
from echochamber.sources.fetching.guard import is_public
from echochamber.sources.fetching.responses import BusyError, Limits

# Reddit allows one feed request a minute.
_RATIONS = {"reddit.com": 61.0}


class Turns:
    """The turns of one server's requests."""

    def __init__(self, host: str, limits: Limits) -> None:
        self.places = threading.Semaphore(limits.at_once)
        self.ration = _RATIONS.get(host)
        self._host, self._longest_wait = host, limits.longest_wait
        self._interval = self.ration or (0 if _is_own(host) else limits.interval)
        self._next_start = self._paused_until = 0.0
        self._promised: dict[str, float] = {}
        self._lock = threading.Lock()

    def take(self, url: str) -> float:
        """Seconds to wait. A request that is sent away from a rationed host keeps its turn."""
        with self._lock:
            now = time.time()
            if not self.ration and self._paused_until - now > self._longest_wait:
                raise self.busy(self._paused_until - now)
            if (start := self._promised.pop(url, None)) is None:
                start = max(now, self._next_start, self._paused_until)
                self._next_start = start + self._interval
            start = max(now, start, self._paused_until)
            if self.ration:
                if start - now > self._longest_wait:
                    self._promised[url] = start
                    raise self.busy(start - now)
                self._paused_until = start + self.ration
            return start - now

    def pause(self, seconds: float | None) -> None:
        if seconds:
            with self._lock:
                self._paused_until = max(self._paused_until, time.time() + seconds)

    def busy(self, seconds: float, status: int | None = None) -> BusyError:
        """`status` is that of the server's refusal, if it was asked."""
        cause = "allows one request a minute" if self.ration else "has no quota left"
        cause = f"answered {status}: it is busy, or its quota is used up" if status else cause
        message = f"{self._host} {cause}; try again in {math.ceil(seconds / 60)} min"
        return BusyError(message, seconds, was_asked=bool(status), is_routine=bool(self.ration))


def rationed_site(url: str) -> str | None:
    """All the host names of such a site share one ration."""
    site = ".".join((outlet_of(url) or "").split(".")[-2:])
    return site if site in _RATIONS else None


def _is_own(host: str) -> bool:
    """The user's own machines need no pacing."""
    try:
        return not is_public(host)
    except ValueError:
        return host == "localhost"
