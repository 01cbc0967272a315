"""Grouping new posts with those that came before. Arrays in, arrays out."""

from collections import Counter
from collections.abc import Iterator, Sequence

import numpy as np
from scipy import sparse

from echochamber.panels.bundle import Bundle
from echochamber.services.stories.pairs import (
    find_neighbours,
    measure_in_parts,
    row_dots,
    same_story_chances,
)
from echochamber.services.stories.terms import Terms

NO_STORY = 0
_LEAST_MEAN_CHANCE = 0.25
_LEAST_BEST_CHANCE = 0.55
"""Doubtful posts may join a story, but cannot make one by themselves."""
_NEIGHBOURS_REGROUPED, _LEAST_LIKENESS = 5, 0.1
_REPRINT_COSINE = 0.85
_FEWEST_STEMS_OF_AN_OPENING = 10


def affected_rows(terms: Terms, new: np.ndarray, stories: np.ndarray) -> np.ndarray:
    """The new posts, their nearest, and the whole of any story that one of those is in."""
    near = find_neighbours(terms, new)
    closest = near.rows[:, :_NEIGHBOURS_REGROUPED][
        near.likeness[:, :_NEIGHBOURS_REGROUPED] >= _LEAST_LIKENESS
    ]
    rows = np.union1d(new, closest)
    return np.union1d(rows, np.flatnonzero(np.isin(stories, stories[rows]) & (stories != NO_STORY)))


def cluster(terms: Terms, rows: np.ndarray, weights: Bundle) -> tuple[list[np.ndarray], np.ndarray]:
    """Groups of two or more of the rows, by average linkage, and how well each post fits its own.

    A post's fit is its mean chance of telling the same story as another member.
    """
    # These take 20 MB, and a server mostly leaves grouping to a child process.
    from scipy.cluster.hierarchy import fcluster, linkage
    from scipy.spatial.distance import squareform

    chances = _chances(terms, rows, weights)
    groups, fits = [], np.zeros(len(terms.days))
    # An average reaches the threshold only where some pair does, so each component is apart.
    for places in _components(chances >= _LEAST_MEAN_CHANCE):
        among = chances[places][:, places].toarray()
        tree = linkage(1 - squareform(among, checks=False), "average")
        for members in _groups(fcluster(tree, 1 - _LEAST_MEAN_CHANCE, "distance")):
            within = among[np.ix_(members, members)]
            if within.max() >= _LEAST_BEST_CHANCE:
                groups.append(rows[places[members]])
                fits[groups[-1]] = within.sum(axis=1) / (len(members) - 1)
    return groups, fits


def inherit_ids(groups: Sequence[np.ndarray], stories: np.ndarray) -> list[int]:
    """Each earlier story's id goes to the group with most of its posts, or else is NO_STORY.

    Of two stories that merge, the larger keeps its id, and of equals the older.
    """
    overlaps = Counter(
        (number, story)
        for number, rows in enumerate(groups)
        for story in stories[rows].tolist()
        if story != NO_STORY
    )
    ids, taken = [NO_STORY] * len(groups), set()
    for number, story in sorted(overlaps, key=lambda pair: (-overlaps[pair], pair[1])):
        if ids[number] == NO_STORY and story not in taken:
            ids[number] = story
            taken.add(story)
    return ids


def originals(terms: Terms, groups: Sequence[np.ndarray]) -> np.ndarray:
    """For every post, the earliest one in its group that has the same words: often itself."""
    found = np.arange(len(terms.days))
    if not groups:
        return found
    first, second = np.hstack([rows[np.stack(np.triu_indices(len(rows), 1))] for rows in groups])
    has_opening = np.diff(terms.openings.indptr) >= _FEWEST_STEMS_OF_AN_OPENING
    # Papers put their own headline on a wire report.
    cosines = np.where(
        has_opening[first] & has_opening[second],
        row_dots(terms.openings, first, second),
        row_dots(terms.titles, first, second),
    )
    same = cosines >= _REPRINT_COSINE
    copies = sparse.csr_array((same[same], (first[same], second[same])), (len(found), len(found)))
    for rows in _components(copies):
        found[rows] = rows[terms.days[rows].argmin()]
    return found


def _chances(terms: Terms, rows: np.ndarray, weights: Bundle) -> sparse.csr_array:
    """That each two of the rows tell one story."""
    parts = [
        (same_story_chances(pairs, weights), pairs.first.astype(np.int32), pairs.second)
        for pairs in measure_in_parts(terms, rows)
    ]
    values, first, second = map(np.concatenate, zip(*parts, strict=True))
    chances = sparse.csr_array((values, (first, second)), (len(rows), len(rows)))
    return chances + chances.T


def _components(links: sparse.csr_array) -> Iterator[np.ndarray]:
    from scipy.sparse.csgraph import connected_components

    return _groups(connected_components(links)[1])


def _groups(labels: np.ndarray) -> Iterator[np.ndarray]:
    """The places of each label that stands more than once."""
    shared = np.flatnonzero(np.bincount(labels)[labels] > 1)
    in_order = shared[np.argsort(labels[shared], kind="stable")]
    if len(in_order):
        yield from np.split(in_order, np.flatnonzero(np.diff(labels[in_order])) + 1)
