"""What words mean, well enough to tell that "executions" bears on "the death penalty"."""

from collections import Counter
from dataclasses import dataclass
from functools import cache

import numpy as np

from echochamber.panels.bundle import Bundle, shipped
from echochamber.text.lexicon import LINK
from echochamber.text.own_words import blank
from echochamber.text.stopwords import ENGLISH_STOP_WORDS
from echochamber.text.tokens import tokenize

_MOST_WORDS = 2000
# All prose points a little the same way, which says nothing of its subject.
_COMMON_PART_REMOVED = 0.6


@dataclass(frozen=True)
class Subject:
    """The distinct content words of a text. An unknown word has a zero vector."""

    words: list[str]
    vectors: np.ndarray
    weights: np.ndarray
    direction: np.ndarray
    generality: float
    """How like a debate's vocabulary it is: about 0.65 for an argument, and 0.2 for a recipe."""

    def share_in(self, other: "Subject") -> float:
        """How much of this subject is there, from 0 to 1, with rare words counting most."""
        present = set(other.words)
        nearest = (self.vectors @ other.vectors.T).max(axis=1, initial=0)
        echoes = np.maximum(nearest, [word in present for word in self.words])
        return float(echoes @ self.weights / max(self.weights.sum(), 1e-9))

    def likeness(self, other: "Subject") -> float:
        return float(self.direction @ other.direction)


class _WordVectors:
    def __init__(self, bundle: Bundle) -> None:
        self._row_of = {word: row for row, word in enumerate(bundle.facts["words"])}
        # Unknown words take the extra last row, and are assumed to be rare.
        vectors, rarity = bundle.arrays["vectors"], bundle.arrays["rarity"].astype(np.float32)
        self._vectors = np.pad(vectors, ((0, 1), (0, 0)))
        self._rarity = np.append(rarity, rarity.max())
        self._common = _unit(np.einsum("w,wd->d", np.exp(-rarity), vectors))

    def subject(self, text: str) -> Subject:
        words = (word for word in tokenize(blank(text, LINK)) if word not in ENGLISH_STOP_WORDS)
        counts = dict(Counter(words).most_common(_MOST_WORDS))
        rows = [self._row_of.get(word, -1) for word in counts]
        weights = self._rarity[rows] ** 2 * np.fromiter(counts.values(), np.float32)
        vectors = _unit(self._vectors[rows].astype(np.float32))
        direction = weights @ vectors
        direction -= _COMMON_PART_REMOVED * (direction @ self._common) * self._common
        generality = float(_unit(np.sqrt(weights) @ vectors) @ self._common)
        return Subject(list(counts), vectors, weights, _unit(direction), generality)


def subject_of(text: str) -> Subject:
    return _word_vectors().subject(text)


@cache
def _word_vectors() -> _WordVectors:
    return _WordVectors(shipped("words"))


def _unit(vectors: np.ndarray) -> np.ndarray:
    """Not tf-idf's `unit_rows`, whose module would load SciPy for these small panels."""
    return vectors / np.linalg.norm(vectors, axis=-1, keepdims=True).clip(min=1e-12)
