"""What words mean, well enough to tell that "executions" bears on "the death penalty"."""

from collections import Counter
from dataclasses import dataclass
from functools import cache, cached_property

import numpy as np

from echochamber.panels.bundle import Bundle, shipped
from echochamber.panels.stance.passages import stem
from echochamber.text.stopwords import ENGLISH_STOP_WORDS
from echochamber.text.tfidf import unit_rows
from echochamber.text.tokens import tokenize


@dataclass(frozen=True)
class Subject:
    """The distinct content words of a text. An unknown word has a zero vector."""

    words: list[str]
    vectors: np.ndarray
    weights: np.ndarray

    @cached_property
    def direction(self) -> np.ndarray:
        return unit_rows(self.weights @ self.vectors)

    def echoes_in(self, other: "Subject") -> np.ndarray:
        """For each word here, the cosine of the nearest word there. A shared stem counts as 1."""
        stems = set(map(stem, other.words))
        nearest = (self.vectors @ other.vectors.T).max(axis=1, initial=0)
        return np.maximum(nearest, [stem(word) in stems for word in self.words])

    def share_in(self, other: "Subject") -> float:
        """How much of this subject is there, from 0 to 1, with rare words counting most."""
        return float(self.echoes_in(other) @ self.weights / max(self.weights.sum(), 1e-9))


class WordVectors:
    def __init__(self, bundle: Bundle) -> None:
        self._row_of = {word: row for row, word in enumerate(bundle.facts["words"])}
        # Unknown words take the extra last row, and are assumed to be rare.
        vectors, rarity = bundle.arrays["vectors"], bundle.arrays["rarity"].astype(np.float32)
        self._vectors = np.pad(vectors, ((0, 1), (0, 0)))
        self._rarity = np.append(rarity, rarity.max())

    def subject(self, text: str) -> Subject:
        counts = Counter(word for word in tokenize(text) if word not in ENGLISH_STOP_WORDS)
        rows = [self._row_of.get(word, -1) for word in counts]
        weights = self._rarity[rows] * np.sqrt(np.fromiter(counts.values(), np.float32))
        return Subject(list(counts), unit_rows(self._vectors[rows].astype(np.float32)), weights)


@cache
def word_vectors() -> WordVectors:
    return WordVectors(shipped("stance-words"))
