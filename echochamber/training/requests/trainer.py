"""Training the request model on one part of the data, and scoring it on the other."""

from collections.abc import Iterator, Sequence
from dataclasses import asdict
from pathlib import Path

import numpy as np

from echochamber.errors import InputError
from echochamber.panels.bundle import Bundle
from echochamber.panels.evaluation import Evaluation, Figure, stored_evaluation
from echochamber.panels.requests.features import COLUMNS, View
from echochamber.panels.requests.model import RECEPTIONS, Forecast, RequestModel
from echochamber.panels.requests.outlook import reception_figure_name, success_figure_name
from echochamber.training.metrics import auc_figure, calibration_error, mean_figure, most_telling
from echochamber.training.requests.baselines import baseline_scores
from echochamber.training.requests.corpus import FEWEST_VOTES, Request, read_requests
from echochamber.training.requests.export import to_bundle
from echochamber.training.requests.fitting import class_bounds, fit, measure_all, reception_classes

_FEWEST_REQUESTS = 80


def train(paths: Sequence[Path]) -> Bundle:
    training, test, description = _split(read_requests(paths))
    model = fit(training)
    return to_bundle(model, asdict(_assess(model, training, test, description)))


def evaluate(paths: Sequence[Path]) -> Evaluation:
    return stored_evaluation(train(paths))


def _split(requests: list[Request]) -> tuple[list[Request], list[Request], str]:
    if len(requests) < _FEWEST_REQUESTS:
        raise InputError(
            f"Training needs at least {_FEWEST_REQUESTS} requests, and found {len(requests)}."
        )
    training = [request for request in requests if not request.in_test_set]
    test = [request for request in requests if request.in_test_set]
    description = "the official test split"
    if not (training and test):
        training = [request for index, request in enumerate(requests) if index % 4]
        test, description = requests[::4], "every fourth request"
    if len({r.succeeded for r in test}) < 2 or not any(r.well_voted for r in test):
        raise InputError(
            f"The requests to test on ({description}) must include a success, a failure, and one "
            f"with {FEWEST_VOTES} or more votes."
        )
    return training, test, description


def _assess(
    model: RequestModel, training: list[Request], test: list[Request], description: str
) -> Evaluation:
    columns = measure_all(test, model.period)
    forecasts = {
        view: model.forecast(
            view, columns, np.array([model.wording(view, r.text.words) for r in test])
        )
        for view in reversed(View)
    }
    rows = model.scale(measure_all(training, model.period)), model.scale(columns)
    figures = list(_success_figures(forecasts, model.base_rate, training, test, *rows))
    bounds = {size: class_bounds(training, size) for size in RECEPTIONS}
    for size in RECEPTIONS:
        figures += _reception_figures(forecasts, bounds[size], training, test, *rows)

    method = (
        f"Trained on {len(training):,} requests and scored on {len(test):,} others "
        f"({description}). Reception is scored on the {sum(r.well_voted for r in test):,} of those "
        f"with {FEWEST_VOTES} or more votes. The four baselines see the date and the requester."
    )
    scorer = model.views[View.FULL].scorer
    lists = {
        "Most telling for success": most_telling(COLUMNS, scorer.weights[:, 0], 15),
        "Most telling for reception": most_telling(COLUMNS, scorer.weights[:, 1]),
        "Most telling words": most_telling(model.terms.names, scorer.term_weights[:, 0], 15),
    }
    for size, labels in RECEPTIONS.items():
        starts = zip(labels, [0, *bounds[size]], strict=True)
        lists[f"{size} classes"] = [f"{label}: from {start:.0%} upvotes" for label, start in starts]
    return Evaluation(method, figures, lists)


def _success_figures(
    forecasts: dict[View, Forecast],
    base_rate: float,
    training: list[Request],
    test: list[Request],
    training_rows: np.ndarray,
    test_rows: np.ndarray,
) -> Iterator[Figure]:
    truth = np.array([request.succeeded for request in test])
    for view, forecast in forecasts.items():
        yield auc_figure(success_figure_name(view), truth, forecast.success)
    for view, forecast in forecasts.items():
        yield Figure(f"Calibration error, {view.value}", calibration_error(truth, forecast.success))
    yield _balanced_accuracy("our model", truth, forecasts[View.FULL].success > base_rate)
    outcomes = np.array([request.succeeded for request in training])
    for name, scores in baseline_scores(training_rows, outcomes, test_rows):
        yield auc_figure(f"Success AUC, {name}", truth, scores[:, 1])
        yield _balanced_accuracy(name, truth, scores.argmax(axis=1) == 1)


def _balanced_accuracy(name: str, truth: np.ndarray, guesses: np.ndarray) -> Figure:
    """The accuracy to expect if successes and failures were equally many.

    For yes-or-no guesses that is their AUC, and no failures have to be thrown away.
    """
    return auc_figure(f"Accuracy on balanced classes, {name}", truth, guesses.astype(float))


def _reception_figures(
    forecasts: dict[View, Forecast],
    bounds: np.ndarray,
    training: list[Request],
    test: list[Request],
    training_rows: np.ndarray,
    test_rows: np.ndarray,
) -> Iterator[Figure]:
    size = len(bounds) + 1
    known, truth = reception_classes(training, bounds), reception_classes(test, bounds)
    learnt, scored = ([request.well_voted for request in part] for part in (training, test))
    guesses = {
        view.value: f.reception[size][scored].argmax(axis=1) for view, f in forecasts.items()
    }
    for name, scores in baseline_scores(training_rows[learnt], known, test_rows[scored]):
        guesses[name] = scores.argmax(axis=1)
    guesses["commonest class"] = np.bincount(known).argmax()
    for name, guess in guesses.items():
        yield mean_figure(reception_figure_name(size, name), guess == truth)
