"""A linear score over a text's measurements and its words, in plain NumPy."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import TYPE_CHECKING, Self

import numpy as np

if TYPE_CHECKING:
    from scipy.sparse import csr_array

_FEWEST_TEXTS = 5
_MOST_TERMS = 30_000
_FARTHEST_DEVIATION = 4


def sigmoid(log_odds: np.ndarray | float) -> np.ndarray:
    return 0.5 + 0.5 * np.tanh(log_odds / 2)


@dataclass(frozen=True)
class Scale:
    """Standard scores, capped so that a text unlike any in training gets no wild answer."""

    mean: np.ndarray
    spread: np.ndarray

    @classmethod
    def fit(cls, measurements: np.ndarray) -> Self:
        spread = measurements.std(axis=0)
        return cls(measurements.mean(axis=0), np.where(spread > 1e-9, spread, 1))

    def __call__(self, measurements: np.ndarray) -> np.ndarray:
        scores = (measurements - self.mean) / self.spread
        return scores.clip(-_FARTHEST_DEVIATION, _FARTHEST_DEVIATION)


class Terms:
    """Tf-idf over words and pairs of neighbouring words."""

    def __init__(self, names: Sequence[str], rarity: np.ndarray) -> None:
        self.names = list(names)
        self.rarity = rarity
        self._columns = {name: column for column, name in enumerate(names)}

    @classmethod
    def fit(cls, texts: Sequence[list[str]]) -> Self:
        counts = Counter(term for words in texts for term in dict.fromkeys(_terms(words)))
        common = counts.most_common(_MOST_TERMS)
        names = sorted(term for term, count in common if count >= _FEWEST_TEXTS)
        shares = np.array([counts[name] for name in names]) / len(texts)
        return cls(names, (1 - np.log(shares)).astype(np.float16))

    def vector(self, words: list[str]) -> tuple[np.ndarray, np.ndarray]:
        """The columns and values of a sparse vector of unit length."""
        counts = Counter(map(self._columns.get, _terms(words)))
        del counts[None]
        columns = np.fromiter(counts, np.int32)
        values = (1 + np.log(np.fromiter(counts.values(), float))) * self.rarity[columns]
        return columns, values / (np.linalg.norm(values) or 1)

    def score(self, words: list[str], weights: np.ndarray) -> np.ndarray:
        columns, values = self.vector(words)
        return values @ weights[columns]

    def matrix(self, texts: Sequence[list[str]]) -> "csr_array":
        # Only training needs SciPy, which is slow to import.
        from echochamber.text.counts import stack_rows

        columns, values = zip(*map(self.vector, texts), strict=True)
        lengths = list(map(len, columns))
        return stack_rows(np.concatenate(columns), lengths, len(self.names), np.concatenate(values))


def _terms(words: list[str]) -> list[str]:
    return [*words, *map(" ".join, pairwise(words))]
