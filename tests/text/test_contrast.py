import json
import lzma
import random

import pytest

from echochamber.text.contrast import Group, contrast
from tests.helpers import post


def group(size, said="", *, first=0, outlets="abcd", says=lambda n: n % 3):
    """Texts on one subject, most of which also have the sentence `said`."""
    texts = [
        f"{post('rent', n)['text']}. {said if says(n) else ''} That was report {n}."
        for n in range(first, first + size)
    ]
    return Group(texts, [f"{outlets[n % len(outlets)]}.example" for n in range(size)])


def phrases(found):
    return [[one.phrase for one in side] for side in found]


def test_each_groups_own_phrase_comes_with_an_interval_and_an_example():
    a, b = group(60, "It is a Death-Tax."), group(90, "It is an estate tax.", first=60)
    [ours], [theirs] = contrast(a, b, 5)
    assert (ours.phrase, ours.posts, ours.other_posts) == ("Death-Tax", 40, 0)
    assert 0 < ours.low < ours.log_odds < ours.high
    assert (
        theirs.example == "It is an estate tax." and theirs.example in b.texts[theirs.example_index]
    )


@pytest.mark.parametrize(
    "a",
    [
        group(60, "It is a death tax. " * 200, says=lambda n: n == 0),
        group(60, "\nSubscribe to our letter.\n"),
        group(120, "It is a death tax.", says=lambda n: n % 4 == 0),
        group(120, "It is a death tax.", says=lambda n: n % 4 == 0 or n < 8),
    ],
    ids=["one text", "a footer", "one outlet of four", "nearly one outlet"],
)
def test_what_is_not_typical_of_a_group_is_left_out(a):
    assert phrases(contrast(a, group(90, first=200), 5))[0] == []


def test_a_phrase_does_not_cross_punctuation_or_a_number():
    found = contrast(group(60, "Of costs, wages 5 times."), group(60, first=60), 5)
    assert sorted(phrases(found)[0]) == ["costs", "wages"]


def test_a_script_without_spaces_is_compared_by_pairs_of_characters():
    found = contrast(group(60, "法律。"), group(60, "経済。", first=60), 5)
    assert phrases(found) == [["法律"], ["経済"]]


def test_empty_groups_have_no_phrases():
    assert contrast(Group([], []), Group([""], [None]), 5) == ([], [])


def test_real_camps_differ_in_their_framing_and_random_halves_in_nothing(shared_data):
    with lzma.open(shared_data / "news/allsides.jsonl.xz") as file:
        articles = [json.loads(line) for line in file if b'"immigration"' in line]

    def of(chosen):
        return Group([one["text"] for one in chosen], [one["outlet"] for one in chosen])

    camps = ([one for one in articles if one["gold_leaning"] == side] for side in ("left", "right"))
    _, right = phrases(contrast(*map(of, camps), 10))
    assert {"illegal aliens", "illegal immigrants", "amnesty"} <= set(right)
    random.Random(7).shuffle(articles)
    assert contrast(of(articles[::2]), of(articles[1::2]), 10) == ([], [])
