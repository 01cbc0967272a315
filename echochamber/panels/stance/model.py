"""What every stance model offers, and the one that ships ready to use."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Literal, Protocol

import numpy as np
from scipy import sparse

from echochamber.errors import ModelError
from echochamber.panels.bundle import Bundle, shipped
from echochamber.panels.evaluation import as_percentage, stored_figure
from echochamber.panels.stance.passages import Case, is_asked, relevant_sentences
from echochamber.panels.stance.word_features import PASSAGE_WORDS, word_features

ModelName = Literal["bundled", "neural"]

ACCURACY = "Side: accuracy"
ANSWERED = "Side: share answered"
ACCURACY_WHEN_ANSWERING = "Side: accuracy where it answers"


@dataclass(frozen=True)
class Calibration:
    """Small fits, made on held-out scores, that turn raw scores into honest probabilities."""

    scales: list[float]
    """Of the side's log-odds: for a claim, and for a question."""
    topic_weights: list[float]
    pair_weights: list[float]
    sure_from: float
    """The probability at which a side is named."""

    def log_odds(self, scores: np.ndarray, cases: Sequence[Case]) -> np.ndarray:
        return scores * [self.scales[is_asked(case.question)] for case in cases]


class StanceModel(Protocol):
    @property
    def name(self) -> ModelName: ...

    @property
    def accuracy_note(self) -> str: ...

    @property
    def calibration(self) -> Calibration: ...

    def log_odds(self, cases: Sequence[Case]) -> np.ndarray:
        """Of pro against con, supposing that each text does take a side."""

    def weigh_sentences(self, case: Case) -> dict[str, float]:
        """How much each sentence that was read did for the verdict."""


class TrainedModel:
    """The part that both models share: a linear head and its calibration, from a bundle."""

    name: ModelName
    shipped_as: str

    def __init__(self, bundle: Bundle | None = None) -> None:
        if bundle and bundle.facts.get("kind") != self.shipped_as:
            raise ModelError(f"These weights are not for the {self.name} stance model.")
        self._given = bundle

    @cached_property
    def bundle(self) -> Bundle:
        return self._given or shipped(self.shipped_as)

    @cached_property
    def calibration(self) -> Calibration:
        return Calibration(**self.bundle.facts["calibration"])

    @property
    def accuracy_note(self) -> str:
        answered = stored_figure(self.bundle, ANSWERED)
        if not answered.value:
            return f"In testing, the {self.name} model was never sure enough to name a side."
        right = stored_figure(self.bundle, ACCURACY_WHEN_ANSWERING)
        return (
            f"On debate questions it had not seen, the {self.name} model named a side for "
            f"{answered.value:.0%} of arguments, and was then right {as_percentage(right)}."
        )

    def log_odds(self, cases: Sequence[Case]) -> np.ndarray:
        if not cases:
            return np.empty(0)
        return self.calibration.log_odds(self.features(cases) @ self._weights, cases)

    def features(self, cases: Sequence[Case]) -> np.ndarray | sparse.csr_array:
        raise NotImplementedError

    @cached_property
    def _weights(self) -> np.ndarray:
        return self.bundle.arrays["weights"].astype(np.float64)


class BundledStance(TrainedModel):
    """Logistic regression over words and word pairs. It works offline and at once."""

    name: ModelName = "bundled"
    shipped_as = "stance"

    def features(self, cases: Sequence[Case]) -> sparse.csr_array:
        return word_features(cases)

    def weigh_sentences(self, case: Case) -> dict[str, float]:
        sentences = relevant_sentences(*case, PASSAGE_WORDS)
        whole, *parts = self.log_odds([case, *(Case(case.question, part) for part in sentences)])
        # Scores are of unit-length rows, so a sentence's say grows with the root of its length.
        return {
            sentence: float(np.sign(whole) * part * np.sqrt(len(sentence)))
            for sentence, part in zip(sentences, parts, strict=True)
        }
