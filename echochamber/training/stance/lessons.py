"""Short labelled passages, in the mix that the model is fine-tuned on."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from random import Random
from statistics import median
from typing import TypeVar

from echochamber.panels.stance.network import CON, NO_SIDE, PRO
from echochamber.panels.stance.passages import Case, is_asked, passage, subject_stems
from echochamber.text.sentences import split_sentences
from echochamber.training.camps.debates import Debate
from echochamber.training.stance.arguments import Argument
from echochamber.training.stance.corpus import OPINIONS, REBUTTALS, Corpus
from echochamber.training.stance.rewording import listed, listed_opposites, reworded, turned

T = TypeVar("T")

# Time goes by the word, so these numbers keep training to about an hour on one core.
LESSON_WORDS = 100
_WORDS_OF_A_SHORT_TEXT = 30
_MOST_SHORT_TEXTS_OF_A_FILE = 7500
_MOST_LONG_TEXTS_OF_A_FILE = 1000
_MOST_SPEECHES_OF_A_SIDE = 550
_SPEECH_WORDS = 80
_PASSAGES_OF_A_SPEECH = 3
_UNRELATED_SHARE = 0.07
_UNRELATED_WORDS = 50
_PLAIN_TEXT_REPEATS = 3

_DOUBT = 0.04
# What an author wrote in a thread does not always show the side that they are on.
_DOUBT_IN_TALK = 0.15
_OPEN_QUESTIONS = ("Who wrote this?", "What is this about?", "Is this text long?", "Hello there")
_LINK = re.compile(r"\(?https?://\S+")


@dataclass(frozen=True)
class Lesson:
    case: Case
    answer: int
    doubt: float = _DOUBT
    """How likely the label is to be wrong."""


def lessons_from(corpus: Corpus, from_news: Sequence[Lesson]) -> list[Lesson]:
    random = Random(0)
    debates = [debate for debate in corpus.debates if debate.question in corpus.taught_topics]
    lessons = [
        *_from_arguments(corpus.part("training"), random),
        *_from_debates(debates, random),
        *from_news,
    ]
    lessons += [*_unrelated(lessons, random), *_plain_texts() * _PLAIN_TEXT_REPEATS]
    held_out = {a.case.question for a in (*corpus.part("calibration"), *corpus.part("test"))}
    barred = {q.lower() for question in held_out for q in (question, *listed_opposites(question))}
    return [lesson for lesson in lessons if lesson.case.question.lower() not in barred]


def taught(
    case: Case, pro: bool | None, random: Random, *, turn: bool, doubt: float = _DOUBT
) -> Lesson:
    """The case under another wording of its question, and under its opposite if `turn`."""
    opposite = turned(case.question, random) if turn else None
    answer = NO_SIDE if pro is None else PRO if pro == (opposite is None) else CON
    return Lesson(Case(opposite or reworded(case.question, random), case.text), answer, doubt)


def at_most(count: int, items: Sequence[T], random: Random) -> list[T]:
    return random.sample(items, min(count, len(items)))


def _from_arguments(arguments: Sequence[Argument], random: Random) -> Iterator[Lesson]:
    by_file: defaultdict[str, list[Argument]] = defaultdict(list)
    for argument in arguments:
        by_file[argument.source].append(argument)
    for source, own in by_file.items():
        short = median(len(a.case.text.split()) for a in own) <= _WORDS_OF_A_SHORT_TEXT
        if not short and median(is_asked(a.case.question) for a in own):
            yield from (lesson for a in own for lesson in _both_ways(a, random))
            continue
        most = _MOST_SHORT_TEXTS_OF_A_FILE if short else _MOST_LONG_TEXTS_OF_A_FILE
        if source in (OPINIONS, REBUTTALS):
            # All of these have one label, so those that can be turned round teach the most.
            own = [a for a in own if turned(a.case.question, random) or random.random() < 0.4]
        doubt = _DOUBT_IN_TALK if source == REBUTTALS else _DOUBT
        for argument in at_most(most, own, random):
            question, text = argument.case
            case = Case(question, passage(Case(question, _LINK.sub("", text)), LESSON_WORDS))
            turn = random.random() < (0.6 if source in (OPINIONS, REBUTTALS) else 0.4)
            yield taught(case, argument.pro, random, turn=turn, doubt=doubt)


def _both_ways(argument: Argument, random: Random) -> Iterator[Lesson]:
    """Paragraphs on real questions are the most like what is asked, so they are read twice."""
    question, text = argument.case
    sentences = split_sentences(text)
    later = " ".join(sentences[len(sentences) // 3 :])
    turn = random.random() < 0.5
    for part, turns in ((text, turn), (later, not turn)):
        case = Case(question, passage(Case(question, part), LESSON_WORDS))
        yield taught(case, argument.pro, random, turn=turns)


def _from_debates(debates: Sequence[Debate], random: Random) -> Iterator[Lesson]:
    """As many from each side of a topic, so that a topic does not give the answer away."""
    passages: defaultdict[str, dict[bool, list[str]]] = defaultdict(lambda: {True: [], False: []})
    for debate in debates:
        for speech, side in zip(debate.thread.speeches, debate.sides, strict=True):
            if side:
                passages[debate.question][bool(side > 0)] += _on_subject(debate.question, speech)
    for question, sides in passages.items():
        count = min(_MOST_SPEECHES_OF_A_SIDE, *map(len, sides.values()))
        for pro, texts in sides.items():
            for text in at_most(count, texts, random):
                turn = random.random() < 0.4
                yield taught(Case(question, text), pro, random, turn=turn, doubt=_DOUBT_IN_TALK)


def _on_subject(question: str, speech: str) -> Iterator[str]:
    left, stems = split_sentences(_LINK.sub("", speech)), set(subject_stems(question))
    for _ in range(_PASSAGES_OF_A_SPEECH):
        text = passage(Case(question, "\n".join(left)), _SPEECH_WORDS)
        if stems.isdisjoint(subject_stems(text)):
            return
        yield text
        left = [sentence for sentence in left if sentence not in text]


def _unrelated(lessons: Sequence[Lesson], random: Random) -> Iterator[Lesson]:
    """Longer texts are drawn more often: a single line may fit many questions."""
    count = int(_UNRELATED_SHARE * len(lessons))
    lengths = [len(lesson.case.text) for lesson in lessons]
    for own in random.choices(lessons, lengths, k=count):
        other = random.choices(lessons, lengths)[0].case.question
        question = random.choice(_OPEN_QUESTIONS) if random.random() < 0.03 else other
        if set(subject_stems(question)).isdisjoint(subject_stems(own.case.question)):
            yield Lesson(Case(question, passage(own.case, _UNRELATED_WORDS)), NO_SIDE)


def _plain_texts() -> list[Lesson]:
    """Model-written recipes, notices and the like, under questions that share their words."""
    return [
        Lesson(Case(question, text), NO_SIDE)
        for *questions, text in listed("plain_texts.txt")
        for question in questions
    ]
