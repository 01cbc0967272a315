"""Figures for whole verdicts on labelled threads."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from echochamber.panels.camps.figures import (
    AUTHORS,
    LETTERED_AUTHORS,
    NAMED_AUTHORS,
    RANDOM_AUTHORS,
)
from echochamber.panels.camps.finding import camp_members
from echochamber.panels.camps.model import Verdict
from echochamber.panels.evaluation import Figure
from echochamber.training.camps.debates import Debate
from echochamber.training.camps.scores import Scores
from echochamber.training.metrics import mean_figure


@dataclass(frozen=True)
class Trial:
    debate: Debate
    verdict: Verdict
    own_pro: np.ndarray
    own_disagree: np.ndarray
    """These two are the chances before any rule is applied."""

    @property
    def rightly_named(self) -> bool:
        """Whether more authors fit the camps as they are named than the other way round."""
        return bool(np.sign(self.verdict.answers.pro - 0.5) @ self.debate.sides > 0)


def verdict_figures(trials: Sequence[Trial]) -> Iterator[Figure]:
    yield from _authors(trials).figures(AUTHORS)
    shown = [trial for trial in trials if camp_members(trial.verdict)]
    if found := [bool(camp_members(t.verdict)) for t in trials if {1, -1} <= set(t.debate.sides)]:
        yield mean_figure("Two-sided threads: split found", np.array(found))
    if shown:
        named = np.array([trial.verdict.named for trial in shown])
        right = np.array([trial.rightly_named for trial in shown])
        yield mean_figure("Split threads: called pro and con", named)
        yield mean_figure("Split threads: named rightly, when made to choose", right)
        if named.any():
            yield mean_figure(
                "Split threads: named rightly, where called pro and con", right[named]
            )
            yield _authors([t for t in shown if t.verdict.named]).balanced(NAMED_AUTHORS)
        if not named.all():
            lettered = [trial for trial in shown if not trial.verdict.named]
            yield _authors(lettered, matched=True).balanced(LETTERED_AUTHORS)
            yield _authors(list(map(_shuffled, lettered)), matched=True).balanced(RANDOM_AUTHORS)
    yield from Scores.of(
        [trial.debate.crossings for trial in trials],
        [trial.own_disagree for trial in trials],
        [trial.verdict.answers.disagree for trial in trials],
    ).figures("Replies")


def _shuffled(trial: Trial) -> Trial:
    """Camps of the same sizes, drawn by lot. Matching to sides flatters these too."""
    answers = trial.verdict.answers
    answers = replace(answers, pro=np.random.default_rng(0).permutation(answers.pro))
    return replace(trial, verdict=replace(trial.verdict, answers=answers))


def _authors(trials: Sequence[Trial], *, matched: bool = False) -> Scores:
    """If `matched`, camp A stands for whichever side fits it better."""
    chances = [
        1 - trial.verdict.answers.pro
        if matched and not trial.rightly_named
        else trial.verdict.answers.pro
        for trial in trials
    ]
    return Scores.of([t.debate.sides for t in trials], [t.own_pro for t in trials], chances)
