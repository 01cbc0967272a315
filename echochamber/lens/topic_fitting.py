"""Finding the topics of a corpus, and how many there are."""

import math
from dataclasses import replace

import numpy as np
from scipy import sparse
from threadpoolctl import threadpool_limits

from echochamber.lens.corpus import Corpus
from echochamber.lens.model import Lens, project, usual_axes
from echochamber.lens.pca import principal_components
from echochamber.lens.topic_names import named
from echochamber.lens.topics import Topics
from echochamber.text.counts import WordCounts
from echochamber.text.tfidf import unit_rows, unit_sparse_rows

MOST_TOPICS = 500

_SAMPLE = 6000
_SMOOTHING_ROUNDS = 4
_MOST_ROUNDS = 10
_ROUNDS_BY_WORDS = 2
_STARTS_FOR_A_GIVEN_COUNT = 5
_SAME_TOPIC_DISTANCE = 0.5
"""Small clusters are joined while their mean cosine distance is below this."""
_FEWEST_SHARED_WORDS = 0.05
"""As a cosine."""
_SMALL_CLUSTERS = 2
"""Times the square root of the number of texts."""
_SMALLEST_SHARE = 0.002
_WORDS_A_TOPIC = 300


def with_topics(
    lens: Lens, corpus: Corpus, count: int | None = None, earlier: Lens | None = None
) -> Lens:
    """With no `count`, the texts decide. Topics that `earlier` had too keep their ids and names."""
    sample = _sample(corpus)
    subjects, positions = lens.subject_words(sample), lens.place(sample).positions
    places = _clusters(_points(lens, subjects), subjects, count)
    # A topic is what its words take in, which is not quite the cluster that they came from.
    for _ in range(_ROUNDS_BY_WORDS):
        words = _own_words(subjects, places)
        topics = Topics(_means(positions, places), words)
        places, strengths = topics.assign(subjects, positions)
    sizes = np.bincount(places, minlength=len(topics))
    order = np.argsort(-sizes, kind="stable")[: max(1, np.count_nonzero(sizes))]
    members = [np.flatnonzero(places == place) for place in order]
    strongest_first = [rows[np.argsort(-strengths[rows], kind="stable")] for rows in members]
    lens = replace(lens, topics=Topics(topics.centres[order], words[order]))
    return replace(lens, topics=named(lens, sample, strongest_first, earlier))


def with_topics_of(lens: Lens, corpus: Corpus, earlier: Lens) -> Lens:
    """The earlier lens's topics, word for word, under new axes."""
    words = WordCounts(earlier.topics.words, earlier.words).over(lens.columns)
    sample, blank = _sample(corpus), np.zeros((len(earlier.topics), lens.axes), np.float32)
    lens = replace(lens, topics=replace(earlier.topics, words=words, centres=blank))
    placed = lens.place(sample)
    centres = _means(placed.positions, placed.topics)
    return replace(
        lens, topics=replace(lens.topics, centres=np.vstack([centres, blank[len(centres) :]]))
    )


def _sample(corpus: Corpus) -> Corpus:
    return corpus.take(np.sort(np.random.default_rng(0).permutation(len(corpus))[:_SAMPLE]))


def _points(lens: Lens, subjects: sparse.csr_array) -> np.ndarray:
    """Directions from the mean text. Axes that were chosen for a map may be too few to tell by."""
    mean = subjects.sum(axis=0) / np.float32(max(1, subjects.shape[0]))
    components, axes = lens.components, usual_axes(subjects.shape[0])
    if subjects.nnz and (lens.weighting != "tfidf" or lens.axes < axes):
        with threadpool_limits(1):
            components, _ = principal_components(subjects, mean, axes)
    # k-means needs a distinct point for each cluster, and rounding noise must not count as one.
    return unit_rows((project(subjects, components) - components @ mean).round(5))


def _clusters(points: np.ndarray, subjects: sparse.csr_array, count: int | None) -> np.ndarray:
    """Each point's cluster, numbered from 0. One that is too small to be a topic is -1."""
    if len(points) < 2 or not points.any():
        return np.zeros(len(points), int)
    # Importing it takes half a second, which only a fit should pay.
    from sklearn.cluster import AgglomerativeClustering, KMeans

    # Threads add up in any order. The limit holds only for libraries that are already imported.
    with threadpool_limits(1):
        points = _drawn_together(points).round(2)
        wanted = count or min(_SMALL_CLUSTERS * math.isqrt(len(points)), len(points) // 2)
        small = KMeans(
            min(wanted, len(np.unique(points, axis=0))),
            n_init=_STARTS_FOR_A_GIVEN_COUNT if count else 1,
            max_iter=_MOST_ROUNDS,
            random_state=0,
        ).fit(points)
    used, clusters = np.unique(small.labels_, return_inverse=True)
    if not count and len(used) > 1:
        joined = AgglomerativeClustering(
            None, metric="precomputed", linkage="average", distance_threshold=_SAME_TOPIC_DISTANCE
        )
        centres, words = (
            unit_rows(small.cluster_centers_[used]),
            unit_rows(_means(subjects, clusters)),
        )
        # Seen from the mean, two small subjects can lie the same way and share no word.
        likeness = centres @ centres.T * (words @ words.T > _FEWEST_SHARED_WORDS)
        clusters = joined.fit_predict(1 - likeness)[clusters]
    is_kept = np.bincount(clusters) > (0 if count else _SMALLEST_SHARE * len(points))
    return np.where(is_kept, is_kept.cumsum() - 1, -1)[clusters]


def _drawn_together(points: np.ndarray) -> np.ndarray:
    """Each point moves to the mean of its neighbours, so that a subject becomes a tight knot."""
    from sklearn.neighbors import kneighbors_graph

    graph = kneighbors_graph(
        points, int(len(points) ** (1 / 3)), mode="distance", include_self=True
    )
    graph.data = (1 - graph.data**2 / 2).clip(min=0)
    graph = (graph + graph.T).astype(np.float32)
    for _ in range(_SMOOTHING_ROUNDS):
        points = unit_rows(graph @ points)
    return points


def _own_words(subjects: sparse.csr_array, clusters: np.ndarray) -> sparse.csr_array:
    """For each cluster, the words that it uses most above the usual, and by how much."""
    means = _means(subjects, clusters)
    usual = subjects.sum(axis=0) / np.float32(max(1, len(clusters))) if len(means) > 1 else 0
    excess = (means - usual).clip(min=0)
    if excess.shape[1] > _WORDS_A_TOPIC:
        excess[excess < np.partition(excess, -_WORDS_A_TOPIC)[:, [-_WORDS_A_TOPIC]]] = 0
    return unit_sparse_rows(sparse.csr_array(excess))


def _means(values: sparse.csr_array | np.ndarray, clusters: np.ndarray) -> np.ndarray:
    members = (clusters == np.arange(clusters.max(initial=0) + 1)[:, None]).astype(np.float32)
    sums = sparse.csr_array(members / members.sum(axis=1, keepdims=True).clip(min=1)) @ values
    return sums.toarray() if sparse.issparse(sums) else sums
