"""From local scores to calibrated joint answers, under learned parameters."""

from dataclasses import dataclass, field, replace
from typing import Any, Self

import numpy as np

from echochamber.panels.camps.hinges import Assignment, ReplyGraph, RuleWeights
from echochamber.panels.linear import sigmoid


@dataclass(frozen=True)
class Evidence:
    """What is known before any rule is applied."""

    pairs: np.ndarray
    stance: np.ndarray
    """A row per author: their own log-odds of pro, then whatever else bears on it."""
    disagreement: np.ndarray
    """The local log-odds of each pair."""

    @classmethod
    def joined(cls, parts: list[Self]) -> Self:
        """Separate threads as one graph, which is quicker to solve than each in turn."""
        starts = np.cumsum([0, *(len(part.stance) for part in parts)])
        return cls(
            np.concatenate([part.pairs + at for part, at in zip(parts, starts, strict=False)]),
            np.concatenate([part.stance for part in parts]),
            np.concatenate([part.disagreement for part in parts]),
        )

    def graph(self) -> ReplyGraph:
        return ReplyGraph(len(self.stance), self.pairs)


@dataclass(frozen=True)
class JointModel:
    """Local scores near one half break no rule, so they are sharpened before the rules see them."""

    stance_sharpening: list[float]
    disagreement_sharpening: list[float]
    """A slope and an offset, in log-odds."""
    rules: RuleWeights
    pro_scale: float = 2
    disagree_weights: list[float] = field(default_factory=lambda: [1, 0, 0, 0])
    """These two calibrate the solution, whose truth values are not probabilities."""

    @classmethod
    def from_facts(cls, facts: dict[str, Any]) -> Self:
        return replace(cls(**facts), rules=RuleWeights(**facts["rules"]))

    def sharpened(self, evidence: Evidence) -> Assignment:
        slope, offset = self.disagreement_sharpening
        return Assignment(
            sigmoid(evidence.stance @ self.stance_sharpening),
            sigmoid(slope * evidence.disagreement + offset),
        )

    def infer(self, evidence: Evidence) -> Assignment:
        solution = evidence.graph().solve(self.sharpened(evidence), self.rules)
        return self.calibrated(evidence, solution)

    def calibrated(self, evidence: Evidence, solution: Assignment) -> Assignment:
        return Assignment(
            sigmoid(self.pro_scale * leanings(solution)),
            sigmoid(reply_signals(evidence, solution) @ self.disagree_weights),
        )


def leanings(solution: Assignment) -> np.ndarray:
    return 2 * solution.pro - 1


def reply_signals(evidence: Evidence, solution: Assignment) -> np.ndarray:
    apart = -leanings(solution)[evidence.pairs].prod(axis=1)
    return np.column_stack(
        [evidence.disagreement, 2 * solution.disagree - 1, apart, np.ones(len(apart))]
    )
