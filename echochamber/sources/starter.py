"""Feeds to offer someone who has none yet."""

import tomllib
from dataclasses import dataclass
from pathlib import Path

_STARTER_PACK = Path(__file__).with_name("starter.toml")


@dataclass(frozen=True, slots=True)
class StarterFeed:
    url: str
    title: str
    subject: str
    words: tuple[str, ...]
    """Typical of its posts, so that it can be matched to a reader's blind spots unfetched."""


def starter_feeds() -> list[StarterFeed]:
    subjects = tomllib.loads(_STARTER_PACK.read_text(encoding="utf-8"))
    return [
        StarterFeed(url, title, subject, tuple(entry["words"].split()))
        for subject, entry in subjects.items()
        for title, url in entry["feeds"].items()
    ]
