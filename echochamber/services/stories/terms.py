"""Headlines and opening lines as weighted word stems, in any language and with no lens."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy import sparse

from echochamber.ranking.variety import number_outlets
from echochamber.store.stories import Teaser
from echochamber.text.counts import count_words, stack_rows
from echochamber.text.stopwords import stop_words
from echochamber.text.tfidf import inverse_frequencies, tfidf

_STEM_LETTERS = 5
"""Cutting words short joins their forms about as well as a stemmer, and needs no language."""
_RARITY_POWER = 0.7
"""Below 1, because the words of the day's largest story are common on that day."""
_HABIT_SHARE, _HABIT_RATIO, _FEWEST_WITH_HABIT = 0.5, 5, 4


@dataclass(frozen=True)
class Terms:
    """Each matrix is posts by stems, with unit rows."""

    whole: sparse.csr_array
    titles: sparse.csr_array
    openings: sparse.csr_array
    days: np.ndarray
    outlets: np.ndarray

    @classmethod
    def of(cls, teasers: Sequence[Teaser]) -> Self:
        titles, openings = _stem_counts(teasers)
        rarity = inverse_frequencies(titles + openings) ** _RARITY_POWER
        return cls(
            tfidf(2 * titles + openings, rarity),
            tfidf(titles, rarity),
            tfidf(openings, rarity),
            np.array([teaser.dated_at for teaser in teasers]) / 86_400,
            number_outlets([teaser.outlet for teaser in teasers]),
        )


def _stem_counts(teasers: Sequence[Teaser]) -> tuple[sparse.csr_array, sparse.csr_array]:
    counted = count_words([*(one.title for one in teasers), *(one.opening for one in teasers)])
    counts, words = counted.matrix, counted.words
    languages = np.array([one.language or "" for one in teasers] * 2).repeat(np.diff(counts.indptr))
    known = set(languages.tolist()) - {""}
    for language in (*known, ""):
        unwanted = stop_words([language] if language else known)
        is_unwanted = np.fromiter(map(unwanted.__contains__, words), bool, len(words))
        counts.data[(languages == language) & is_unwanted[counts.indices]] = 0
    stems, columns = np.unique([word[:_STEM_LETTERS] for word in words], return_inverse=True)
    counts = counts @ stack_rows(columns.astype(np.int32), [1] * len(words), len(stems))
    parts = counts[: len(teasers)], counts[len(teasers) :]
    for part in parts:
        part.eliminate_zeros()
        _drop_habits(part, [one.outlet for one in teasers])
    return parts


def _drop_habits(counts: sparse.csr_array, outlets: Sequence[str | None]) -> None:
    """Words such as "appeared first on", which would make a story of all of an outlet's posts."""
    rows_of: defaultdict[str | None, list[int]] = defaultdict(list)
    for row, outlet in enumerate(outlets):
        rows_of[outlet].append(row)
    everywhere = np.bincount(counts.indices, minlength=counts.shape[1])
    for outlet, rows in rows_of.items():
        if outlet and _FEWEST_WITH_HABIT <= len(rows) < len(outlets):
            entries = np.concatenate([np.arange(*counts.indptr[row : row + 2]) for row in rows])
            stems, stem_of_entry, inside = np.unique(
                counts.indices[entries], return_inverse=True, return_counts=True
            )
            share, elsewhere = (
                inside / len(rows),
                (everywhere[stems] - inside) / (len(outlets) - len(rows)),
            )
            is_habit = (share >= np.maximum(_HABIT_SHARE, _HABIT_RATIO * elsewhere)) & (
                inside >= _FEWEST_WITH_HABIT
            )
            counts.data[entries[is_habit[stem_of_entry]]] = 0
    counts.eliminate_zeros()
