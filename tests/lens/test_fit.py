import random
from collections import Counter

import numpy as np
import pytest

from echochamber.errors import InputError
from echochamber.lens.archive import lens_from_bytes, lens_from_table, lens_to_bytes
from echochamber.lens.corpus import Corpus
from echochamber.lens.fit import FitOptions, fit_lens
from echochamber.lens.model import project
from echochamber.sources.sample import sample_posts
from echochamber.text.tokens import tokenize
from tests.helpers import posts

TEXTS = [f"{post.title}\n{post.text}" for post in sample_posts()]
CORPUS = Corpus.from_texts(TEXTS)


def test_projection_gives_the_worked_example():
    counts = np.array([[2, 1, 0, 2, 5], [3, 0, 0, 1, 1]])
    assert project(counts, np.array([[2, 3, 0, 0, -1]])).ravel().tolist() == [2, 5]


def test_the_plain_method_agrees_with_a_direct_eigendecomposition():
    lens = fit_lens(CORPUS, FitOptions(words=200, axes=2, weighting="frequency"))
    tallies = [Counter(tokenize(text)) for text in TEXTS]
    shares = np.array([[tally[word] / tally.total() for word in lens.words] for tally in tallies])
    values, vectors = np.linalg.eigh(np.cov(shares.T))
    expected = vectors[:, ::-1][:, :2]
    expected *= np.sign(np.diag(lens.components @ expected))

    assert len(lens.words) == 200
    np.testing.assert_allclose(lens.components.T, expected, atol=1e-5)
    np.testing.assert_allclose(lens.variance, values[::-1][:2] / values.sum(), rtol=1e-4)
    positions = (shares - shares.mean(axis=0)) @ expected
    np.testing.assert_allclose(lens.place(CORPUS).positions, positions, atol=1e-6)


def test_default_positions_have_unit_length_on_root_n_axes():
    positions = fit_lens(CORPUS).place(CORPUS).positions
    assert positions.shape == (171, 13)
    np.testing.assert_allclose(np.linalg.norm(positions, axis=1), 1, atol=1e-5)


def test_a_fit_repeats_whatever_the_order_of_the_posts():
    first, second = fit_lens(CORPUS), fit_lens(Corpus.from_texts(TEXTS[::-1]))
    assert first.words == second.words
    np.testing.assert_allclose(first.components, second.components, atol=1e-3)


def test_stop_words_and_filtered_words_are_left_out():
    words = fit_lens(CORPUS, FitOptions(filtered=["Carbon", "minimum wage"])).words
    assert "rent" in words
    assert not {"the", "carbon", "minimum", "wage"} & set(words)


def test_stop_words_follow_the_language():
    corpus = Corpus.from_texts(["der Hund und Katze", "der Hund und Maus", "die Katze und Maus"])
    assert set(fit_lens(corpus, FitOptions(languages=["de"])).words) == {"hund", "katze", "maus"}


def test_clusters_follow_topics():
    records = posts(each=4)
    corpus = Corpus.from_texts([record["text"] for record in records])
    lens = fit_lens(corpus)
    topics = lens.place(corpus).topics.reshape(4, 4)
    assert sorted(map(set, topics.tolist()), key=min) == [{0}, {1}, {2}, {3}]


def test_house_words_and_repeated_lines_do_not_move_a_post():
    texts = [f"{record['text']} piece{number}" for number, record in enumerate(posts(each=15))]
    random.Random(0).shuffle(texts)
    habits = [f"{text} gazette\nSign up to read about every rocket launch" for text in texts[:30]]
    lens = fit_lens(Corpus.from_texts(habits + texts[30:], ["gazette"] * 30 + ["post"] * 30))
    with_habits, without = lens.place(
        Corpus.from_texts([habits[0], texts[0]], ["gazette"] * 2)
    ).positions
    np.testing.assert_allclose(with_habits, without, atol=1e-6)


def test_a_footer_is_dropped_though_the_posts_name_no_outlet():
    footer = "This is a footnote from your moderators about the rules"
    texts = [f"{one['text']} piece{number}\n{footer}" for number, one in enumerate(posts())]
    assert footer in fit_lens(Corpus.from_texts(texts)).house_style.lines


def test_reprints_keep_their_words():
    texts = [record["text"] for record in posts(each=1)] * 6
    corpus = Corpus.from_texts(texts, ["wire"] * len(texts))
    assert fit_lens(corpus).place(corpus).known_words.min() >= 10


def test_unrelated_titles_do_not_look_alike_for_topic_matching():
    lens = fit_lens(CORPUS)
    placed = lens.place(Corpus.from_texts(["Sourdough", "Telescope", "zzz"]))
    bread, stars, unknown = lens.topic_vectors(placed.positions, placed.lengths)
    assert abs(bread @ stars) < 0.2
    assert not unknown.any()


def test_a_word_cut_off_by_a_long_headline_is_not_counted():
    corpus = Corpus.from_texts(["x " * 98 + "landlord", "land"])
    assert corpus.headlines.over({"land": 0}).toarray().ravel().tolist() == [0, 1]


def test_a_saved_lens_places_posts_exactly_as_before():
    lens = fit_lens(CORPUS)
    loaded = lens_from_bytes(lens_to_bytes(lens))
    np.testing.assert_array_equal(loaded.place(CORPUS).positions, lens.place(CORPUS).positions)
    assert (loaded.topics.ids, loaded.topics.labels) == (lens.topics.ids, lens.topics.labels)


def test_a_damaged_lens_is_refused():
    with pytest.raises(InputError, match="damaged"):
        lens_from_bytes(lens_to_bytes(fit_lens(CORPUS))[:500])


def test_axes_from_a_table_weigh_relative_frequencies():
    lens = lens_from_table(["Cat", "dog"], np.array([[2.0, -1.0]]))
    assert lens.place(Corpus.from_texts(["cat cat dog bird"])).positions.tolist() == [[0.75]]


@pytest.mark.parametrize(
    ("texts", "cause"),
    [
        (["cat", "dog"], "at least 3"),
        (["the", "and", "of"], "no words"),
        (["cat dog"] * 3, "same words"),
    ],
)
def test_posts_that_give_no_axes_say_why(texts, cause):
    with pytest.raises(InputError, match=cause):
        fit_lens(Corpus.from_texts(texts))
