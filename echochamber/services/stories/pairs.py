"""The chance that two posts tell one story.

No one threshold on shared words will do. Two teasers on a busy subject share many words and may be
different stories, while two headlines on a large story may share one. So a small learned model
also sees how long the texts are, and what lies around each of them.
"""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from scipy import sparse

from echochamber.panels.bundle import Bundle
from echochamber.panels.linear import Scale, sigmoid
from echochamber.ranking.variety import NO_OUTLET
from echochamber.ranking.versions import nearness
from echochamber.services.stories.terms import Terms
from echochamber.text.tfidf import unit_sparse_rows

MOST_DAYS_APART = 4
_NEIGHBOURS = 20
_FAINTEST_NEIGHBOUR = 0.03
_FAINTEST_TERM = 0.02
_FAINTEST_PAIR = 0.05
_ROWS_AT_A_TIME = 200
_PAIRS_AT_A_TIME = 20_000


@dataclass(frozen=True)
class Neighbours:
    """For each of some posts, the most alike posts, best first. Unused places have likeness 0."""

    rows: np.ndarray
    likeness: np.ndarray


@dataclass(frozen=True)
class Pairs:
    """Places among the posts that were compared. A pair that is left out has no chance."""

    first: np.ndarray
    second: np.ndarray
    measures: np.ndarray


def find_neighbours(terms: Terms, rows: np.ndarray) -> Neighbours:
    found = Neighbours(
        np.zeros((len(rows), _NEIGHBOURS), np.int32), np.zeros((len(rows), _NEIGHBOURS), np.float32)
    )
    for places, others, cosines in _cosines(terms.whole[rows], terms.whole, _FAINTEST_NEIGHBOUR):
        likeness = cosines * nearness(terms.days[rows[places]] - terms.days[others])
        likeness[rows[places] == others] = 0
        order = np.argsort(places - likeness.astype(float) / 2)
        ranks = np.arange(len(order)) - np.searchsorted(places, places)
        best, ranks = order[ranks < _NEIGHBOURS], ranks[ranks < _NEIGHBOURS]
        found.rows[places[best], ranks], found.likeness[places[best], ranks] = (
            others[best],
            likeness[best],
        )
    return found


def measure_pairs(terms: Terms, rows: np.ndarray) -> Pairs:
    parts = [(one.first, one.second, one.measures) for one in measure_in_parts(terms, rows)]
    return Pairs(*map(np.concatenate, zip(*parts, strict=True)))


def measure_in_parts(terms: Terms, rows: np.ndarray) -> Iterator[Pairs]:
    """A few thousand posts on one subject make millions of pairs, too many to hold at once."""
    near, whole, days = find_neighbours(terms, rows), terms.whole[rows], terms.days[rows]
    widened, outlets = _with_neighbours(terms, rows, near), terms.outlets[rows]
    titles, stems = terms.titles[rows], whole.sign()
    of_each_post = [np.log1p(np.diff(whole.indptr)), *np.sqrt(near.likeness[:, [0, 2, 9]].T)]
    for first, second, in_context in _cosines(widened, widened, _FAINTEST_PAIR):
        kept = (first < second) & (np.abs(days[first] - days[second]) < MOST_DAYS_APART)
        first, second, in_context = first[kept], second[kept], in_context[kept]
        apart, cosines = np.abs(days[first] - days[second]), row_dots(whole, first, second)
        likeness = cosines * nearness(apart)
        of_each_end = [(values[first], values[second]) for values in of_each_post]
        of_each_end.append(
            tuple(likeness / (near.likeness[end, 0] + 0.01) for end in (first, second))
        )
        measures = [
            in_context,
            apart,
            (outlets[first] == outlets[second]) & (outlets[first] != NO_OUTLET),
            np.sqrt(cosines),
            np.sqrt(row_dots(titles, first, second)),
            np.log1p(row_dots(stems, first, second)),
            # Neither post of a pair comes first.
            *(pick(*ends) for ends in of_each_end for pick in (np.minimum, np.maximum)),
        ]
        yield Pairs(first, second, np.column_stack(measures).astype(np.float32))


def same_story_chances(pairs: Pairs, weights: Bundle) -> np.ndarray:
    arrays = weights.arrays
    scores = Scale(arrays["mean"], arrays["spread"])(pairs.measures)
    hidden = (scores @ arrays["hidden"] + arrays["hidden_bias"]).clip(min=0)
    return sigmoid(hidden @ arrays["output"] + arrays["output_bias"])


def row_dots(matrix: sparse.csr_array, first: np.ndarray, second: np.ndarray) -> np.ndarray:
    parts = (
        slice(start, start + _PAIRS_AT_A_TIME)
        for start in range(0, len(first) + 1, _PAIRS_AT_A_TIME)
    )
    return np.concatenate(
        [matrix[first[part]].multiply(matrix[second[part]]).sum(axis=1) for part in parts]
    )


def _with_neighbours(terms: Terms, rows: np.ndarray, near: Neighbours) -> sparse.csr_array:
    """Each post with its neighbours' words added, which joins two that use different words."""
    starts = np.arange(len(rows) + 1) * _NEIGHBOURS
    pull = sparse.csr_array(
        (near.likeness.ravel(), near.rows.ravel(), starts), (len(rows), len(terms.days))
    )
    widened = unit_sparse_rows(terms.whole[rows] + pull @ terms.whole)
    widened.data[widened.data < _FAINTEST_TERM] = 0
    widened.eliminate_zeros()
    return widened


def _cosines(
    these: sparse.csr_array, those: sparse.csr_array, faintest: float
) -> Iterator[tuple[np.ndarray, np.ndarray, np.ndarray]]:
    """Rows of each, and their cosine, a few of `these` at a time and in their order."""
    by_stem = those.T.tocsr()
    for start in range(0, these.shape[0], _ROWS_AT_A_TIME):
        product = these[start : start + _ROWS_AT_A_TIME] @ by_stem
        kept = np.flatnonzero(product.data >= faintest)
        places = np.searchsorted(product.indptr, kept, "right") - 1
        yield start + places, product.indices[kept], product.data[kept]
