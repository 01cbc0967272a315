"""The one HTTP client: patient with busy hosts, and wary of addresses that come from content."""

import threading
import time
from collections.abc import Callable, Mapping
from dataclasses import replace
from email.message import Message
from http.cookiejar import CookieJar
from io import BytesIO
from typing import Any
from urllib.parse import urlencode, urlsplit
from urllib.request import Request
from urllib.response import addinfourl

from echochamber.errors import SourceError
from echochamber.sources.addresses import basic_login, web_url, without_login
from echochamber.sources.fetching.guard import Resolver, resolve_by_dns
from echochamber.sources.fetching.pacing import Turns, rationed_site
from echochamber.sources.fetching.responses import (
    BrokenConnectionError,
    Limits,
    PassingError,
    Response,
)

_HEADERS = {"User-Agent": "Echochamber (self-hosted feed reader)", "Accept-Encoding": "gzip"}
_MOVES = (301, 308)
_REDIRECTS = (*_MOVES, 302, 303, 307)
_PASSING_FAULTS = (429, 500, 502, 503, 504)
_UNSTATED_PAUSE = 60.0

Server = tuple[str, int | None]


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
        self._turns: dict[Server, Turns] = {}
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

        `named` is the address that an admin gave. Only its host and port may be private, and
        only they get its login. Cookies last until the redirects end.
        """
        url = without_login(url)
        if params:
            url += ("&" if "?" in url else "?") + urlencode(params)
        sent = {**_HEADERS, **(headers or {})}
        link, base, cookies = url, "", CookieJar()
        moved_to, is_moving = None, True
        for _ in range(self.limits.redirects + 1):
            target = web_url(without_login(link), base)
            if target is None:
                raise SourceError("only http(s) addresses are fetched")
            if urlsplit(target)[:2] != urlsplit(url)[:2]:
                sent.pop("Authorization", None)
            moved_to = target if base and is_moving else moved_to
            is_named = named is not None and _server(target) == _server(named)
            request = Request(target, headers=_login(named or "", target) if is_named else {})
            cookies.add_cookie_header(request)
            response = self._get_patiently(
                target, sent | dict(request.header_items()), is_named, is_redirect=bool(base)
            )
            if response.status not in _REDIRECTS:
                # Redirects that come back to their start were there only to set a cookie.
                return replace(response, moved_to=None if target == url else moved_to)
            cookies.extract_cookies(_for_cookie_jar(response), request)
            is_moving &= response.status in _MOVES
            link, base = _location(response), target
        raise SourceError(f"{response.host} redirects more than {self.limits.redirects} times")

    def _get_patiently(
        self, url: str, headers: Mapping[str, str], is_named: bool, *, is_redirect: bool
    ) -> Response:
        from echochamber.sources.fetching.exchange import exchange

        server = (site, None) if (site := rationed_site(url)) else _server(url)
        with self._lock:
            turns = self._turns.setdefault(server, Turns(server[0], self.limits))
        attempts = 1 if turns.ration else self.limits.attempts
        for attempt in range(attempts):
            with turns.places:
                # Sent away between two redirects, a request would start over and never arrive.
                turn = 0 if turns.ration and is_redirect else turns.take(url)
                if (wait := max(turn, (2**attempt - 1) / 2)) > 0:
                    self._sleep(wait)
                try:
                    response = exchange(
                        url, headers, self.limits, self._resolve, may_be_private=is_named
                    )
                except BrokenConnectionError as error:
                    failure: SourceError = error
                    continue
                failed = response.status in _PASSING_FAULTS
                pause = (failed and response.retry_after()) or response.quota_reset()
                if response.status == 429 and attempt == attempts - 1:
                    pause = pause or _UNSTATED_PAUSE
                turns.pause(pause)
            if not failed:
                return response
            failure = response.error(retry_after=pause)
            if pause and (response.status == 429 or pause > self.limits.longest_wait):
                failure = turns.busy(pause, response.status)
            if pause and isinstance(failure, PassingError):
                failure.is_binding = bool(response.retry_after())
                if pause > self.limits.longest_wait:
                    break
        raise failure


def _login(named: str, target: str) -> dict[str, str]:
    """A password that was given for https is never sent in the clear."""
    login = basic_login(named)
    is_safe = target.startswith("https:") or named.startswith("http:")
    return {"Authorization": login} if login and is_safe else {}


def _for_cookie_jar(response: Response) -> Any:
    headers = Message()
    for cookie in response.cookies:
        headers["Set-Cookie"] = cookie
    return addinfourl(BytesIO(), headers, response.url)


def _server(url: str) -> Server:
    """The usual ports count as one, so that a host may move from http to https."""
    parts = urlsplit(url)
    return parts.hostname or "", None if parts.port in (80, 443) else parts.port


def _location(response: Response) -> str:
    """Headers are read as Latin-1, but servers write addresses in UTF-8."""
    return response.headers.get("location", "").encode("latin-1").decode(errors="replace")
