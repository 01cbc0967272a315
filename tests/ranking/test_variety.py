import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from echochamber.ranking.breadth import diversity, effective_number
from echochamber.ranking.variety import NO_OUTLET, fill, in_turn, top, varied


def unlike(count):
    return lambda _: np.zeros(count)


def test_a_twin_of_a_pick_gives_way_to_something_else():
    positions = np.array([[1.0, 0], [1, 0], [0, 1]])
    assert varied(positions, np.array([1, 0.99, 0.8]), np.full(3, NO_OUTLET), 2).tolist() == [0, 2]


def test_one_outlet_gets_four_places_in_ten():
    outlets = np.array([0] * 10 + [1, 2, 3, 4, 5, 6])
    chosen = fill(np.linspace(1, 0, 16), unlike(16), outlets, 10, variety=0)
    assert chosen.tolist() == [0, 1, 2, 3, 10, 11, 12, 13, 14, 15]


def test_one_outlet_fills_the_list_where_there_is_no_choice():
    assert len(fill(np.ones(12), unlike(12), np.zeros(12, int), 10, variety=0)) == 10


@given(
    st.lists(st.tuples(st.floats(0, 1), st.integers(-1, 3)), min_size=1, max_size=40),
    st.integers(1, 40),
)
def test_a_short_list_is_the_start_of_a_long_one_and_repeats_nothing(items, limit):
    merit, outlets = map(np.array, zip(*items, strict=True))
    positions = np.random.default_rng(0).normal(size=(len(items), 3))
    whole = varied(positions, merit, outlets, len(items)).tolist()
    assert sorted(whole) == list(range(len(items)))
    assert varied(positions, merit, outlets, limit).tolist() == whole[:limit]


@given(st.lists(st.integers(-5, 5), max_size=500), st.integers(1, 20))
def test_top_is_a_stable_sort(values, count):
    expected = sorted(range(len(values)), key=lambda index: -values[index])[:count]
    assert top(np.array(values, float), count).tolist() == expected


def test_groups_take_turns():
    assert in_turn(np.array([7, 7, 7, 3, 9, 3])).tolist() == [0, 3, 4, 1, 5, 2]


def test_diversity_is_the_mean_cosine_distance():
    assert diversity(np.array([[2.0, 0], [1, 0], [0, 1]])) == pytest.approx(2 / 3)


def test_effective_number_of_uneven_kinds():
    assert effective_number("aaab") == pytest.approx(1.6)
