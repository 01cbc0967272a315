"""What a private feed's address holds that readers must not see."""

import re
from collections.abc import Iterable, Iterator
from itertools import pairwise, takewhile
from urllib.parse import quote, unquote, urlsplit

from echochamber.sources.addresses import canonical_url, without_login

_SHORTEST_KEY = 8
_SHORTEST_NAMED_KEY = 3
_LONG_WORD = 11
_KEY_NAME = re.compile(
    r"(?:token|secret|private|password|auth|(?:^|[_-]|api|access|feed|rss|auth)key|^sig|signature)s?$",
    re.IGNORECASE,
)
_PUBLIC_NAME = re.compile(
    r"r|q|query|search|tags?|category|profile|user|(?:channel|playlist)(?:_id)?"
)
# Something short, a number, or words in lower case or CamelCase with perhaps a year or version.
_WORD = re.compile(
    r".{0,5}|\d{1,11}|(?=\D{1,19}(?!\D))[^\W\dA-Z]*(?:[A-Z]{1,4}[a-z]{2,})*(?:\d\d?|(?:19|20)\d\d)?"
)
_PLAIN_FOLDER = re.compile(r"[a-z]{0,10}|\d{1,4}")


class Secrets:
    """A feed's own addresses, and the parts of them that look like keys.

    A part that the site's `home` address has too is a name, such as a channel's. `spec` is what
    the admin typed, which may be a public page, so only its keys count.
    """

    def __init__(self, addresses: Iterable[str], spec: str = "", home: str = "") -> None:
        addresses = list(addresses)
        own = {form for address in addresses for form in _spellings(address)}
        self._own = _any_of(own, end=r"/?(?![\w/?&=%-]|\.\w)")
        shown = "" if self._own.search(home) else unquote(home)
        keys = {key for address in (*addresses, spec) for key in _keys(address, shown)}
        keys |= {form for key in keys for form in (unquote(key), quote(unquote(key), safe=""))}
        self._texts = own | keys
        self.listed = sorted(own), sorted(keys)
        """Equal for two of these that hide the same things."""
        self._all = re.compile(f"{self._own.pattern}|{_any_of(keys).pattern}")

    def occur_in(self, text: str) -> bool:
        # Looking for each in turn is far quicker than the pattern, and nearly always settles it.
        return any(map(text.__contains__, self._texts)) and self._all.search(text) is not None

    def masked(self, text: str) -> str:
        return self._all.sub("…", text) if self.occur_in(text) else text

    def public_link(self, url: str | None) -> str | None:
        """Without any parameter that holds a key. None if that is not enough."""
        if url is None or self._own.search(url):
            return None
        url = without_login(url)
        if not self.occur_in(url):
            return url
        parts = urlsplit(url)
        pairs = [pair for pair in parts.query.split("&") if not self.occur_in(pair)]
        url = parts._replace(query="&".join(pairs)).geturl()
        return None if self.occur_in(url) else url


def public_folder(address: str) -> str:
    """The folder that an address is in, as far as short, ordinary words name it."""
    parts = urlsplit(without_login(address))
    folders = takewhile(
        lambda name: _PLAIN_FOLDER.fullmatch(name) and not _KEY_NAME.search(name),
        parts.path.split("/")[:-1],
    )
    return f"{parts.scheme}://{parts.netloc}{'/'.join(folders)}/"


def public_title(title: str | None, address: str) -> str | None:
    """Feed readers use a feed's address as its title until they know a better one."""
    is_address = title and ("://" in title or Secrets([address]).occur_in(title))
    return None if is_address else title or None


def _spellings(address: str) -> set[str]:
    parts = urlsplit(without_login(address))
    if not (parts.netloc and (parts.path.strip("/") or parts.query)):
        return set()
    bare = parts.geturl().partition("://")[2].rstrip("/")
    return {bare, bare.replace("&", "&amp;"), canonical_url(address)} - {""}


def _keys(address: str, shown: str) -> Iterator[str]:
    parts = urlsplit(address)
    pairs = [pair.partition("=")[::2] for pair in parts.query.split("&")]
    segments = re.sub(r"\.[a-z]{2,4}$", "", parts.path).split("/")
    for name, value in pairs:
        if _KEY_NAME.search(name) and len(value) >= _SHORTEST_NAMED_KEY:
            yield f"{name}={value}"
    # A parameter with no value may itself be the key.
    named = [(name, value) if value else ("", name) for name, value in pairs]
    for name, value in (*named, *pairwise(segments), ("", parts.username or "")):
        plain = unquote(value)
        if _KEY_NAME.search(name):
            is_key = _looks_random(plain) or (plain.isalnum() and len(plain) >= _LONG_WORD)
        else:
            is_key = _looks_random(plain) and not (plain in shown or _PUBLIC_NAME.fullmatch(name))
        if is_key:
            yield value


def _looks_random(value: str) -> bool:
    words = re.split(r"[\W_]+", value)
    is_name = value.startswith("@") or all(map(_WORD.fullmatch, words))
    return len(value) >= _SHORTEST_KEY and not is_name


def _any_of(texts: set[str], end: str = "") -> re.Pattern[str]:
    choices = "|".join(map(re.escape, sorted(texts, key=len, reverse=True)))
    return re.compile(f"(?:{choices or '(?!)'}){end}")
