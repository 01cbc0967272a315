"""The one HTTP client: patient with busy hosts, and wary of addresses that come from content."""

import math
import threading
import time
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from urllib.parse import urlencode, urlsplit

from echochamber.errors import SourceError
from echochamber.sources.addresses import web_url
from echochamber.sources.fetching.guard import Resolver, is_public, resolve_by_dns
from echochamber.sources.fetching.responses import BrokenConnectionError, Limits, Response

_HEADERS = {"User-Agent": "Echochamber (self-hosted feed reader)", "Accept-Encoding": "gzip"}
_REDIRECTS = (301, 302, 303, 307, 308)
_PASSING_FAULTS = (429, 500, 502, 503, 504)
_UNSTATED_PAUSE = 60.0

Server = tuple[str, int | None]


@dataclass
class _Queue:
    """The turns of one server's requests."""

    places: threading.Semaphore
    next_start: float = 0
    paused_until: float = 0


class HttpClient:
    """Share one between all threads: it is what paces them."""

    def __init__(
        self,
        limits: Limits | None = None,
        *,
        resolve: Resolver = resolve_by_dns,
        sleep: Callable[[float], None] = time.sleep,
    ) -> None:
        self.limits = limits or Limits()
        self._resolve = resolve
        self._sleep = sleep
        self._queues: dict[Server, _Queue] = {}
        self._lock = threading.Lock()

    def get(
        self,
        url: str,
        *,
        named: str | None = None,
        params: Mapping[str, str | int] | None = None,
        headers: Mapping[str, str] | None = None,
    ) -> Response:
        """Follow redirects and retry passing faults. Other statuses are the caller's to judge.

        `named` is the address that an admin gave. Only its host and port may be private.
        """
        if params:
            url += ("&" if "?" in url else "?") + urlencode(params)
        sent = {**_HEADERS, **(headers or {})}
        link, base = url, ""
        for _ in range(self.limits.redirects + 1):
            target = web_url(link, base)
            if target is None:
                raise SourceError("only http(s) addresses are fetched")
            if urlsplit(target)[:2] != urlsplit(url)[:2]:
                sent.pop("Authorization", None)
            is_named = named is not None and _server(target) == _server(named)
            response = self._get_patiently(target, sent, is_named)
            if response.status not in _REDIRECTS:
                return response
            link, base = _location(response), target
        raise SourceError(f"{response.host} redirects more than {self.limits.redirects} times")

    def _get_patiently(self, url: str, headers: Mapping[str, str], is_named: bool) -> Response:
        from echochamber.sources.fetching.exchange import exchange

        server = _server(url)
        with self._lock:
            queue = self._queues.setdefault(
                server, _Queue(threading.Semaphore(self.limits.at_once))
            )
        for attempt in range(self.limits.attempts):
            with queue.places:
                self._wait_turn(queue, server[0], back_off=(2**attempt - 1) / 2)
                try:
                    response = exchange(
                        url, headers, self.limits, self._resolve, may_be_private=is_named
                    )
                except BrokenConnectionError as error:
                    failure: SourceError = error
                    continue
                failed = response.status in _PASSING_FAULTS
                pause = (failed and response.retry_after()) or response.quota_reset()
                self._pause(queue, pause)
            if not failed:
                return response
            pause = pause or (_UNSTATED_PAUSE if response.status == 429 else None)
            failure = response.error(retry_after=pause)
        raise failure

    def _wait_turn(self, queue: _Queue, host: str, back_off: float) -> None:
        with self._lock:
            now = time.monotonic()
            pause = queue.paused_until - now
            if pause > self.limits.longest_wait:
                minutes = math.ceil(pause / 60)
                raise SourceError(f"{host}'s quota is used up; try again in {minutes} min", pause)
            start = max(now, queue.next_start, queue.paused_until)
            queue.next_start = start + (0 if _is_own(host) else self.limits.interval)
        if (wait := max(start - now, back_off)) > 0:
            self._sleep(wait)

    def _pause(self, queue: _Queue, seconds: float | None) -> None:
        if seconds:
            with self._lock:
                queue.paused_until = max(queue.paused_until, time.monotonic() + seconds)


def _server(url: str) -> Server:
    """The usual ports count as one, so that a host may move from http to https."""
    parts = urlsplit(url)
    return parts.hostname or "", None if parts.port in (80, 443) else parts.port


def _location(response: Response) -> str:
    """Headers are read as Latin-1, but servers write addresses in UTF-8."""
    return response.headers.get("location", "").encode("latin-1").decode(errors="replace")


def _is_own(host: str) -> bool:
    """The user's own machines need no pacing."""
    try:
        return not is_public(host)
    except ValueError:
        return host == "localhost"
