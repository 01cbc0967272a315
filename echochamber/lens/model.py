"""A lens: everything needed to turn word counts into a position."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Literal

import numpy as np
from scipy import sparse

from echochamber.lens.corpus import Corpus
from echochamber.lens.house_style import HouseStyle

Weighting = Literal["tfidf", "frequency"]


@dataclass(frozen=True)
class Placement:
    positions: np.ndarray
    """Texts by axes, float32."""
    lengths: np.ndarray
    """What each position was divided by to reach unit length; 1 under `frequency`."""
    known_words: np.ndarray
    """How many of each text's words the lens knows, repeats included."""


@dataclass(frozen=True, eq=False)
class Lens:
    words: Sequence[str]
    components: np.ndarray
    """Axes by words."""
    mean: np.ndarray
    weighting: Weighting
    word_weights: np.ndarray
    """Inverse document frequencies; all 1 under `frequency`."""
    variance: np.ndarray
    """Each axis's share of the total; 0 where the axes came from a table."""
    languages: Sequence[str] = ()
    house_style: HouseStyle = field(default_factory=HouseStyle)
    topic_centres: np.ndarray = field(default_factory=lambda: np.empty((0, 0), np.float32))
    topic_labels: Sequence[str] = ()

    @property
    def axes(self) -> int:
        return len(self.components)

    @cached_property
    def columns(self) -> dict[str, int]:
        return {word: column for column, word in enumerate(self.words)}

    @cached_property
    def offset(self) -> np.ndarray:
        """Where the mean text would lie if nothing were centred."""
        return self.components @ self.mean

    def weigh(self, corpus: Corpus) -> sparse.csr_array:
        """Texts by the lens's words: unit-length tf-idf rows, or relative frequencies."""
        counts = self.house_style.strip(corpus, self.columns)
        return weigh_counts(counts, corpus, self.weighting, self.word_weights)

    def place(self, corpus: Corpus) -> Placement:
        counts = self.house_style.strip(corpus, self.columns)
        weighted = weigh_counts(counts, corpus, self.weighting, self.word_weights)
        return Placement(*self.locate(weighted), counts.sum(axis=1))

    def locate(self, weighted: sparse.csr_array) -> tuple[np.ndarray, np.ndarray]:
        """The positions of weighed texts, and their lengths before scaling."""
        centred = project(weighted, self.components) - self.offset
        if self.weighting == "frequency":
            return centred, np.ones(len(centred), np.float32)
        lengths = np.linalg.norm(centred, axis=1)
        return unit_rows(centred), lengths

    def topic_vectors(self, positions: np.ndarray, lengths: np.ndarray) -> np.ndarray:
        """Unit vectors with the mean put back, for matching topics.

        Centred, all short texts point away from the mean together and so look alike.
        """
        uncentred = positions * lengths[:, None] + self.offset
        # A text with no known word comes back as rounding noise, which has no direction.
        uncentred[np.abs(uncentred).max(axis=1, initial=0) < 1e-6] = 0
        return unit_rows(uncentred)

    def strongest_words(self, weights: np.ndarray, count: int) -> list[str]:
        """The words with the largest positive `weights`, strongest first."""
        order = np.argsort(-weights, kind="stable")[:count]
        return [self.words[column] for column in order if weights[column] > 0]

    def axis_ends(self, axis: int, count: int = 6) -> tuple[list[str], list[str]]:
        """The strongest words at the low end and at the high end."""
        weights = self.components[axis]
        return self.strongest_words(-weights, count), self.strongest_words(weights, count)


def project(values: sparse.csr_array | np.ndarray, components: np.ndarray) -> np.ndarray:
    """Each text's weighted sum of word values along each axis."""
    return np.asarray(values @ components.T)


def weigh_counts(
    counts: sparse.csr_array, corpus: Corpus, weighting: Weighting, word_weights: np.ndarray
) -> sparse.csr_array:
    def with_values(values: np.ndarray) -> sparse.csr_array:
        return sparse.csr_array((values, counts.indices, counts.indptr), shape=counts.shape)

    if weighting == "frequency":
        values, divisors = counts.data, corpus.counts.matrix.sum(axis=1)
    else:
        values = (1 + np.log(counts.data)) * word_weights[counts.indices]
        divisors = np.sqrt(with_values(values**2).sum(axis=1))
    return with_values(values / divisors.repeat(np.diff(counts.indptr)))


def unit_rows(vectors: np.ndarray) -> np.ndarray:
    return vectors / np.linalg.norm(vectors, axis=1, keepdims=True).clip(min=1e-12)
