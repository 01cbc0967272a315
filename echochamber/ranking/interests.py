"""A history as a few separate interests, for shortlisting a large library."""

import numpy as np

from echochamber.ranking.distance import recency_weights

MOST_INTERESTS = 10
_SAME_INTEREST = 0.55


def find_interests(topics: np.ndarray) -> list[np.ndarray]:
    """The rows of `topics` (unit vectors, oldest first) in groups, the weightiest first."""
    alike = topics @ topics.T >= _SAME_INTEREST
    unclaimed = recency_weights(len(topics)) + float(len(topics))
    unclaimed[~topics.any(axis=1)] = 0
    groups: list[np.ndarray] = []
    while unclaimed.any() and len(groups) < MOST_INTERESTS:
        members = np.flatnonzero(alike[(alike @ unclaimed).argmax()] & (unclaimed > 0))
        groups.append(members)
        unclaimed[members] = 0
    return groups
