"""Whether two texts argue the same side, with the question or without it."""

from dataclasses import dataclass
from typing import Literal, TypeVar

import numpy as np

from echochamber.panels.legibility import why_cant_tell
from echochamber.panels.linear import sigmoid
from echochamber.panels.stance.judge import FEWEST_WORDS, judge_many, without_quotes
from echochamber.panels.stance.model import StanceModel
from echochamber.panels.stance.passages import Case, passage
from echochamber.panels.stance.questions import nearest_question
from echochamber.panels.stance.word_vectors import word_vectors

Chance = TypeVar("Chance", float, np.ndarray)

_CLAIM_WORDS = 50
_SUBJECT_WORDS = 3
_CHARACTERS_COMPARED = 5_000


@dataclass(frozen=True)
class SameSide:
    same: float
    label: Literal["same", "different", "unsure"]
    model: str
    reason: str | None = None
    """Why it is unsure."""


def same_side(model: StanceModel, a: str, b: str, question: str | None = None) -> SameSide:
    for subject, text in (("The first text", a), ("The second text", b)):
        if obstacle := why_cant_tell(text, FEWEST_WORDS, subject):
            return SameSide(0.5, "unsure", model.name, obstacle)
    if question and question.strip():
        first, second = judge_many(model, question, [a, b])
        same = both_or_neither(first.pro, second.pro)
    else:
        cases = stand_in_cases(without_quotes(a), without_quotes(b))
        signals = pair_signals(model.log_odds(cases))
        same = float(sigmoid(signals @ model.calibration.pair_weights)[0])
    if max(same, 1 - same) < model.calibration.sure_from:
        return SameSide(same, "unsure", model.name, "It is too close to call.")
    return SameSide(same, "same" if same > 0.5 else "different", model.name)


def both_or_neither(first: Chance, second: Chance) -> Chance:
    return first * second + (1 - first) * (1 - second)


def stand_in_cases(a: str, b: str) -> list[Case]:
    """With no question, three stand in for it. Each alone is right about two times in three.

    They are the nearest common question, the words that the texts share, and the other's claim.
    """
    # The order in which the texts are given must not change the answer.
    a, b = sorted((a, b))
    start_a, start_b = a[:_CHARACTERS_COMPARED], b[:_CHARACTERS_COMPARED]
    guess = nearest_question(f"{start_a}\n{start_b}")
    subject = f"I am in favor of {_shared_subject(start_a, start_b)}"
    claim_a = passage(Case(start_b, start_a), _CLAIM_WORDS)
    claim_b = passage(Case(start_a, start_b), _CLAIM_WORDS)
    questions = (guess, guess, subject, subject, claim_b, claim_a)
    return [Case(*case) for case in zip(questions, (a, b) * 3, strict=True)]


def pair_signals(log_odds: np.ndarray) -> np.ndarray:
    """A row per pair, from the log-odds of its stand-in cases."""
    on_guess, on_subject, on_claim = np.tanh(log_odds / 2).reshape(-1, 3, 2).transpose(1, 2, 0)
    return np.column_stack(
        [on_guess.prod(0), on_subject.prod(0), on_claim.sum(0), np.ones(len(log_odds) // 6)]
    )


def _shared_subject(a: str, b: str) -> str:
    first, second = word_vectors().subject(a), word_vectors().subject(b)
    sharing = first.echoes_in(second) ** 2 * first.weights
    strongest = np.argsort(-sharing, kind="stable")[:_SUBJECT_WORDS]
    return " ".join(first.words[index] for index in sorted(strongest))
