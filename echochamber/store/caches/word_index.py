"""Which posts use a word, and how much: the stored counts turned word by word, for custom axes.

Under a word's id, each number is a post's place in the segment and then 16 bits of count.
"""

from dataclasses import dataclass
from pathlib import Path

import numpy as np
import sqlalchemy as sa
from scipy import sparse

from echochamber.store.caches.block_index import BlockIndex
from echochamber.store.caches.segments import Lists, Segment
from echochamber.store.words import LARGEST_COUNT, packed_words

_COUNT_BITS = 16
_POST_LENGTHS = 2**32
"""A key that is no word's id."""


@dataclass(frozen=True)
class Uses:
    """The posts that use one word."""

    post_ids: np.ndarray
    counts: np.ndarray
    post_lengths: np.ndarray


class WordIndex(BlockIndex):
    def __init__(self, folder: Path) -> None:
        super().__init__(folder, _invert)

    def uses(self, connection: sa.Connection, word_ids: np.ndarray) -> list[Uses]:
        def reading(segment: Segment) -> np.ndarray:
            lists = [segment[word_id] for word_id in known]
            entries = np.concatenate([np.empty(0, int), *lists])
            rows, words = entries >> _COUNT_BITS, np.repeat(known, list(map(len, lists)))
            lengths = segment[_POST_LENGTHS][rows]
            return np.stack([segment.post_ids[rows], entries & LARGEST_COUNT, lengths, words])

        known = list({word_id for word_id in word_ids.tolist() if word_id >= 0})
        found = np.hstack(
            [np.empty((4, 0), int), *(self.find(connection, reading) if known else ())]
        )
        return [Uses(*found[:3, found[3] == word_id]) for word_id in word_ids]


def _invert(connection: sa.Connection, post_ids: list[int]) -> Lists:
    packed = packed_words(connection, post_ids)
    word_ids = packed.entries["word"].astype(np.int32)
    counts = packed.entries["count"] & LARGEST_COUNT
    starts = np.cumsum([0, *packed.lengths], dtype=np.int32)
    shape = (len(post_ids), word_ids.max(initial=0) + 1)
    by_word = sparse.csr_array((counts, word_ids, starts), shape=shape).tocsc()
    words = np.flatnonzero(np.diff(by_word.indptr))
    lengths = np.bincount(by_word.indices, by_word.data, len(post_ids))
    entries = by_word.indices << _COUNT_BITS | by_word.data
    return Lists(
        np.append(words, _POST_LENGTHS),
        np.append(by_word.indptr[words], [len(entries), len(entries) + len(lengths)]),
        np.concatenate([entries, lengths], dtype="<u4", casting="unsafe"),
    )
