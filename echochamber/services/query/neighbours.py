"""The posts nearest to a topic."""

from collections.abc import Iterator, Sequence

import numpy as np

from echochamber.ranking.farthest import DOT_SCALE, coarse_dots
from echochamber.ranking.variety import top
from echochamber.services.library.catalog import Catalog, Cluster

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
        clusters, usable = _closest_clusters(catalog, topic, allowed)
        rows = np.concatenate([one.rows for one in clusters])
        cosines = np.concatenate(
            [
                (coarse_dots(one.coarse, topic) / DOT_SCALE * one.lengths + shift)
                * one.topic_scales
                for one in clusters
            ]
        )
        best = top(cosines, count, usable)
        yield rows[best], cosines[best]


def nearest_to_post(catalog: Catalog, row: int, allowed: np.ndarray, count: int) -> np.ndarray:
    """The post itself is cleared from `allowed`."""
    allowed[row] = False
    return next(nearest(catalog, catalog.topic_vectors(np.array([row])), allowed, [count]))[0]


def _closest_clusters(
    catalog: Catalog, topic: np.ndarray, allowed: np.ndarray
) -> tuple[list[Cluster], np.ndarray]:
    """Enough of them, and which of their rows, end to end, are allowed."""
    clusters, usable = [], []
    for number in np.argsort(-catalog.lens.topics.centres @ topic).tolist():
        clusters.append(catalog.cluster(number))
        usable.append(allowed.take(clusters[-1].rows))
        if sum(map(np.count_nonzero, usable)) >= _POSTS_A_TOPIC:
            break
    return clusters, np.concatenate(usable)
