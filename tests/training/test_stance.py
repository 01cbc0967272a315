import gzip
import json
import re
from random import Random

import pytest

from echochamber.errors import InputError
from echochamber.panels.bundle import Bundle
from echochamber.panels.stance import BundledStance, judge_stance
from echochamber.panels.stance.network import CON, NO_SIDE, PRO
from echochamber.training.stance.arguments import read_arguments
from echochamber.training.stance.corpus import read_corpus
from echochamber.training.stance.lessons import lessons_from
from echochamber.training.stance.rewording import turned
from echochamber.training.stance.trainer import evaluate, train


def write(folder, content, name="data"):
    path = folder / name
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return path


def figures(evaluation):
    return {figure.name: figure.value for figure in evaluation.figures}


@pytest.mark.parametrize(
    "content",
    [
        '{"question": "Keep zoos?", "text": "No, never.", "side": "con"}',
        '10\tKeep zoos? - Top 3 Pros and Cons\t"No, never."\n' * 2,
        'argument,topic,set,stance_WA\n"No, never.",Keep zoos?,train,-1\n',
        'topicText,claims.stance,claims.claimCorrectedText\nKeep zoos?,CON,"No, never."\n',
        gzip.compress(b'post,new_topic,label\n"No, never.",Keep zoos?,0\n'),
    ],
    ids=["JSON Lines", "ProCon", "IBM arguments", "IBM claims", "VAST, compressed"],
)
def test_a_publishers_format_is_told_by_content(tmp_path, content):
    (argument,) = read_arguments([write(tmp_path, content)])
    assert (argument.case, argument.pro) == (("Keep zoos?", "No, never."), False)


def test_perspectrums_two_files_are_joined(tmp_path):
    claims = [{"text": "Keep zoos", "perspectives": [{"pids": [7], "stance_label_3": "SUPPORT"}]}]
    pool = write(tmp_path, '[{"pId": 7, "text": "They teach."}]', "pool")
    (argument,) = read_arguments([write(tmp_path, json.dumps(claims)), pool])
    assert (argument.case, argument.pro) == (("Keep zoos", "They teach."), True)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "data is empty"),
        ("01\tKeep zoos?\tYes\n11\tKeep zoos?\tNo\n", "line 2: `label` must be one of 01, 10"),
        ("01\tKeep zoos?\tYes\n10\tKeep zoos?\n", "line 2: only 2 cells under 3 column names"),
        ('{"question": "Keep zoos?", "side": "pro"}', "line 1: `text` is missing"),
        ('{"question": ', "line 1: .*not valid JSON"),
        ("name,age\nzoo,3\n", "line 2: `question` is missing"),
        ('[{"text": "a", "perspectives": [{"pids": [1], "stance_label_3": "x"}]}]', "pool file"),
        (gzip.compress(b"01\ta\tb\n" * 99, mtime=0)[:20], "data.*(cut short|cannot be unpacked)"),
        ("01\tKeep zoos?\tYes\n10\tKeep zoos?\tNo\n", "at least 3 questions"),
    ],
)
def test_a_bad_file_is_refused_with_its_cause(tmp_path, content, message):
    with pytest.raises(InputError, match=message):
        train([write(tmp_path, content)], tmp_path)


@pytest.mark.parametrize(
    ("question", "opposites"),
    [
        ("Should zoos be stricter?", {"looser", "weaker", "loosened", "lenient"}),
        ("Tipping is silly", {"not"}),
        ("I don't think that tipping is silly", {"Tipping"}),
    ],
)
def test_a_question_is_turned_round(question, opposites):
    assert opposites & set(turned(question, Random(0)).rstrip("?").split())


def test_a_tangled_claim_is_not_turned():
    assert turned("People who say that zoos are bad should be ignored", Random(0)) is None


def test_a_lessons_answer_turns_with_its_question(argument_file):
    lessons = lessons_from(read_corpus([argument_file]), [])
    praise = [lesson for lesson in lessons if "wonderful" in lesson.case.text]
    answers = {
        (bool(re.search("(?<!not )keep", one.case.question)), one.answer)
        for one in praise
        if one.answer != NO_SIDE
    }
    assert answers == {(True, PRO), (False, CON)}


def test_no_lesson_is_on_a_held_out_question(argument_file):
    corpus = read_corpus([argument_file])
    held_out = {
        argument.case.text for part in ("calibration", "test") for argument in corpus.part(part)
    }
    assert len(held_out) == 12
    assert held_out.isdisjoint(lesson.case.text for lesson in lessons_from(corpus, []))


def test_a_forum_post_is_for_its_title_without_the_tag(tmp_path):
    post = {"title": "CMV: Zoos should close", "selftext": "They are cruel places. " * 5}
    (argument,) = read_corpus([write(tmp_path, json.dumps(post))]).arguments
    assert (argument.case.question, argument.pro) == ("Zoos should close", True)


def test_the_model_in_use_is_measured_on_sides_and_pairs(argument_file, bundled):
    measured = figures(evaluate([argument_file], bundled))
    assert measured["Side: accuracy"] > 0.9
    assert measured["Side: always the commoner side"] == 0.5
    assert measured["Same side, with the question: accuracy"] > 0.85


def test_training_ends_in_a_model_that_judges_and_knows_what_it_saw(argument_file, tmp_path):
    pytest.importorskip("torch", reason="needs the `neural` extra")
    model = BundledStance(
        Bundle.from_bytes(train([argument_file], tmp_path).to_bytes(compress=False))
    )
    assert judge_stance(model, "Should we keep parks?", "We loathe dreadful parks").pro < 0.5
    assert "6 arguments on 1 questions" in evaluate([argument_file], model).method


def test_our_forward_pass_equals_the_librarys():
    torch = pytest.importorskip("torch", reason="needs the `neural` extra")
    from echochamber.training.stance.network import Network
    from echochamber.training.stance.pretrained import STUDENT

    pretrained, _ = STUDENT.load()
    ids = torch.arange(300, 700).reshape(2, 200)
    ids[1, 150:] = 0
    with torch.no_grad():
        theirs = pretrained(ids, attention_mask=ids > 0).logits - pretrained.classifier.bias
        ours = 2 * Network(pretrained, list(range(700)))(ids)[:, :2]
    assert torch.allclose(ours, theirs, atol=0.03)
