"""How well authors and replies were placed, as figures and in plain words."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Self

import numpy as np

from echochamber.panels.bundle import Bundle
from echochamber.panels.evaluation import Figure, bootstrap
from echochamber.panels.measures import (
    as_percentage,
    calibration_error,
    mean_figure,
    stored_evaluation,
)

UNSEEN_TOPIC = "unseen topic"
SEEN_TOPIC = "within topic"
JOINT = "joint accuracy"
MAJORITY = "majority-class rate"
NO_QUESTION = "accuracy without the question, camps matched to sides"
UNTESTED = "These weights have not been tested on labelled threads with this stance model."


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
        for name, right in (("joint", joint), ("local", local)):
            yield self._balanced(f"{heading}: {name} balanced accuracy", right)
        yield Figure(f"{heading}: calibration error", calibration_error(self.truth, self.joint))

    def _balanced(self, name: str, right: np.ndarray) -> Figure:
        def measure(rows: np.ndarray) -> float:
            truth = self.truth[rows]
            return float(np.mean([right[rows][truth == side].mean() for side in np.unique(truth)]))

        return bootstrap(name, measure, self.groups)


def authors_heading(model: str, scheme: str) -> str:
    return f"Authors, {model}, {scheme}"


def accuracy_note(bundle: Bundle, model: str, *, oriented: bool) -> str:
    figures = {figure.name: figure for figure in stored_evaluation(bundle).figures}
    for scheme in (UNSEEN_TOPIC, SEEN_TOPIC):
        heading = authors_heading(model, scheme)
        if right := figures.get(f"{heading}: {JOINT if oriented else NO_QUESTION}"):
            note = f"In debates it had not seen, it placed authors rightly {as_percentage(right)}."
            if oriented:
                majority = figures[f"{heading}: {MAJORITY}"].value
                note += f" Putting everyone on the commoner side scores {majority:.0%}."
            return note
    return UNTESTED
