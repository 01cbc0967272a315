import subprocess
import sys

import numpy as np
import pytest

from echochamber.lens.archive import lens_from_table
from echochamber.lens.corpus import Corpus
from echochamber.lens.fit import fit_lens
from echochamber.lens.topics import MOST_TOPICS, nearest_topic, with_topics

pytestmark = pytest.mark.filterwarnings("error")

LENS = lens_from_table(["cat", "dog"], np.eye(2))


def centres_of(positions):
    return with_topics(
        LENS,
        np.array(positions, np.float32).reshape(-1, 2),
        Corpus.from_texts([""] * len(positions)),
    ).topic_centres


@pytest.mark.parametrize("scale", [1, 1e-7])
def test_clusters_come_largest_first_at_any_scale(scale):
    positions = scale * np.repeat([[1, 0], [0, 1], [-1, 0]], [20, 50, 30], axis=0)
    np.testing.assert_allclose(centres_of(positions) / scale, [[0, 1], [-1, 0], [1, 0]], atol=1e-5)


def test_a_large_library_gets_the_same_clusters_every_time():
    positions = np.random.default_rng(0).standard_normal((7000, 2), np.float32)
    centres = centres_of(positions)
    sizes = np.bincount(nearest_topic(positions, centres)).tolist()
    np.testing.assert_array_equal(centres, centres_of(positions))
    assert len(sizes) == MOST_TOPICS
    assert sizes == sorted(sizes, reverse=True)


@pytest.mark.parametrize(
    ("positions", "centre"),
    [
        ([], [0, 0]),
        ([[0, 0]] * 9, [0, 0]),
        ([[1, 2]], [1, 2]),
        ([[1, 2]] * 100, [1, 2]),
        ([[1, noise * 1e-12] for noise in range(100)], [1, 0]),
    ],
)
def test_positions_that_do_not_differ_make_one_cluster(positions, centre):
    np.testing.assert_allclose(centres_of(positions), [centre], atol=1e-5)


@pytest.mark.parametrize(("copies", "clusters"), [(1, 1), (40, 3)])
def test_three_texts_make_at_most_three_clusters(copies, clusters):
    lens = fit_lens(Corpus.from_texts(["cat dog", "dog bird", "bird fish"] * copies))
    assert len(lens.topic_labels) == clusters


def test_only_clustering_imports_scikit_learn():
    code = """
import sys
import echochamber.app
from echochamber.lens import corpus, fit, topics
texts = corpus.Corpus.from_texts(["cat dog", "dog bird", "bird fish"])
positions = fit.fit_lens_without_topics(texts, fit.FitOptions()).place(texts).positions
topics.nearest_topic(positions, positions)
print("sklearn" in sys.modules)
fit.fit_lens(texts)
print("sklearn" in sys.modules)
"""
    assert subprocess.check_output([sys.executable, "-c", code]).split() == [b"False", b"True"]
