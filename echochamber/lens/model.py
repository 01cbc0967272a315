"""A lens: everything needed to turn word counts into a position."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Literal

import numpy as np
from scipy import sparse

from echochamber.lens.corpus import Corpus
from echochamber.lens.house_style import HouseStyle, Stripper
from echochamber.lens.topics import Topics
from echochamber.ranking.subjects import Subjects
from echochamber.ranking.variety import top
from echochamber.text.phrasing import name_words
from echochamber.text.tfidf import divide_rows, tfidf, unit_rows, unit_sparse_rows

Weighting = Literal["tfidf", "frequency"]

MOST_DEFAULT_AXES = 64

_HEADLINE_WEIGHT = 0.6
_END_WORDS = 6


@dataclass(frozen=True)
class Placement:
    positions: np.ndarray
    """Texts by axes, float32."""
    lengths: np.ndarray
    """What each position was divided by to reach unit length; 1 under `frequency`."""
    known_words: np.ndarray
    """How many different words of each text the lens knows."""
    topics: np.ndarray
    """Each text's place in the lens's topics."""
    topic_strengths: np.ndarray


@dataclass(frozen=True, eq=False)
class Lens:
    words: Sequence[str]
    components: np.ndarray
    """Axes by words. In Fortran order, projecting needs no copy."""
    mean: np.ndarray
    weighting: Weighting
    word_weights: np.ndarray
    """Inverse document frequencies; all 1 under `frequency`."""
    variance: np.ndarray
    """Each axis's share of the total; 0 where the axes came from a table."""
    languages: Sequence[str] = ()
    house_style: HouseStyle = field(default_factory=HouseStyle)
    topics: Topics = field(default_factory=Topics)

    @property
    def axes(self) -> int:
        return len(self.components)

    @cached_property
    def columns(self) -> dict[str, int]:
        return {word: column for column, word in enumerate(self.words)}

    @cached_property
    def _stripper(self) -> Stripper:
        return Stripper(self.house_style, self.columns)

    @cached_property
    def offset(self) -> np.ndarray:
        """Where the mean text would lie if nothing were centred."""
        return self.components @ self.mean

    def subjects(self, corpus: Corpus) -> Subjects:
        """What the texts are about, in more detail than their positions hold."""
        words = self.subject_words(corpus)
        # Evening out the axes keeps the first few, which are broad, from deciding every match.
        spread = np.sqrt(self.variance, dtype=np.float32) if self.variance.all() else 1
        return Subjects(words, unit_rows(project(words, self.components) / spread))

    def subject_words(
        self, corpus: Corpus, counts: sparse.csr_array | None = None
    ) -> sparse.csr_array:
        """Tf-idf in rows of length 1, with the headline's words weighing more."""
        counts = self._stripper.strip(corpus) if counts is None else counts
        headlines = corpus.headlines.over(self.columns).multiply(counts).sign()
        return unit_sparse_rows(
            tfidf(counts, self.word_weights)
            + _HEADLINE_WEIGHT * tfidf(headlines, self.word_weights)
        )

    def words_of_topic(self, place: int) -> np.ndarray:
        """A weight for each of the lens's words."""
        if self.topics.words is None:
            return unit_rows((self.topics.centres[place] @ self.components).clip(min=0))
        return self.topics.words[[place]].toarray()[0]

    def weigher(self, weights: np.ndarray) -> Callable[[str], float]:
        """From a weight for each of the lens's words, the weight of any word."""
        return lambda word: float(weights[self.columns[word]]) if word in self.columns else 0.0

    @property
    def language(self) -> str | None:
        return self.languages[0] if self.languages else None

    def place(self, corpus: Corpus) -> Placement:
        counts = self._stripper.strip(corpus)
        weighted = weigh_counts(counts, corpus, self.weighting, self.word_weights)
        positions, lengths = self.locate(weighted)
        subjects = self.subject_words(corpus, counts) if len(self.topics) else counts
        topics = self.topics.assign(subjects, positions)
        return Placement(positions, lengths, np.diff(counts.indptr), *topics)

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
        return uncentred * self.topic_scales(positions, lengths)[:, None]

    def topic_scales(self, positions: np.ndarray, lengths: np.ndarray) -> np.ndarray:
        norms = np.linalg.norm(positions * lengths[:, None] + self.offset, axis=1)
        # A text with no known word comes back as rounding noise, which has no direction.
        return (norms > 1e-6) / norms.clip(min=1e-6)

    def strongest_words(self, weights: np.ndarray, count: int) -> list[str]:
        """The words with the largest positive `weights`, strongest first."""
        return [self.words[column] for column in top(weights, count, weights > 0).tolist()]

    @cached_property
    def axis_ends(self) -> list[tuple[list[str], list[str]]]:
        """For each axis, the strongest words at its low end and at its high end."""
        return [
            (self.strongest_words(-weights, _END_WORDS), self.strongest_words(weights, _END_WORDS))
            for weights in np.ascontiguousarray(self.components)
        ]

    @cached_property
    def axis_names(self) -> list[str]:
        return [
            f"{number}: {name_words(low, 2)} ↔ {name_words(high, 2)}"
            for number, (low, high) in enumerate(self.axis_ends, start=1)
        ]


def usual_axes(texts: int) -> int:
    return min(max(math.isqrt(texts), 2), MOST_DEFAULT_AXES)


def project(values: sparse.csr_array | np.ndarray, components: np.ndarray) -> np.ndarray:
    """Each text's weighted sum of word values along each axis."""
    return np.asarray(values @ components.T)


def weigh_counts(
    counts: sparse.csr_array, corpus: Corpus, weighting: Weighting, word_weights: np.ndarray
) -> sparse.csr_array:
    if weighting == "frequency":
        return divide_rows(counts, corpus.counts.matrix.sum(axis=1))
    return tfidf(counts, word_weights)
