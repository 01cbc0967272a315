"""A post on a shelf."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from echochamber.ranking.sides import Side
from echochamber.services.reader.sides import described_at
from echochamber.services.reader.viewpoint import Viewpoint
from echochamber.services.shelves.freshness import are_new
from echochamber.services.shelves.offers import Kind, Offer
from echochamber.store.posts import Post


@dataclass(frozen=True)
class Pick:
    post: Post
    score: float
    percentile: float
    """The share of eligible posts, from 0 to 100, that rank no higher."""
    reason: str
    side: Side
    is_new: bool
    distance: float | None
    kind: Kind | None
    read_id: int | None
    """The post that it answers, unless that is a page from an uploaded history."""
    is_opposed: bool


def make_picks(view: Viewpoint, offers: Sequence[Offer], percentiles: np.ndarray) -> list[Pick]:
    """Each offer's index is a row of the catalog."""
    rows = np.array([offer.index for offer in offers], int)
    found, sides, new = view.posts_at(rows), described_at(view, rows), are_new(view, rows).tolist()
    return [
        Pick(
            found[offer.index],
            offer.score,
            percentile,
            offer.reason,
            side,
            is_new,
            offer.distance,
            offer.kind,
            None if offer.read is None else view.history.visits[offer.read].post_id,
            offer.is_opposed,
        )
        for offer, percentile, side, is_new in zip(
            offers, percentiles.tolist(), sides, new, strict=True
        )
        if offer.index in found
    ]


def percentiles_by_rank(count: int, allowed: np.ndarray) -> np.ndarray:
    return 100 * (1 - np.arange(count) / max(1, int(np.count_nonzero(allowed))))
