"""Whether two texts argue the same side, with the question or without it."""

from collections import Counter
from dataclasses import dataclass
from typing import Literal, TypeVar

import numpy as np

from echochamber.panels.legibility import why_cant_tell
from echochamber.panels.linear import sigmoid
from echochamber.panels.stance.figures import same_side_note
from echochamber.panels.stance.judge import (
    FEWEST_WORDS,
    NOT_YES_OR_NO,
    TAKES_NO_SIDE,
    judge_many,
    without_quotes,
)
from echochamber.panels.stance.model import StanceModel
from echochamber.panels.stance.passages import Case, passage, stem
from echochamber.panels.stance.questions import nearest_question
from echochamber.panels.stance.reading import read
from echochamber.text.stopwords import ENGLISH_STOP_WORDS
from echochamber.text.tokens import tokenize

Chance = TypeVar("Chance", float, np.ndarray)

_SURE_FROM = 0.7
_CLAIM_WORDS = 40
_PASSAGE_WORDS = 120
_SUBJECT_WORDS = 2
_CHARACTERS_COMPARED = 5_000
_REASONS = {
    NOT_YES_OR_NO: NOT_YES_OR_NO,
    TAKES_NO_SIDE: "One of the texts does not seem to take a side on this question.",
}


@dataclass(frozen=True)
class SameSide:
    same: float
    label: Literal["same", "different", "unsure"]
    model: str
    reason: str | None
    """Why it is unsure."""
    accuracy_note: str


def same_side(model: StanceModel, a: str, b: str, question: str | None = None) -> SameSide:
    question = question and question.strip()
    note = same_side_note(model.figures, with_question=bool(question))
    for subject, text in (("The first text", a), ("The second text", b)):
        if obstacle := why_cant_tell(text, FEWEST_WORDS, subject):
            return SameSide(0.5, "unsure", model.name, obstacle, note)
    reason = "It is too close to call."
    if question:
        first, second = judge_many(model, question, [a, b], sentences=False)
        same = both_or_neither(first.pro, second.pro)
        reason = _REASONS.get(first.reason or "") or _REASONS.get(second.reason or "") or reason
    else:
        same = float(sigmoid(pair_signals(model, a, b) @ model.calibration.pair_weights))
    if max(same, 1 - same) < _SURE_FROM:
        return SameSide(same, "unsure", model.name, reason, note)
    return SameSide(same, "same" if same > 0.5 else "different", model.name, None, note)


def both_or_neither(first: Chance, second: Chance) -> Chance:
    return first * second + (1 - first) * (1 - second)


def pair_signals(model: StanceModel, a: str, b: str) -> np.ndarray:
    """With no question, three stand in for it. Each gives a sign of agreement, from -1 to 1.

    They are the nearest common question, the words that the texts share, and the other's claim.
    """
    # The order in which the texts are given must not change the answer.
    a, b = sorted(without_quotes(text)[:_CHARACTERS_COMPARED] for text in (a, b))

    def lean(question: str, text: str) -> float:
        nearest = passage(Case(question, text), _PASSAGE_WORDS)
        return 2 * read(model, Case(question, nearest)).pro - 1

    guess, shared = nearest_question(f"{a}\n{b}"), _shared_subject(a, b)
    subject = f"Do you support {shared}?"
    claim_a, claim_b = passage(Case(b, a), _CLAIM_WORDS), passage(Case(a, b), _CLAIM_WORDS)
    return np.array(
        [
            lean(guess, a) * lean(guess, b),
            lean(subject, a) * lean(subject, b) if shared else 0,
            (lean(claim_b, a) + lean(claim_a, b)) / 2,
        ]
    )


def _shared_subject(a: str, b: str) -> str:
    first, second = ([w for w in tokenize(text) if w not in ENGLISH_STOP_WORDS] for text in (a, b))
    ours, theirs = Counter(map(stem, first)), Counter(map(stem, second))
    words = {stem(word): word for word in first if stem(word) in theirs}
    # A longer word is usually a rarer one, and so says more.
    weights = {word: ours[key] * theirs[key] * len(word) for key, word in words.items()}
    strongest = sorted(weights, key=weights.__getitem__, reverse=True)[:_SUBJECT_WORDS]
    return " ".join(word for word in weights if word in strongest)
