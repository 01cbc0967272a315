import subprocess
import sys

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from echochamber.errors import InputError
from echochamber.panels.stance import judge_many, judge_stance
from echochamber.panels.stance.judge import OFF_TOPIC

KEEP = "We should keep zoos"
PRAISE = "Zoos help to protect endangered animals and provide important education."
BLAME = "Zoos are cruel and harmful, and they cause animals to suffer."
FILLER = "The train left the station at noon on a grey day. "


@pytest.mark.parametrize(
    ("question", "text", "label"),
    [
        (KEEP, PRAISE, "pro"),
        (KEEP, BLAME, "con"),
        ("We should abolish zoos", PRAISE, "con"),
        ("We should abolish zoos", BLAME, "pro"),
        ("Should zoos be allowed?", BLAME, "con"),
        ("Should zoos be banned?", BLAME, "pro"),
    ],
)
def test_the_side_follows_the_wording_of_the_question(bundled, question, text, label):
    assert judge_stance(bundled, question, text).label == label


def test_an_unrelated_text_is_unsure_and_near_even(bundled):
    stance = judge_stance(bundled, "Should the minimum wage be raised?", BLAME)
    assert (stance.label, stance.reason) == ("unsure", OFF_TOPIC)
    assert stance.pro == pytest.approx(0.5, abs=0.1)


def test_a_paraphrase_that_shares_no_word_is_on_topic(bundled):
    text = "Executing murderers is barbaric, and innocent prisoners get killed."
    assert judge_stance(bundled, "Should the death penalty be allowed?", text).reason != OFF_TOPIC


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "too short"),
        ("Zoos, no.", "too short"),
        ("Die Tiere im Zoo leiden sehr, und deshalb sollten wir alle Zoos schließen.", "German"),
    ],
)
def test_an_unreadable_text_is_even_and_says_why(bundled, text, cause):
    stance = judge_stance(bundled, KEEP, text)
    assert (stance.pro, stance.label) == (0.5, "unsure")
    assert cause in stance.reason


def test_an_argument_at_the_end_of_a_long_text_decides_it(bundled):
    stance = judge_stance(bundled, KEEP, FILLER * 500 + f"{BLAME} " * 8)
    assert (stance.label, stance.sentences) == ("con", [BLAME])


def test_a_quoted_line_is_not_the_authors_view(bundled):
    assert judge_stance(bundled, KEEP, f"> {BLAME} {BLAME}\n{PRAISE}").label == "pro"


def test_judging_many_equals_judging_each(bundled):
    texts = [PRAISE, "", BLAME, FILLER, PRAISE]
    assert judge_many(bundled, KEEP, texts) == [judge_stance(bundled, KEEP, t) for t in texts]


def test_no_texts_give_no_stances(bundled):
    assert judge_many(bundled, KEEP, []) == []


@pytest.mark.parametrize(("question", "cause"), [(" ?", "no words"), ("why " * 200, "longer")])
def test_an_unusable_question_is_refused(bundled, question, cause):
    with pytest.raises(InputError, match=cause):
        judge_stance(bundled, question, PRAISE)


@settings(max_examples=40, deadline=None)
@given(st.text(), st.sampled_from(["", BLAME, "a " * 400]))
def test_any_text_gets_a_probability_and_only_its_own_sentences(bundled, noise, argument):
    text = argument + noise
    stance = judge_stance(bundled, KEEP, text)
    assert 0 < stance.pro < 1
    assert all(sentence in text for sentence in stance.sentences)


def test_the_accuracy_note_quotes_the_stored_evaluation(bundled):
    figures = {f["name"]: f["value"] for f in bundled.bundle.facts["evaluation"]["figures"]}
    assert f"right {figures['Side: accuracy where it answers']:.0%}" in bundled.accuracy_note


def test_predicting_imports_no_heavy_library():
    script = (
        "import sys, echochamber.panels.camps, echochamber.panels.stance as stance;"
        "stance.neural_available(); stance.NeuralStance('unused');"
        "print({'torch', 'transformers', 'sklearn'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", script], text=True).strip() == "set()"
