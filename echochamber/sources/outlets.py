"""One name for each outlet, however posts, bookmarks and people spell it."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from difflib import get_close_matches
from functools import cache, cached_property, lru_cache
from typing import Any

from echochamber.errors import InputError
from echochamber.sources.addresses import is_forum, outlet_of
from echochamber.sources.values import fold_name

_HOST = re.compile(r"[\w-]+(?:\.[\w-]+)+")
# These give each publisher a subdomain, and the public suffix list does not say so.
_HOSTING = re.compile(
    r"[^.]+\.(?:substack|medium|tumblr|livejournal|typepad|wordpress|beehiiv|go|libsyn|podbean)\.com$"
    r"|[^.]+\.(?:ghost\.io|bearblog\.dev|micro\.blog|dreamwidth\.org)$"
)
_RESERVED_SUFFIXES = ("example", "test")
_GENERIC_SUFFIXES = ("com", "org", "net", *_RESERVED_SUFFIXES)
_PLATFORMS = frozenset(
    {"facebook", "google", "instagram", "medium", "tiktok", "twitter", "x", "youtu", "youtube"}
)
_SHARE_AT_HOME = 0.8
_POSTS_THAT_PROVE_A_SITE = 10


@dataclass(frozen=True)
class Spelling:
    spelling: str
    site: str | None
    """For a host, its registered domain. For a name, the site that it is the name of."""
    outlet: str


@lru_cache(maxsize=20_000)
def site_of(spelling: str) -> str | None:
    """`uk.reuters.com` gives `reuters.com`. None for a name, and for a community on a forum."""
    host = outlet_of(spelling if "://" in spelling else f"https://{spelling}")
    if host is None or not ("://" in spelling or _HOST.fullmatch(spelling)):
        return None
    if is_forum(host):
        return host
    if hosted := _HOSTING.search(host):
        return hosted[0]
    return _suffixes().privatesuffix(host, accept_unknown=host.endswith(_RESERVED_SUFFIXES))


def home_site(name: str, urls: Sequence[str | None]) -> str | None:
    """The site that a name stands for, judged by the addresses of some of its posts.

    A columnist or a section also keeps to one site, so with few posts the name has to look like
    it. With no addresses, the answer is "", and the name may be matched by its letters.
    """
    sites = [site_of(url) for url in urls if url]
    site = max(sites, key=sites.count, default="")
    if not site or sites.count(site) < _SHARE_AT_HOME * len(sites):
        return None if sites else ""
    is_proved = len(sites) >= _POSTS_THAT_PROVE_A_SITE and _label(site) not in _PLATFORMS
    return site if not is_forum(site) and (is_proved or _resembles(name, site)) else None


def choose_names(sites: Mapping[str, str | None]) -> list[Spelling]:
    """`sites` has each spelling's `site_of` or `home_site`, the preferred spelling first."""
    names: dict[str, Spelling] = {}
    for spelling, site in sites.items():
        if not site_of(spelling):
            names.setdefault(spelling.casefold(), Spelling(spelling, site, spelling))
    directory = OutletDirectory(list(names.values()))
    return [
        Spelling(spelling, site, directory.name_of(spelling)) for spelling, site in sites.items()
    ]


@dataclass(frozen=True)
class OutletDirectory:
    """The outlets of one library."""

    spellings: Sequence[Spelling]

    def name_of(self, typed: str) -> str:
        """The name under which the library has that outlet, or would have it."""
        if known := self._by_spelling.get(typed.casefold()):
            return known
        if site := site_of(typed):
            is_generic = site.partition(".")[2] in _GENERIC_SUFFIXES
            by_letters = is_generic and self._names_without_a_site.get(_letters(_label(site)))
            return self._by_site.get(site) or by_letters or site
        return typed

    def find(self, typed: str) -> str | None:
        """A stored outlet. People also type `Vox` for `vox.com`."""
        name = self.name_of(typed)
        return name if name in self.names else self._by_letters.get(_letters(typed))

    def meant_by(self, typed: str) -> str:
        """A stored outlet, or else the name that it would have."""
        return self.find(typed) or self.name_of(typed)

    def unknown(self, typed: str) -> InputError:
        by_lower = {name.lower(): name for name in self.names}
        near = [by_lower[name] for name in get_close_matches(typed.lower(), by_lower)]
        hint = f" Did you mean {' or '.join(near)}?" if near else ""
        return InputError(f"No post here is from an outlet called “{typed}”.{hint}")

    def site_named(self, outlet: str) -> str | None:
        return self._sites_by_outlet.get(outlet)

    def spellings_of(self, typed: Sequence[str]) -> list[str]:
        return [
            spelling
            for name in set(map(self.find, typed))
            for spelling in self._spellings_by_outlet.get(name or "", ())
        ]

    @cached_property
    def names(self) -> frozenset[str]:
        return frozenset(one.outlet for one in self.spellings)

    @cached_property
    def _spellings_by_outlet(self) -> dict[str, list[str]]:
        found: dict[str, list[str]] = {}
        for one in self.spellings:
            found.setdefault(one.outlet, []).append(one.spelling)
        return found

    @cached_property
    def _by_spelling(self) -> dict[str, str]:
        return {one.spelling.casefold(): one.outlet for one in self.spellings}

    @cached_property
    def _by_site(self) -> dict[str, str]:
        """Of several names with one site, the one that looks like it. Others are its sections."""
        claims: dict[str, dict[str, None]] = {}
        for one in self.spellings:
            if one.site and not site_of(one.spelling):
                claims.setdefault(one.site, {})[one.outlet] = None
        found = {
            one.site: one.outlet for one in self.spellings if one.site and site_of(one.spelling)
        }
        for site, names in claims.items():
            alike = [name for name in names if len(names) == 1 or _resembles(name, site)]
            if alike and site not in found:
                found[site] = max(alike, key=lambda name: _letters(name) == _letters(_label(site)))
        return found

    @cached_property
    def _sites_by_outlet(self) -> dict[str, str]:
        return {outlet: site for site, outlet in self._by_site.items()}

    @cached_property
    def _names_without_a_site(self) -> dict[str, str]:
        return {_letters(one.spelling): one.outlet for one in self.spellings if one.site == ""}

    @cached_property
    def _by_letters(self) -> dict[str, str]:
        """Only what can mean one outlet."""
        meanings: dict[str, set[str]] = {}
        for one in self.spellings:
            for word in filter(None, (one.spelling, one.site and _label(one.site))):
                meanings.setdefault(_letters(word), set()).add(one.outlet)
        return {letters: names.pop() for letters, names in meanings.items() if len(names) == 1}


def _resembles(name: str, site: str) -> bool:
    """One is the other with letters left out, as in "New York Times" and nytimes.com."""
    short, long = sorted((_letters(name), _letters(_label(site))), key=len)
    remaining = iter(long)
    return short[:1] == long[:1] and all(letter in remaining for letter in short)


def _label(site: str) -> str:
    return site.partition(".")[0]


def _letters(name: str) -> str:
    return fold_name(name).removeprefix("the")


@cache
def _suffixes() -> Any:
    from publicsuffixlist import PublicSuffixList

    return PublicSuffixList()
