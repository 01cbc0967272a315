"""A post on a shelf."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from echochamber.ranking.sides import Side
from echochamber.services.reader.sides import described_at
from echochamber.services.reader.viewpoint import Viewpoint
from echochamber.services.shelves.freshness import are_new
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
    distance: float | None = None


def make_picks(
    view: Viewpoint,
    rows: np.ndarray,
    scores: Sequence[float],
    percentiles: np.ndarray,
    reasons: Sequence[str],
    distances: Sequence[float | None] | None = None,
) -> list[Pick]:
    found = view.posts_at(rows)
    details = zip(
        scores,
        percentiles.tolist(),
        reasons,
        described_at(view, rows),
        are_new(view, rows).tolist(),
        distances or [None] * len(rows),
        strict=True,
    )
    return [
        Pick(found[row], *rest)
        for row, rest in zip(rows.tolist(), details, strict=True)
        if row in found
    ]


def percentiles_by_rank(count: int, allowed: np.ndarray) -> np.ndarray:
    return 100 * (1 - np.arange(count) / max(1, int(np.count_nonzero(allowed))))
