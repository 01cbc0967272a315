"""What the leaning model learns from: rated articles, and stories told by all three sides."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from echochamber.errors import InputError
from echochamber.ranking.sides import CENTRE_WIDTH
from echochamber.sources.sides import parse_side
from echochamber.sources.values import is_blank
from echochamber.training.records import Record, read_records

TEASER_WORDS = 60
WINGS = 3


@dataclass(frozen=True)
class Article:
    title: str
    text: str
    outlet: str
    side: int
    """-1, 0 or 1."""

    @property
    def teaser(self) -> str:
        """As much of the text as a feed gives."""
        return self.passage(0)

    def passage(self, number: int) -> str:
        end = (number + 1) * TEASER_WORDS
        return " ".join(self.text.split(maxsplit=end)[end - TEASER_WORDS : end])


def read_examples(paths: Sequence[Path]) -> tuple[list[Article], list[str]]:
    """The articles, and the stories' versions, three in a row to a story."""
    articles = []
    stories: defaultdict[tuple[Path, str], list[str]] = defaultdict(list)
    for path in paths:
        for record in read_records(path):
            title, text = record.get("title", str, ""), record.get("text", str)
            if (wing := _wing(record)) is not None:
                articles.append(Article(title, text, record.get("outlet", str), wing))
            elif story := record.get("gold_story", str, ""):
                stories[path, story].append(f"{title}\n{text}")
            else:
                raise record.fault("`leaning` is missing")
    for (path, story), versions in stories.items():
        if len(versions) != WINGS:
            raise InputError(
                f"{path.name}: the story {story} has no `leaning`, so it needs three versions, "
                f"one from each side. It has {len(versions)}."
            )
    return articles, [version for versions in stories.values() for version in versions]


def _wing(record: Record) -> int | None:
    labels = (record.fields.get(name) for name in ("leaning", "gold_leaning"))
    try:
        side = parse_side(next((label for label in labels if not is_blank(label)), None))
    except InputError as error:
        raise record.fault(f"`leaning`: {error}") from error
    return None if side is None else int(np.sign(side)) * (abs(side) >= CENTRE_WIDTH)
