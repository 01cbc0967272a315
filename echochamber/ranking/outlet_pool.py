"""Outlets' sides, estimated from the leaning model's scores for their posts."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from echochamber.ranking.sides import CENTRE_WIDTH, Basis, Sides
from echochamber.ranking.variety import NO_OUTLET

SCORE_MEANS = np.array([0, 2 / 3])
SCORE_SPREADS = np.array([0.6, 0.27])
"""Of direction and partisanship, over teasers from all sides. Training scales the weights so."""

_LEAST_AMERICAN_SHARE = 1 / 3
"""The word list misses a third of political teasers, so this much means about half."""
_DOUBTING_POSTS = 30
_MOST_TELLING_POSTS = 35
"""More posts tell no more: what the model gets wrong about an outlet's style never averages out."""
_STRONG = 0.17
_CLEAR_DIRECTION = 0.11
_PRIOR_POSTS = 3
_DIRECTION_SCALE = 0.2
_PARTISAN_ABOVE, _PARTISAN_SCALE = -0.25, 0.3
_BEST_ESTIMATE = 0.8


@dataclass(frozen=True)
class OutletPool:
    """The leaning model's scores summed by outlet, since one article says little."""

    sums: np.ndarray
    """Outlets by the columns of `_evidence`."""

    @classmethod
    def gather(cls, leaning_scores: np.ndarray, outlets: np.ndarray) -> Self:
        pooled, size = outlets != NO_OUTLET, outlets.max(initial=0) + 1
        columns = _evidence(leaning_scores[pooled]).T
        return cls(np.column_stack([np.bincount(outlets[pooled], one, size) for one in columns]))

    def estimate(self, leaning_scores: np.ndarray, outlets: np.ndarray) -> Sides:
        """Each post's side: its outlet's, or its own if it has no outlet. NaN scores give none."""
        own = _evidence(leaning_scores)
        pooled = np.where((outlets == NO_OUTLET)[:, None], own, self.sums[outlets])
        direction, partisanship, american, posts = pooled.T
        is_american = (american >= _LEAST_AMERICAN_SHARE * posts) & (own[:, 3] > 0)
        is_known = is_american | (own[:, 2] > 0)
        is_shown = is_american & _is_strong(direction, partisanship, posts)
        tilts = _tilts(direction, partisanship, posts)
        values = np.where(is_shown, np.sign(tilts) * abs(tilts).clip(min=CENTRE_WIDTH), tilts)
        return Sides(
            values * is_known,
            _BEST_ESTIMATE * posts / (posts + _PRIOR_POSTS) * is_known,
            np.select([is_shown, is_known], [Basis.ESTIMATED, Basis.HINTED], Basis.UNKNOWN),
        )

    def partisanship(self, outlets: np.ndarray) -> np.ndarray:
        """Above 0 for outlets that write more like a wing than like the centre."""
        _, partisanship, _, posts = self.sums[outlets].T
        return partisanship / (posts + _DOUBTING_POSTS) * (outlets != NO_OUTLET)


def _evidence(leaning_scores: np.ndarray) -> np.ndarray:
    """Posts by direction and partisanship in spreads from the mean, whether American, and 1."""
    scaled = (leaning_scores[:, :2] - SCORE_MEANS) / SCORE_SPREADS
    is_scored = ~np.isnan(leaning_scores[:, 0])
    return np.nan_to_num(np.column_stack([scaled, leaning_scores[:, 2], is_scored]))


def _is_strong(direction: np.ndarray, partisanship: np.ndarray, posts: np.ndarray) -> np.ndarray:
    """Whether the scores stand out even among some imagined posts that have no side."""
    counted = posts.clip(1, _MOST_TELLING_POSTS)
    share = counted / (counted + _DOUBTING_POSTS) / posts.clip(min=1)
    lean, heat = share * abs(direction), share * partisanship
    return (lean >= _CLEAR_DIRECTION) & (lean + heat >= _STRONG)


def _tilts(direction: np.ndarray, partisanship: np.ndarray, posts: np.ndarray) -> np.ndarray:
    lean, heat, evidence = np.array([direction, partisanship, posts]) / (posts + _PRIOR_POSTS)
    # A wire service that quotes one side a lot still writes like a wire service.
    partisan = (1 + np.tanh((heat - _PARTISAN_ABOVE) / _PARTISAN_SCALE / 2)) / 2
    return np.tanh(lean / _DIRECTION_SCALE) * partisan * np.sqrt(evidence)
