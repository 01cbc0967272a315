"""Scores and reasons for both shelves, whether the posts are the library's or a caller's own."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from echochamber.lens.model import Lens
from echochamber.ranking.bridge import Posts, rank_bridges
from echochamber.ranking.distance import recency_weights
from echochamber.ranking.reasons import bridge_reason, far_reason, start_reason
from echochamber.ranking.sides import POLITICAL_WINGS
from echochamber.ranking.subjects import Subjects
from echochamber.text.phrasing import name_words

Keywords = Sequence[Sequence[str]]
"""For each offer, the words that do most to put it where it lies."""


@dataclass(frozen=True)
class Offer:
    index: int
    """Of the post, among those that the caller had on offer."""
    score: float
    reason: str
    distance: float | None = None


def start_offers(chosen: np.ndarray, keywords: Keywords) -> list[Offer]:
    """For someone who has read nothing, to whom every post is as good as another."""
    pairs = zip(chosen.tolist(), keywords, strict=True)
    return [Offer(index, 1.0, start_reason(words)) for index, words in pairs]


def far_offers(
    chosen: np.ndarray, measured: np.ndarray, largest: float, reasons: Sequence[str]
) -> list[Offer]:
    """`largest` is the greatest distance of any post on offer, chosen or not."""
    scores = measured / largest if largest else np.ones(len(chosen))
    details = zip(chosen.tolist(), scores.tolist(), reasons, measured.tolist(), strict=True)
    return [Offer(*one) for one in details]


def far_reasons(lens: Lens, read: Subjects, keywords: Keywords) -> list[str]:
    usual = name_words(lens.strongest_words(recency_weights(len(read)) @ read.words, 12))
    return [far_reason(words, usual) for words in keywords]


def bridge_offers(
    lens: Lens,
    read: Posts,
    read_titles: Sequence[str],
    unread: Posts,
    limit: int,
    challenge: float,
    *,
    appeal: np.ndarray | float = 1.0,
    wing_names: tuple[str, ...] = POLITICAL_WINGS,
    off_topic_too: bool = False,
) -> list[Offer]:
    sides = unread.sides.describe(wing_names)
    return [
        Offer(
            bridge.candidate,
            bridge.score,
            bridge_reason(
                bridge,
                read_titles[bridge.read],
                map(lens.words.__getitem__, bridge.shared_words),
                sides[bridge.candidate],
                wing_names,
                outlets=(read.outlets[bridge.read], unread.outlets[bridge.candidate]),
            ),
        )
        for bridge in rank_bridges(read, unread, limit, challenge, appeal)
        if bridge.adds_something or off_topic_too
    ]
