"""Lessons from unlabelled articles: reports take no side, and a larger model labels columns."""

import logging
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from random import Random

import torch

from echochamber.panels.stance.passages import Case, passage
from echochamber.panels.stance.questions import question_for
from echochamber.training.stance.corpus import Article
from echochamber.training.stance.lessons import LESSON_WORDS, Lesson, at_most, taught
from echochamber.training.stance.pretrained import TEACHER

log = logging.getLogger(__name__)

_QUOTATION = re.compile(r"“[^”]*”|\"[^\"]*\"")
_ATTRIBUTION = re.compile(r"\b(?:said|told|according to)\b")
_OWN_VOICE = re.compile(r"\b(?:I|[Ww]e|[Oo]ur|should|must|ought)\b")
_REPORT_ATTRIBUTIONS_PER_WORD = 0.012
_COLUMN_ATTRIBUTIONS_PER_WORD = 0.003
_COLUMN_VOICE_PER_WORD = 0.005
_MOST_OF_A_QUESTION = 30
_MOST_COLUMNS = 400
_MOST_REPORTS = 550
_TEACHER_SURE_FROM = 3.0
_TEACHER_DOUBT = 0.1


def news_lessons(articles: Sequence[Article]) -> list[Lesson]:
    random = Random(0)
    reports = _cases([a for a in articles if _is_report(a.text)], random)
    columns = _cases([a for a in articles if _is_column(a.text)], random)
    attributed = [case for case in reports if _ATTRIBUTION.search(case.text)]
    lessons = [
        taught(case, None, random, turn=random.random() < 0.5)
        for case in at_most(_MOST_REPORTS, attributed, random)
    ]
    for case, pro in _labelled(at_most(_MOST_COLUMNS, columns, random)):
        lessons += [taught(case, pro, random, turn=t, doubt=_TEACHER_DOUBT) for t in (False, True)]
    return lessons


def _is_report(text: str) -> bool:
    attributed = _rate(_ATTRIBUTION, text) > _REPORT_ATTRIBUTIONS_PER_WORD
    return attributed and _rate(_OWN_VOICE, text) < _COLUMN_VOICE_PER_WORD


def _is_column(text: str) -> bool:
    voiced = _rate(_OWN_VOICE, text) > _COLUMN_VOICE_PER_WORD
    return voiced and _rate(_ATTRIBUTION, text) < _COLUMN_ATTRIBUTIONS_PER_WORD


def _rate(pattern: re.Pattern[str], text: str) -> float:
    return len(pattern.findall(_QUOTATION.sub("", text))) / (1 + text.count(" "))


def _cases(articles: Sequence[Article], random: Random) -> list[Case]:
    by_question: defaultdict[str, list[Case]] = defaultdict(list)
    for article in articles:
        if found := question_for(article.title, ""):
            text = article.text if found.own else f"{article.title}.\n{article.text}"
            case = Case(found.question, passage(Case(found.question, text), LESSON_WORDS))
            by_question[found.question].append(case)
    return [c for own in by_question.values() for c in at_most(_MOST_OF_A_QUESTION, own, random)]


def _labelled(cases: Sequence[Case]) -> Iterator[tuple[Case, bool]]:
    """Only those on which the teacher, asked both ways, clearly prefers one answer."""
    if not cases:
        return
    log.info("Labelling %d columns with %s", len(cases), TEACHER.name)
    model, tokenizer = TEACHER.load()
    for case in cases:
        views = [f'The author answers {a} to the question "{case.question}"' for a in ("yes", "no")]
        inputs = tokenizer([case.text] * 2, views, padding=True, return_tensors="pt")
        with torch.inference_mode():
            entailed, not_entailed = model(**inputs).logits.T
        yes, no = (entailed - not_entailed).tolist()
        if abs(yes - no) > _TEACHER_SURE_FROM:
            yield case, yes > no
