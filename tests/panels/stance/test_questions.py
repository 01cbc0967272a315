import pytest

from echochamber.panels.stance import SuggestedQuestion, common_questions, question_for


@pytest.mark.parametrize(
    ("title", "question"),
    [
        ("Should zoos be closed?", "Should zoos be closed?"),
        ("Is rent control fair? | The Daily Example", "Is rent control fair?"),
        ("CMV: Cats make better pets", "Cats make better pets"),
        ("I think tipping is silly, CMV.", "I think tipping is silly"),
        ("Opinion: Why cities should ban cars", "Cities should ban cars"),
        ("Homework is a waste of time", "Homework is a waste of time"),
    ],
)
def test_a_debatable_title_is_its_own_question(title, question):
    assert question_for(title, "") == SuggestedQuestion(question, own=True)


@pytest.mark.parametrize(
    "title",
    ["", "My cat on a shelf", "How do magnets work?", "Does anyone know this song?", "Free lunch"],
)
def test_a_title_with_nothing_to_debate_has_no_question(title):
    assert question_for(title, "") is None


def test_a_report_gets_the_common_question_on_its_subject():
    suggestion = question_for("Senate debates firearms bill", "It would limit sales of guns.")
    assert suggestion == SuggestedQuestion("Should gun control laws be stricter?", own=False)


def test_a_passing_mention_in_a_long_text_suggests_nothing():
    text = "Stir in the milk. " + "Knead the dough and leave it to rise somewhere warm. " * 40
    assert question_for("A weekend loaf", text) is None


def test_a_foreign_text_has_no_question():
    assert question_for("Marijuana", "Die Regierung will den Verkauf im Herbst erlauben.") is None


def test_every_common_question_can_be_answered_yes_or_no():
    assert [
        q for q in common_questions() if question_for(q, "") != SuggestedQuestion(q, True)
    ] == []
