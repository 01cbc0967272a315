"""Feeds to offer someone who has none yet: a general pack, and one for each of a few countries."""

import tomllib
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

from echochamber.sources.sides import Camps

_FOLDER = Path(__file__).with_name("packs")
_GENERAL = "general"


@dataclass(frozen=True, slots=True)
class StarterFeed:
    url: str
    title: str
    subject: str
    words: tuple[str, ...]
    """Typical of its posts, so that it can be matched to a reader's blind spots unfetched."""


@dataclass(frozen=True, slots=True)
class NewsFeed:
    title: str
    url: str
    sites: list[str]
    """Where its articles are, which is the outlet that they get. The BBC has two."""
    side: float
    """A model-labelled suggestion, on its pack's divide."""


@dataclass(frozen=True, slots=True)
class CountryPack:
    title: str
    camps: Camps
    feeds: list[NewsFeed]


def starter_feeds() -> list[StarterFeed]:
    return [
        StarterFeed(url, title, subject, tuple(entry["words"].split()))
        for subject, entry in _read(_GENERAL).items()
        for title, url in entry["feeds"].items()
    ]


def country_packs() -> dict[str, CountryPack]:
    """By country code."""
    packs = {
        path.stem: _read(path.stem)
        for path in sorted(_FOLDER.glob("*.toml"))
        if path.stem != _GENERAL
    }
    return {
        code: CountryPack(
            pack["title"],
            Camps(*pack["camps"]),
            [NewsFeed(title, **feed) for title, feed in pack["feeds"].items()],
        )
        for code, pack in packs.items()
    }


def feed_titles() -> dict[str, str]:
    """By address, for every feed of every pack."""
    news = {feed.url: feed.title for pack in country_packs().values() for feed in pack.feeds}
    return news | {feed.url: feed.title for feed in starter_feeds()}


@cache
def _read(name: str) -> dict[str, Any]:
    return tomllib.loads((_FOLDER / f"{name}.toml").read_text(encoding="utf-8"))
