"""Measured figures, in the one shape that `evaluate` prints and weights carry."""

from dataclasses import dataclass, field

from echochamber.panels.bundle import Bundle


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


def stored_evaluation(bundle: Bundle) -> Evaluation:
    stored = bundle.facts["evaluation"]
    return Evaluation(stored["method"], [Figure(**f) for f in stored["figures"]], stored["lists"])


def stored_figure(bundle: Bundle, name: str) -> Figure:
    return next(figure for figure in stored_evaluation(bundle).figures if figure.name == name)


def as_percentage(figure: Figure) -> str:
    """Such as `67% of the time (likely 64% to 70%)`."""
    return f"{figure.value:.0%} of the time (likely {figure.low:.0%} to {figure.high:.0%})"
