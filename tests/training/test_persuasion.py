import bz2
import html
import io
import json
import random
import tarfile

import numpy as np
import pytest

from echochamber.errors import InputError
from echochamber.panels.bundle import Bundle, shipped
from echochamber.panels.persuasion import compare_replies, judge_malleability
from echochamber.training.persuasion import malleability_trainer, pair_trainer
from echochamber.training.persuasion.corpus import read_opinions, read_pairs
from echochamber.training.persuasion.splits import Split

FILLER = ("town", "road", "bus", "train", "park", "shop", "school", "river", "bridge", "market")


def filler(seed, length=20):
    return " ".join(random.Random(seed).choices(FILLER, k=length))


def opinions(numbers, open_word="we", closed_word="I"):
    """By default the reverse of real life, so that only fresh weights can fit them."""
    return [
        {
            "title": filler(number, 8),
            "selftext": f"{closed_word if number % 3 else open_word} like the {filler(number)}",
            "delta_label": not number % 3,
        }
        for number in numbers
    ]


def pair(number, winner=None, loser=None):
    return {
        "op_title": filler(number, 8),
        "op_text": filler(-number),
        "positive": {"comments": [winner or {"body": f"{filler(f'w{number}')} please"}]},
        "negative": {"comments": [loser or {"body": f"{filler(f'l{number}')} obviously"}]},
    }


def as_lines(records):
    return "".join(json.dumps(record) + "\n" for record in records).encode()


@pytest.fixture
def write(tmp_path):
    def write(records, name="data.jsonlist"):
        (tmp_path / name).write_bytes(records if isinstance(records, bytes) else as_lines(records))
        return [tmp_path / name]

    return write


@pytest.fixture(scope="module")
def release(tmp_path_factory):
    """Laid out as cmv.tar.bz2 is. In its held-out posts the pronouns swap sides."""
    members = {
        "all/train_period_data.jsonlist.bz2": [{"unused": True}],
        "op_task/train_op_data.jsonlist.bz2": opinions(range(60)),
        "op_task/heldout_op_data.jsonlist.bz2": opinions(range(60, 90), "I", "we"),
        "pair_task/train_pair_data.jsonlist.bz2": map(pair, range(60)),
        "pair_task/heldout_pair_data.jsonlist.bz2": map(pair, range(60, 80)),
    }
    path = tmp_path_factory.mktemp("release") / "cmv.tar.bz2"
    with tarfile.open(path, "w:bz2") as archive:
        for name, records in members.items():
            content = bz2.compress(as_lines(records))
            member = tarfile.TarInfo(name)
            member.size = len(content)
            archive.addfile(member, io.BytesIO(content))
    return [path]


@pytest.fixture(scope="module")
def malleability(release):
    return malleability_trainer.train(release)


@pytest.fixture(scope="module")
def persuasion(release):
    return pair_trainer.train(release)


def figures(bundle):
    return {figure["name"]: figure["value"] for figure in bundle.facts["evaluation"]["figures"]}


def test_malleability_uses_the_weights_that_it_is_given(malleability):
    we, i = (f"{word} think that the town would be a better place. " * 3 for word in ("We", "I"))
    chances = [judge_malleability("", text, malleability).probability for text in (we, i)]
    assert chances[0] > chances[1]


def test_held_out_posts_are_scored_and_never_learnt(malleability):
    assert figures(malleability)["AUC"] < 0.1


def test_an_unbalanced_sample_keeps_its_own_base_rate(malleability):
    assert malleability.facts["base_rate"] == pytest.approx(1 / 3)


def test_the_pronoun_comparison_gives_shares_of_words(malleability):
    assert figures(malleability)['"We" share of words, view changed'] == pytest.approx(1 / 23)


def test_stored_pair_weights_prefer_the_wording_that_won(persuasion):
    stored = Bundle.from_bytes(persuasion.to_bytes())
    reply = "The bus and the train are the best way to get to the market"
    assert compare_replies("", "", f"{reply} please", f"{reply} obviously", stored).a_wins > 0.6


