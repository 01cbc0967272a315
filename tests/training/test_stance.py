import gzip
import json
import random

import pytest

from echochamber.errors import InputError
from echochamber.panels.bundle import Bundle
from echochamber.panels.stance import BundledStance, judge_stance
from echochamber.training.stance.arguments import read_arguments
from echochamber.training.stance.trainer import evaluate, train


def write(folder, content, name="data"):
    path = folder / name
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return path


def figures(evaluation):
    return {figure.name: figure.value for figure in evaluation.figures}


@pytest.fixture(scope="module")
def trained(argument_file):
    return train([argument_file])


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
        train([write(tmp_path, content)])


def test_trained_weights_judge_a_new_question(trained):
    model = BundledStance(Bundle.from_bytes(trained.to_bytes()))
    assert judge_stance(model, "Should we keep parks?", "We loathe dreadful parks").label == "con"


def test_training_is_repeatable(trained, argument_file):
    assert train([argument_file]).to_bytes() == trained.to_bytes()


def test_what_holds_only_within_a_question_scores_as_chance(tmp_path):
    draw = random.Random(0)
    rows = [
        f"{label}\tKeep zoo {number}x?\tZoo notes {number}{token} {number}{token}s here, no {copy}"
        for number in range(30)
        for label, token in zip(("01", "10"), draw.sample("ab", 2), strict=True)
        for copy in range(4)
    ]
    measured = figures(evaluate([write(tmp_path, "\n".join(rows))]))
    assert measured["Side: accuracy"] == pytest.approx(0.5, abs=0.15)


def test_the_evaluation_covers_sides_and_pairs(trained):
    measured = {f["name"]: f["value"] for f in trained.facts["evaluation"]["figures"]}
    assert measured["Side: accuracy"] == measured["Same side: accuracy with the question"] == 1
