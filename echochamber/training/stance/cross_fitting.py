"""The stages of a stance model, each cross-fitted on the held-out scores of the one before."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from echochamber.panels.stance.model import TrainedModel
from echochamber.panels.stance.passages import Case, is_asked
from echochamber.panels.stance.same_side_judge import pair_signals, stand_in_cases
from echochamber.panels.stance.topic import topic_signals
from echochamber.training.logistic import CrossFit, fit_logistic
from echochamber.training.stance import examples
from echochamber.training.stance.arguments import Argument
from echochamber.training.stance.examples import FOLDS
from echochamber.training.stance.heads import fit_state_head, fit_word_head

_SHARE_KEPT_ON_TOPIC = 0.975


@dataclass(frozen=True)
class Sample:
    """Arguments as columns."""

    arguments: Sequence[Argument]
    cases: list[Case]
    folds: np.ndarray
    sided: np.ndarray
    pro: np.ndarray

    @classmethod
    def of(cls, arguments: Sequence[Argument]) -> "Sample":
        return cls(
            arguments,
            [argument.case for argument in arguments],
            examples.question_folds(arguments),
            np.array([argument.pro is not None for argument in arguments]),
            np.array([argument.pro is True for argument in arguments]),
        )


class SideStage:
    """The head, and the scales that calibrate it."""

    def __init__(self, model: TrainedModel, sample: Sample) -> None:
        self._model = model
        features = model.features(sample.cases)
        asked = _asked(sample.cases)

        def fit_head(rows: np.ndarray) -> np.ndarray:
            rows = rows & sample.sided
            if isinstance(features, np.ndarray):
                return fit_state_head(features[rows], sample.pro[rows])
            return fit_word_head(features[rows], sample.pro[rows], asked[rows])

        self.head = CrossFit.of(fit_head, sample.folds, FOLDS)
        scores = _by_form(self.head.held_out(features, sample.folds), asked)

        def fit_scales(rows: np.ndarray) -> np.ndarray:
            rows = rows & sample.sided
            return fit_logistic(scores[rows], sample.pro[rows], penalty=10, prior=1)

        self.scales = CrossFit.of(fit_scales, sample.folds, FOLDS)
        self.log_odds = self.scales.held_out(scores, sample.folds)

    def log_odds_of(self, cases: Sequence[Case], folds: np.ndarray) -> np.ndarray:
        if not cases:
            return np.empty(0)
        scores = self.head.held_out(self._model.features(cases), folds)
        return self.scales.held_out(_by_form(scores, _asked(cases)), folds)


class TopicStage:
    """Tells real arguments from texts under the wrong question, and errs towards keeping them."""

    def __init__(self, sample: Sample, sides: SideStage, most_mismatches: int) -> None:
        mismatches = examples.mismatches(sample.arguments, sample.folds, most_mismatches)
        self.mismatches = list(mismatches)
        their_folds = np.array(list(mismatches.values()), int)
        self.mismatch_log_odds = sides.log_odds_of(self.mismatches, their_folds)
        signals = topic_signals(
            sample.cases + self.mismatches, np.append(sides.log_odds, self.mismatch_log_odds)
        )
        real = np.append(sample.sided, np.zeros(len(mismatches), bool))

        def fit(rows: np.ndarray) -> np.ndarray:
            weights = fit_logistic(signals[rows], real[rows], penalty=0.1)
            # With nothing off topic to learn from, there is no ground for turning any text away.
            if not real[rows].all():
                weights[-1] -= np.quantile(signals[rows & real] @ weights, 1 - _SHARE_KEPT_ON_TOPIC)
            return weights

        folds = np.append(sample.folds, their_folds)
        self.gate = CrossFit.of(fit, folds, FOLDS)
        passed = self.gate.held_out(signals, folds) > 0
        self.on_topic, self.mismatch_on_topic = np.split(passed, [len(sample.cases)])


class PairStage:
    """Same side without the question."""

    def __init__(self, sample: Sample, sides: SideStage, pairs: np.ndarray) -> None:
        texts = [case.text for case in sample.cases]
        stand_ins = [stand_in_cases(texts[a], texts[b]) for a, b in pairs]
        folds = sample.folds[pairs[:, 0]]
        log_odds = sides.log_odds_of(
            [case for cases in stand_ins for case in cases],
            np.repeat(folds, list(map(len, stand_ins))),
        )
        signals = pair_signals(log_odds)
        same = sample.pro[pairs[:, 0]] == sample.pro[pairs[:, 1]]
        self.blend = CrossFit.of(lambda rows: fit_logistic(signals[rows], same[rows]), folds, FOLDS)
        self.log_odds = self.blend.held_out(signals, folds)


def _asked(cases: Sequence[Case]) -> np.ndarray:
    return np.array([is_asked(case.question) for case in cases])


def _by_form(scores: np.ndarray, asked: np.ndarray) -> np.ndarray:
    return np.column_stack([scores * ~asked, scores * asked])
