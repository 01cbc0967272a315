"""What outlets say out of habit. Left in, it turns axes about subjects into axes about outlets."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
from scipy import sparse

from echochamber.lens.corpus import Corpus
from echochamber.text.counts import WordCounts, count_words, stack_rows
from echochamber.text.lines import fingerprinted_lines, line_fingerprints

HOUSE_SHARE = 0.15
HOUSE_RATIO = 5
SMALLEST_OUTLET = 20
"""With fewer posts, habits cannot be told from the week's subjects."""
LINE_REPEATS, LINE_SHARE = 5, 0.01
_MOST_LINES = 2000
_MOST_BOILERPLATE = 0.9


@dataclass(frozen=True)
class HouseStyle:
    lines: Sequence[str] = ()
    """Lines that an outlet repeats across its posts. They are dropped wherever they stand."""
    words: Mapping[str, Sequence[str]] = field(default_factory=dict)
    """By outlet. They are dropped from that outlet alone, and stay a subject for the others."""

    def strip(self, corpus: Corpus, columns: Mapping[str, int]) -> sparse.csr_array:
        """The corpus's counts under the vocabulary `columns`, less the house style."""
        counts = corpus.counts.over(columns)
        if self.lines and len(corpus):
            repeated = self._lines_by_text(corpus) @ self._line_counts.over(columns)
            # A text that is all repeats is a reprint, and still has a subject.
            is_partly = repeated.sum(axis=1) < _MOST_BOILERPLATE * counts.sum(axis=1)
            repeated.data *= is_partly.repeat(np.diff(repeated.indptr))
            counts = counts - repeated
        if self.words:
            codes = {outlet: code for code, outlet in enumerate(self.words, start=1)}
            dropped = np.zeros((len(codes) + 1, len(columns)), bool)
            for outlet, words in self.words.items():
                dropped[codes[outlet], [columns[word] for word in words if word in columns]] = True
            outlet_of_row = np.array([codes.get(outlet or "", 0) for outlet in corpus.outlets], int)
            counts.data[dropped[outlet_of_row.repeat(np.diff(counts.indptr)), counts.indices]] = 0
        # Two lines can share a fingerprint, and then more is taken away than was there.
        np.maximum(counts.data, 0, out=counts.data)
        counts.eliminate_zeros()
        return counts

    @cached_property
    def _line_counts(self) -> WordCounts:
        return count_words(self.lines)

    @cached_property
    def _fingerprints(self) -> np.ndarray:
        return np.concatenate([line_fingerprints(line) for line in self.lines])

    def _lines_by_text(self, corpus: Corpus) -> sparse.csr_array:
        order = np.argsort(self._fingerprints)
        seen = np.concatenate(corpus.lines)
        nearest = order[np.searchsorted(self._fingerprints[order], seen).clip(max=len(order) - 1)]
        incidence = stack_rows(
            nearest.astype(np.int32),
            list(map(len, corpus.lines)),
            len(self.lines),
            self._fingerprints[nearest] == seen,
        )
        incidence.eliminate_zeros()
        return incidence


def find_house_style(corpus: Corpus, columns: Mapping[str, int]) -> HouseStyle:
    rows_by_outlet: defaultdict[str, list[int]] = defaultdict(list)
    for row, outlet in enumerate(corpus.outlets):
        if outlet:
            rows_by_outlet[outlet].append(row)
    return HouseStyle(
        _repeated_lines(corpus, rows_by_outlet),
        _house_words(corpus.counts.over(columns), list(columns), rows_by_outlet),
    )


def _repeated_lines(corpus: Corpus, rows_by_outlet: Mapping[str, list[int]]) -> list[str]:
    common: list[tuple[int, int, int]] = []
    for rows in rows_by_outlet.values():
        lines = [corpus.lines[row] for row in rows]
        prints, first, repeats = np.unique(
            np.concatenate(lines), return_index=True, return_counts=True
        )
        owners = np.repeat(rows, list(map(len, lines)))[first]
        often = repeats >= max(LINE_REPEATS, LINE_SHARE * len(rows))
        common += zip(*(part[often].tolist() for part in (repeats, prints, owners)), strict=True)
    found: dict[int, str] = {}
    wanted = sorted(common, reverse=True)[:_MOST_LINES]
    for _, fingerprint, row in wanted:
        if fingerprint not in found:
            found |= fingerprinted_lines(corpus.text_of(row))
    return sorted({found[fingerprint] for _, fingerprint, _ in wanted if fingerprint in found})


def _house_words(
    counts: sparse.csr_array, words: Sequence[str], rows_by_outlet: Mapping[str, list[int]]
) -> dict[str, list[str]]:
    everywhere = np.bincount(counts.indices, minlength=len(words))
    house_words = {}
    for outlet, rows in sorted(rows_by_outlet.items()):
        other_posts = counts.shape[0] - len(rows)
        if min(len(rows), other_posts) < SMALLEST_OUTLET:
            continue
        inside = np.bincount(counts[rows].indices, minlength=len(words))
        share, share_elsewhere = inside / len(rows), (everywhere - inside) / other_posts
        habits = (share > HOUSE_SHARE) & (share >= HOUSE_RATIO * share_elsewhere)
        if habits.any():
            house_words[outlet] = [words[column] for column in np.flatnonzero(habits).tolist()]
    return house_words
