"""How good a set of predictions is, as figures with intervals."""

from collections.abc import Sequence

import numpy as np

from echochamber.panels.bundle import Bundle
from echochamber.panels.evaluation import Evaluation, Figure, bootstrap

Groups = Sequence[object] | np.ndarray | None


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


def stored_evaluation(bundle: Bundle) -> Evaluation:
    stored = bundle.facts["evaluation"]
    return Evaluation(stored["method"], [Figure(**f) for f in stored["figures"]], stored["lists"])


def stored_figure(bundle: Bundle, name: str) -> Figure:
    return next(figure for figure in stored_evaluation(bundle).figures if figure.name == name)


def as_percentage(figure: Figure) -> str:
    """Such as `67% of the time (likely 64% to 70%)`."""
    return f"{figure.value:.0%} of the time (likely {figure.low:.0%} to {figure.high:.0%})"


def most_telling(names: Sequence[str], weights: np.ndarray, count: int = 10) -> list[str]:
    """The names with the largest weights, each with the direction in which it points."""
    strongest = np.argsort(-abs(weights), kind="stable")[:count]
    return [
        f"{names[i].replace('_', ' ')} ({'raises' if weights[i] > 0 else 'lowers'})"
        for i in strongest
    ]
