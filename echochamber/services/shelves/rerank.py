"""The same rankings for a caller's own texts. Nothing is read from the library or stored."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from echochamber.errors import InputError
from echochamber.lens.corpus import Corpus
from echochamber.lens.fit import MOST_DEFAULT_AXES, FitOptions, fit_lens
from echochamber.lens.model import Lens
from echochamber.panels.bundle import Bundle
from echochamber.panels.leaning import score_leaning
from echochamber.ranking.bridge import DEFAULT_CHALLENGE, Posts, rank_bridges
from echochamber.ranking.distance import HISTORY_LENGTH, centroid, distances
from echochamber.ranking.reasons import bridge_reason, far_reason, start_reason
from echochamber.ranking.sides import POLITICAL_WINGS, Basis, OutletPool, Side, Sides
from echochamber.ranking.variety import NO_OUTLET, varied
from echochamber.sources.addresses import is_forum
from echochamber.text.phrasing import name_words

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
    reads = len(items) - len(candidates)
    codes = {
        outlet: code for code, outlet in enumerate(dict.fromkeys(filter(None, corpus.outlets)))
    }
    outlets = np.array([codes.get(outlet or "", NO_OUTLET) for outlet in corpus.outlets])
    subjects, sides = lens.subjects(corpus), _sides(items, corpus, outlets, leaning_weights)
    read = Posts(subjects[:reads], sides[:reads], outlets[:reads])
    unread = Posts(subjects[reads:], sides[reads:], outlets[reads:])
    described = unread.sides.describe(POLITICAL_WINGS)
    limit = limit or len(candidates)

    def ranked(index: int, score: float, reason: str, distance: float | None = None) -> Ranked:
        item = candidates[index]
        return Ranked(item.id, index, item.outlet, score, reason, described[index], distance)

    if reads and strategy == "bridge":
        return [
            ranked(
                bridge.candidate,
                bridge.score,
                bridge_reason(
                    bridge,
                    items[bridge.read].text.strip().partition("\n")[0],
                    map(lens.words.__getitem__, bridge.shared_words),
                    described[bridge.candidate],
                    POLITICAL_WINGS,
                    outlets=(items[bridge.read].outlet, candidates[bridge.candidate].outlet),
                ),
            )
            for bridge in rank_bridges(read, unread, limit, challenge)
        ]
    placement = lens.place(corpus)
    positions = placement.positions[reads:]
    keywords = lens.keywords(corpus.counts, placement.positions)[reads:]
    if not reads:
        order = varied(positions, np.ones(len(positions)), unread.outlets, limit).tolist()
        return [ranked(index, 1.0, start_reason(keywords[index])) for index in order]
    measured = distances(positions, centroid(placement.positions[:reads]))
    scores = measured * (placement.known_words[reads:] > 0)
    scores /= scores.max() or 1
    usual = name_words(lens.strongest_words(read.subjects.words.sum(axis=0), 12))
    return [
        ranked(
            index,
            float(scores[index]),
            far_reason(keywords[index], usual),
            float(measured[index]),
        )
        for index in np.argsort(-scores, kind="stable")[:limit].tolist()
    ]


def _own_lens(items: Sequence[Item], corpus: Corpus) -> Lens:
    """Few texts share few words, so there every word counts, and every axis is kept."""
    options = FitOptions(axes=MOST_DEFAULT_AXES, fewest_uses=1 if len(items) < _SMALL_CORPUS else 2)
    if len(items) < _SMALL_CORPUS:
        # Two more texts give even one item, or identical or wordless ones, an axis to differ on.
        corpus = Corpus.from_texts(
            [item.text for item in items] + ["padding0", "padding1"], [*corpus.outlets, None, None]
        )
    return fit_lens(corpus, options)


def _sides(
    items: Sequence[Item], corpus: Corpus, outlets: np.ndarray, weights: Bundle | None
) -> Sides:
    forums = [is_forum((item.outlet or "").partition("/")[0]) for item in items]
    pooled, leaning_scores = (
        np.where(forums, NO_OUTLET, outlets),
        score_leaning(corpus.counts, weights),
    )
    given = np.array([item.leaning for item in items], float)
    return (
        OutletPool.gather(leaning_scores, pooled)
        .estimate(leaning_scores, pooled)
        .overridden(given, Basis.GIVEN)
    )
