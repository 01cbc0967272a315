import pytest

from echochamber.panels.stance import common_questions
from echochamber.panels.stance.question_forms import has_two_sides


@pytest.mark.parametrize(
    "question",
    [
        "Who wrote this?",
        "who wrote this",
        "What's the best way to fund schools?",
        "Why should zoos be banned?",
        "How many people are in prison",
        "In what year did the war end?",
        "On gun control, what does the author think?",
        "The author is who?",
        "Cats or dogs?",
        "Is immigration good or bad?",
        "Tell me about gun control",
        "Can you explain the death penalty?",
        "guns",
        "Should cars be banned or allowed downtown?",
    ],
)
def test_an_open_question_has_no_sides(question):
    assert not has_two_sides(question)


@pytest.mark.parametrize(
    "question",
    [
        "Should people who smoke pay more?",
        "When a patient asks to die, should a doctor help?",
        "Birthright citizenship: should it end?",
        "Should euthanasia or assisted suicide be legal?",
        "Isn't it time to close zoos?",
        "Close the zoos?",
        "Zoos should close",
        "What the army did was wrong",
        "Why zoos should close",
    ],
)
def test_a_claim_or_a_closed_question_has_sides(question):
    assert has_two_sides(question)


def test_every_common_question_has_sides():
    assert all(map(has_two_sides, common_questions()))
