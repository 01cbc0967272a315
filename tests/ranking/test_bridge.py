"""Each post is a row of word weights. Words 0 to 3 are one topic, and 4 to 7 another."""

import numpy as np
import pytest
from scipy import sparse

from echochamber.ranking.bridge import Posts, rank_bridges, word_worth
from echochamber.ranking.sides import Basis, Sides
from echochamber.ranking.subjects import Subjects
from echochamber.text.tfidf import unit_rows

LEFT, CENTER, RIGHT, UNKNOWN = -1, 0, 1, np.nan
RENT, RENT_B, RENT_C, RENT_D = (0, 1), (0, 2), (0, 3), (1, 2)
SPACE, SPACE_B, SPACE_C = (4, 5), (4, 6), (4, 7)


def posts(*pairs, outlets=None):
    words = np.zeros((len(pairs), 8), np.float32)
    for row, (columns, _) in enumerate(pairs):
        words[row, list(columns)] = 1
    topics = words.reshape(-1, 2, 4).sum(axis=2)
    sides = np.array([side for _, side in pairs], float)
    return Posts(
        Subjects(sparse.csr_array(unit_rows(words)), unit_rows(topics)),
        Sides.unknown(len(pairs)).overridden(sides, Basis.GIVEN),
        outlets or [None] * len(pairs),
    )


def order(history, candidates, **options):
    return [bridge.candidate for bridge in rank_bridges(history, candidates, 10, **options)]


@pytest.mark.parametrize(("own", "expected"), [(LEFT, [2, 1, 0]), (RIGHT, [0, 1, 2])])
def test_the_opposite_side_leads_and_ones_own_comes_last(own, expected):
    candidates = posts((RENT_B, LEFT), (RENT_C, CENTER), (RENT_D, RIGHT))
    assert order(posts((RENT, own)), candidates) == expected


def test_with_no_challenge_the_side_does_not_count():
    candidates = posts((RENT_B, LEFT), (RENT_C, RIGHT))
    ranked = rank_bridges(posts((RENT, LEFT)), candidates, 2, challenge=0)
    assert [(bridge.candidate, bridge.score) for bridge in ranked] == [(0, 1), (1, 1)]


def test_another_topic_comes_last_however_opposed():
    ranked = rank_bridges(posts((RENT, LEFT)), posts((SPACE, RIGHT), (RENT_B, LEFT)), 2)
    assert [(bridge.candidate, bridge.adds_something) for bridge in ranked] == [
        (1, True),
        (0, False),
    ]


def test_each_topic_is_opposed_to_what_was_read_on_it():
    candidates = posts((RENT_B, LEFT), (RENT_C, RIGHT), (SPACE_B, LEFT), (SPACE_C, RIGHT))
    assert set(order(posts((RENT, LEFT), (SPACE, RIGHT)), candidates)[:2]) == {1, 2}


def test_a_bridge_names_the_read_post_and_the_side_that_was_heard():
    [bridge] = rank_bridges(posts((RENT, LEFT), (SPACE, LEFT)), posts((SPACE_B, RIGHT)), 1)
    assert (bridge.read, bridge.heard) == (1, pytest.approx(LEFT))


def test_a_reprint_of_what_was_read_is_no_bridge():
    [bridge] = rank_bridges(posts((RENT, LEFT)), posts((RENT, RIGHT)), 1)
    assert not bridge.adds_something


def test_a_second_copy_waits_behind_a_weaker_post():
    candidates = posts((RENT_B, RIGHT), (RENT_B, RIGHT), (RENT_C, LEFT))
    assert order(posts((RENT, LEFT)), candidates) == [0, 2, 1]


def test_a_new_outlet_beats_a_known_one_in_any_spelling():
    candidates = posts((RENT_B, UNKNOWN), (RENT_C, UNKNOWN), outlets=["HERALD", "Courier"])
    assert order(posts((RENT, UNKNOWN), outlets=["Herald"]), candidates) == [1, 0]


def test_appeal_decides_between_equals():
    candidates = posts((RENT_B, RIGHT), (RENT_C, RIGHT))
    assert order(posts((RENT, LEFT)), candidates, appeal=np.array([1, 1.1])) == [1, 0]


def test_with_no_history_or_no_candidates_there_are_no_bridges():
    assert order(posts(), posts((RENT, LEFT))) == order(posts((RENT, LEFT)), posts()) == []


def test_a_small_library_needs_more_in_common_than_one_stock_phrase():
    def teasers(*rows):
        words = np.array([np.isin(np.arange(40), row) for row in rows], np.float32)
        subjects = Subjects(sparse.csr_array(unit_rows(words)), np.ones((len(rows), 1)))
        return Posts(subjects, Sides.unknown(len(rows)), [None] * len(rows))

    def offered(library_size):
        candidates = teasers(range(11, 27), range(8, 24))
        worth = word_worth(np.where(np.arange(40) < 15, 5, 2), library_size)
        ranked = rank_bridges(teasers(range(16)), candidates, 2, worth=worth)
        return {bridge.candidate for bridge in ranked if bridge.adds_something}

    assert (offered(300), offered(5000)) == ({1}, {0, 1})


def test_the_other_sides_report_from_the_same_day_is_offered_on_fewer_words():
    def offered(timeliness):
        candidates = posts((RENT_B, RIGHT), (RENT_C, LEFT))
        ranked = rank_bridges(
            posts((RENT, LEFT)), candidates, 2, timeliness=timeliness, worth=np.ones(8)
        )
        return [bridge.candidate for bridge in ranked if bridge.adds_something]

    assert (offered(1), offered(0)) == ([0], [])
