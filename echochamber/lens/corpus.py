"""Counted texts, as a lens reads them."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from echochamber.text.counts import WordCounts, count_words
from echochamber.text.lines import line_fingerprints

_LONGEST_HEADLINE = 200


@dataclass(frozen=True)
class Corpus:
    counts: WordCounts
    headlines: WordCounts
    """1 for each word of a text's headline."""
    outlets: Sequence[str | None]
    lines: Sequence[np.ndarray]
    """Each text's line fingerprints."""
    text_of: Callable[[int], str]
    """The text of a row. It is asked for only where a line turns out to be boilerplate."""

    @classmethod
    def from_texts(cls, texts: Sequence[str], outlets: Sequence[str | None] | None = None) -> Self:
        """A text's first line is taken as its headline."""
        counts = count_words(texts)
        headlines = count_words(text.partition("\n")[0][:_LONGEST_HEADLINE] for text in texts)
        columns = {word: column for column, word in enumerate(counts.words)}
        # Cutting a long headline can leave a stump that is no word of the text.
        in_headline = headlines.over(columns).multiply(counts.matrix).sign()
        return cls(
            counts,
            WordCounts(in_headline, counts.words),
            [None] * len(texts) if outlets is None else outlets,
            [line_fingerprints(text) for text in texts],
            texts.__getitem__,
        )

    def __len__(self) -> int:
        return len(self.outlets)
