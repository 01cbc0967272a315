"""Where posts stand on a divide, from -1 to 1, and how far to trust it."""

from dataclasses import dataclass
from enum import IntEnum
from typing import Self

import numpy as np

from echochamber.ranking.variety import NO_OUTLET

CENTRE_WIDTH = 1 / 3
"""Sides nearer to 0 than this are called the centre."""

POLITICAL_WINGS = ("left", "center", "right", "unknown")

_PRIOR_POSTS = 3
_USUAL_PARTISANSHIP = 2 / 3
_DIRECTION_SCALE = 0.12
_PARTISAN_ABOVE, _PARTISAN_SCALE = 0.6, 0.08
_BEST_ESTIMATE = 0.8
_WORD_CONFIDENCE = 0.5
"""A word divide counts words, and takes "gaps remain" for Remain."""


class Basis(IntEnum):
    """Where a side comes from, from the least trusted to the most."""

    UNKNOWN = 0
    ESTIMATED = 1
    GIVEN = 2
    READER = 3
    AXIS = 4


@dataclass(frozen=True)
class Side:
    value: float | None
    label: str
    confidence: float
    basis: str
    wing: int

    @property
    def is_estimate(self) -> bool:
        """By the leaning model, or by the words of a reader's own divide."""
        return self.basis in ("estimated", "axis")


@dataclass(frozen=True)
class Sides:
    values: np.ndarray
    """0 where unknown."""
    confidence: np.ndarray
    basis: np.ndarray

    def __getitem__(self, rows: np.ndarray | slice) -> Self:
        return type(self)(self.values[rows], self.confidence[rows], self.basis[rows])

    @classmethod
    def unknown(cls, count: int) -> Self:
        return cls(np.zeros(count), np.zeros(count), np.zeros(count, int))

    def overridden(self, values: np.ndarray, basis: Basis) -> Self:
        """With `values` in place of these, except where they are NaN."""
        kept = np.isnan(values)
        return type(self)(
            np.where(kept, self.values, values),
            np.where(kept, self.confidence, _WORD_CONFIDENCE if basis == Basis.AXIS else 1),
            np.where(kept, self.basis, basis),
        )

    def describe(self, wing_names: tuple[str, ...]) -> list[Side]:
        columns = (self.values, self.confidence, self.basis, self.wings())
        return [
            Side(value if basis else None, wing_names[wing], trust, Basis(basis).name.lower(), wing)
            for value, trust, basis, wing in zip(*(c.tolist() for c in columns), strict=True)
        ]

    def wings(self) -> np.ndarray:
        """0, 1 or 2 for the low end, the centre and the high end; 3 where unknown."""
        wings = 1 + (self.values >= CENTRE_WIDTH) - (self.values <= -CENTRE_WIDTH).astype(int)
        return np.where(self.basis == Basis.UNKNOWN, 3, wings)


@dataclass(frozen=True)
class OutletPool:
    """The leaning model's scores summed by outlet, since one article says little."""

    sums: np.ndarray
    """Outlets by (direction, partisanship)."""
    posts: np.ndarray

    @classmethod
    def gather(cls, leaning_scores: np.ndarray, outlets: np.ndarray) -> Self:
        """`leaning_scores` is posts by 2, NaN out of the model's scope. NO_OUTLET is not pooled."""
        pooled = np.flatnonzero(~np.isnan(leaning_scores[:, 0]) & (outlets != NO_OUTLET))
        size = outlets.max(initial=0) + 1
        sums = [np.bincount(outlets[pooled], column, size) for column in leaning_scores[pooled].T]
        return cls(np.column_stack(sums), np.bincount(outlets[pooled], minlength=size))

    def estimate(self, leaning_scores: np.ndarray, outlets: np.ndarray) -> Sides:
        """Each post's side: its outlet's mean, shrunk towards the centre, or else its own."""
        known, alone = ~np.isnan(leaning_scores[:, 0]), outlets == NO_OUTLET
        direction, partisanship = np.where(alone[:, None], leaning_scores, self.sums[outlets]).T
        posts = np.where(alone, 1, self.posts[outlets])
        direction = direction / (posts + _PRIOR_POSTS)
        partisanship = (partisanship + _USUAL_PARTISANSHIP * _PRIOR_POSTS) / (posts + _PRIOR_POSTS)
        # A wire service that quotes one side a lot still writes like a wire service.
        partisan = 1 / (1 + np.exp((_PARTISAN_ABOVE - partisanship) / _PARTISAN_SCALE))
        evidence = posts / (posts + _PRIOR_POSTS)
        return Sides(
            np.where(
                known, np.tanh(direction / _DIRECTION_SCALE) * partisan * np.sqrt(evidence), 0
            ),
            np.where(known, _BEST_ESTIMATE * evidence, 0),
            np.where(known, Basis.ESTIMATED, Basis.UNKNOWN),
        )
