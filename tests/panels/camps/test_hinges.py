import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import optimize

from echochamber.errors import InputError
from echochamber.panels.camps.hinges import Assignment, ReplyGraph, RuleWeights


def solve_pair(alice, bob, disagree):
    local = Assignment(np.array([alice, bob]), np.array([disagree]))
    answer = ReplyGraph(2, np.array([[0, 1]])).solve(local, RuleWeights())
    return [*answer.pro, *answer.disagree]


def test_inputs_that_break_no_rule_come_back_unchanged():
    assert solve_pair(0.4, 0.6, 0.8) == [0.4, 0.6, 0.8]


def test_a_sure_opponent_moves_bob_below_one_half():
    # One hinge, written twice, is broken by 0.25, and each of its three atoms gives way by 1/14.
    assert solve_pair(0.9, 0.55, 0.8) == pytest.approx(
        np.array([0.9, 0.55, 0.8]) - 1 / 14, abs=1e-4
    )


def test_a_reply_to_an_unknown_author_is_refused():
    with pytest.raises(InputError, match="outside 0 to 1"):
        ReplyGraph(2, np.array([[0, 2]]))


def broken(body, head):
    return max(0, sum(body) - len(body) + 1 - head) ** 2


def energy(values, local, pairs, weights):
    """All twelve rules, written out one by one."""
    pro, disagree = np.split(values, [len(local.pro)])
    total = 0
    for weight, given_values, found in (
        (weights.stance, local.pro, pro),
        (weights.disagreement, local.disagree, disagree),
    ):
        for prior, value in zip(given_values, found, strict=True):
            total += weight * (broken([prior], value) + broken([1 - prior], 1 - value))
    for (a, b), d in zip(pro[pairs], disagree, strict=True):
        total += weights.opposed * (broken([d, a], 1 - b) + broken([d, 1 - a], b))
        total += weights.opposed * (broken([a, b], 1 - d) + broken([1 - a, 1 - b], 1 - d))
        total += weights.allied * (broken([1 - d, a], b) + broken([1 - d, 1 - a], 1 - b))
        total += weights.allied * (broken([a, 1 - b], d) + broken([1 - a, b], d))
    return total


@st.composite
def problems(draw):
    authors = draw(st.integers(2, 5))
    ends = st.permutations(range(authors)).map(lambda order: order[:2])
    pairs = np.array(draw(st.lists(ends, max_size=6)), int).reshape(-1, 2)
    chance = st.floats(0, 1) | st.sampled_from([0.0, 1.0])
    pro, disagree = (np.array([draw(chance) for _ in range(n)]) for n in (authors, len(pairs)))
    weights = RuleWeights(*(draw(st.floats(0.2, 10)) for _ in range(4)))
    return Assignment(pro, disagree), pairs, weights


@settings(max_examples=40, deadline=None)
@given(problems())
def test_the_optimum_matches_a_general_solver(problem):
    local, pairs, weights = problem
    size = len(local.pro) + len(pairs)
    general = optimize.minimize(
        energy, np.full(size, 0.5), problem, "SLSQP", bounds=[(0, 1)] * size, tol=1e-12
    )
    ours = ReplyGraph(len(local.pro), pairs).solve(local, weights)
    assert [*ours.pro, *ours.disagree] == pytest.approx(general.x, abs=2e-3)
