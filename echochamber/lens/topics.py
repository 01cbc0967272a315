"""Named clusters of positions."""

import math
from dataclasses import replace

import numpy as np
from threadpoolctl import threadpool_limits

from echochamber.lens.corpus import Corpus
from echochamber.lens.model import Lens
from echochamber.ranking.distance import distances
from echochamber.text.phrases import Wording, telling_phrases
from echochamber.text.phrasing import name_words
from echochamber.text.stopwords import FILLER_WORDS

MOST_TOPICS = 30
_SAMPLE = 6000
_MOST_ROUNDS = 15
_POSTS_READ, _OPENING = 14, 700


def with_topics(lens: Lens, positions: np.ndarray, corpus: Corpus) -> Lens:
    """The lens with k-means clusters of the corpus's `positions`, named, and largest first."""
    if positions.any():
        centres = _cluster_centres(positions)
        sizes = np.bincount(nearest_topic(positions, centres))
        centres = centres[np.argsort(-sizes, kind="stable")[: np.count_nonzero(sizes)]]
    else:
        centres = np.zeros((1, lens.axes), np.float32)
    topics = nearest_topic(positions, centres)
    labels = [
        _label(lens, centre, corpus, _typical(positions, np.flatnonzero(topics == number), centre))
        for number, centre in enumerate(centres)
    ]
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


def _typical(positions: np.ndarray, rows: np.ndarray, centre: np.ndarray) -> list[int]:
    """From all over the nearer half of a cluster, since the very nearest may be one story."""
    nearest_first = rows[np.argsort(distances(positions[rows], centre), kind="stable")]
    return nearest_first[:: max(1, len(rows) // (2 * _POSTS_READ))][:_POSTS_READ].tolist()


def _label(lens: Lens, centre: np.ndarray, corpus: Corpus, rows: list[int]) -> str:
    """Bare titles and scripts without spaces give no phrases, and are named by single words."""
    weights = centre @ lens.components
    wordings = [Wording.of(text[:_OPENING], lens.language) for text in corpus.texts_of(rows)]
    phrases = telling_phrases(wordings, lens.weigher(weights), 3, least_texts=min(2, len(rows)))
    if phrases:
        return ", ".join(phrase.spelling for phrase in phrases)
    return (
        name_words(word for word in lens.strongest_words(weights, 20) if word not in FILLER_WORDS)
        or "other"
    )
