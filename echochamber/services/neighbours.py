"""The posts nearest to a topic."""

from collections.abc import Iterator, Sequence

import numpy as np

from echochamber.ranking.farthest import coarse_dots
from echochamber.ranking.variety import top
from echochamber.services.catalog import Catalog

SCANNED_WHOLE = 150_000
_POSTS_A_TOPIC = 30_000


def nearest(
    catalog: Catalog, topics: np.ndarray, allowed: np.ndarray, counts: Sequence[int]
) -> Iterator[tuple[np.ndarray, np.ndarray]]:
    """For each unit vector in `topics`: its nearest allowed rows, best first, and their cosines.

    In a very large library, only the clusters closest to each topic are searched.
    """
    to_mean = topics @ catalog.lens.offset
    if len(catalog) <= SCANNED_WHOLE or catalog.points.coarse is None:
        for dots, shift, count in zip(topics @ catalog.positions.T, to_mean, counts, strict=True):
            cosines = (dots * catalog.lengths + shift) * catalog.topic_scales
            rows = top(cosines, count, allowed)
            yield rows, cosines[rows]
        return
    for topic, shift, count in zip(topics, to_mean, counts, strict=True):
        rows = _in_closest_clusters(catalog, topic, allowed)
        dots = coarse_dots(catalog.coarse.take(rows, axis=0), topic)
        cosines = (dots * catalog.lengths.take(rows) + shift) * catalog.topic_scales.take(rows)
        best = top(cosines, count)
        yield rows[best], cosines[best]


def nearest_to_post(catalog: Catalog, row: int, allowed: np.ndarray, count: int) -> np.ndarray:
    """The post itself is cleared from `allowed`."""
    allowed[row] = False
    return next(nearest(catalog, catalog.topic_vectors(np.array([row])), allowed, [count]))[0]


def _in_closest_clusters(catalog: Catalog, topic: np.ndarray, allowed: np.ndarray) -> np.ndarray:
    found: list[np.ndarray] = []
    for cluster in np.argsort(-catalog.lens.topic_centres @ topic):
        rows = catalog.rows_by_topic[cluster]
        found.append(rows[allowed.take(rows)])
        if sum(map(len, found)) >= _POSTS_A_TOPIC:
            break
    return np.concatenate(found)
