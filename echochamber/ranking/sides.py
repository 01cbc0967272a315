"""Where posts stand on a divide, from -1 to 1, and how far to trust it."""

from dataclasses import dataclass
from enum import IntEnum
from typing import Self

import numpy as np

CENTRE_WIDTH = 1 / 3
"""Sides nearer to 0 than this are called the centre."""

POLITICAL_WINGS = ("left", "center", "right", "unknown")

_WORD_CONFIDENCE = 0.5
"""A word divide counts words, and takes "gaps remain" for Remain."""


class Basis(IntEnum):
    """Where a side comes from, from the least trusted to the most."""

    UNKNOWN = 0
    HINTED = 1
    """An estimate too weak to show. It tilts rankings, and is described as unknown."""
    ESTIMATED = 2
    GIVEN = 3
    READER = 4
    AXIS = 5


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

    @property
    def from_model(self) -> np.ndarray:
        return (self.basis == Basis.HINTED) | (self.basis == Basis.ESTIMATED)

    def overridden(self, values: np.ndarray, basis: Basis) -> Self:
        """With `values` in place of these, except where they are NaN."""
        kept = np.isnan(values)
        return type(self)(
            np.where(kept, self.values, values),
            np.where(kept, self.confidence, _WORD_CONFIDENCE if basis == Basis.AXIS else 1),
            np.where(kept, self.basis, basis),
        )

    def describe(self, wing_names: tuple[str, ...]) -> list[Side]:
        is_shown = self.basis > Basis.HINTED
        columns = (self.values, self.confidence * is_shown, self.basis * is_shown, self.wings())
        return [
            Side(value if basis else None, wing_names[wing], trust, Basis(basis).name.lower(), wing)
            for value, trust, basis, wing in zip(*(c.tolist() for c in columns), strict=True)
        ]

    def wings(self) -> np.ndarray:
        """0, 1 or 2 for the low end, the centre and the high end; 3 where unknown."""
        wings = 1 + (self.values >= CENTRE_WIDTH) - (self.values <= -CENTRE_WIDTH).astype(int)
        return np.where(self.basis > Basis.HINTED, wings, 3)
