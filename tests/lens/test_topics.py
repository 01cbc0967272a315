import subprocess
import sys
from collections import Counter

import numpy as np
import pytest

from echochamber.lens.archive import lens_from_table
from echochamber.lens.corpus import Corpus
from echochamber.lens.fit import FitOptions, fit_lens
from echochamber.lens.topic_fitting import with_topics
from tests.helpers import TOPICS, post

pytestmark = pytest.mark.filterwarnings("error")


def corpus_of(**sizes):
    records = [post(topic, n) for topic, size in sizes.items() for n in range(size)]
    return Corpus.from_texts([f"{one['title']}\n{one['text']}" for one in records])


def subject_of(label):
    [subject] = (name for name, words in TOPICS.items() if label.split(",")[0] in words.split())
    return subject


def by_subject(lens):
    return {
        subject_of(label): (key, label)
        for key, label in zip(lens.topics.ids, lens.topics.labels, strict=True)
    }


@pytest.mark.parametrize(
    "sizes",
    [{"rent": 200, "space": 500}, {"rent": 60, "space": 300, "baking": 200, "cycling": 100}],
)
@pytest.mark.parametrize("options", [{}, {"axes": 1}, {"weighting": "frequency"}])
def test_each_subject_is_whole_topics_the_largest_first(sizes, options):
    corpus = corpus_of(**sizes)
    lens = fit_lens(corpus, FitOptions(**options))
    places = lens.place(corpus).topics
    assert Counter(subject_of(lens.topics.labels[place]) for place in places) == sizes
    assert np.bincount(places).tolist() == sorted(np.bincount(places), reverse=True)
    parts = [part for label in lens.topics.labels for part in label.split(", ")]
    assert len(parts) == len(set(parts))


@pytest.mark.parametrize("count", [1, 2, 7])
def test_the_number_of_topics_can_be_given(count):
    lens = fit_lens(corpus_of(rent=50, space=50, baking=50), FitOptions(topics=count))
    assert len(set(lens.topics.labels)) == len(lens.topics) == count


def test_a_topic_that_survives_a_refit_keeps_its_id_and_name():
    first = fit_lens(corpus_of(rent=30, space=20, baking=10), FitOptions(topics=3))
    second = fit_lens(corpus_of(rent=35, baking=80, cycling=50), FitOptions(topics=3), first)
    before, after = by_subject(first), by_subject(second)
    assert [after[name] for name in ("rent", "baking")] == [before["rent"], before["baking"]]
    assert second.topics.ids == [3, 4, 1]


def test_a_typical_text_is_a_stronger_member_than_a_mixed_or_an_empty_one():
    lens = fit_lens(corpus_of(rent=30, space=30), FitOptions(topics=2))
    texts = [TOPICS["rent"], f"{TOPICS['rent']} orbit rocket launch comet moon star", "zebra"]
    typical, mixed, empty = lens.place(Corpus.from_texts(texts)).topic_strengths
    assert 1 >= typical > mixed > empty == 0


@pytest.mark.parametrize("texts", [[], [""] * 9, ["cat"], ["cat dog"] * 100])
def test_texts_that_do_not_differ_make_one_topic(texts):
    lens = with_topics(lens_from_table(["cat", "dog"], np.eye(2)), Corpus.from_texts(texts))
    assert lens.topics.ids == [1]


def test_three_texts_over_and_over_make_three_topics():
    assert len(fit_lens(Corpus.from_texts(["cat dog", "dog bird", "bird fish"] * 40)).topics) == 3


def test_only_clustering_imports_scikit_learn():
    code = """
import sys
import echochamber.app
from echochamber.lens import corpus, fit
texts = corpus.Corpus.from_texts(["cat dog", "dog bird", "bird fish"])
fit.fit_lens_without_topics(texts, fit.FitOptions()).place(texts)
print("sklearn" in sys.modules)
fit.fit_lens(texts)
print("sklearn" in sys.modules)
"""
    assert subprocess.check_output([sys.executable, "-c", code]).split() == [b"False", b"True"]
