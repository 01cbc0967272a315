"""How each model's weights are fitted to its features."""

import numpy as np
from scipy import sparse

from echochamber.panels.stance.word_features import STYLES
from echochamber.training.logistic import column_scales, fit_logistic

_WORD_PENALTY = 1.2
_STATE_PENALTY = 500
# Questions proper are what readers ask, and the data has five claims for each.
_IMPORTANCE_OF_ASKED = 2
_IMPORTANCE_OF_CLAIMED = 0.7


def fit_word_head(features: sparse.csr_array, pro: np.ndarray, asked: np.ndarray) -> np.ndarray:
    """Every style's weights are a mix of shared ones, so each learns from all the others.

    The shared parts are: pro in any question, praise of the subject, and corrections to both for
    questions proper.
    """
    mix = np.array([(0.5, sign, 0.8 * ask, 0.5 * ask * sign) for ask, sign in STYLES])
    width = features.shape[1] // len(STYLES)
    pooled = features @ sparse.vstack([sparse.eye_array(width)] * len(STYLES), format="csr")
    scales = column_scales(pooled)
    kept = sparse.diags_array(scales, format="csr")[:, np.flatnonzero(scales)]
    shared_to_styles = sparse.kron(sparse.csr_array(mix), kept, format="csr")
    importance = np.where(asked, _IMPORTANCE_OF_ASKED, _IMPORTANCE_OF_CLAIMED)
    return shared_to_styles @ fit_logistic(
        features @ shared_to_styles, pro, penalty=_WORD_PENALTY, importance=importance
    )


def fit_state_head(
    features: np.ndarray, pro: np.ndarray, penalty: float = _STATE_PENALTY
) -> np.ndarray:
    """Fitted on standard scores, then restated for raw states. The last column is all ones."""
    if not len(features):
        return np.zeros(features.shape[1])
    states = features[:, :-1].astype(np.float64)
    mean, spread = states.mean(axis=0), states.std(axis=0) + 1e-3
    weights = fit_logistic((states - mean) / spread, pro, penalty=penalty) / spread
    return np.append(weights, -mean @ weights)
