import subprocess
import sys

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from echochamber.panels.persuasion import compare_replies, strongest_reply
from echochamber.panels.persuasion.abuse import is_abuse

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


PANCAKES = (
    "For fluffy pancakes, whisk 2 cups of flour with two eggs, sugar and milk (whole is best).\n\n"
    "Melt butter in a pan, pour in the batter, and flip when it bubbles: https://example.org/p"
)
INSULT = THOROUGH + " You are a complete idiot."


@pytest.mark.parametrize(("reply", "fault"), [(PANCAKES, "off the subject"), (INSULT, "insults")])
def test_a_well_made_reply_cannot_win_if_it_is_off_the_subject_or_abuse(reply, fault):
    result = compare_replies(*POST, reply, CURT)
    assert result.a_wins < 0.1
    assert [(cue.about, fault in cue.note) for cue in result.cues] == [("a", True)]
    assert result.a_wins + compare_replies(*POST, CURT, reply).a_wins == 1
    assert strongest_reply(*POST, [reply, CURT]) == 1


def test_neither_wins_if_both_are_ruled_out():
    assert "Neither can win" in compare_replies(*POST, PANCAKES, INSULT).cant_tell


def test_without_the_post_a_recipe_is_not_weighed_against_an_argument():
    assert "different subjects" in compare_replies("", "", PANCAKES, CURT).cant_tell


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("You're so stupid.", True),
        ("Read a book, moron.", True),
        ("That is wrong. Shut up and go away.", True),
        ("Only an idiot would believe that.", True),
        ("Only a brain-dead clown with no job would want that.", True),
        ("I hope a bus runs you over.", True),
        ("I hope you see why a bus runs on time.", False),
        ("I am not saying you are stupid.", False),
        ("If you are an idiot, the test will show it.", False),
        ('Shouting "you idiot!" helps nobody.', False),
        ("The law is stupid, and you know it.", False),
    ],
)
def test_abuse_is_an_insult_to_the_person(text, expected):
    assert is_abuse(text) == expected


def test_prediction_imports_neither_scikit_learn_nor_scipy():
    code = (
        "import sys, echochamber.panels.persuasion, echochamber.panels.requests;"
        "print({'sklearn', 'scipy'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"
