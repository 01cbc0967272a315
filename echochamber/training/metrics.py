"""How good a set of predictions is, as figures with intervals."""

from collections.abc import Callable, Sequence

import numpy as np

from echochamber.panels.evaluation import Figure

_RESAMPLES = 500

Groups = Sequence[object] | np.ndarray | None


def bootstrap(
    name: str, measure: Callable[[np.ndarray], float], groups: Sequence[object] | np.ndarray
) -> Figure:
    """`measure(rows)` over all rows, with an interval from resampling whole groups."""
    _, group_of_row = np.unique(np.asarray(groups), return_inverse=True)
    order = np.argsort(group_of_row, kind="stable")
    members = np.split(order, np.cumsum(np.bincount(group_of_row))[:-1])
    draws = np.random.default_rng(0).integers(len(members), size=(_RESAMPLES, len(members)))
    values = [measure(np.concatenate([members[group] for group in draw])) for draw in draws]
    low, high = np.nanpercentile(values, [2.5, 97.5])
    return Figure(name, float(measure(np.arange(len(group_of_row)))), float(low), float(high))


def mean_figure(name: str, values: np.ndarray, groups: Groups = None) -> Figure:
    """Without `groups`, every row is resampled on its own."""
    rows = np.arange(len(values)) if groups is None else groups
    return bootstrap(name, lambda drawn: values[drawn].mean(), rows)


def auc_figure(name: str, truth: np.ndarray, scores: np.ndarray, groups: Groups = None) -> Figure:
    rows = np.arange(len(truth)) if groups is None else groups
    return bootstrap(name, lambda drawn: auc(truth[drawn], scores[drawn]), rows)


def auc(truth: np.ndarray, scores: np.ndarray) -> float:
    """The chance that a true row outscores a false one, ties counting half."""
    positives, negatives = scores[truth], np.sort(scores[~truth])
    if not (len(positives) and len(negatives)):
        return np.nan
    beaten = negatives.searchsorted(positives, "left") + negatives.searchsorted(positives, "right")
    return float(beaten.mean() / (2 * len(negatives)))


def calibration_error(truth: np.ndarray, probabilities: np.ndarray, bins: int = 5) -> float:
    """The mean gap between promised and observed rates, over bins of equal size."""
    gaps = (probabilities - truth)[np.argsort(probabilities)]
    return float(sum(abs(part.sum()) for part in np.array_split(gaps, bins)) / len(gaps))


def most_telling(names: Sequence[str], weights: np.ndarray, count: int = 10) -> list[str]:
    """The names with the largest weights, each with the direction in which it points."""
    strongest = np.argsort(-abs(weights), kind="stable")[:count]
    return [
        f"{names[i].replace('_', ' ')} ({'raises' if weights[i] > 0 else 'lowers'})"
        for i in strongest
    ]
