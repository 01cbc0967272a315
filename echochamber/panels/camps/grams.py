"""Many texts as one array of words, so that features are array sums and not Python loops."""

import re
import zlib
from collections import defaultdict
from collections.abc import Callable, Sequence
from itertools import chain, count

import numpy as np
from scipy import sparse

from echochamber.text.tokens import tokenize

BREAK = "qbreakq"
"""Stands in for punctuation, which the tokeniser drops."""

_PAUSE = re.compile(r"[,;:.!?\n][\s\"”]|\n")
_CLAUSE_OPENERS = frozenset((BREAK, "but", "because"))
_MIX = np.uint64(0x9E3779B97F4A7C15)


class WordStream:
    """Each text starts and ends with a `BREAK`, so no clause or word pair spans two texts."""

    def __init__(self, texts: Sequence[str]) -> None:
        words = [tokenize(_PAUSE.sub(f" {BREAK} ", f"\n{text}\n ")) for text in texts]
        id_of: defaultdict[str, int] = defaultdict(count().__next__)
        self._ids = np.fromiter(map(id_of.__getitem__, chain.from_iterable(words)), np.int32)
        self._distinct = list(id_of)
        self.lengths = np.array(list(map(len, words)), int)
        self.rows = np.repeat(np.arange(len(texts)), self.lengths)
        """For each word, the index of its text."""
        self.breaks = self.where(_CLAUSE_OPENERS.__contains__)

    def where(self, holds: Callable[[str], object]) -> np.ndarray:
        return np.array([bool(holds(word)) for word in self._distinct], bool)[self._ids]

    def keys(self, form: Callable[[str], str]) -> np.ndarray:
        return np.array([key(form(word)) for word in self._distinct], np.uint64)[self._ids]

    def after(self, marked: np.ndarray) -> np.ndarray:
        """Whether a marked word comes earlier in the same clause."""
        so_far = np.cumsum(marked) - marked
        return so_far > np.maximum.accumulate(np.where(self.breaks, so_far, 0))

    def count(self, marked: np.ndarray) -> np.ndarray:
        return np.bincount(self.rows[marked], minlength=len(self.lengths))

    def pairs(self, keys: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The rows and keys of neighbouring words."""
        inside = self.rows[1:] == self.rows[:-1]
        return self.rows[1:][inside], combine(keys[:-1], keys[1:])[inside]


def key(name: str) -> np.uint64:
    return np.uint64(zlib.crc32(name.encode()))


def combine(first: np.ndarray, second: np.ndarray | np.uint64) -> np.ndarray:
    return (first.astype(np.uint64) + np.uint64(1)) * _MIX + second.astype(np.uint64)


def hash_features(
    features: Sequence[tuple[np.ndarray, np.ndarray]], height: int, bits: int
) -> sparse.csr_array:
    """Log counts of (rows, keys) in 2**bits columns, with rows of unit length."""
    rows, keys = map(np.concatenate, zip(*features, strict=True))
    columns = ((keys * _MIX) >> np.uint64(64 - bits)).astype(np.int64)
    cells, counts = np.unique(rows << bits | columns, return_counts=True)
    rows, values = cells >> bits, 1 + np.log(counts)
    values /= np.sqrt(np.bincount(rows, values**2))[rows]
    starts = np.searchsorted(rows, np.arange(height + 1))
    return sparse.csr_array((values, cells & (2**bits - 1), starts), shape=(height, 2**bits))
