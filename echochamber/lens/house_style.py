"""What outlets say out of habit. Left in, it turns axes about subjects into axes about outlets."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

import numpy as np
from scipy import sparse

from echochamber.lens.corpus import Corpus
from echochamber.text.counts import count_words, stack_rows
from echochamber.text.lines import fingerprinted_lines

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


class Stripper:
    """Takes a house style out of counts, under one vocabulary."""

    def __init__(self, style: HouseStyle, columns: Mapping[str, int]) -> None:
        self._columns = columns
        by_fingerprint = sorted(
            item for line in style.lines for item in fingerprinted_lines(line).items()
        )
        self._fingerprints = np.array([fingerprint for fingerprint, _ in by_fingerprint], "<u4")
        self._line_counts = count_words(line for _, line in by_fingerprint).over(columns)
        self._codes = {outlet: code for code, outlet in enumerate(style.words, start=1)}
        self._dropped = np.zeros((len(self._codes) + 1, len(columns)), bool)
        for outlet, words in style.words.items():
            self._dropped[self._codes[outlet], [columns[word] for word in words]] = True

    def strip(self, corpus: Corpus, counts: sparse.csr_array | None = None) -> sparse.csr_array:
        """Give `counts` if the corpus's are already at hand under this vocabulary."""
        counts = corpus.counts.over(self._columns) if counts is None else counts
        if len(self._fingerprints) and len(corpus):
            counts = self._without_lines(corpus, counts)
        if self._codes:
            starts = [
                self._codes.get(outlet or "", 0) * len(self._columns) for outlet in corpus.outlets
            ]
            places = np.array(starts, int).repeat(np.diff(counts.indptr)) + counts.indices
            counts.data[self._dropped.take(places)] = 0
        counts.eliminate_zeros()
        return counts

    def _without_lines(self, corpus: Corpus, counts: sparse.csr_array) -> sparse.csr_array:
        seen = np.concatenate(corpus.lines)
        nearest = np.searchsorted(self._fingerprints, seen).clip(max=len(self._fingerprints) - 1)
        found = self._fingerprints[nearest] == seen
        if not found.any():
            return counts
        lengths = list(map(len, corpus.lines))
        lines_by_text = stack_rows(
            nearest.astype(np.int32), lengths, len(self._fingerprints), found
        )
        lines_by_text.eliminate_zeros()
        repeated = lines_by_text @ self._line_counts
        # A text that is all repeats is a reprint, and still has a subject.
        is_partly = repeated.sum(axis=1) < _MOST_BOILERPLATE * counts.sum(axis=1)
        repeated.data *= is_partly.repeat(np.diff(repeated.indptr))
        counts = counts - repeated
        # Two lines can share a fingerprint, and then more is taken away than was there.
        np.maximum(counts.data, 0, out=counts.data)
        return counts


def find_house_style(corpus: Corpus, counts: sparse.csr_array, words: Sequence[str]) -> HouseStyle:
    """`counts` are the corpus's, over `words`."""
    rows_by_outlet: defaultdict[str, list[int]] = defaultdict(list)
    for row, outlet in enumerate(corpus.outlets):
        rows_by_outlet[outlet or ""].append(row)
    # A forum's export may name no outlet, and still have a footer under every post.
    lines = _repeated_lines(corpus, rows_by_outlet)
    rows_by_outlet.pop("", None)
    return HouseStyle(lines, _house_words(counts, words, rows_by_outlet))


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
            found |= fingerprinted_lines(*corpus.texts_of([row]))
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
