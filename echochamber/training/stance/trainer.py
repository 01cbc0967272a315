"""Training and cross-validating the stance models."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass
from pathlib import Path

import numpy as np

from echochamber.panels.bundle import Bundle
from echochamber.panels.evaluation import Evaluation, Figure, stored_evaluation
from echochamber.panels.legibility import why_cant_tell
from echochamber.panels.linear import sigmoid
from echochamber.panels.stance.judge import FEWEST_WORDS, chance
from echochamber.panels.stance.model import (
    ACCURACY,
    ACCURACY_WHEN_ANSWERING,
    ANSWERED,
    BundledStance,
    Calibration,
)
from echochamber.panels.stance.neural import NeuralStance
from echochamber.panels.stance.passages import is_asked
from echochamber.panels.stance.same_side_judge import both_or_neither
from echochamber.training.metrics import calibration_error, mean_figure
from echochamber.training.stance import examples
from echochamber.training.stance.arguments import read_arguments
from echochamber.training.stance.cross_fitting import PairStage, Sample, SideStage, TopicStage


@dataclass(frozen=True)
class _Recipe:
    most_asked: int
    most_claimed: int
    most_mismatches: int
    most_pairs_without_question: int
    sure_from: float


# The neural limits keep training to under an hour on one core.
_RECIPES = {
    "bundled": _Recipe(20_000, 10_000, 6_000, 3_000, sure_from=0.68),
    "neural": _Recipe(3_000, 400, 400, 300, sure_from=0.7),
}


def train(paths: Sequence[Path], neural: NeuralStance | None = None) -> Bundle:
    """Weights for the bundled model or, if a neural one is given, a head for it."""
    model = neural or BundledStance()
    recipe = _RECIPES[model.name]
    sample = Sample.of(
        examples.sample(read_arguments(paths), recipe.most_asked, recipe.most_claimed)
    )
    report = _Report(sample, recipe.sure_from)
    sides = SideStage(model, sample)
    topics = TopicStage(sample, sides, recipe.most_mismatches)
    blind = PairStage(sample, sides, report.pairs[: recipe.most_pairs_without_question])
    calibration = Calibration(
        sides.scales.weights.tolist(),
        topics.gate.weights.tolist(),
        blind.blend.weights.tolist(),
        recipe.sure_from,
    )
    facts = {
        "kind": model.shipped_as,
        "calibration": asdict(calibration),
        "evaluation": asdict(report.evaluation(sides, topics, blind)),
    }
    if neural is None:
        return Bundle({"weights": sides.head.weights.astype(np.float16)}, facts)
    arrays = {"weights": sides.head.weights.astype(np.float32), "fingerprint": neural.fingerprint}
    return Bundle(arrays, facts | {"model": neural.model_name})


def evaluate(paths: Sequence[Path], neural: NeuralStance | None = None) -> Evaluation:
    return stored_evaluation(train(paths, neural))


class _Report:
    """The headline figures are for the file with the most questions proper."""

    def __init__(self, sample: Sample, sure_from: float) -> None:
        self._sample = sample
        self._sure_from = sure_from
        self._questions = np.array([case.question for case in sample.cases])
        self._sources = np.array([argument.source for argument in sample.arguments])
        sided = [argument for argument in sample.arguments if argument.pro is not None]
        asked = Counter(argument.source for argument in sided if is_asked(argument.case.question))
        self._files = sorted(
            dict.fromkeys(argument.source for argument in sided), key=lambda file: -asked[file]
        )
        self._main = sample.sided & (self._sources == self._files[0])
        self.pairs = examples.pairs(sample.arguments, np.flatnonzero(self._main))

    def evaluation(self, sides: SideStage, topics: TopicStage, blind: PairStage) -> Evaluation:
        method = (
            f"{examples.FOLDS}-fold cross-validation by question, over {len(self._questions):,} "
            f"texts on {len(set(self._questions)):,} questions. Figures that name no file are for "
            f"{self._files[0]}: {self._main.sum():,} arguments, {len(self.pairs):,} balanced "
            f"pairs, and {len(blind.log_odds):,} of those pairs without their question."
        )
        legible = np.array([not why_cant_tell(c.text, FEWEST_WORDS) for c in self._sample.cases])
        pro = np.where(legible, chance(sides.log_odds, topics.on_topic), 0.5)
        figures = [
            *self._side_figures(pro, legible & topics.on_topic),
            *self._unsure_figures(pro, topics),
            *self._pair_figures(pro, sigmoid(blind.log_odds)),
        ]
        return Evaluation(method, figures)

    def _side_figures(self, pro: np.ndarray, admitted: np.ndarray) -> Iterator[Figure]:
        truth = self._sample.pro
        right, answered = (pro > 0.5) == truth, admitted & self._sure(pro)
        for file in self._files:
            rows = self._sample.sided & (self._sources == file)
            where = "" if file == self._files[0] else f" ({file})"
            yield from self._share(ACCURACY + where, right, rows)
            yield from self._share(ANSWERED + where, answered, rows)
            yield from self._share(ACCURACY_WHEN_ANSWERING + where, right, rows & answered)
            yield from self._share(f"Side: real arguments turned away{where}", ~admitted, rows)
            yield Figure(
                f"Side: calibration error{where}", calibration_error(truth[rows], pro[rows])
            )

    def _unsure_figures(self, pro: np.ndarray, topics: TopicStage) -> Iterator[Figure]:
        yield from self._share(
            "Unsure: texts that take no side", ~self._sure(pro), ~self._sample.sided
        )
        if topics.mismatches:
            yield mean_figure(
                "Unsure: texts of every file, under an unrelated question",
                ~self._sure(chance(topics.mismatch_log_odds, topics.mismatch_on_topic)),
                [case.question for case in topics.mismatches],
            )

    def _pair_figures(self, pro: np.ndarray, without_question: np.ndarray) -> Iterator[Figure]:
        if not len(self.pairs):
            return
        first, second = self.pairs.T
        same = self._sample.pro[first] == self._sample.pro[second]
        with_question = both_or_neither(pro[first], pro[second])
        for how, chances in (("with", with_question), ("without", without_question)):
            right = (chances > 0.5) == same[: len(chances)]
            groups = self._questions[first][: len(chances)]
            yield mean_figure(f"Same side: accuracy {how} the question", right, groups)

    def _share(self, name: str, values: np.ndarray, rows: np.ndarray) -> Iterator[Figure]:
        if rows.any():
            yield mean_figure(name, values[rows], self._questions[rows])

    def _sure(self, chances: np.ndarray) -> np.ndarray:
        return np.maximum(chances, 1 - chances) >= self._sure_from
