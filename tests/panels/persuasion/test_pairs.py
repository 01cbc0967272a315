import subprocess
import sys

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from echochamber.panels.persuasion import compare_replies, strongest_reply

POST = (
    "Cities should ban cars",
    "Cars are loud and dirty, and cities would be better without them.",
)
THOROUGH = (
    "Consider who cannot cycle: plumbers with heavy tools, wheelchair users, nurses on night "
    "shifts.\n\nA charge (rather than a prohibition) keeps those trips, prices out the casual "
    "ones, and funds buses. The figures are at https://example.org/charges if you want them."
)
CURT = "Cities should not ban cars, because cities would not be better without cars."
FRENCH = (
    "Je ne suis pas d'accord avec vous, parce que beaucoup de gens ont besoin de leur voiture "
    "pour aller travailler, et les transports en commun ne desservent pas toutes les communes."
)


def test_a_sourced_reply_with_new_points_beats_an_echo_of_the_post():
    assert compare_replies(*POST, THOROUGH, CURT).a_wins > 0.7


@settings(max_examples=50, deadline=None)
@given(st.text(), st.text())
def test_the_two_orders_sum_to_exactly_one(tail_a, tail_b):
    a, b = THOROUGH + tail_a, CURT + tail_b
    assert compare_replies(*POST, a, b).a_wins + compare_replies(*POST, b, a).a_wins == 1


def test_identical_replies_tie_without_cues():
    result = compare_replies(*POST, THOROUGH, THOROUGH)
    assert (result.a_wins, result.cues, result.cant_tell) == (0.5, [], None)


def test_a_cue_points_into_the_reply_that_it_is_about():
    cue = next(cue for cue in compare_replies(*POST, CURT, THOROUGH).cues if cue.name == "Sources")
    assert (cue.about, cue.effect) == ("b", "raises")
    assert [THOROUGH[start:end] for start, end in cue.spans] == ["https://example.org/charges"]


def test_thanks_for_a_delta_does_not_make_a_reply_stronger():
    edited = CURT + "\n\nEdit: thank you for the delta, kind stranger!"
    assert compare_replies(*POST, edited, CURT).a_wins == 0.5


@pytest.mark.parametrize(
    ("a", "b", "cause"),
    [
        ("No.", "Wrong again.", "Both replies are too short"),
        (THOROUGH, "", "Reply B is too short"),
        (FRENCH, THOROUGH, "Reply A seems to be in French"),
    ],
)
def test_unreadable_replies_get_even_odds_and_the_reason(a, b, cause):
    result = compare_replies(*POST, a, b)
    assert cause in result.cant_tell
    assert result.a_wins == 0.5


def test_one_curt_reply_can_be_weighed_against_a_full_one():
    assert compare_replies(*POST, "You are wrong.", THOROUGH).a_wins < 0.3


def test_the_strongest_reply_is_named_by_its_place_among_all():
    assert strongest_reply(*POST, ["", "No.", CURT, THOROUGH, CURT]) == 3


def test_a_reply_in_another_language_is_never_the_strongest():
    assert strongest_reply(*POST, [FRENCH, CURT]) == 1


@pytest.mark.parametrize("replies", [[], ["", "No."], [FRENCH]])
def test_a_thread_without_a_readable_reply_has_no_strongest(replies):
    assert strongest_reply(*POST, replies) is None


def test_prediction_imports_neither_scikit_learn_nor_scipy():
    code = (
        "import sys, echochamber.panels.persuasion, echochamber.panels.requests;"
        "print({'sklearn', 'scipy'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"
