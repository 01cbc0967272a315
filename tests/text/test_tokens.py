from collections import Counter

import pytest
from hypothesis import given
from hypothesis import strategies as st

from echochamber.text.counts import count_words
from echochamber.text.language import detect_language
from echochamber.text.plurals import word_forms
from echochamber.text.tokens import tokenize


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("The Cat, the HAT.", ["the", "cat", "the", "hat"]),
        ("Trump’s “wall” isn't—built", ["trump", "wall", "isn't", "built"]),
        ("see https://a.example/x.gif or www.b.example now", ["see", "or", "now"]),
        ("See HTTP://A.example/x or WWW.B.example", ["see", "or"]),
        ("See WWW.B.example", ["see"]),
        ("in 2020 covid19 cost 1,000", ["in", "covid19", "cost"]),
        ("ÉTÉ ﬁne e\u0301te\u0301", ["été", "fine", "été"]),
        ("भारत सरकार की नीति", ["भारत", "सरकार", "की", "नीति"]),
        ("政府计划，出台", ["政府", "府计", "计划", "出台"]),
        ("iPhone手机", ["iphone", "手机"]),
        ("x" * 41, []),
    ],
)
def test_words_of_a_text(text, words):
    assert tokenize(text) == words


@given(st.lists(st.text(), max_size=4))
def test_bulk_counts_agree_with_tokenising_each_text(texts):
    counts = count_words(texts)
    found = [
        {word: count for word, count in zip(counts.words, row, strict=True) if count}
        for row in counts.matrix.toarray()
    ]
    assert found == [Counter(tokenize(text)) for text in texts]


@pytest.mark.parametrize(
    ("text", "language"),
    [
        ("The government plans a new law for the coming year.", "en"),
        ("Die Regierung plant\x00 ein neues Gesetz\ufffe für das kommende Jahr.", "de"),
        ("cats", None),
        ("LinkedIn CringeBot 3000", None),
    ],
)
def test_language_of_a_text(text, language):
    assert detect_language(text) == language


@pytest.mark.parametrize(
    "pair", [("tax", "taxes"), ("policy", "policies"), ("day", "days"), ("house", "houses")]
)
def test_singular_and_plural_find_each_other(pair):
    assert all(set(pair) <= set(word_forms(word)) for word in pair)
