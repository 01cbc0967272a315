"""Scores and reasons for both shelves, whether the posts are the library's or a caller's own."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np

from echochamber.lens.model import Lens
from echochamber.ranking.bridge import Bridge, Posts, rank_bridges
from echochamber.ranking.distance import recency_weights
from echochamber.ranking.reasons import bridge_reason, far_reason, heard_wing, start_reason
from echochamber.ranking.sides import POLITICAL_WINGS, Side
from echochamber.ranking.subjects import Subjects
from echochamber.text.phrases import Phrase, Wording, subject_phrases, telling_phrases

Kind = Literal["story", "topic"]
WordingsOf = Callable[[Sequence[int]], list[Wording]]
"""For some places in a list of posts. Only the few that are quoted are read."""

_READS_QUOTED = 20
_FEWEST_FOR_A_CENTRE = 2
_KEEPS_TO_OTHER_SIDES_FROM = 0.5


@dataclass(frozen=True)
class Offer:
    index: int
    """Of the post, among those that the caller had on offer."""
    score: float
    reason: str
    distance: float | None = None
    kind: Kind | None = None
    read: int | None = None
    """The place in the history of the read that it answers."""
    is_opposed: bool = False
    """It is known to be from a wing that the reader has not been hearing."""


def subjects_in_words(
    lens: Lens, subjects: Subjects, wordings: Sequence[Wording]
) -> list[list[Phrase]]:
    return [
        subject_phrases([wording], lens.weigher(subjects.word_weights(row)))
        for row, wording in enumerate(wordings)
    ]


def start_offers(chosen: np.ndarray, about: Sequence[Sequence[Phrase]]) -> list[Offer]:
    """For someone who has read nothing, to whom every post is as good as another."""
    pairs = zip(chosen.tolist(), about, strict=True)
    return [Offer(index, 1.0, start_reason(phrases)) for index, phrases in pairs]


def far_offers(
    chosen: np.ndarray, measured: np.ndarray, largest: float, reasons: Sequence[str]
) -> list[Offer]:
    """`largest` is the greatest distance of any post on offer, chosen or not."""
    scores = measured / largest if largest else np.ones(len(chosen))
    details = zip(chosen.tolist(), scores.tolist(), reasons, measured.tolist(), strict=True)
    return [Offer(*one) for one in details]


def far_reasons(
    lens: Lens, read: Subjects, read_wordings: WordingsOf, about: Sequence[Sequence[Phrase]]
) -> list[str]:
    """A reading centres on a phrase that most of its latest posts use, and many dwell on."""
    latest = read_wordings(range(len(read))[-_READS_QUOTED:])
    weigher = lens.weigher(recency_weights(len(read)) @ read.words)
    usual = telling_phrases(
        latest,
        weigher,
        2,
        least_texts=max(_FEWEST_FOR_A_CENTRE, len(latest) // 2 + 1),
        is_wanted=lambda phrase: 3 * sum(one.dwells_on(phrase) for one in latest) >= len(latest),
    )
    taken = {word for phrase in usual for word in phrase.words}
    return [
        far_reason([one for one in phrases if taken.isdisjoint(one.words)], usual)
        for phrases in about
    ]


def bridge_offers(
    lens: Lens,
    read: tuple[Posts, WordingsOf],
    unread: tuple[Posts, WordingsOf],
    limit: int,
    challenge: float,
    *,
    appeal: np.ndarray | float = 1.0,
    timeliness: np.ndarray | float = 0.0,
    worth: np.ndarray | None = None,
    wing_names: tuple[str, ...] = POLITICAL_WINGS,
    keeping_all: bool = False,
) -> list[Offer]:
    """Unless `keeping_all`, the list is cut short before it is padded with weak matches."""
    (history, read_wordings), (candidates, unread_wordings) = read, unread
    sides = candidates.sides.describe(wing_names)
    bridges = rank_bridges(history, candidates, limit, challenge, appeal, timeliness, worth)
    if not keeping_all:
        bridges = [
            one for one in bridges if _is_worth_offering(one, sides[one.candidate], challenge)
        ]
    quoted = read_wordings([bridge.read for bridge in bridges])
    offered = unread_wordings([bridge.candidate for bridge in bridges])
    offers = []
    for bridge, theirs, ours in zip(bridges, quoted, offered, strict=True):
        in_both = history.subjects.word_weights(bridge.read) * candidates.subjects.word_weights(
            bridge.candidate
        )
        shared = subject_phrases([ours, theirs], lens.weigher(np.sqrt(in_both)))
        side, heard = sides[bridge.candidate], heard_wing(bridge)
        reason = bridge_reason(bridge, theirs.headline, shared, side, wing_names)
        is_opposed = heard is not None and side.wing == 2 - heard
        offers.append(
            Offer(bridge.candidate, bridge.score, reason, None, "topic", bridge.read, is_opposed)
        )
    return offers


def _is_worth_offering(bridge: Bridge, side: Side, challenge: float) -> bool:
    is_own_side = side.wing == heard_wing(bridge) and not side.is_estimate
    return bridge.adds_something and not (is_own_side and challenge >= _KEEPS_TO_OTHER_SIDES_FROM)
