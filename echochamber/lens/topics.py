"""A lens's topics, and which of them a text belongs to."""

from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np
from scipy import sparse

from echochamber.text.tfidf import unit_rows


@dataclass(frozen=True, eq=False)
class Topics:
    """Largest first. A topic's place is its index here, and means nothing under another fit."""

    centres: np.ndarray = field(default_factory=lambda: np.empty((0, 0), np.float32))
    """The mean position of each one's texts."""
    words: sparse.csr_array | None = None
    """Topics by the lens's words, in rows of length 1. A lens of format 1 has none."""
    labels: Sequence[str] = ()
    ids: Sequence[int] = ()
    """A topic keeps its id, and so its name and colour, through the refits that it survives."""
    last_id: int = 0
    """Ids are never reused."""
    found_at: int | None = None
    """A library's count of changes when they were last found afresh."""

    def __len__(self) -> int:
        return len(self.centres)

    def assign(
        self, subjects: sparse.csr_array, positions: np.ndarray
    ) -> tuple[np.ndarray, np.ndarray]:
        """Each text's place, and the strength of its membership: a cosine, from 0 to 1.

        A text that has no word of any topic's goes to the nearest centre.
        """
        if not len(self):
            return np.zeros(len(positions), int), np.zeros(len(positions), np.float32)
        if self.words is None:
            places = _nearest(positions, self.centres)
            cosines = (unit_rows(positions) * unit_rows(self.centres)[places]).sum(axis=1)
            return places, cosines.clip(0, 1)
        cosines = subjects @ self.words.T.toarray(order="C")
        places, strengths = cosines.argmax(axis=1), cosines.max(axis=1)
        places[strengths == 0] = _nearest(positions[strengths == 0], self.centres)
        return places, strengths.clip(max=1)


def _nearest(positions: np.ndarray, centres: np.ndarray) -> np.ndarray:
    return (2 * positions @ centres.T - np.square(centres).sum(axis=1)).argmax(axis=1)
