"""Calibrating and measuring a stance model, through the calls that the panels make."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import pairwise
from random import Random

import numpy as np

from echochamber.errors import InputError
from echochamber.panels.evaluation import Evaluation, Figure
from echochamber.panels.stance import StanceModel, judge_many, same_side
from echochamber.panels.stance.figures import (
    ACCURACY,
    ACCURACY_WHEN_ANSWERING,
    ANSWERED,
    SAME_SIDE,
    SIDE,
)
from echochamber.panels.stance.model import Calibration
from echochamber.panels.stance.passages import Case, is_asked, subject_stems
from echochamber.panels.stance.reading import read
from echochamber.panels.stance.same_side_judge import pair_signals
from echochamber.training.logistic import fit_logistic
from echochamber.training.metrics import calibration_error, mean_figure
from echochamber.training.stance.arguments import Argument
from echochamber.training.stance.lessons import at_most
from echochamber.training.stance.pairs import balanced_pairs
from echochamber.training.stance.rewording import turned

UNCALIBRATED = Calibration(scales=[1, 1], pair_weights=[1, 1, 1])

_MOST_OF_THE_MAIN_FILE = 1000
_MOST_OF_ANOTHER_FILE = 250
_MOST_PAIRS_WITHOUT_QUESTION = 240


def calibrate(uncalibrated: StanceModel, arguments: Sequence[Argument]) -> Calibration:
    files = _sided_by_file(arguments)
    sided = [argument for own in files.values() for argument in own]
    readings = [read(uncalibrated, argument.case) for argument in sided]
    asked = np.array([is_asked(argument.case.question) for argument in sided])
    scales = fit_logistic(
        np.column_stack([~asked, asked]) * [[reading.log_odds] for reading in readings],
        np.array([argument.pro for argument in sided]),
        prior=1,
        importance=np.array([reading.takes_side for reading in readings]),
    )
    pairs = balanced_pairs(next(iter(files.values())))[:_MOST_PAIRS_WITHOUT_QUESTION]
    signals = np.array([pair_signals(uncalibrated, a.case.text, b.case.text) for a, b in pairs])
    same = np.array([a.pro == b.pro for a, b in pairs])
    weights = fit_logistic(signals.reshape(-1, 3), same, prior=1)
    return Calibration(scales.tolist(), weights.tolist())


def measure(model: StanceModel, arguments: Sequence[Argument]) -> Evaluation:
    (name, main), *others = _sided_by_file(arguments).items()
    pairs = balanced_pairs(main)
    blind = pairs[:_MOST_PAIRS_WITHOUT_QUESTION]
    sideless = at_most(_MOST_OF_ANOTHER_FILE, [a for a in arguments if a.pro is None], Random(0))
    figures = [
        *_side_figures(model, main, ""),
        *_turn_figures(model, main),
        *_pair_figures(model, pairs, with_question=True),
        *_pair_figures(model, blind, with_question=False),
        *_unsure_figures(model, "texts that take no side", [a.case for a in sideless]),
        *_unsure_figures(model, "texts under an unrelated question", _mismatched(main)),
        *(figure for file, own in others for figure in _side_figures(model, own, f" ({file})")),
    ]
    method = (
        "Measured on questions that the model was neither trained nor calibrated on. Figures that "
        f"name no file are for {name}: {len(main):,} arguments on "
        f"{len({a.case.question for a in main}):,} questions, {len(pairs):,} balanced pairs, and "
        f"{len(blind):,} of those pairs without their question. At most "
        f"{_MOST_OF_ANOTHER_FILE} texts are drawn from each other file."
    )
    return Evaluation(method, figures)


def _sided_by_file(arguments: Sequence[Argument]) -> dict[str, list[Argument]]:
    """The main file, which has the most questions proper, comes first."""
    sided = [argument for argument in arguments if argument.pro is not None]
    if not sided:
        raise InputError("There are no pro or con texts on questions that the model has not seen.")
    asked = Counter(argument.source for argument in sided if is_asked(argument.case.question))
    files = sorted(dict.fromkeys(argument.source for argument in sided), key=lambda f: -asked[f])
    return {
        file: at_most(
            _MOST_OF_ANOTHER_FILE if place else _MOST_OF_THE_MAIN_FILE,
            [argument for argument in sided if argument.source == file],
            Random(0),
        )
        for place, file in enumerate(files)
    }


def _judged(model: StanceModel, cases: Sequence[Case]) -> tuple[np.ndarray, np.ndarray]:
    """The chance of pro, and whether a side is named."""
    stances = [judge_many(model, question, [text], sentences=False)[0] for question, text in cases]
    return np.array([s.pro for s in stances]), np.array([s.label != "unsure" for s in stances])


def _side_figures(model: StanceModel, own: Sequence[Argument], where: str) -> Iterator[Figure]:
    pro, answered = _judged(model, [argument.case for argument in own])
    truth = np.array([argument.pro for argument in own])
    questions = np.array([argument.case.question for argument in own])
    yield from _answer_figures(f"{SIDE}{where}", (pro > 0.5) == truth, answered, questions)
    if not where:
        yield Figure(f"{SIDE}: always the commoner side", max(truth.mean(), 1 - truth.mean()))
        yield Figure(f"{SIDE}: calibration error", calibration_error(truth, pro))


def _answer_figures(
    heading: str, right: np.ndarray, answered: np.ndarray, questions: np.ndarray
) -> Iterator[Figure]:
    yield mean_figure(f"{heading}: {ACCURACY}", right, questions)
    yield mean_figure(f"{heading}: {ANSWERED}", answered, questions)
    if answered.any():
        name = f"{heading}: {ACCURACY_WHEN_ANSWERING}"
        yield mean_figure(name, right[answered], questions[answered])


def _turn_figures(model: StanceModel, arguments: Sequence[Argument]) -> Iterator[Figure]:
    random = Random(0)
    rows = [(a, other) for a in arguments if (other := turned(a.case.question, random))]
    if not rows:
        return
    pro, answered = _judged(model, [a.case for a, _ in rows])
    pro_after, answered_after = _judged(model, [Case(other, a.case.text) for a, other in rows])
    questions = np.array([a.case.question for a, _ in rows])
    right = (pro_after < 0.5) == [a.pro for a, _ in rows]
    yield from _answer_figures("Question turned round", right, answered_after, questions)
    turns, both = (pro > 0.5) != (pro_after > 0.5), answered & answered_after
    yield mean_figure("Turns with the question: when made to choose", turns, questions)
    if both.any():
        name = "Turns with the question: where it answers both"
        yield mean_figure(name, turns[both], questions[both])


def _pair_figures(
    model: StanceModel, pairs: Sequence[tuple[Argument, Argument]], *, with_question: bool
) -> Iterator[Figure]:
    answers = [
        same_side(model, a.case.text, b.case.text, a.case.question if with_question else None)
        for a, b in pairs
    ]
    if answers:
        yield from _answer_figures(
            SAME_SIDE[with_question],
            np.array([answer.same > 0.5 for answer in answers])
            == [a.pro == b.pro for a, b in pairs],
            np.array([answer.label != "unsure" for answer in answers]),
            np.array([a.case.question for a, _ in pairs]),
        )


def _unsure_figures(model: StanceModel, what: str, cases: Sequence[Case]) -> Iterator[Figure]:
    if cases:
        unsure = ~_judged(model, cases)[1]
        yield mean_figure(f"Unsure: {what}", unsure, [case.question for case in cases])


def _mismatched(arguments: Sequence[Argument]) -> list[Case]:
    cases = [argument.case for argument in arguments]
    return [
        Case(other.question, own.text)
        for own, other in pairwise(cases)
        if set(subject_stems(own.question)).isdisjoint(subject_stems(other.question))
    ][:_MOST_OF_ANOTHER_FILE]
