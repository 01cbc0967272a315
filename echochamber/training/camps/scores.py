"""How well authors and replies were placed, as figures."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Self

import numpy as np

from echochamber.panels.camps.figures import BALANCED, JOINT, MAJORITY
from echochamber.panels.evaluation import Figure
from echochamber.training.metrics import bootstrap, calibration_error, mean_figure


@dataclass(frozen=True)
class Scores:
    """Held-out probabilities for labelled authors or pairs, by thread or fold."""

    truth: np.ndarray
    local: np.ndarray
    joint: np.ndarray
    groups: np.ndarray

    @classmethod
    def of(cls, labels: list[np.ndarray], local: list[np.ndarray], joint: list[np.ndarray]) -> Self:
        """Each list has an array per group. A label is 1, -1, or 0 for none."""
        groups = np.repeat(np.arange(len(labels)), list(map(len, labels)))
        truth, *chances = map(np.concatenate, (labels, local, joint))
        known = truth != 0
        return cls(truth[known] > 0, chances[0][known], chances[1][known], groups[known])

    def figures(self, heading: str) -> Iterator[Figure]:
        if not len(self.truth):
            return
        local, joint = ((chances > 0.5) == self.truth for chances in (self.local, self.joint))
        majority = self.truth == (self.truth.mean() >= 0.5)
        for name, values in (
            (JOINT, joint),
            ("local accuracy", local),
            ("gain over local", joint.astype(int) - local),
            (MAJORITY, majority),
        ):
            yield mean_figure(f"{heading}: {name}", values, self.groups)
        yield self.balanced(heading)
        yield self._balanced(f"{heading}: local balanced accuracy", local)
        yield Figure(f"{heading}: calibration error", calibration_error(self.truth, self.joint))

    def balanced(self, heading: str) -> Figure:
        return self._balanced(f"{heading}: {BALANCED}", (self.joint > 0.5) == self.truth)

    def _balanced(self, name: str, right: np.ndarray) -> Figure:
        def measure(rows: np.ndarray) -> float:
            truth = self.truth[rows]
            return float(np.mean([right[rows][truth == side].mean() for side in np.unique(truth)]))

        return bootstrap(name, measure, self.groups)
