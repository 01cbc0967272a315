"""The request model: a linear score and boosted trees, averaged and then calibrated."""

from dataclasses import dataclass, fields
from functools import lru_cache
from typing import Any, Self

import numpy as np

from echochamber.panels.bundle import Bundle
from echochamber.panels.linear import Scale, Terms
from echochamber.panels.requests.features import COLUMNS, View
from echochamber.panels.requests.requester import Population
from echochamber.panels.requests.trees import Trees

RECEPTIONS = {
    3: ("cool", "mixed", "warm"),
    4: ("cold", "cool", "warm", "very warm"),
}
"""Classes of equal size, from the lowest share of upvotes to the highest."""

_DATE = COLUMNS.index("later_date")


@dataclass(frozen=True)
class Scorer:
    """Uncalibrated estimates of two targets: success, and the share of upvotes."""

    weights: np.ndarray
    term_weights: np.ndarray
    intercepts: np.ndarray
    success_trees: Trees
    share_trees: Trees

    def __call__(self, rows: np.ndarray, wording: np.ndarray) -> np.ndarray:
        """`rows` are masked standard scores, and `wording` is terms times `term_weights`."""
        linear = rows @ self.weights + wording + self.intercepts
        boosted = np.column_stack(
            [self.success_trees.predict(rows), self.share_trees.predict(rows)]
        )
        return (linear + boosted) / 2


@dataclass(frozen=True)
class Head:
    """Multinomial logistic regression."""

    weights: np.ndarray
    intercepts: np.ndarray

    def __call__(self, inputs: np.ndarray) -> np.ndarray:
        odds = np.exp(inputs @ self.weights + self.intercepts)
        return odds / odds.sum(axis=1, keepdims=True)


@dataclass(frozen=True)
class Forecast:
    success: np.ndarray
    reception: dict[int, np.ndarray]
    """Requests by classes, for each number of classes."""


@dataclass(frozen=True)
class ViewModel:
    scorer: Scorer
    success: Head
    three_classes: Head
    four_classes: Head

    def forecast(self, rows: np.ndarray, wording: np.ndarray) -> Forecast:
        estimates = self.scorer(rows, wording)
        inputs = reception_inputs(estimates, rows)
        reception = {3: self.three_classes(inputs), 4: self.four_classes(inputs)}
        return Forecast(self.success(estimates[:, :1])[:, 1], reception)


def reception_inputs(estimates: np.ndarray, rows: np.ndarray) -> np.ndarray:
    """The date enters again, since the spread of votes changed over time as well as the mean."""
    date = rows[:, _DATE]
    return np.column_stack([estimates, date, date**2, date**3])


@dataclass(frozen=True)
class RequestModel:
    terms: Terms
    scale: Scale
    population: Population
    views: dict[View, ViewModel]
    period: tuple[float, float]
    """The first and last timestamps in training."""
    base_rate: float
    class_shares: dict[int, list[float]]

    def forecast(self, view: View, columns: np.ndarray, wording: np.ndarray) -> Forecast:
        return self.views[view].forecast(self.scale(columns) * view.mask, wording)

    def wording(self, view: View, words: list[str]) -> np.ndarray:
        return self.terms.score(words, self.views[view].scorer.term_weights)

    @classmethod
    @lru_cache(maxsize=4)
    def from_bundle(cls, bundle: Bundle) -> Self:
        arrays, facts = bundle.arrays, bundle.facts
        return cls(
            Terms(facts["terms"], arrays["rarity"]),
            _rebuild(Scale, "scale", arrays),
            _rebuild(Population, "population", arrays),
            {view: _rebuild(ViewModel, view.name, arrays) for view in View},
            tuple(facts["period"]),
            facts["base_rate"],
            dict(zip(RECEPTIONS, facts["class_shares"], strict=True)),
        )


def _rebuild(kind: Any, name: str, arrays: dict[str, np.ndarray]) -> Any:
    """Nested dataclasses, from their arrays under dotted names."""
    if kind is np.ndarray:
        return arrays[name]
    return kind(*(_rebuild(field.type, f"{name}.{field.name}", arrays) for field in fields(kind)))
