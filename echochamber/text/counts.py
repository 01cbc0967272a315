"""Word counts for many texts at once."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import chain, count, repeat

import numpy as np
from scipy import sparse

from echochamber.text.chunks import number_chunks
from echochamber.text.tokens import chunk_words, fold


@dataclass(frozen=True)
class WordCounts:
    matrix: sparse.csr_array
    """Texts by words, float32."""
    words: Sequence[str]
    """The word of each column."""

    def over(self, columns: Mapping[str, int]) -> sparse.csr_array:
        """The counts under another vocabulary, given as word to column. Other words drop out."""
        target = np.fromiter(map(columns.get, self.words, repeat(-1)), np.int32)
        return move_columns(self.matrix, target, len(columns))


def count_words(texts: Iterable[str]) -> WordCounts:
    chunks, places, lengths = number_chunks(list(map(fold, texts)))
    chunks_by_text = stack_rows(places, lengths, len(chunks))
    word_ids: defaultdict[str, int] = defaultdict(count().__next__)
    words_of_chunks = list(map(chunk_words, chunks))
    words_by_chunk = stack_rows(
        np.fromiter(map(word_ids.__getitem__, chain.from_iterable(words_of_chunks)), np.int32),
        list(map(len, words_of_chunks)),
        len(word_ids),
    )
    return WordCounts(chunks_by_text @ words_by_chunk, list(word_ids))


def stack_rows(
    columns: np.ndarray,
    lengths: Sequence[int] | np.ndarray,
    width: int,
    values: np.ndarray | None = None,
) -> sparse.csr_array:
    """A matrix whose rows take `lengths` entries each from `columns` and `values` (default 1)."""
    starts = np.zeros(len(lengths) + 1, np.int32 if len(columns) < 2**31 else np.int64)
    np.cumsum(lengths, out=starts[1:])
    data = np.ones(len(columns), np.float32) if values is None else values.astype(np.float32)
    return sparse.csr_array((data, columns, starts), shape=(len(lengths), width))


def move_columns(matrix: sparse.csr_array, target: np.ndarray, width: int) -> sparse.csr_array:
    """Move column i to `target[i]`, or drop it where that is negative."""
    moved = target.take(matrix.indices)
    kept = np.flatnonzero(moved >= 0)
    starts = np.searchsorted(kept, matrix.indptr).astype(matrix.indptr.dtype)
    return sparse.csr_array(
        (matrix.data[kept], moved[kept], starts), shape=(matrix.shape[0], width)
    )
