"""Each post's word counts: one packed array over an append-only vocabulary."""

import threading
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import accumulate, compress, pairwise, repeat
from typing import Self

import numpy as np
import sqlalchemy as sa

from echochamber.lens.corpus import Corpus
from echochamber.store import changes
from echochamber.store.database import Database, rows_where_in
from echochamber.store.tables import post_words, words
from echochamber.text.counts import GrowingWords, WordCounts, stack_rows

ENTRY = np.dtype([("word", "<u4"), ("count", "<u2")])
IN_HEADLINE = 0x8000
"""The top bit of a count."""
LARGEST_COUNT = IN_HEADLINE - 1

_PACKED = sa.select(post_words.c.post_id, post_words.c.counts, post_words.c.lines)
_RUNS_FROM = (
    sa.select(words.c.lines)
    .where(words.c.first_id >= sa.bindparam("first"))
    .order_by(words.c.first_id)
)


class Vocabulary:
    """This process's copy of the words table. A word's id is its place in the list."""

    def __init__(self) -> None:
        self._words = GrowingWords()
        self._ids: dict[str, int] = {}
        self._lock = threading.Lock()

    def words(self, connection: sa.Connection, count: int) -> GrowingWords:
        """At least the first `count`."""
        if count > len(self._words):
            self._catch_up(connection)
        return self._words

    def ids(self, connection: sa.Connection, wanted: Sequence[str]) -> np.ndarray:
        """-1 for a word that no post has ever used."""
        self._catch_up(connection)
        return self._known_ids(wanted)

    def ensure_ids(self, database: Database, wanted: Sequence[str]) -> np.ndarray:
        """New words commit on their own, so that this copy never holds one that rolled back."""
        ids = self._known_ids(wanted)
        unknown = np.flatnonzero(ids < 0)
        if not len(unknown):
            return ids
        new = [wanted[place] for place in unknown.tolist()]
        with database.write() as connection:
            changes.lock_library(connection)
            missing = list(compress(new, self.ids(connection, new) < 0))
            first = len(self._words)
            if missing:
                connection.execute(
                    sa.insert(words), {"first_id": first, "lines": "\n".join(missing)}
                )
        self._extend(first, missing)
        ids[unknown] = self._known_ids(new)
        return ids

    def _catch_up(self, connection: sa.Connection) -> None:
        first = len(self._words)
        runs = connection.scalars(_RUNS_FROM, {"first": first})
        self._extend(first, [word for run in runs for word in run.split("\n")])

    def _extend(self, first: int, new: Sequence[str]) -> None:
        with self._lock:
            self._words += new[len(self._words) - first :]

    def _known_ids(self, wanted: Sequence[str]) -> np.ndarray:
        with self._lock:
            indexed = len(self._ids)
            self._ids.update(zip(self._words[indexed:], range(indexed, 2**32), strict=False))
        return np.fromiter(map(self._ids.get, wanted, repeat(-1)), np.int64, len(wanted))


@dataclass(frozen=True)
class PackedWords:
    """The stored entries of several posts, end to end."""

    entries: np.ndarray
    lengths: list[int]
    lines: list[np.ndarray]

    @classmethod
    def of(cls, corpus: Corpus) -> Self:
        """With the corpus's own columns as word ids."""
        counts = corpus.counts.matrix.copy()
        np.minimum(counts.data, LARGEST_COUNT, out=counts.data)
        flagged = counts + IN_HEADLINE * corpus.headlines.matrix
        entries = np.empty(flagged.nnz, ENTRY)
        entries["word"], entries["count"] = flagged.indices, flagged.data
        return cls(entries, np.diff(flagged.indptr).tolist(), list(corpus.lines))

    def stored(self, word_ids: np.ndarray) -> Iterator[tuple[bytes, bytes]]:
        """Each post's counts and lines as they are stored, given each column's word id."""
        entries = self.entries.copy()
        entries["word"] = word_ids[entries["word"]]
        data, ends = entries.tobytes(), accumulate(ENTRY.itemsize * n for n in self.lengths)
        for (start, end), lines in zip(pairwise([0, *ends]), self.lines, strict=True):
            yield data[start:end], lines.tobytes()

    def counts(
        self, connection: sa.Connection, vocabulary: Vocabulary
    ) -> tuple[WordCounts, WordCounts]:
        """Whole posts and their headlines, with word ids as columns."""
        columns, counts = self.entries["word"].astype(np.int32), self.entries["count"].copy()
        width = int(columns.max(initial=-1)) + 1
        names = vocabulary.words(connection, width)
        whole = stack_rows(columns, self.lengths, width, counts & LARGEST_COUNT)
        flagged = np.flatnonzero(counts >= IN_HEADLINE)
        headlines = stack_rows(
            columns[flagged], np.diff(np.searchsorted(flagged, whole.indptr)), width
        )
        return WordCounts(whole, names), WordCounts(headlines, names)


def packed_words(connection: sa.Connection, post_ids: Sequence[int]) -> PackedWords:
    """In the order asked for. A post that has just been deleted has no words."""
    found = {
        post_id: (counts, lines)
        for post_id, counts, lines in rows_where_in(
            connection, _PACKED, post_words.c.post_id, post_ids
        )
    }
    rows = [found.get(post_id, (b"", b"")) for post_id in post_ids]
    return PackedWords(
        np.frombuffer(b"".join(counts for counts, _ in rows), ENTRY),
        [len(counts) // ENTRY.itemsize for counts, _ in rows],
        [np.frombuffer(lines, "<u4") for _, lines in rows],
    )
