"""Which posts use a word, and how often: the index behind search, muting and custom axes.

It is a cache of the stored counts, turned word by word, with one immutable file for each block
of post ids. A file holds, as 32-bit numbers: how many words it has, each post's length, the
sorted word ids, where each word's entries start, the entries, and a checksum.
"""

import logging
import mmap
import threading
import zlib
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import sqlalchemy as sa
from scipy import sparse

from echochamber.atomic_writes import write_whole
from echochamber.store import changes
from echochamber.store.changes import BLOCK_SIZE
from echochamber.store.words import IN_HEADLINE, LARGEST_COUNT, packed_words

log = logging.getLogger(__name__)

_COUNT_BITS = 16


@dataclass(frozen=True)
class Uses:
    """The posts that use one word, in order of id."""

    post_ids: np.ndarray
    counts: np.ndarray
    in_headline: np.ndarray
    post_lengths: np.ndarray


class WordIndex:
    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._verified: set[Path] = set()
        self._lock = threading.Lock()

    def uses(self, connection: sa.Connection, word_ids: np.ndarray) -> list[Uses]:
        found: list[list[np.ndarray]] = [[np.empty((3, 0), np.int64)] for _ in word_ids]
        for block, change in changes.by_block(connection).items():
            numbers = self._open(connection, block, change)
            size, lengths, rest = int(numbers[0]), numbers[1:], numbers[1 + BLOCK_SIZE :]
            words, starts, entries = rest[:size], rest[size:], rest[2 * size + 1 :]
            places = np.searchsorted(words, word_ids.astype(np.uint32))
            for parts, word_id, place in zip(found, word_ids, places, strict=True):
                if place < size and words[place] == word_id:
                    mine = entries[starts[place] : starts[place + 1]].astype(np.int64)
                    rows = mine >> _COUNT_BITS
                    parts.append(np.stack([block * BLOCK_SIZE + rows, mine, lengths[rows]]))
        return [
            Uses(post_ids, entries & LARGEST_COUNT, entries & IN_HEADLINE > 0, lengths)
            for post_ids, entries, lengths in (np.hstack(parts) for parts in found)
        ]

    def catch_up(self, connection: sa.Connection) -> None:
        for block, change in changes.by_block(connection).items():
            self._open(connection, block, change)

    def _open(self, connection: sa.Connection, block: int, change: int) -> np.ndarray:
        path = self._folder / f"{block}-{change}"
        with self._lock:
            with suppress(FileNotFoundError):
                if path in self._verified or self._verify(path):
                    with path.open("rb") as file:
                        data = mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ)
                    return np.frombuffer(data, "<u4")
            numbers = _invert(connection, block)
            self._replace(path, block, numbers)
            return numbers

    def _verify(self, path: Path) -> bool:
        data = memoryview(path.read_bytes())
        if len(data) <= 4 or data[-4:] != _checksum(data[:-4]):
            log.warning("Part of the word index was damaged, and is being rebuilt.")
            return False
        self._verified.add(path)
        return True

    def _replace(self, path: Path, block: int, numbers: np.ndarray) -> None:
        self._folder.mkdir(parents=True, exist_ok=True)
        for stale in self._folder.glob(f"{block}-*"):
            self._verified.discard(stale)
            with suppress(OSError):
                stale.unlink()
        write_whole(path, numbers.tobytes() + _checksum(numbers.data))
        self._verified.add(path)


def _invert(connection: sa.Connection, block: int) -> np.ndarray:
    packed = packed_words(connection, range(block * BLOCK_SIZE, (block + 1) * BLOCK_SIZE))
    word_ids, counts = packed.entries["word"].astype(np.int32), packed.entries["count"].copy()
    starts = np.cumsum([0, *packed.lengths], dtype=np.int32)
    shape = (BLOCK_SIZE, word_ids.max(initial=0) + 1)
    by_word = sparse.csr_array((counts, word_ids, starts), shape=shape).tocsc()
    words = np.flatnonzero(np.diff(by_word.indptr))
    lengths = np.bincount(by_word.indices, by_word.data & LARGEST_COUNT, BLOCK_SIZE)
    entries = by_word.indices << _COUNT_BITS | by_word.data
    parts = ([len(words)], lengths, words, by_word.indptr[words], [by_word.nnz], entries)
    return np.concatenate(parts, dtype="<u4", casting="unsafe")


def _checksum(data: memoryview) -> bytes:
    return zlib.crc32(data).to_bytes(4, "little")
