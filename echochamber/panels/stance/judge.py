"""Pro, con or unsure: the model's reading, with the checks that stop it from guessing."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from echochamber.errors import InputError
from echochamber.panels.legibility import why_cant_tell
from echochamber.panels.stance.model import StanceModel
from echochamber.panels.stance.passages import Case, tidy_question
from echochamber.panels.stance.question_forms import has_two_sides
from echochamber.panels.stance.reading import deciding_sentences, read
from echochamber.text.own_words import QUOTED_LINE, blank
from echochamber.text.tokens import tokenize

FEWEST_WORDS = 3
SURE_FROM = 0.75
NOT_YES_OR_NO = "Only a claim, or a question that can be answered yes or no, has sides."
TAKES_NO_SIDE = "The text does not seem to take a side on this question."
TOO_CLOSE = "The text does not come down clearly on one side."

_LONGEST_QUESTION = 500


@dataclass(frozen=True)
class Stance:
    pro: float
    label: Literal["pro", "con", "unsure"]
    model: str
    sentences: list[str]
    """Those that decided it, weightiest first, each exactly as in the text. Empty when unsure."""
    reason: str | None
    """Why it is unsure."""
    takes_side: float = 0
    """The chance that the text argues this question at all."""


def judge_stance(model: StanceModel, question: str, text: str) -> Stance:
    return judge_many(model, question, [text])[0]


def judge_many(
    model: StanceModel, question: str, texts: Sequence[str], *, sentences: bool = True
) -> list[Stance]:
    """Without `sentences` it does not look for the deciding ones, which about halves the time."""
    question = checked_question(question)
    return [_judge(model, Case(question, without_quotes(text)), sentences) for text in texts]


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


def _judge(model: StanceModel, case: Case, with_sentences: bool) -> Stance:
    if not has_two_sides(case.question):
        return Stance(0.5, "unsure", model.name, [], NOT_YES_OR_NO)
    if obstacle := why_cant_tell(case.text, FEWEST_WORDS):
        return Stance(0.5, "unsure", model.name, [], obstacle)
    reading = read(model, case)
    pro, takes_side = reading.pro, reading.takes_side
    if max(pro, 1 - pro) < SURE_FROM:
        reason = TOO_CLOSE if takes_side > 0.5 else TAKES_NO_SIDE
        return Stance(pro, "unsure", model.name, [], reason, takes_side)
    sentences = deciding_sentences(model, case.question, reading) if with_sentences else []
    return Stance(pro, "pro" if pro > 0.5 else "con", model.name, sentences, None, takes_side)
