"""How alike two texts are in subject."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise, starmap
from typing import Self

import numpy as np
from scipy import sparse

from echochamber.text.counts import stack_rows

Subject = tuple[np.ndarray, np.ndarray, np.ndarray]
"""One text's word columns, their weights, and its topic vector."""

# Shared words catch names and events that no axis holds; axes catch one topic in other words.
_WORD_SCALE = 2.5
_AXES_SHARE = 0.6
_AXES_FOR_FULL_SHARE = 32


@dataclass(frozen=True)
class Subjects:
    words: sparse.csr_array
    """Texts by words, with unit rows."""
    topics: np.ndarray
    """Texts by axes, with unit rows."""

    @classmethod
    def join(cls, texts: Sequence[Subject], width: int, axes: int) -> Self:
        if not texts:
            return cls(
                sparse.csr_array((0, width), dtype=np.float32), np.empty((0, axes), np.float32)
            )
        columns, values, topics = zip(*texts, strict=True)
        words = stack_rows(
            np.concatenate(columns), list(map(len, columns)), width, np.concatenate(values)
        )
        return cls(words, np.array(topics))

    def split(self) -> list[Subject]:
        """As copies, so that keeping one text does not keep them all."""
        spans = starmap(slice, pairwise(self.words.indptr.tolist()))
        return [
            (self.words.indices[span].copy(), self.words.data[span].copy(), topic.copy())
            for span, topic in zip(spans, self.topics, strict=True)
        ]

    def __len__(self) -> int:
        return len(self.topics)

    def __getitem__(self, rows: np.ndarray | slice) -> Self:
        return type(self)(self.words[rows], self.topics[rows])

    def word_overlap(self, others: Self) -> np.ndarray:
        """Cosines over words: these texts by the others."""
        return (self.words @ others.words.T.tocsr()).toarray()

    def words_in_common(self, others: Self, worth: np.ndarray) -> np.ndarray:
        """The summed `worth` of the words that both use: these texts by the others."""
        return (self.words.sign() @ (others.words.sign() * worth).T.tocsr()).toarray()

    def overlap_with(self, row: int) -> np.ndarray:
        """Each text's cosine over words with one of them."""
        return self.words @ self.word_weights(row)

    def likeness(self, others: Self, word_overlap: np.ndarray) -> np.ndarray:
        """About 0 for unrelated texts and 1 for two on one story: these texts by the others."""
        # On a few axes, chance alone makes texts point the same way.
        share = _AXES_SHARE * min(1, self.topics.shape[1] / _AXES_FOR_FULL_SHARE)
        on_axes = (self.topics @ others.topics.T).clip(min=0) ** 2
        return share * on_axes + (1 - share) * _WORD_SCALE * word_overlap

    def word_weights(self, row: int) -> np.ndarray:
        entries = slice(*self.words.indptr[row : row + 2])
        dense = np.zeros(self.words.shape[1], np.float32)
        dense[self.words.indices[entries]] = self.words.data[entries]
        return dense
