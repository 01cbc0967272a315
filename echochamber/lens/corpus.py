"""Counted texts, as a lens reads them."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from echochamber.text.counts import WordCounts, count_words
from echochamber.text.lines import line_fingerprints


@dataclass(frozen=True)
class Corpus:
    counts: WordCounts
    outlets: Sequence[str | None]
    lines: Sequence[np.ndarray]
    """Each text's line fingerprints."""
    text_of: Callable[[int], str]
    """The text of a row. It is asked for only where a line turns out to be boilerplate."""

    @classmethod
    def from_texts(cls, texts: Sequence[str], outlets: Sequence[str | None] | None = None) -> Self:
        return cls(
            count_words(texts),
            [None] * len(texts) if outlets is None else outlets,
            [line_fingerprints(text) for text in texts],
            texts.__getitem__,
        )

    def __len__(self) -> int:
        return len(self.outlets)
