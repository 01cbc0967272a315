"""Fitting the request model. Every setting here was chosen by cross-validation."""

from collections.abc import Sequence
from itertools import product

import numpy as np
from scipy import sparse
from sklearn.ensemble import GradientBoostingRegressor
from sklearn.linear_model import LogisticRegression, Ridge
from sklearn.model_selection import StratifiedKFold

from echochamber.errors import InputError
from echochamber.panels.requests.features import View, all_columns
from echochamber.panels.requests.model import (
    RECEPTIONS,
    Head,
    RequestModel,
    Scorer,
    ViewModel,
    reception_inputs,
)
from echochamber.panels.requests.requester import FACTS, Population
from echochamber.panels.requests.trees import DEPTH, Trees
from echochamber.training.features import fit_scale, fit_terms, term_matrix
from echochamber.training.requests.corpus import FEWEST_VOTES, Request
from echochamber.training.requests.export import export_trees

_FOLDS = 5
_PENALTIES = (10, 5)
# Against a unit-length vector of terms. It sets how much harder the measurements are penalised.
_MEASUREMENT_SCALE = 0.25
_VOTES_FOR_HALF_WEIGHT = 5
_REQUESTS_PER_TREE = 25
_MOST_TREES = 150
_COVARIANCE_RIDGE = 1e-3


def fit(requests: Sequence[Request]) -> RequestModel:
    succeeded = np.array([request.succeeded for request in requests])
    if np.bincount(succeeded, minlength=2).min() < _FOLDS:
        raise InputError(
            f"Training needs {_FOLDS} requests that succeeded and as many that failed."
        )
    classes = {
        size: reception_classes(requests, class_bounds(requests, size)) for size in RECEPTIONS
    }

    timestamps = [request.timestamp for request in requests]
    period = (min(timestamps), max(timestamps))
    columns = measure_all(requests, period)
    texts = [request.text.words for request in requests]
    scale, terms = fit_scale(columns), fit_terms(texts)
    wording = term_matrix(terms, texts)
    return RequestModel(
        terms,
        scale,
        fit_population(np.array([request.facts for request in requests])),
        {view: _fit_view(scale(columns) * view.mask, wording, requests, classes) for view in View},
        period,
        float(succeeded.mean()),
        {size: (np.bincount(found) / len(found)).tolist() for size, found in classes.items()},
    )


def measure_all(requests: Sequence[Request], period: tuple[float, float]) -> np.ndarray:
    return np.array([all_columns(r.text.measure(), r.timestamp, period, r.facts) for r in requests])


def class_bounds(requests: Sequence[Request], size: int) -> np.ndarray:
    """The upvote shares at which each class but the first begins.

    Many requests have the very same share, so each quantile is tried with its ties on either side,
    and the most even division wins.
    """
    shares = _voted_shares(requests)
    distinct = np.unique(shares)
    options = []
    if len(distinct) >= size:
        quantiles = np.quantile(shares, np.arange(1, size) / size, method="lower")
        ranks = distinct.searchsorted(quantiles)
        shifts = product((0, 1), repeat=size - 1)
        options = [distinct.take(ranks + shift, mode="clip") for shift in shifts]
    sizes = [np.bincount(np.digitize(shares, bounds), minlength=size) for bounds in options]
    usable = [index for index, counts in enumerate(sizes) if counts.all()]
    if not usable:
        raise InputError(f"Too few requests have {FEWEST_VOTES} or more votes to learn reception.")
    return options[min(usable, key=lambda index: sizes[index].std())]


def reception_classes(requests: Sequence[Request], bounds: np.ndarray) -> np.ndarray:
    """The class of each well-voted request."""
    return np.digitize(_voted_shares(requests), bounds)


def _voted_shares(requests: Sequence[Request]) -> np.ndarray:
    return np.array([request.upvote_share for request in requests if request.well_voted])


def _fit_view(
    rows: np.ndarray,
    wording: sparse.csr_array,
    requests: Sequence[Request],
    classes: dict[int, np.ndarray],
) -> ViewModel:
    """Heads learn from estimates for requests that the scorer has not seen, as in real use."""
    targets = np.array([(request.succeeded, request.upvote_share) for request in requests])
    votes = np.array([request.votes for request in requests])
    trust = np.column_stack([np.ones(len(votes)), votes / (votes + _VOTES_FOR_HALF_WEIGHT)])
    estimates = np.empty_like(targets)
    for seen, unseen in StratifiedKFold(_FOLDS, shuffle=True, random_state=0).split(
        rows, targets[:, 0]
    ):
        scorer = _fit_scorer(rows[seen], wording[seen], targets[seen], trust[seen])
        estimates[unseen] = scorer(
            rows[unseen], wording[unseen] @ scorer.term_weights.astype(float)
        )
    voted = reception_inputs(estimates, rows)[votes >= FEWEST_VOTES]
    return ViewModel(
        _fit_scorer(rows, wording, targets, trust),
        _fit_head(estimates[:, :1], targets[:, 0]),
        _fit_head(voted, classes[3]),
        _fit_head(voted, classes[4]),
    )


def _fit_scorer(
    rows: np.ndarray, wording: sparse.csr_array, targets: np.ndarray, trust: np.ndarray
) -> Scorer:
    joined = sparse.hstack([sparse.csr_array(rows * _MEASUREMENT_SCALE), wording], format="csr")
    ridges, trees = [], []
    for penalty, target, weight in zip(_PENALTIES, targets.T, trust.T, strict=True):
        ridges.append(Ridge(penalty).fit(joined, target, weight))
        trees.append(_fit_trees(rows, target, weight))
    weights, term_weights = np.split(np.array([r.coef_ for r in ridges]).T, [rows.shape[1]])
    intercepts = np.array([ridge.intercept_ for ridge in ridges])
    return Scorer(weights * _MEASUREMENT_SCALE, term_weights.astype(np.float16), intercepts, *trees)


def _fit_trees(rows: np.ndarray, target: np.ndarray, weight: np.ndarray) -> Trees:
    booster = GradientBoostingRegressor(
        n_estimators=min(_MOST_TREES, 1 + len(rows) // _REQUESTS_PER_TREE),
        learning_rate=0.035,
        max_depth=DEPTH,
        max_features=0.25,
        subsample=0.7,
        min_samples_leaf=25,
        random_state=0,
    )
    return export_trees(booster.fit(rows, target, weight))


def _fit_head(inputs: np.ndarray, classes: np.ndarray) -> Head:
    scale = fit_scale(inputs)
    regression = LogisticRegression().fit((inputs - scale.mean) / scale.spread, classes)
    weights = regression.coef_ / scale.spread
    intercepts = regression.intercept_ - weights @ scale.mean
    if len(intercepts) == 1:
        # With two classes, scikit-learn stores only the second, against a first of zero.
        weights, intercepts = np.vstack([0 * weights, weights]), np.append(0, intercepts)
    return Head(weights.T, intercepts)


def fit_population(facts: np.ndarray) -> Population:
    return Population(facts.mean(axis=0), np.cov(facts.T) + _COVARIANCE_RIDGE * np.eye(len(FACTS)))
