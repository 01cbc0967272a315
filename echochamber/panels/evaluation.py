"""Measured figures, in the one shape that `evaluate` prints and weights carry."""

from dataclasses import dataclass, field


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
