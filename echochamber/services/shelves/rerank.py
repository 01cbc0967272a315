"""The same rankings for a caller's own texts. Nothing is read from the library or stored."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np

from echochamber.errors import InputError
from echochamber.lens.corpus import Corpus
from echochamber.lens.fit import FitOptions, fit_lens_without_topics
from echochamber.lens.model import MOST_DEFAULT_AXES, Lens
from echochamber.panels.bundle import Bundle
from echochamber.panels.leaning import score_leaning
from echochamber.ranking.bridge import DEFAULT_CHALLENGE, Posts
from echochamber.ranking.distance import HISTORY_LENGTH, centroid, distances
from echochamber.ranking.outlet_pool import OutletPool
from echochamber.ranking.sides import POLITICAL_WINGS, Basis, Side, Sides
from echochamber.ranking.variety import number_outlets, top, varied
from echochamber.services.shelves.offers import (
    Offer,
    bridge_offers,
    far_offers,
    far_reasons,
    start_offers,
    subjects_in_words,
)
from echochamber.sources.addresses import is_forum
from echochamber.text.phrases import Phrase, Wording

_SMALL_CORPUS = 200


@dataclass(frozen=True)
class Item:
    text: str
    """Its first line counts as its headline."""
    id: object = None
    outlet: str | None = None
    leaning: float | None = None


@dataclass(frozen=True)
class Ranked:
    id: object
    index: int
    """Its place among the candidates."""
    outlet: str | None
    score: float
    reason: str
    side: Side
    distance: float | None = None


def rerank(
    history: Sequence[Item],
    candidates: Sequence[Item],
    strategy: str = "distance",
    limit: int | None = None,
    challenge: float = DEFAULT_CHALLENGE,
    lens: Lens | None = None,
    leaning_weights: Bundle | None = None,
) -> list[Ranked]:
    """`history` is oldest first. Without a `lens`, one is fitted on these very texts."""
    if strategy not in ("distance", "bridge"):
        raise InputError(f"strategy is distance or bridge, not {strategy!r}.")
    if not candidates:
        return []
    items = [*history[-HISTORY_LENGTH:], *candidates]
    corpus = Corpus.from_texts([item.text for item in items], [item.outlet for item in items])
    lens = lens or _own_lens(items, corpus)
    reads, limit = len(items) - len(candidates), limit or len(candidates)
    subjects, sides = lens.subjects(corpus), _sides(items, corpus, leaning_weights)
    read = Posts(subjects[:reads], sides[:reads], corpus.outlets[:reads])
    unread = Posts(subjects[reads:], sides[reads:], corpus.outlets[reads:])
    if reads and strategy == "bridge":
        offers = bridge_offers(
            lens,
            (read, corpus.wordings),
            (unread, partial(_wordings_after, corpus, reads)),
            limit,
            challenge,
            keeping_all=True,
        )
    else:
        offers = _by_distance(lens, corpus, read, unread, limit)
    described = unread.sides.describe(POLITICAL_WINGS)
    return [
        Ranked(
            id=candidates[offer.index].id,
            outlet=candidates[offer.index].outlet,
            side=described[offer.index],
            index=offer.index,
            score=offer.score,
            reason=offer.reason,
            distance=offer.distance,
        )
        for offer in offers
    ]


def _by_distance(lens: Lens, corpus: Corpus, read: Posts, unread: Posts, limit: int) -> list[Offer]:
    reads, placement = len(read.outlets), lens.place(corpus)
    positions = placement.positions[reads:]

    def about(chosen: np.ndarray) -> list[list[Phrase]]:
        return subjects_in_words(
            lens, unread.subjects[chosen], _wordings_after(corpus, reads, chosen.tolist())
        )

    if not reads:
        chosen = varied(positions, np.ones(len(positions)), number_outlets(unread.outlets), limit)
        return start_offers(chosen, about(chosen))
    # A text of which the lens knows no word is not far away: it has no place at all.
    has_a_place = placement.known_words[reads:] > 0
    measured = distances(positions, centroid(placement.positions[:reads])) * has_a_place
    chosen = top(measured, limit)
    reasons = far_reasons(lens, read.subjects, corpus.wordings, about(chosen))
    return far_offers(chosen, measured[chosen], measured.max(), reasons)


def _wordings_after(corpus: Corpus, reads: int, places: Sequence[int]) -> list[Wording]:
    return corpus.wordings([reads + place for place in places])


def _own_lens(items: Sequence[Item], corpus: Corpus) -> Lens:
    """Few texts share few words, so there every word counts, and every axis is kept."""
    options = FitOptions(axes=MOST_DEFAULT_AXES, fewest_uses=1 if len(items) < _SMALL_CORPUS else 2)
    if len(items) < _SMALL_CORPUS:
        # Two more texts give even one item, or identical or wordless ones, an axis to differ on.
        corpus = Corpus.from_texts(
            [item.text for item in items] + ["padding0", "padding1"], [*corpus.outlets, None, None]
        )
    return fit_lens_without_topics(corpus, options)


def _sides(items: Sequence[Item], corpus: Corpus, weights: Bundle | None) -> Sides:
    forums = [is_forum((item.outlet or "").partition("/")[0]) for item in items]
    pooled, leaning_scores = number_outlets(corpus.outlets), score_leaning(corpus.counts, weights)
    leaning_scores[forums] = np.nan
    given = np.array([item.leaning for item in items], float)
    return (
        OutletPool.gather(leaning_scores, pooled)
        .estimate(leaning_scores, pooled)
        .overridden(given, Basis.GIVEN)
    )
