"""How wide a set of posts is."""

from collections import Counter
from collections.abc import Hashable, Iterable, Sequence
from dataclasses import dataclass

import numpy as np

from echochamber.ranking.sides import Sides
from echochamber.text.tfidf import unit_rows

_NAMED_OUTLETS = 8


@dataclass(frozen=True)
class Balance:
    """Counts of posts. On a reader's own divide, left is its low end and right its high end."""

    left: int
    center: int
    right: int
    unknown: int
    evenness: float | None
    """1 when the wings are equal and 0 when one is missing; None with neither."""


@dataclass(frozen=True)
class OutletShare:
    outlet: str
    share: float


@dataclass(frozen=True)
class Concentration:
    count: int
    effective: float
    """How many outlets, read equally, would be as varied."""
    herfindahl: float
    """The chance that two posts come from one outlet."""
    top: list[OutletShare]


@dataclass(frozen=True)
class Breadth:
    posts: int
    diversity: float
    """Mean cosine distance between the posts' positions."""
    topic_coverage: float
    """The share of the lens's topics that has a post."""
    effective_topics: float
    sides: Balance
    outlets: Concentration


def measure_breadth(
    positions: np.ndarray,
    topics: np.ndarray,
    topic_count: int,
    sides: Sides,
    outlets: Sequence[str | None],
) -> Breadth:
    return Breadth(
        len(positions),
        diversity(positions),
        len(np.unique(topics)) / topic_count,
        effective_number(topics.tolist()),
        balance(sides),
        concentration(outlets),
    )


def diversity(positions: np.ndarray) -> float:
    count = len(positions)
    if count < 2:
        return 0.0
    directions = unit_rows(positions)
    total = directions.sum(axis=0, dtype=float)
    pairs = total @ total - np.square(directions).sum(dtype=float)
    return max(0.0, float(1 - pairs / (count * (count - 1))))


def effective_number(kinds: Iterable[Hashable]) -> float:
    """How many equally common kinds would be as varied: the inverse Simpson index."""
    counts = Counter(kinds).values()
    return sum(counts) ** 2 / sum(count**2 for count in counts) if counts else 0.0


def balance(sides: Sides) -> Balance:
    left, center, right, unknown = np.bincount(sides.wings(), minlength=4).tolist()
    evenness = 2 * min(left, right) / (left + right) if left + right else None
    return Balance(left, center, right, unknown, evenness)


def concentration(outlets: Sequence[str | None]) -> Concentration:
    named = [outlet for outlet in outlets if outlet]
    counts, effective = Counter(named), effective_number(named)
    top = [OutletShare(name, n / len(named)) for name, n in counts.most_common(_NAMED_OUTLETS)]
    return Concentration(len(counts), effective, 1 / effective if named else 0.0, top)
