"""Pro, con or unsure: a model's score, with the checks that stop it from guessing."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np

from echochamber.errors import InputError
from echochamber.panels.legibility import why_cant_tell
from echochamber.panels.linear import sigmoid
from echochamber.panels.stance.model import StanceModel
from echochamber.panels.stance.passages import Case, tidy_question
from echochamber.panels.stance.question_forms import has_two_sides
from echochamber.panels.stance.topic import topic_signals
from echochamber.text.own_words import QUOTED_LINE, blank
from echochamber.text.tokens import tokenize

FEWEST_WORDS = 3
OFF_TOPIC = "The text does not seem to be about this question."
NOT_YES_OR_NO = "Only a claim, or a question that can be answered yes or no, has sides."
TOO_CLOSE = "The text does not come down clearly on one side."

# The gate is sometimes wrong, so a lean is muted and not erased.
_OFF_TOPIC_SHARE = 0.1
_LONGEST_QUESTION = 500
_MOST_SENTENCES = 3


@dataclass(frozen=True)
class Stance:
    pro: float
    label: Literal["pro", "con", "unsure"]
    model: str
    sentences: list[str]
    """Those that decided it, weightiest first, each exactly as in the text. Empty when unsure."""
    reason: str | None
    """Why it is unsure."""


def judge_stance(model: StanceModel, question: str, text: str) -> Stance:
    return judge_many(model, question, [text])[0]


def judge_many(model: StanceModel, question: str, texts: Sequence[str]) -> list[Stance]:
    question = checked_question(question)
    if not has_two_sides(question):
        return [Stance(0.5, "unsure", model.name, [], NOT_YES_OR_NO) for _ in texts]
    cases = [Case(question, without_quotes(text)) for text in texts]
    obstacles = {case: why_cant_tell(case.text, FEWEST_WORDS) for case in cases}
    legible = [case for case, obstacle in obstacles.items() if obstacle is None]
    log_odds = model.log_odds(legible)
    on_topic = topic_signals(legible, log_odds) @ model.calibration.topic_weights > 0
    stances = {
        case: _verdict(model, case, float(pro), bool(relevant))
        for case, pro, relevant in zip(legible, chance(log_odds, on_topic), on_topic, strict=True)
    }
    return [
        stances.get(case) or Stance(0.5, "unsure", model.name, [], obstacles[case])
        for case in cases
    ]


def chance(log_odds: np.ndarray, on_topic: np.ndarray) -> np.ndarray:
    return sigmoid(np.where(on_topic, log_odds, _OFF_TOPIC_SHARE * log_odds))


def checked_question(question: str) -> str:
    question = tidy_question(question)
    if not tokenize(question):
        raise InputError("The question has no words in it.")
    if len(question) > _LONGEST_QUESTION:
        raise InputError(f"The question is longer than {_LONGEST_QUESTION} characters.")
    return question


def without_quotes(text: str) -> str:
    """A line marked with `>` is somebody else's view, unless the text is nothing else."""
    return blank(text, QUOTED_LINE).strip() or text


def _verdict(model: StanceModel, case: Case, pro: float, on_topic: bool) -> Stance:
    if not on_topic or max(pro, 1 - pro) < model.calibration.sure_from:
        return Stance(pro, "unsure", model.name, [], TOO_CLOSE if on_topic else OFF_TOPIC)
    weights = model.weigh_sentences(case)
    first, *others = sorted(weights, key=weights.__getitem__, reverse=True)[:_MOST_SENTENCES]
    sentences = [first, *(other for other in others if weights[other] > weights[first] / 2)]
    return Stance(pro, "pro" if pro > 0.5 else "con", model.name, sentences, None)
