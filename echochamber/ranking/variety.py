"""Filling a list so that it is not ten of a kind."""

import math
from collections.abc import Callable

import numpy as np

OUTLET_SHARE = 0.4
NO_OUTLET = -1


def fill(
    merit: np.ndarray,
    likeness_to: Callable[[int], np.ndarray],
    outlets: np.ndarray,
    limit: int,
    *,
    variety: float,
    duplicate_above: float = math.inf,
) -> np.ndarray:
    """The chosen indices, best first.

    This is maximal marginal relevance: each pick costs the others `variety` times their
    likeness to it. Near-duplicates of a pick come last, and before them whatever would give
    one outlet more than four places in ten.
    """
    closest = np.zeros(len(merit))
    same_outlet = np.zeros(len(merit), int)
    waiting = np.ones(len(merit), bool)
    chosen = []
    for place in range(min(limit, len(merit))):
        # Counting by tens makes a short list the start of a long one.
        room = same_outlet < OUTLET_SHARE * 10 * (place // 10 + 1)
        distinct = waiting & (closest <= duplicate_above)
        choice = next(tier for tier in (distinct & room, distinct, waiting) if tier.any())
        marginal = merit - variety * closest
        best = int(np.where(choice, marginal, -np.inf).argmax())
        chosen.append(best)
        waiting[best] = False
        np.maximum(closest, likeness_to(best), out=closest)
        same_outlet += (outlets == outlets[best]) & (outlets != NO_OUTLET)
    return np.array(chosen, int)


def top(values: np.ndarray, count: int) -> np.ndarray:
    """Indices of the largest values, largest first, earliest among equals. -inf is left out."""
    if count <= 0:
        return np.empty(0, int)
    floor = -np.inf
    # The cut-off of a sample is never above the true one, and spares partitioning everything.
    sample = values[:: max(1, int(math.sqrt(len(values) / count)))]
    if len(sample) > count:
        floor = np.partition(sample, -count)[-count]
    above = np.flatnonzero(values >= floor if floor > -np.inf else values > floor)
    return above[np.argsort(-values[above], kind="stable")[:count]]
