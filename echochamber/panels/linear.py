"""A linear score over a text's measurements and its words, in plain NumPy."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

_FARTHEST_DEVIATION = 4


def sigmoid(log_odds: np.ndarray | float) -> np.ndarray:
    return 0.5 + 0.5 * np.tanh(log_odds / 2)


@dataclass(frozen=True)
class Scale:
    """Standard scores, capped so that a text unlike any in training gets no wild answer."""

    mean: np.ndarray
    spread: np.ndarray

    def __call__(self, measurements: np.ndarray) -> np.ndarray:
        scores = (measurements - self.mean) / self.spread
        return scores.clip(-_FARTHEST_DEVIATION, _FARTHEST_DEVIATION)


class Terms:
    """Tf-idf over words and pairs of neighbouring words."""

    def __init__(self, names: Sequence[str], rarity: np.ndarray) -> None:
        self.names = list(names)
        self.rarity = rarity
        self._columns = {name: column for column, name in enumerate(names)}

    def vector(self, words: list[str]) -> tuple[np.ndarray, np.ndarray]:
        """The columns and values of a sparse vector of unit length."""
        counts = Counter(map(self._columns.get, words_and_pairs(words)))
        del counts[None]
        columns = np.fromiter(counts, np.int32)
        values = (1 + np.log(np.fromiter(counts.values(), float))) * self.rarity[columns]
        return columns, values / (np.linalg.norm(values) or 1)

    def score(self, words: list[str], weights: np.ndarray) -> np.ndarray:
        columns, values = self.vector(words)
        return values @ weights[columns]


def words_and_pairs(words: list[str]) -> list[str]:
    return [*words, *map(" ".join, pairwise(words))]
