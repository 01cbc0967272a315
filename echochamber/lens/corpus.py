"""Counted texts, as a lens reads them."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from echochamber.text.counts import WordCounts, count_words
from echochamber.text.lines import line_fingerprints
from echochamber.text.phrases import Wording

_LONGEST_HEADLINE = 200


@dataclass(frozen=True)
class Corpus:
    counts: WordCounts
    headlines: WordCounts
    """1 for each word of a text's headline."""
    outlets: Sequence[str | None]
    lines: Sequence[np.ndarray]
    """Each text's line fingerprints."""
    texts_of: Callable[[Sequence[int]], list[str]]
    """The texts of some rows. Few are needed, to quote boilerplate and to find phrases."""

    @classmethod
    def from_texts(cls, texts: Sequence[str], outlets: Sequence[str | None] | None = None) -> Self:
        """A text's first line is taken as its headline."""
        openings = [text[:_LONGEST_HEADLINE].partition("\n")[0] for text in texts]
        both = count_words([*texts, *openings])
        counts, headlines = both.matrix[: len(texts)], both.matrix[len(texts) :]
        return cls(
            WordCounts(counts, both.words),
            # Cutting a long headline can leave a stump that is no word of the text.
            WordCounts(headlines.multiply(counts).sign(), both.words),
            [None] * len(texts) if outlets is None else outlets,
            [line_fingerprints(text) for text in texts],
            lambda rows: [texts[row] for row in rows],
        )

    def take(self, rows: np.ndarray) -> Self:
        chosen = rows.tolist()
        return type(self)(
            WordCounts(self.counts.matrix[rows], self.counts.words),
            WordCounts(self.headlines.matrix[rows], self.headlines.words),
            [self.outlets[row] for row in chosen],
            [self.lines[row] for row in chosen],
            lambda wanted: self.texts_of([chosen[row] for row in wanted]),
        )

    def wordings(self, rows: Sequence[int]) -> list[Wording]:
        return [Wording.of(text) for text in self.texts_of(rows)]

    def __len__(self) -> int:
        return len(self.outlets)
