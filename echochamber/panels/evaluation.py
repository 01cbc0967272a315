"""Measured figures, in the one shape that `evaluate` prints and weights carry."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

import numpy as np

_RESAMPLES = 500


@dataclass(frozen=True)
class Figure:
    name: str
    value: float
    low: float | None = None
    high: float | None = None
    """With `low`, a 95% interval."""


@dataclass(frozen=True)
class Evaluation:
    method: str
    """The data and the split, in a sentence or two."""
    figures: list[Figure]
    lists: dict[str, list[str]] = field(default_factory=dict)
    """Findings that are not numbers, such as the most telling features."""


def bootstrap(
    name: str, measure: Callable[[np.ndarray], float], groups: Sequence[object] | np.ndarray
) -> Figure:
    """`measure(rows)` over all rows, with an interval from resampling whole groups."""
    _, group_of_row = np.unique(np.asarray(groups), return_inverse=True)
    order = np.argsort(group_of_row, kind="stable")
    members = np.split(order, np.cumsum(np.bincount(group_of_row))[:-1])
    draws = np.random.default_rng(0).integers(len(members), size=(_RESAMPLES, len(members)))
    values = [measure(np.concatenate([members[group] for group in draw])) for draw in draws]
    low, high = np.nanpercentile(values, [2.5, 97.5])
    return Figure(name, float(measure(np.arange(len(group_of_row)))), float(low), float(high))
