"""Which texts use which runs of one to three words."""

from collections import defaultdict
from collections.abc import Sequence, Set
from dataclasses import dataclass
from itertools import count

import numpy as np
import regex
from scipy import sparse

from echochamber.text.tokens import UNSPACED, tokenize

LONGEST = 3

_BREAK = "zzbreakzz"
# A run never crosses punctuation or a number. Hyphens and apostrophes are inside words.
_BREAKS = regex.compile(r"(?:https?://|www\.)\S+|[\n\p{N}\p{S}\p{P}--['’\-]]+", regex.VERSION1)
_IS_UNSPACED = regex.compile(f"[{UNSPACED}]").match


@dataclass(frozen=True)
class Ngrams:
    used: sparse.csc_array
    """Texts by runs: 1 where the text has the run, however often."""
    word_ids: np.ndarray
    """Runs by `LONGEST`, filled up with 0."""
    words: Sequence[str]

    def words_of(self, run: int) -> tuple[str, ...]:
        return tuple(self.words[key] for key in self.word_ids[run].tolist() if key)


def words_and_breaks(text: str) -> list[str]:
    return tokenize(_BREAKS.sub(f" {_BREAK} ", text))


def find_ngrams(texts: Sequence[str], stop_words: Set[str], least_texts: int) -> Ngrams:
    """Those that enough texts use, and that neither start nor end with a stop word."""
    ids: defaultdict[str, int] = defaultdict(count(1).__next__, {_BREAK: 0})
    numbered = [
        np.array([*map(ids.__getitem__, words_and_breaks(one)), 0], np.int64) for one in texts
    ]
    stream = np.concatenate([*numbered, np.zeros(LONGEST, np.int64)])
    text_of = np.repeat(np.arange(len(texts)), list(map(len, numbered)))
    words = list(ids)
    is_common = np.bincount(stream, minlength=len(words)) >= least_texts
    is_common[0] = False
    can_end = is_common & [word not in stop_words for word in words]
    # In a script without spaces, the words are overlapping pairs, which do not join up.
    can_join = is_common & [not _IS_UNSPACED(word) for word in words]

    starts = np.flatnonzero(can_end[stream])
    keys = np.zeros(len(starts), np.int64)
    used, word_ids = [], []
    for length in range(1, LONGEST + 1):
        last = stream[starts + length - 1]
        _, first, keys = np.unique(keys * len(words) + last, return_index=True, return_inverse=True)
        shape = len(texts), len(first)
        uses = sparse.csc_array((np.ones(len(keys), bool), (text_of[starts], keys)), shape)
        is_used_enough = np.diff(uses.indptr) >= least_texts
        kept = np.flatnonzero(is_used_enough & can_end[last[first]])
        offsets = np.arange(LONGEST)
        used.append(uses[:, kept])
        word_ids.append(stream[starts[first[kept], None] + offsets] * (offsets < length))
        goes_on = is_used_enough[keys] & can_join[last] & can_join[stream[starts + length]]
        starts, keys = starts[goes_on], keys[goes_on]
    return Ngrams(sparse.hstack(used, "csc", np.int32), np.vstack(word_ids), words)
