"""Where each term stands in each post: the index behind search and mutes.

A segment lays its posts end to end, and lists each term's positions under the term's hash.
Markers end each title, each other part and each post. They take a position, so no phrase
spans two parts.
"""

import hashlib
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import lru_cache, partial
from pathlib import Path

import numpy as np
import sqlalchemy as sa

from echochamber.sources.records import PostRecord
from echochamber.store import posts
from echochamber.store.caches.block_index import BlockIndex, Findings, Reading
from echochamber.store.caches.segments import Lists, Segment
from echochamber.store.database import in_parts
from echochamber.text.queries import Phrase, Wording, phrase
from echochamber.text.search_terms import Term, chunk_terms, chunks

_END_OF_TITLE, _END_OF_PART, _END_OF_POST = "end of title", "end of part", "end of post"
_POSTS_AT_A_TIME = 256
_LISTS_REMEMBERED = 128

_PartsOf = Callable[[PostRecord], list[str]]
"""A post's title, and then its other texts."""
_Pattern = list[tuple[int, int]]
"""A wording, with keys in place of its terms."""


@dataclass(frozen=True)
class Matches:
    """The posts that have every phrase. The arrays after `lengths` have a row for each wording."""

    post_ids: np.ndarray
    lengths: np.ndarray
    counts: np.ndarray
    in_title: np.ndarray
    posts_with_phrase: list[int]
    """For each phrase, whether or not they have the others."""


class PhraseIndex(BlockIndex):
    def __init__(self, folder: Path, parts_of: _PartsOf) -> None:
        super().__init__(folder, partial(_invert, parts_of))
        self._watch = lru_cache(_LISTS_REMEMBERED)(_watch)

    def with_all(self, connection: sa.Connection, phrases: Sequence[Phrase]) -> Matches:
        patterns = [list(map(_pattern, wordings)) for wordings in phrases]
        posts_with_phrase = [0] * len(phrases)

        def reading(segment: Segment) -> np.ndarray:
            tallies = [np.stack([_tally(segment, one) for one in same], 1) for same in patterns]
            has = np.array([counts.any(axis=0) for counts, _ in tallies])
            lengths = np.diff(segment[_key(_END_OF_POST)], prepend=-1)
            # A post with only some of the phrases is kept, since it tells how common they are.
            rows = [segment.post_ids, lengths, has, *np.concatenate(tallies, 1)]
            return np.vstack(rows)[:, has.any(axis=0)]

        kept = [np.empty((2 + len(phrases) + 2 * sum(map(len, phrases)), 0), int)]
        for found in self.find(connection, reading):
            has = found[2 : 2 + len(phrases)]
            posts_with_phrase = (has.sum(axis=1) + posts_with_phrase).tolist()
            kept.append(found[:, has.all(axis=0)])
        table = np.hstack(kept)
        counts, in_title = np.split(table[2 + len(phrases) :], 2)
        return Matches(table[0], table[1], counts, in_title, posts_with_phrase)

    def with_any(self, connection: sa.Connection, typed: Sequence[str]) -> np.ndarray:
        """Post ids. Asking again for the same phrases reads only the posts that have changed."""
        found = self.find(connection, *self._watch(tuple(typed))) if typed else []
        return np.hstack([np.empty((1, 0), int), *found])[0]


def _watch(typed: tuple[str, ...]) -> tuple[Reading, Findings]:
    patterns = [_pattern(wording) for one in typed for wording in phrase(one)]
    last_keys = np.array([pattern[-1][0] for pattern in patterns], np.uint64)

    def reading(segment: Segment) -> np.ndarray:
        possible = np.flatnonzero(segment.holds(last_keys)).tolist()
        starts = [_starts(segment, patterns[index]) for index in possible]
        tally = _up_to(
            np.sort(np.concatenate([np.empty(0, "<u4"), *starts])), segment, _END_OF_POST
        )
        return segment.post_ids[None, np.diff(tally, prepend=0) > 0]

    return reading, {}


def _tally(segment: Segment, pattern: _Pattern) -> np.ndarray:
    """Two rows: how often each post has the wording, and whether its title does."""
    starts = _starts(segment, pattern)
    if not len(starts):
        return np.zeros((2, len(segment.post_ids)), int)
    running = _up_to(starts, segment, _END_OF_POST)
    counts = np.diff(running, prepend=0)
    return np.stack([counts, _up_to(starts, segment, _END_OF_TITLE) > running - counts])


def _up_to(positions: np.ndarray, segment: Segment, marker: str) -> np.ndarray:
    """For each post, how many of these sorted positions come no later than its marker."""
    return positions.searchsorted(segment[_key(marker)], "right")


def _starts(segment: Segment, pattern: _Pattern) -> np.ndarray:
    """Where the wording begins. The rarest term proposes places, and the others rule them out."""
    (key, distance), *others = sorted(pattern, key=lambda term: len(segment[term[0]]))
    starts = segment[key] - distance if distance else segment[key]
    for key, distance in others:
        if len(starts):
            positions, wanted = segment[key], starts + distance
            starts = starts[positions.take(positions.searchsorted(wanted), mode="clip") == wanted]
    return starts


def _pattern(wording: Wording) -> _Pattern:
    return [(_key(term), distance) for term, distance in wording]


def _key(term: str) -> int:
    return int.from_bytes(hashlib.blake2b(term.encode(), digest_size=8).digest())


class _Codes(dict[bytes, bytes]):
    """Each chunk's terms as 32-bit codes: the term's number, and then a bit for its width."""

    def __init__(self) -> None:
        self.numbers: dict[str, int] = {}

    def __missing__(self, chunk: bytes) -> bytes:
        self[chunk] = codes = b"".join(map(self.of_term, chunk_terms(chunk)))
        return codes

    def of_term(self, term: Term) -> bytes:
        number = self.numbers.setdefault(term.text, len(self.numbers))
        return (number << 1 | term.width).to_bytes(4, "little")

    def of_text(self, text: str) -> bytes:
        return b"".join(map(self.__getitem__, chunks(text)))


def _invert(parts_of: _PartsOf, connection: sa.Connection, post_ids: list[int]) -> Lists:
    codes, laid_out = _Codes(), bytearray()
    title_end, part_end, post_end = (
        codes.of_term(Term(marker, 1)) for marker in (_END_OF_TITLE, _END_OF_PART, _END_OF_POST)
    )
    for some in in_parts(post_ids, _POSTS_AT_A_TIME):
        records = posts.records(connection, some)
        for post_id in some:
            title, *rest = parts_of(records[post_id]) if post_id in records else [""]
            laid_out += codes.of_text(title) + title_end
            laid_out += part_end.join(map(codes.of_text, rest)) + post_end
    in_order = np.frombuffer(laid_out, "<u4")
    # Sorting term and position as one number is several times faster than a stable argsort.
    pairs = np.empty((len(in_order), 2), "<u4")
    pairs[:, 0], pairs[:, 1] = np.cumsum(in_order & 1, dtype="<u4") - (in_order & 1), in_order >> 1
    joined = pairs.view("<u8").ravel()
    joined.sort()
    bounds = joined.searchsorted(np.arange(len(codes.numbers) + 1, dtype=np.uint64) << 32)
    return Lists(np.array(list(map(_key, codes.numbers)), np.uint64), bounds, pairs[:, 0].copy())
