import json

import numpy as np
import pytest
from sklearn.ensemble import GradientBoostingRegressor

from echochamber.errors import InputError
from echochamber.panels.bundle import Bundle
from echochamber.panels.requests import judge_request
from echochamber.panels.requests.requester import FACTS
from echochamber.panels.requests.trees import DEPTH
from echochamber.training.requests import trainer
from echochamber.training.requests.corpus import read_requests
from echochamber.training.requests.export import export_trees
from echochamber.training.requests.fitting import class_bounds, fit_population


def record(number, **changes):
    """In training a party is granted and rent is not. The test part has it the other way."""
    granted, in_test_set = number % 3 == 0, number >= 90
    reason = "party" if granted != in_test_set else "rent"
    return {
        "request_title": "A pizza would be very welcome here",
        "request_text_edit_aware": f"It is all because of the {reason}.",
        "unix_timestamp_of_request_utc": 1_300_000_000 + number * 37 % 120 * 100_000,
        "requester_received_pizza": granted,
        "number_of_upvotes_of_request_at_retrieval": 8 + number % 11,
        "number_of_downvotes_of_request_at_retrieval": 3,
        "in_test_set": in_test_set,
        **{f"requester_{fact}_at_request": number % 7 for fact in FACTS},
        **changes,
    }


def records(count=120, **changes):
    return [record(number, **changes) for number in range(count)]


def write(folder, content):
    path = folder / "pizza.json"
    path.write_text(content if isinstance(content, str) else json.dumps(content, indent=1))
    return [path]


@pytest.fixture(scope="module")
def bundle(tmp_path_factory):
    return trainer.train(write(tmp_path_factory.mktemp("pizza"), records()))


@pytest.fixture(scope="module")
def figures(bundle):
    return {figure["name"]: figure["value"] for figure in bundle.facts["evaluation"]["figures"]}


def test_stored_weights_hold_what_the_training_part_shows(bundle):
    stored = Bundle.from_bytes(bundle.to_bytes())
    party, rent = (f"It is all because of the {reason}." for reason in ("party", "rent"))
    assert judge_request("", party, bundle=stored).success > 0.8
    assert judge_request("", rent, bundle=stored).success < 0.2


def test_the_test_part_is_scored_and_never_learnt(figures):
    assert figures["Success AUC, text alone"] == 0


@pytest.mark.parametrize(
    "baseline", ["naive Bayes", "decision tree", "logistic regression", "perceptron"]
)
def test_each_baseline_is_scored_on_the_same_split(figures, baseline):
    assert figures[f"Accuracy on balanced classes, {baseline}"] < 0.25


def test_json_lines_with_leaking_fields_give_the_very_same_weights(tmp_path, bundle):
    leaking = [
        row | {"post_was_edited": row["requester_received_pizza"], "request_text": "EDIT: thanks"}
        for row in records()
    ]
    rebuilt = trainer.train(write(tmp_path, "\n".join(map(json.dumps, leaking))))
    assert rebuilt.to_bytes() == bundle.to_bytes()


def test_a_request_given_twice_is_read_once(tmp_path):
    assert len(read_requests(write(tmp_path, records(5)) * 2)) == 5


def test_reception_classes_are_even_and_ignore_requests_with_few_votes(tmp_path):
    upvotes = [9, 9, 12, 12, 27, 27, 1, 1, 1, 1]
    rows = [record(n, number_of_upvotes_of_request_at_retrieval=u) for n, u in enumerate(upvotes)]
    assert class_bounds(read_requests(write(tmp_path, rows)), 3).tolist() == [0.8, 0.9]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("[\n\n{oops}\n]", "pizza.json, line 3: .*not valid JSON"),
        ([record(0), record(1, request_title=None)], "line 20: `request_title` is missing"),
        (records(1, requester_received_pizza="yes"), "must be true or false"),
        (records(1, unix_timestamp_of_request_utc=1.3e15), "must be in seconds"),
        (records(1, requester_number_of_posts_at_request=-1), "line 2: .* not be negative"),
        (records(10), "at least 80 requests, and found 10"),
        (records(requester_received_pizza=False), "must include a success"),
        (records(number_of_downvotes_of_request_at_retrieval=0), "to learn reception"),
    ],
)
def test_a_bad_file_is_refused_with_its_cause(tmp_path, content, message):
    with pytest.raises(InputError, match=message):
        trainer.evaluate(write(tmp_path, content))


def test_a_missing_file_is_refused(tmp_path):
    with pytest.raises(InputError, match=r"absent\.json cannot be read"):
        trainer.train([tmp_path / "absent.json"])


def test_exported_trees_predict_as_scikit_learn_does():
    rows = np.random.default_rng(0).normal(size=(200, 5))
    booster = GradientBoostingRegressor(n_estimators=10, max_depth=DEPTH, min_samples_leaf=20)
    booster.fit(rows, 3 + rows[:, 0] * rows[:, 1])
    assert export_trees(booster).predict(rows) == pytest.approx(booster.predict(rows))


def test_missing_facts_follow_the_known_ones():
    alike = np.arange(10.0).repeat(len(FACTS)).reshape(10, -1)
    partial = np.array([8] + [np.nan] * (len(FACTS) - 1))
    assert fit_population(alike).complete(partial) == pytest.approx(8, abs=0.01)
