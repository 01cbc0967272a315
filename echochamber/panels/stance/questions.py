"""The question that a post is about: its own, or the nearest of some common ones.

Each line of `questions.txt` is a model-written question, then the words and phrases that cue it.
"""

import re
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from echochamber.errors import InputError
from echochamber.panels.legibility import why_cant_tell
from echochamber.panels.stance.judge import NOT_YES_OR_NO, checked_question
from echochamber.panels.stance.passages import CHANGE_MY_VIEW, is_asked, tidy_question
from echochamber.panels.stance.question_forms import has_two_sides
from echochamber.panels.word_vectors import subject_of
from echochamber.text.lexicon import Lexicon
from echochamber.text.tokens import tokenize

_OPENING_CHARACTERS = 2000
_CHARACTERS_PER_MENTION = 800
_TITLE_MENTION = 3
_PLURAL_ENDING = re.compile(r"s(?![a-z])")

_SHARE_OF_A_SUBJECT = 0.7
_ALIKE_FROM = 0.4
# They say what is asked about a subject, and nothing of which subject it is.
_FRAMING_WORDS = frozenset(
    """abolished allowed bad ban banned believe better feel good illegal kept legal legalized looser
    raised required stricter think worse wrong""".split()  # noqa: SIM905
)

_TITLE_WORDS = range(3, 41)
_LABEL = re.compile(r"^(?:ask hn|(?:unpopular )?opinion|editorial|op-ed|debate)\s*[:|]\s*", re.I)
_WHY = re.compile(r"^(?:here['’]s )?why\s+", re.I)
_YES_OR_NO = re.compile(
    r"(?:^|[:,.] )(?:should|is|are|was|were|do|does|did|can|could|will|would|has|have|must)"
    r"(?:n['’]t)? (?!(?:you|i|anyone|anybody|someone|this|these|my|your)\b)[^:.?]+\?$",
    re.I,
)
_OPEN_QUESTION = re.compile(r"(?:how|what|who|where|when|which)\b", re.I)
_OUGHT = re.compile(
    r"\w(?<!\ba) (?:should|shouldn['’]t|must|ought|(?:has|have|needs?) to be) \w", re.I
)
_VERDICT = re.compile(
    r"""\w\ (?:is|are|isn['’]t|aren['’]t|was|were)\ (?:(?:not|an?|the|very|still|morally)\ )*
    (?:good|bad|better|worse|wrong|harmful|dangerous|immoral|unethical|(?:un)?fair|(?:un)?justified
      |(?:un)?necessary|overrated|useless|obsolete|mistake|myth|scam|failure|waste|evil
      |beneficial|justifiable|legitimate|acceptable|human\ right|more\ important)\b
    | ^it(?:['’]s|\ is)\ time\ to\b | ^this\ house\b
    | ^(?:ban|abolish|legali[sz]e|repeal)\ (?!on\b|of\b) | \bmore\ harm\ than\ good\b""",
    re.I | re.VERBOSE,
)
_PERSONAL = re.compile(
    r"\b(?:my|me|your?|he|she|it(?!['’]s time| is time)|this(?! house)|says?|said)\b", re.I
)


@dataclass(frozen=True)
class SuggestedQuestion:
    question: str
    own: bool
    """Taken from the title, and not from the list of common questions."""


@dataclass(frozen=True)
class _CommonQuestions:
    questions: list[str]
    cues: Lexicon

    def mentions(self, title: str, text: str) -> dict[str, int]:
        """Of each question's cue words. Those in the title count extra."""
        in_title, in_text = (self.cues.count(_singular_words(part)) for part in (title, text))
        return {q: _TITLE_MENTION * in_title[q] + in_text[q] for q in self.questions}

    def nearest(self, title: str, text: str) -> tuple[str, int]:
        return max(self.mentions(title, text).items(), key=lambda entry: entry[1])


def common_questions() -> list[str]:
    return list(_common().questions)


def question_for(title: str, text: str) -> SuggestedQuestion | None:
    opening = text[:_OPENING_CHARACTERS]
    if why_cant_tell(f"{title}\n{opening}", fewest_words=2):
        return None
    if own := _debatable(title):
        return SuggestedQuestion(own, own=True)
    question, mentions = _common().nearest(title, opening)
    return SuggestedQuestion(question, own=False) if mentions >= _mentions_needed(opening) else None


def answerable(question: str) -> str:
    """Tidied, or refused with the reason."""
    question = checked_question(question)
    if not has_two_sides(question):
        raise InputError(NOT_YES_OR_NO)
    return question


def is_answerable(question: str) -> bool:
    try:
        return bool(answerable(question))
    except InputError:
        return False


def is_about(question: str, title: str, text: str) -> bool:
    """Whether the question's subject is the text's, and not just mentioned in it."""
    opening = text[:_OPENING_CHARACTERS]
    if question in _common().questions:
        return _common().mentions(title, opening)[question] >= _mentions_needed(opening)
    named = " ".join(word for word in tokenize(question) if word not in _FRAMING_WORDS)
    asked, told = subject_of(named), subject_of(f"{title}\n{title}\n{opening}")
    return asked.share_in(told) >= _SHARE_OF_A_SUBJECT and asked.likeness(told) >= _ALIKE_FROM


def nearest_question(text: str) -> str:
    """However far off it is."""
    return _common().nearest("", text)[0]


@cache
def _common() -> _CommonQuestions:
    lines = Path(__file__).with_name("questions.txt").read_text(encoding="utf-8").splitlines()
    cues = dict(line.split(" | ") for line in lines)
    singular = {question: _PLURAL_ENDING.sub("", words) for question, words in cues.items()}
    return _CommonQuestions(list(cues), Lexicon(singular))


def _mentions_needed(opening: str) -> int:
    return 1 + len(opening) // _CHARACTERS_PER_MENTION


def _singular_words(text: str) -> list[str]:
    return [word.removesuffix("s") for word in tokenize(text)]


def _debatable(title: str) -> str | None:
    """The title without its labels, if one can be for or against it."""
    view = _LABEL.sub("", tidy_question(title))
    if len(tokenize(view)) not in _TITLE_WORDS:
        return None
    if CHANGE_MY_VIEW.search(title):
        return view
    if is_asked(view):
        return view if _YES_OR_NO.search(view) else None
    view = _WHY.sub("", view)
    if _OPEN_QUESTION.match(view) or _PERSONAL.search(view):
        return None
    return view[0].upper() + view[1:] if _OUGHT.search(view) or _VERDICT.search(view) else None
