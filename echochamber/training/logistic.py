"""Logistic regression and cross-validation, for the stance and disagreement models."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy import optimize, sparse

from echochamber.panels.linear import sigmoid

Fit = Callable[[np.ndarray], np.ndarray]
"""From a mask of training rows to weights."""

_FEWEST_TEXTS = 3


def fit_logistic(
    matrix: np.ndarray | sparse.csr_array,
    truth: np.ndarray,
    *,
    penalty: float = 1,
    prior: float = 0,
    importance: np.ndarray | float = 1,
) -> np.ndarray:
    """Weights drawn towards `prior`. Unlike scikit-learn's, it accepts one class, or no rows."""

    def loss(weights: np.ndarray) -> tuple[float, np.ndarray]:
        scores, strain = matrix @ weights, weights - prior
        misfit = np.sum(importance * (np.logaddexp(0, scores) - truth * scores))
        slope = (importance * (sigmoid(scores) - truth)) @ matrix
        return misfit + penalty * (strain @ strain) / 2, slope + penalty * strain

    start = np.full(matrix.shape[1], float(prior))
    options = {"ftol": 1e-6, "maxiter": 300}
    return optimize.minimize(loss, start, jac=True, method="L-BFGS-B", options=options).x


def column_scales(matrix: sparse.csr_array) -> np.ndarray:
    """Rare columns are scaled up, as by tf-idf, and the rarest are dropped with a 0."""
    texts = np.bincount(matrix.indices, minlength=matrix.shape[1])
    rarity = 1 + np.log((1 + matrix.shape[0]) / (1 + texts))
    typical = np.sqrt(np.mean(rarity[matrix.indices] ** 2))
    return np.where(texts >= _FEWEST_TEXTS, rarity / typical, 0)


@dataclass(frozen=True)
class CrossFit:
    """One linear model fitted on every row, and one without each fold."""

    weights: np.ndarray
    without_fold: dict[int, np.ndarray]

    @classmethod
    def of(cls, fit: Fit, folds: np.ndarray, count: int) -> Self:
        return cls(fit(folds >= 0), {fold: fit(folds != fold) for fold in range(count)})

    def held_out(self, matrix: np.ndarray | sparse.csr_array, folds: np.ndarray) -> np.ndarray:
        """Each row's score under the model that never saw its fold."""
        scores = np.zeros(len(folds))
        for fold, weights in self.without_fold.items():
            scores[folds == fold] = matrix[folds == fold] @ weights
        return scores
