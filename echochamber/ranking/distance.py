"""The centroid of a history, and what lies far from it."""

import numpy as np

HISTORY_LENGTH = 100
FEWEST_KNOWN_WORDS = 10
"""With fewer, a post is far from everything only because the lens cannot see it."""


def recency_weights(count: int) -> np.ndarray:
    """1 for the oldest read and `count` for the newest."""
    return np.arange(1, count + 1)


def centroid(positions: np.ndarray) -> np.ndarray:
    """The recency-weighted mean of the last 100 `positions`, given oldest first."""
    recent = positions[-HISTORY_LENGTH:]
    return np.average(recent, axis=0, weights=recency_weights(len(recent)))


def distances(positions: np.ndarray, point: np.ndarray) -> np.ndarray:
    return np.linalg.norm(positions - point, axis=1)
