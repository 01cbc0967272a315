import pytest

from echochamber.panels.stance import judge_stance, same_side

QUESTION = "We should keep zoos"
PRAISE = "Zoos help to protect endangered animals and provide important education."
BLAME = "Zoos are cruel and harmful, and they cause animals to suffer."
MORE_BLAME = "Zoos are dangerous, unethical and cruel to the animals in them."


def test_with_a_question_the_chance_is_that_both_or_neither_are_pro(bundled):
    p, q = (judge_stance(bundled, QUESTION, text).pro for text in (PRAISE, BLAME))
    answer = same_side(bundled, PRAISE, BLAME, QUESTION)
    assert answer.same == pytest.approx(p * q + (1 - p) * (1 - q))


@pytest.mark.parametrize(("other", "label"), [(MORE_BLAME, "same"), (PRAISE, "different")])
def test_clear_arguments_get_a_label(bundled, other, label):
    assert same_side(bundled, BLAME, other, QUESTION).label == label


def test_without_a_question_allies_still_score_above_opponents(bundled):
    assert same_side(bundled, BLAME, MORE_BLAME).same > 0.5 > same_side(bundled, BLAME, PRAISE).same


def test_the_order_of_the_texts_does_not_matter(bundled):
    assert same_side(bundled, BLAME, PRAISE) == same_side(bundled, PRAISE, BLAME)


def test_a_blank_question_is_no_question(bundled):
    assert same_side(bundled, BLAME, PRAISE, " ") == same_side(bundled, BLAME, PRAISE)


def test_a_short_text_is_named_as_the_cause(bundled):
    answer = same_side(bundled, BLAME, "No.")
    assert (answer.same, answer.reason) == (0.5, "The second text is too short to judge.")


def test_texts_of_only_stop_words_are_unsure(bundled):
    assert same_side(bundled, "it is what it is", "so be it then").label == "unsure"


@pytest.mark.parametrize(("question", "how"), [(QUESTION, "with"), (None, "without")])
def test_the_note_quotes_same_sides_own_accuracy(bundled, question, how):
    right = bundled.figures[f"Same side, {how} the question: accuracy where it answers"].value
    assert f"right {right:.0%}" in same_side(bundled, BLAME, PRAISE, question).accuracy_note


def test_a_text_on_another_subject_is_named_as_the_cause(bundled):
    answer = same_side(bundled, BLAME, "The train left the station at noon.", QUESTION)
    assert (answer.label, "does not seem to take a side" in answer.reason) == ("unsure", True)
