"""The question that a post is about: its own, or the nearest of some common ones."""

import re
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np

from echochamber.panels.legibility import why_cant_tell
from echochamber.panels.stance.passages import is_asked, tidy_question
from echochamber.panels.stance.word_vectors import Subject, word_vectors
from echochamber.text.tokens import tokenize

NEAR_ENOUGH = 0.55

_OPENING_CHARACTERS = 1500
_TITLE_WORDS = range(3, 41)
_CHANGE_MY_VIEW = re.compile(r"^\W*cmv\b\W*|[\s,.:;(\[-]*\b(?:cmv|change my view)\W*$", re.I)
_LABEL = re.compile(r"^(?:ask hn|(?:unpopular )?opinion|editorial|op-ed|debate)\s*[:|]\s*", re.I)
_WHY = re.compile(r"^(?:here['’]s )?why\s+", re.I)
_YES_OR_NO = re.compile(
    r"(?:^|[:,.] )(?:should|is|are|was|were|do|does|did|can|could|will|would|has|have|must)"
    r"(?:n['’]t)? (?!(?:you|i|anyone|anybody|someone|this|these|my|your)\b)[^:.?]+\?$",
    re.I,
)
_OPEN_QUESTION = re.compile(r"(?:how|what|who|where|when|which)\b", re.I)
_OUGHT = re.compile(r"\w (?:should|shouldn['’]t|must|ought to) \w", re.I)
_VERDICT = re.compile(
    r"""\w\ (?:is|are|isn['’]t|aren['’]t|was|were)\ (?:(?:not|an?|the|very|still|morally)\ )*
    (?:good|bad|better|worse|wrong|harmful|dangerous|immoral|unethical|(?:un)?fair|(?:un)?justified
      |(?:un)?necessary|overrated|useless|obsolete|mistake|myth|scam|failure|waste|worth|evil)\b
    | ^it['’]s\ time\ to\b | ^i\ (?:think|believe)\b | \bmore\ harm\ than\ good\b""",
    re.I | re.VERBOSE,
)
_PERSONAL = re.compile(r"\b(?:my|me|your?|he|she|this|says?|said)\b", re.I)


@dataclass(frozen=True)
class SuggestedQuestion:
    question: str
    own: bool
    """Taken from the title, and not from the list of common questions."""


def common_questions() -> list[str]:
    return Path(__file__).with_name("questions.txt").read_text(encoding="utf-8").splitlines()


def question_for(title: str, text: str) -> SuggestedQuestion | None:
    opening = f"{title}\n{text[:_OPENING_CHARACTERS]}"
    if why_cant_tell(opening, fewest_words=2):
        return None
    if own := _debatable(tidy_question(title)):
        return SuggestedQuestion(own, own=True)
    question, nearness = nearest_question(opening)
    return SuggestedQuestion(question, own=False) if nearness >= NEAR_ENOUGH else None


def nearest_question(text: str) -> tuple[str, float]:
    """With a nearness up to 1: half for the drift of the text, half for the question's words."""
    subject = word_vectors().subject(text)
    questions, subjects = _common_subjects()
    drifts = np.array([common.direction for common in subjects]) @ subject.direction
    nearness = {
        questions[index]: float(drifts[index] + subjects[index].share_in(subject)) / 2
        for index in np.argsort(-drifts, kind="stable")[:10]
    }
    return max(nearness.items(), key=lambda entry: entry[1])


@cache
def _common_subjects() -> tuple[list[str], list[Subject]]:
    questions = common_questions()
    return questions, list(map(word_vectors().subject, questions))


def _debatable(title: str) -> str | None:
    """The title without its labels, if one can be for or against it."""
    view, marks = _CHANGE_MY_VIEW.subn("", title)
    view = _LABEL.sub("", view)
    if len(tokenize(view)) not in _TITLE_WORDS:
        return None
    if marks:
        return view
    if is_asked(view):
        return view if _YES_OR_NO.search(view) else None
    view = _WHY.sub("", view)
    if _OPEN_QUESTION.match(view) or _PERSONAL.search(view):
        return None
    return view[0].upper() + view[1:] if _OUGHT.search(view) or _VERDICT.search(view) else None
