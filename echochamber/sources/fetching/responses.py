"""What the HTTP client hands back, and the limits that it works within."""

import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import UTC, datetime
from http.client import responses
from typing import Any, Self
from urllib.parse import urlsplit

from echochamber.errors import InputError, SourceError
from echochamber.sources.dates import date_or_none
from echochamber.sources.values import as_number, parse_json

_CHARSET = re.compile(r"""charset\s*=\s*["']?([\w.:-]+)""", re.IGNORECASE)
_MAX_AGE = re.compile(r'(?<![\w-])max-age\s*=\s*"?(\d{1,12})')
_QUOTAS = ("x-ratelimit-client", "x-ratelimit-user", "x-ratelimit-", "ratelimit-")
_UNSTATED_RESET = 3_600.0
_LONGEST_PAUSE = 86_400.0


@dataclass(frozen=True)
class Limits:
    connect_seconds: float = 10
    total_seconds: float = 60
    """For one request. Hacker News has taken 41 s over a large thread."""
    most_bytes: int = 20_000_000
    """After decompression."""
    redirects: int = 5
    attempts: int = 3
    longest_wait: float = 30
    """A host that asks for a longer pause ends the pull instead."""
    at_once: int = 4
    """Requests to one host."""
    interval: float = 0.35
    """Seconds between requests to one public host: Lemmy allows 180 a minute."""


class PassingError(SourceError):
    """A fault that may be gone by the next pull."""

    is_binding = False
    """`retry_after` comes from a Retry-After header, and not from a quota or a guess."""


class BusyError(PassingError):
    """The host is not to be asked for `retry_after` seconds. That is a wait, and no failure."""

    def __init__(
        self, message: str, retry_after: float, *, was_asked: bool = True, is_routine: bool = False
    ) -> None:
        super().__init__(message, retry_after)
        self.was_asked = was_asked
        self.is_routine = is_routine


class GoneError(SourceError):
    """A feed has ended for good."""


class BrokenConnectionError(PassingError):
    """A reply broke off, which another attempt may cure."""


class MissingError(SourceError):
    """The host works, but has nothing at this address."""


@dataclass(frozen=True)
class Response:
    url: str
    """After redirects."""
    status: int
    headers: Mapping[str, str]
    """Names are in lower case."""
    body: bytes
    cookies: Sequence[str] = ()
    moved_to: str | None = None
    """Where permanent redirects led."""

    @property
    def charset(self) -> str | None:
        found = _CHARSET.search(self.headers.get("content-type", ""))
        return found[1] if found else None

    @property
    def host(self) -> str:
        """Messages name only this, since the rest of an address can hold a secret."""
        return urlsplit(self.url).hostname or ""

    def checked(self) -> Self:
        if not 200 <= self.status < 300:
            raise self.error()
        return self

    def error(self, detail: str = "", retry_after: float | None = None) -> SourceError:
        cause = " ".join((detail or responses.get(self.status, "unknown status")).split())
        message = f"{self.host} answered {self.status} ({cause[:200]})"
        if self.status in (404, 410):
            return MissingError(message)
        if self.status >= 500 or self.status == 408:
            return PassingError(message, retry_after)
        return BusyError(message, retry_after) if retry_after else SourceError(message)

    def fresh_seconds(self) -> float:
        """For how long the server says that this reply stays current."""
        control = self.headers.get("cache-control", "").lower()
        found = _MAX_AGE.search(control)
        if not found or "no-cache" in control or "no-store" in control:
            return 0
        return int(found[1]) - (as_number(self.headers.get("age")) or 0)

    def json(self) -> Any:
        """The parsed body, or None if it is not JSON."""
        try:
            return parse_json(self.body.decode("utf-8-sig", "replace"))
        except (ValueError, RecursionError):
            return None

    def retry_after(self) -> float | None:
        value = self.headers.get("retry-after")
        seconds = as_number(value)
        if seconds is None and (moment := date_or_none(value)):
            seconds = moment.timestamp()
        return None if seconds is None else _from_now(seconds)

    def quota_reset(self) -> float | None:
        """Seconds until a used-up quota returns, or None while some is left."""
        resets = [
            _from_now(as_number(self.headers.get(f"{quota}reset")) or _UNSTATED_RESET)
            for quota in _QUOTAS
            if (left := as_number(self.headers.get(f"{quota}remaining"))) is not None and left < 1
        ]
        return max(resets, default=None)


@contextmanager
def expecting_replies_of(service: str) -> Iterator[None]:
    """Lets code read a reply as the service documents it, and names the service if it differs."""
    try:
        yield
    except (
        LookupError,
        TypeError,
        AttributeError,
        ValueError,
        RecursionError,
        InputError,
    ) as error:
        raise SourceError(f"the reply is not in the form that {service} uses") from error


def _from_now(seconds: float) -> float:
    """Services give either a delay or a Unix time."""
    if seconds > 1e8:
        seconds -= datetime.now(UTC).timestamp()
    return min(max(seconds, 0), _LONGEST_PAUSE)
