"""Word counts for many texts at once."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import count, repeat

import numpy as np
from scipy import sparse

from echochamber.text.tokens import chunk_words, split_chunks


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
    chunk_ids: defaultdict[bytes, int] = defaultdict(count().__next__)
    chunks_by_text = _tally(
        [np.fromiter(map(chunk_ids.__getitem__, split_chunks(text)), np.int32) for text in texts],
        chunk_ids,
    )
    word_ids: defaultdict[str, int] = defaultdict(count().__next__)
    words_of_chunks = list(map(chunk_words, chunk_ids))
    words_by_chunk = stack_rows(
        np.array([word_ids[word] for words in words_of_chunks for word in words], np.int32),
        list(map(len, words_of_chunks)),
        len(word_ids),
    )
    return WordCounts(chunks_by_text @ words_by_chunk, list(word_ids))


def stack_rows(
    columns: np.ndarray, lengths: Sequence[int], width: int, values: np.ndarray | None = None
) -> sparse.csr_array:
    """A matrix whose rows take `lengths` entries each from `columns` and `values` (default 1)."""
    starts = np.zeros(len(lengths) + 1, np.int32 if len(columns) < 2**31 else np.int64)
    np.cumsum(lengths, out=starts[1:])
    data = np.ones(len(columns), np.float32) if values is None else values.astype(np.float32)
    return sparse.csr_array((data, columns, starts), shape=(len(lengths), width))


def move_columns(matrix: sparse.csr_array, target: np.ndarray, width: int) -> sparse.csr_array:
    """Move column i to `target[i]`, or drop it where that is negative."""
    moved = target[matrix.indices]
    kept = np.flatnonzero(moved >= 0)
    starts = np.searchsorted(kept, matrix.indptr).astype(matrix.indptr.dtype)
    return sparse.csr_array(
        (matrix.data[kept], moved[kept], starts), shape=(matrix.shape[0], width)
    )


def _tally(rows: list[np.ndarray], columns: Mapping[bytes, int]) -> sparse.csr_array:
    flat = np.concatenate(rows) if rows else np.empty(0, np.int32)
    return stack_rows(flat, list(map(len, rows)), len(columns))
