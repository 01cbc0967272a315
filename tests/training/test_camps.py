import json
import random
import tarfile

import pytest

from echochamber.errors import InputError
from echochamber.panels.bundle import Bundle, shipped
from echochamber.panels.camps import find_camps
from echochamber.panels.stance import BundledStance
from echochamber.text.comments import Comment
from echochamber.training.camps.predicates import read_predicates
from echochamber.training.camps.trainer import evaluate, train

MODEL = BundledStance()
VIEWS = {
    "a": "{} help people and provide benefits.",
    "b": "{} are cruel and harmful.",
    "c": "{} do a lot of good, so keep them.",
    "d": "{} cause misery and should go.",
}


def debate(number, subject):
    sides = {"a": "pro", "b": "con", "c": "pro", "d": "con"}
    speakers = "abadcac"
    comments = []
    for turn, author in enumerate(speakers):
        opening = "Rubbish!" if sides[author] != sides[speakers[turn - 1]] else "Quite so!"
        text = f"{opening} {turn} {VIEWS[author].format(subject)}"
        comments.append({"id": turn, "parent_id": turn - 1, "author": author, "text": text})
    question = f"We should keep {subject}"
    return {"id": number, "question": question, "gold_sides": sides, "comments": comments}


def write_lines(path, rows):
    path.write_text("\n".join(map(json.dumps, rows)))
    return path


def write_predicates(folder, seed):
    """Weak local stances, and nearly sure disagreement."""
    draw = random.Random(seed)
    pro = [draw.random() < 0.5 for _ in range(60)]
    pairs = {tuple(draw.sample(range(60), 2)) for _ in range(240)}
    files = {
        "isProAuth": [f"u{a},zoos,{int(side)}" for a, side in enumerate(pro)],
        "localPro": [f"u{a},zoos,{0.2 * s + draw.uniform(0.1, 0.7)}" for a, s in enumerate(pro)],
        "responds": [f"u{a},u{b}" for a, b in pairs],
        "disagrees": [f"u{a},u{b},{int(pro[a] != pro[b])}" for a, b in pairs],
        "localDisagrees": [f"u{a},u{b},{0.9 if pro[a] != pro[b] else 0.1}" for a, b in pairs],
    }
    folder.mkdir(parents=True)
    for name, lines in files.items():
        (folder / f"{name}.csv").write_text("\n".join(lines))


def figures(evaluation):
    return {figure.name: figure.value for figure in evaluation.figures}


@pytest.fixture(scope="module")
def debates(tmp_path_factory):
    rows = [debate(number, subject) for number, subject in enumerate(["zoos", "tariffs", "zoos"])]
    return write_lines(tmp_path_factory.mktemp("camps") / "debates.jsonl", rows)


@pytest.fixture(scope="module")
def trained(debates):
    return train([debates], MODEL)


@pytest.fixture
def fold(tmp_path):
    for seed, part in enumerate(["train", "test"]):
        write_predicates(tmp_path / "fold" / part, seed)
    return tmp_path / "fold"


def camps_of_a_new_topic(model, bundle):
    thread = debate(9, "casinos")
    comments = [
        Comment(str(c["id"]), str(c["parent_id"]), c["author"], c["text"])
        for c in thread["comments"]
    ]
    return find_camps(model, comments, thread["question"], Bundle.from_bytes(bundle.to_bytes()))


def test_trained_weights_find_the_camps_of_a_new_topic(trained):
    camps = camps_of_a_new_topic(MODEL, trained)
    assert [side.author for side in camps.authors if side.pro > 0.5] == ["a", "c"]


def test_threads_that_the_stance_model_learned_from_are_not_measured(tmp_path):
    taught = {"question": MODEL.bundle.facts["taught_topics"][0]}
    rows = [debate(0, "zoos"), debate(1, "zoos"), debate(2, "zoos") | taught]
    method = evaluate([write_lines(tmp_path / "data", rows)], MODEL).method
    assert method.startswith("8 authors in 2 threads")


def test_the_baselines_are_reported_beside_the_accuracy(trained):
    measured = {f["name"]: f["value"] for f in trained.facts["evaluation"]["figures"]}
    assert measured["Authors: majority-class rate"] == 0.5
    assert measured["Authors: joint balanced accuracy"] == 1


def test_training_is_repeatable(trained, debates):
    assert train([debates], MODEL).to_bytes() == trained.to_bytes()


def test_replies_alone_teach_the_wording_and_keep_the_shipped_rules(tmp_path):
    rows = [
        f"{label},{text} {number},forum{number % 2}"
        for label, text in ((0, "Rubbish"), (2, "Quite so"))
        for number in range(12)
    ]
    path = tmp_path / "replies.csv"
    path.write_text("\n".join(["label,body_child,subreddit", *rows]))
    bundle = train([path], MODEL)
    assert bundle.facts["evaluation"]["figures"][0]["value"] == 1
    assert bundle.facts["joint"] == shipped("thread").facts["joint"]


def test_the_rules_correct_weak_local_stances(fold):
    assert figures(evaluate([fold], MODEL))["Authors, predicate folders: gain over local"] > 0.15


def test_a_tar_file_reads_like_its_folder(fold, tmp_path):
    with tarfile.open(tmp_path / "fold.tar.xz", "w:xz") as archive:
        archive.add(fold, "fold")
    packed, loose = read_predicates(tmp_path / "fold.tar.xz"), read_predicates(fold)
    assert [f.graph.sides.tolist() for f in packed] == [f.graph.sides.tolist() for f in loose]


@pytest.mark.parametrize("value", ["1.5", "nan", "high"])
def test_a_bad_truth_value_is_refused_with_its_line(fold, value):
    (fold / "test/localPro.csv").write_text(f"u1,zoos,0.5\nu2,zoos,{value}")
    with pytest.raises(InputError, match=r"localPro\.csv, line 2: the third column"):
        evaluate([fold], MODEL)


def test_an_empty_predicate_file_holds_no_atoms(fold):
    (fold / "test/isProAuth.csv").write_text("")
    assert not read_predicates(fold / "test")[0].graph.sides.any()


def test_a_missing_predicate_is_named(fold):
    (fold / "test/localDisagrees.csv").unlink()
    with pytest.raises(InputError, match=r"has no localDisagrees\.csv"):
        evaluate([fold], MODEL)


def test_a_folder_with_nothing_held_out_is_refused(fold):
    with pytest.raises(InputError, match="`train` and a `test` folder"):
        evaluate([fold / "train"], MODEL)


@pytest.mark.parametrize(
    ("row", "message"),
    [
        ({"title": "Zoos"}, "line 1: expected a thread"),
        (debate(1, "zoos") | {"gold_sides": {"a": "maybe"}}, "line 1: `a` must be one of pro, con"),
        (debate(1, "zoos") | {"comments": [{"text": "Hi"}]}, "line 1: a comment has no `id`"),
        (debate(1, "zoos") | {"question": "?"}, "line 1: The question has no words"),
        (debate(1, "zoos"), "at least 2 threads"),
        ({"forum": "a", "reply": "No.", "relation": "disagree"}, "at least 2 forums"),
    ],
)
def test_a_bad_file_is_refused_with_its_cause(tmp_path, row, message):
    with pytest.raises(InputError, match=message):
        train([write_lines(tmp_path / "data", [row])], MODEL)