def test_the_note_quotes_the_stored_evaluation(persuasion):
    assert "right one 100% of the time" in compare_replies("", "", "", "", persuasion).accuracy_note


def test_pair_training_is_repeatable(release, persuasion):
    assert pair_trainer.train(release).to_bytes() == persuasion.to_bytes()


def test_no_post_is_on_both_sides_of_a_fold(write):
    pairs = read_pairs(write([pair(n) | {"op_title": filler(n // 2, 8)} for n in range(100)]))
    posts = np.array([found.post for found in pairs])
    assert [set(posts[a]) & set(posts[b]) for a, b in Split.of(pairs).folds] == [set()] * 10


def test_a_post_in_both_files_is_left_out_of_training(write):
    paths = write(opinions(range(50))) + write(opinions([0]), "heldout_op_data.jsonlist")
    assert Split.of(read_opinions(paths)).training.tolist() == list(range(1, 50))


def test_of_two_copies_of_a_pair_the_one_with_the_post_is_kept(write):
    pairs = read_pairs(write([pair(1) | {"op_text": None}, pair(1)]))
    assert [found.text for found in pairs] == [filler(-1)]


def test_only_the_root_reply_is_read(write):
    path = pair(1) | {"positive": {"comments": [{"body": "root"}, {"body": "follow-up"}]}}
    assert read_pairs(write([path]))[0].winner == "root"


def test_a_rendered_reply_is_read_as_its_markdown(write):
    rendered = (
        "<blockquote> <p>Ban them</p> </blockquote> "
        '<p>It&#39;s <em>not</em> <a href="http://example.org">so</a></p>'
    )
    [found] = read_pairs(write([pair(1, {"body_html": html.escape(rendered)})]))
    assert found.winner == "> Ban them\n\nIt's *not* [so](http://example.org)"


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (as_lines(opinions([1])) + b"{oops\n", "data.jsonlist, line 2: not valid JSON"),
        (b"\n3\n", "line 2: expected a JSON object"),
        ([{"title": "a", "selftext": "b"}], "line 1: `delta_label` is missing"),
        ([{"title": 1}], "line 1: `title` must be text"),
        (b"", "data.jsonlist is empty"),
        (opinions(range(3)), "at least 40 ChangeMyView posts, and found 3"),
        (opinions(range(0, 150, 3)), "as many where it is false"),
        ([o | {"selftext": ""} for o in opinions(range(60))], "posts with text"),
    ],
)
def test_a_bad_file_of_posts_is_refused_with_its_cause(write, content, message):
    with pytest.raises(InputError, match=message):
        malleability_trainer.evaluate(write(content))


def test_held_out_posts_of_one_outcome_are_refused(write):
    paths = write(opinions(range(60))) + write(opinions([63, 66]), "heldout_op_data.jsonlist")
    with pytest.raises(InputError, match="must include a changed view and a kept one"):
        malleability_trainer.evaluate(paths)


def test_a_pair_without_a_reply_is_refused_with_its_line(write):
    with pytest.raises(InputError, match="line 2: `negative` has no comments"):
        pair_trainer.evaluate(write([pair(1), pair(2) | {"negative": {"comments": []}}]))


def test_a_truncated_archive_is_refused(write, release):
    with pytest.raises(InputError, match=r"cmv\.tar\.bz2 cannot be unpacked"):
        pair_trainer.train(write(release[0].read_bytes()[:500], "cmv.tar.bz2"))


def test_the_shipped_malleability_weights_come_from_the_sample(shared_data):
    rebuilt = malleability_trainer.train([shared_data / "cmv/train_op_sample.jsonlist.bz2"])
    assert rebuilt.arrays["weights"] == pytest.approx(shipped("malleability").arrays["weights"])
