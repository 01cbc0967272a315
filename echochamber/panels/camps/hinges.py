"""The joint model of stance and disagreement: soft logic rules, solved as one convex problem.

After Sridhar et al., ACL 2015. Truth runs from 0 to 1, and a rule `a & b -> c` is broken by
max(0, a + b - 1 - c). The most probable assignment has the least weighted sum of squared breaks.
"""

from collections import Counter
from dataclasses import dataclass

import numpy as np
from scipy import sparse

from echochamber.errors import InputError

# `first` replies to `second`, and each stands for "is pro". The eight rules are four hinges, each
# written twice, so a weight belongs to a family of rules.
COLLECTIVE_RULES = {
    "disagrees & first -> ~second": "opposed",
    "disagrees & ~first -> second": "opposed",
    "first & second -> ~disagrees": "opposed",
    "~first & ~second -> ~disagrees": "opposed",
    "~disagrees & first -> second": "allied",
    "~disagrees & ~first -> ~second": "allied",
    "first & ~second -> disagrees": "allied",
    "~first & second -> disagrees": "allied",
}
_ATOMS = ("first", "second", "disagrees")


@dataclass(frozen=True)
class RuleWeights:
    stance: float = 1
    disagreement: float = 1
    """These two are of the local rules, `local -> x` and `~local -> ~x`: together, a square."""
    opposed: float = 1
    allied: float = 1


@dataclass(frozen=True)
class Assignment:
    pro: np.ndarray
    """For each author."""
    disagree: np.ndarray
    """For each pair."""


class ReplyGraph:
    """The rules, grounded once for any local scores and weights."""

    def __init__(self, author_count: int, pairs: np.ndarray) -> None:
        """`pairs` has a row of (author, author replied to) for each pair."""
        if pairs.size and not 0 <= pairs.min() <= pairs.max() < author_count:
            raise InputError(f"A reply names an author outside 0 to {author_count - 1}.")
        self._sizes = (author_count, len(pairs))
        self._hinges = Counter((_hinge(rule), family) for rule, family in COLLECTIVE_RULES.items())
        slopes, offsets = zip(*(hinge for hinge, _ in self._hinges), strict=True)
        atoms = np.column_stack([pairs, author_count + np.arange(len(pairs))])
        height = len(slopes) * len(pairs)
        self._slopes = sparse.csr_array(
            (
                np.repeat(np.array(slopes, float), len(pairs), axis=0).ravel(),
                np.tile(atoms.ravel(), len(slopes)),
                np.arange(height + 1) * len(_ATOMS),
            ),
            shape=(height, sum(self._sizes)),
        )
        self._offsets = np.repeat(offsets, len(pairs))

    def solve(self, local: Assignment, weights: RuleWeights, tolerance: float = 1e-4) -> Assignment:
        """The most probable assignment. `tolerance` bounds the remaining gradient."""
        start = np.concatenate([local.pro, local.disagree], dtype=float)
        if not self._offsets.size:
            return local
        pull = np.repeat([weights.stance, weights.disagreement], self._sizes)
        by_hinge = [getattr(weights, family) * count for (_, family), count in self._hinges.items()]
        stiffness = np.repeat(by_hinge, self._sizes[1])
        # An author with hundreds of replies is far stiffer than the rest. Rescaling every unknown
        # by its curvature cuts the iterations several times over.
        step = 1 / np.sqrt(pull + stiffness @ abs(self._slopes) / len(self._hinges))
        transposed = self._slopes.T

        def energy(moves: np.ndarray) -> tuple[float, np.ndarray]:
            shift = moves * step
            breaks = np.maximum(self._slopes @ (start + shift) + self._offsets, 0)
            strain, drag = stiffness * breaks, pull * shift
            return strain @ breaks + drag @ shift, 2 * step * (transposed @ strain + drag)

        # No bounds are needed: no rule is better kept outside 0 to 1 than at its edge.
        options = {"gtol": tolerance, "ftol": 0, "maxcor": 5}
        # It holds 20 MB, which a library without threads need not pay.
        from scipy import optimize

        best = optimize.minimize(
            energy, np.zeros(len(start)), jac=True, method="L-BFGS-B", options=options
        )
        return Assignment(*np.split((start + best.x * step).clip(0, 1), self._sizes[:1]))


def _hinge(rule: str) -> tuple[tuple[int, ...], int]:
    """A rule's break, before the max with 0, as slopes over the atoms and an offset."""
    body, head = rule.split(" -> ")
    terms = [(literal, 1) for literal in body.split(" & ")] + [(head, -1)]
    slopes, offset = dict.fromkeys(_ATOMS, 0), 2 - len(terms)
    for literal, sign in terms:
        negated = literal.startswith("~")
        slopes[literal.lstrip("~")] += -sign if negated else sign
        offset += sign * negated
    return tuple(slopes.values()), offset
