"""Named clusters of positions."""

import math
from dataclasses import replace

import numpy as np
from threadpoolctl import threadpool_limits

from echochamber.lens.model import Lens
from echochamber.text.phrasing import name_words

MOST_TOPICS = 30
_SAMPLE = 6000
_MOST_ROUNDS = 15


def with_topics(lens: Lens, positions: np.ndarray) -> Lens:
    """The lens with k-means clusters of `positions`, largest first, named by their words."""
    if positions.any():
        centres = _cluster_centres(positions)
        sizes = np.bincount(nearest_topic(positions, centres))
        centres = centres[np.argsort(-sizes, kind="stable")[: np.count_nonzero(sizes)]]
    else:
        centres = np.zeros((1, lens.axes), np.float32)
    labels = [_label(lens, centre) for centre in centres]
    return replace(lens, topic_centres=centres, topic_labels=labels)


def nearest_topic(positions: np.ndarray, centres: np.ndarray) -> np.ndarray:
    return (2 * positions @ centres.T - np.square(centres).sum(axis=1)).argmax(axis=1)


def _cluster_centres(positions: np.ndarray) -> np.ndarray:
    # Importing it takes half a second, which only a fit should pay.
    from sklearn.cluster import KMeans

    sample = positions[np.random.default_rng(0).permutation(len(positions))[:_SAMPLE]]
    # k-means needs a distinct point for each cluster, and rounding noise must not count as one.
    scale = np.abs(positions).max()
    points = (sample.astype(float) / scale).round(5)
    count = min(MOST_TOPICS, math.isqrt(len(points)), len(np.unique(points, axis=0)))
    # Threads add up in any order. The limit holds only for libraries that are already imported.
    with threadpool_limits(1):
        clusters = KMeans(count, max_iter=_MOST_ROUNDS, random_state=0).fit(points)
    return (scale * clusters.cluster_centers_).astype(np.float32)


def _label(lens: Lens, centre: np.ndarray) -> str:
    return name_words(lens.strongest_words(centre @ lens.components, 12)) or "other"
