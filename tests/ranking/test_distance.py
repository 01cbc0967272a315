import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from echochamber.ranking.distance import centroid, distances
from echochamber.ranking.farthest import Points, coarsen, farthest
from echochamber.text.tfidf import unit_rows

SEEDS = st.integers(0, 2**32)


def test_the_newest_read_weighs_most():
    assert centroid(np.array([[0.0], [3.0], [6.0]])) == pytest.approx([(0 + 6 + 18) / 6])


def test_only_the_last_hundred_reads_count():
    assert centroid(np.array([[1000.0]] + [[1.0]] * 100)) == pytest.approx([1])


@given(SEEDS, st.integers(1, 3000), st.integers(1, 64), st.integers(1, 40), st.booleans())
def test_the_farthest_are_exactly_those_of_a_full_sort(seed, rows, axes, count, unit_length):
    draw = np.random.default_rng(seed)
    # Near-copies make the first pass's error matter.
    positions = draw.normal(size=(20, axes))[draw.integers(20, size=rows)]
    positions = (positions + draw.normal(size=(rows, axes)) * draw.choice([0, 0.01, 1])).astype(
        "f4"
    )
    positions = unit_rows(positions) if unit_length else positions
    points = Points(positions, *coarsen(positions)) if unit_length else Points(positions)
    centre, allowed = (
        centroid(positions[draw.integers(rows, size=3)]),
        draw.random(rows) < draw.random(),
    )

    everything = np.argsort(-distances(positions, centre), kind="stable")
    found, _ = farthest(points, centre, allowed, count)
    assert found.tolist() == everything[allowed[everything]][:count].tolist()
