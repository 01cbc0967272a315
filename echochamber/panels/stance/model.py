"""The stance model: a small transformer, and what was measured of it on held-out questions."""

import threading
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import Protocol

import numpy as np

from echochamber.errors import ModelError
from echochamber.panels.bundle import Bundle, shipped
from echochamber.panels.evaluation import Figure, stored_evaluation
from echochamber.panels.stance.figures import stance_note
from echochamber.panels.stance.network import Network
from echochamber.panels.stance.passages import Case

KIND = "stance"

# About a kilobyte each.
_CACHED_PASSAGES = 8192


@dataclass(frozen=True)
class Calibration:
    """Small fits, made on held-out questions, that turn raw scores into honest probabilities."""

    scales: list[float]
    """Of the side's log-odds: for a claim, and for a question."""
    pair_weights: list[float]


class StanceModel(Protocol):
    @property
    def name(self) -> str: ...

    @property
    def calibration(self) -> Calibration: ...

    @property
    def figures(self) -> dict[str, Figure]: ...

    @property
    def accuracy_note(self) -> str: ...

    def scores(self, cases: Sequence[Case]) -> np.ndarray:
        """A row for each short passage: pro, con and no side, before the softmax."""


class BundledStance:
    """Cheap to construct and safe to share between threads. It loads on first use."""

    name = "bundled"

    def __init__(self, bundle: Bundle | None = None) -> None:
        self.bundle = bundle or shipped(KIND)
        if self.bundle.facts.get("kind") != KIND or "vocabulary" not in self.bundle.arrays:
            raise ModelError("These weights are not for this version's stance model.")
        self.calibration = Calibration(**self.bundle.facts["calibration"])
        self._lock = threading.Lock()
        self._score: Callable[[Case], np.ndarray] | None = None

    @cached_property
    def figures(self) -> dict[str, Figure]:
        return {figure.name: figure for figure in stored_evaluation(self.bundle).figures}

    @property
    def accuracy_note(self) -> str:
        return stance_note(self.figures)

    def scores(self, cases: Sequence[Case]) -> np.ndarray:
        return np.array([self._loaded()(case) for case in cases], float).reshape(-1, 3)

    def _loaded(self) -> Callable[[Case], np.ndarray]:
        with self._lock:
            if self._score is None:
                self._score = lru_cache(_CACHED_PASSAGES)(Network(self.bundle).scores)
            return self._score
