"""A trained thread model, and how it weighs up one thread."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from echochamber.errors import ModelError
from echochamber.panels.bundle import Bundle
from echochamber.panels.camps.disagreement import by_pair, exchange_signals, wording_features
from echochamber.panels.camps.hinges import Assignment
from echochamber.panels.camps.joint import Evidence, JointModel
from echochamber.panels.camps.own_evidence import Positions, with_majority
from echochamber.panels.camps.thread import Thread
from echochamber.panels.linear import sigmoid
from echochamber.panels.stance import NeuralStance, StanceModel

KIND = "thread"

# Debates average 0.54 a reply and picture-sharing threads 0.40. A thread counts as a dispute when
# its replies are above the line between them, by more in all than one lukewarm reply could be.
_HEATED = 0.45
_LEAST_HEAT = 0.1


@dataclass(frozen=True)
class Verdict:
    split: bool
    answers: Assignment


@dataclass(frozen=True)
class ThreadModel:
    wording_weights: np.ndarray
    exchange_weights: np.ndarray
    joint: JointModel
    forum_head: np.ndarray | None
    """Over the neural model's features."""

    @classmethod
    def from_bundle(cls, bundle: Bundle, stance_model: StanceModel) -> Self:
        """A neural model that the bundle was not trained for gets the bundled model's rules."""
        if bundle.facts.get("kind") != KIND:
            raise ModelError("These weights are not for the thread model.")
        arrays = bundle.arrays
        fits = (
            isinstance(stance_model, NeuralStance)
            and "fingerprint" in arrays
            and stance_model.computes(arrays["fingerprint"])
        )
        return cls(
            arrays["wording"].astype(float),
            arrays["exchange"],
            JointModel.from_facts(bundle.facts["joint"]["neural" if fits else "bundled"]),
            arrays["forum_head"] if fits else None,
        )

    def wording(self, thread: Thread) -> np.ndarray:
        """Each reply's log-odds of disagreeing, from its words alone."""
        return wording_features([turn.own_text for turn in thread.replies]) @ self.wording_weights

    def weigh(self, thread: Thread, wording: np.ndarray, positions: Positions | None) -> Verdict:
        """Without `positions`, pro stands for camp A."""
        heated = (sigmoid(wording) - _HEATED).sum() > _LEAST_HEAT
        disagreement = exchange_signals(thread, wording) @ self.exchange_weights
        if heated and positions:
            stance = positions.signals(thread, self.forum_head)
            return Verdict(True, self.joint.infer(Evidence(thread.pairs, stance, disagreement)))
        if heated:
            return Verdict(True, self._unoriented(thread, disagreement))
        # The rules would pull a friendly thread apart, since they expect most replies to cross.
        own = positions.log_odds if positions else np.zeros(len(thread.names))
        answers = Assignment(sigmoid(own), sigmoid(by_pair(thread, wording)))
        return Verdict(bool(positions and positions.divided), answers)

    def _unoriented(self, thread: Thread, disagreement: np.ndarray) -> Assignment:
        """Whoever draws the most disagreement is put in camp B, which breaks the symmetry."""
        in_majority = with_majority(thread)[:, None]
        in_majority[np.bincount(thread.pairs[:, 1], sigmoid(disagreement)).argmax()] = -2
        joint = replace(self.joint, stance_sharpening=[1])
        return joint.infer(Evidence(thread.pairs, in_majority, disagreement))
