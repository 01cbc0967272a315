"""Filling a list so that it is not ten of a kind."""

import math
from collections.abc import Callable, Sequence

import numpy as np

from echochamber.text.tfidf import unit_rows

OUTLET_SHARE = 0.4
NO_OUTLET = -1


def number_outlets(outlets: Sequence[str | None]) -> np.ndarray:
    """A number for each name, whatever its case, or NO_OUTLET."""
    numbers: dict[str, int] = {}
    return np.array(
        [numbers.setdefault(name.lower(), len(numbers)) if name else NO_OUTLET for name in outlets],
        int,
    )


def fill(
    merit: np.ndarray,
    likeness_to: Callable[[int], np.ndarray],
    outlets: np.ndarray,
    limit: int,
    *,
    variety: float,
    duplicate_above: float = math.inf,
    reprint_above: float = math.inf,
) -> np.ndarray:
    """The chosen indices, best first.

    This is maximal marginal relevance: each pick costs the others `variety` times their
    likeness to it. Near-duplicates of a pick come last, and before them whatever would give
    one outlet more than four places in ten. Reprints of a pick are left out.
    """
    closest = np.zeros(len(merit))
    same_outlet = np.zeros(len(merit), int)
    waiting = np.ones(len(merit), bool)
    chosen = []
    for place in range(limit):
        waiting &= closest <= reprint_above
        if not waiting.any():
            break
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


def top(values: np.ndarray, count: int, allowed: np.ndarray | None = None) -> np.ndarray:
    """Indices of the largest allowed values: largest first, and of equals the earliest."""
    rows = near_the_top(values, count, np.ones(len(values), bool) if allowed is None else allowed)
    return rows[np.argsort(-values[rows], kind="stable")[:count]]


def near_the_top(
    values: np.ndarray, count: int, allowed: np.ndarray, slack: float = 0
) -> np.ndarray:
    """Allowed indices, in order, whose value is within `slack` of the `count` largest."""
    # The cut-off of a sample is never above the true one, and spares partitioning everything.
    step = max(1, int(math.sqrt(len(values) / count) / 4))
    sample = values[::step][allowed[::step]]
    floor = np.partition(sample, -count)[-count] if len(sample) >= count else -np.inf
    rows = np.flatnonzero(values >= floor - slack)
    rows = rows[allowed[rows]]
    if len(rows) <= count:
        return rows
    return rows[values[rows] >= np.partition(values[rows], -count)[-count] - slack]


def in_turn(groups: np.ndarray) -> np.ndarray:
    """An order that takes each group's first, then each one's second, and so on."""
    return np.argsort(turns_of(groups), kind="stable")


def turns_of(groups: np.ndarray) -> np.ndarray:
    """For each entry, how many earlier ones are of its group."""
    by_group = np.argsort(groups, kind="stable")
    turns = np.empty(len(groups), int)
    turns[by_group] = np.arange(len(groups)) - np.searchsorted(groups[by_group], groups[by_group])
    return turns


def varied(positions: np.ndarray, merit: np.ndarray, outlets: np.ndarray, limit: int) -> np.ndarray:
    """`fill`, with likeness measured as the cosine between positions."""
    directions = unit_rows(positions)
    return fill(merit, lambda row: directions @ directions[row], outlets, limit, variety=0.7)
