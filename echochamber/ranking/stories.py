"""Other coverage of the same story."""

import numpy as np

from echochamber.ranking.variety import top

MOST_VERSIONS = 5
_LEAST_OVERLAP = 0.3
_NEAR_THE_BEST = 0.75
_MOST_SECONDS_APART = 10 * 86_400


def same_story(word_overlap: np.ndarray, seconds_apart: np.ndarray) -> np.ndarray:
    """Indices of the candidates that tell the same story, closest first.

    `seconds_apart` is NaN where either date is unknown.
    """
    overlap = np.where(np.abs(seconds_apart) > _MOST_SECONDS_APART, 0, word_overlap)
    floor = max(_LEAST_OVERLAP, _NEAR_THE_BEST * overlap.max(initial=0))
    return top(overlap, MOST_VERSIONS, overlap >= floor)
