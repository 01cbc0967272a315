"""The part of a text that bears on a question."""

import re
import textwrap
from typing import NamedTuple

from echochamber.text.sentences import split_sentences
from echochamber.text.stopwords import ENGLISH_STOP_WORDS
from echochamber.text.tokens import tokenize

_STEM_LETTERS = 5
_LONGEST_SENTENCE = 600
_NEIGHBOUR_SHARE = 0.3
CHANGE_MY_VIEW = re.compile(r"^\W*cmv\b\W*|[\s,.:;(\[-]*\b(?:cmv|change my view)\W*$", re.I)
_TAGLINE = re.compile(r"(?<=\?)\s+[-–—|]\s.*")


class Case(NamedTuple):
    question: str
    text: str


def tidy_question(question: str) -> str:
    """On one line, and without a forum's tag, or the site name that follows it in a page title."""
    return _TAGLINE.sub("", CHANGE_MY_VIEW.sub("", " ".join(question.split())))


def is_asked(question: str) -> bool:
    """A question proper, as against a claim such as "Zoos should close"."""
    return question.endswith("?")


def stem(word: str) -> str:
    """Crude, but it joins "legal" to "legalize" and "gun" to "guns" at no cost."""
    return (word.removesuffix("s") if len(word) > 3 else word)[:_STEM_LETTERS]


def subject_stems(text: str) -> list[str]:
    return [stem(word) for word in tokenize(text) if word not in ENGLISH_STOP_WORDS]


def relevant_sentences(question: str, text: str, max_words: int) -> list[str]:
    """The sentences nearest the question that fit in `max_words`, in the text's order."""
    return _most_relevant(question, _sentences(text), max_words)


def passage(case: Case, max_words: int) -> str:
    return " ".join(relevant_sentences(*case, max_words))


def passages(case: Case, max_words: int, most: int) -> list[list[str]]:
    """The sentences nearest the question, then the next nearest while they name its subject."""
    left, stems = list(dict.fromkeys(_sentences(case.text))), set(subject_stems(case.question))
    found: list[list[str]] = []
    while left and len(found) < most:
        sentences = _most_relevant(case.question, left, max_words)
        if found and stems.isdisjoint(subject_stems(" ".join(sentences))):
            break
        found.append(sentences)
        left = [sentence for sentence in left if sentence not in sentences]
    return found


def _sentences(text: str) -> list[str]:
    return [piece for sentence in split_sentences(text) for piece in _pieces(sentence)]


def _most_relevant(question: str, sentences: list[str], max_words: int) -> list[str]:
    lengths = [len(sentence.split()) for sentence in sentences]
    if sum(lengths) <= max_words:
        return sentences
    stems = set(subject_stems(question))
    hits = [0, *(sum(map(sentence.lower().__contains__, stems)) for sentence in sentences), 0]
    # "It has failed" counts for something when the sentence before it names the subject.
    relevance = [
        own + _NEIGHBOUR_SHARE * (before + after)
        for before, own, after in zip(hits, hits[1:], hits[2:], strict=False)
    ]
    chosen: list[int] = []
    for index in sorted(range(len(sentences)), key=relevance.__getitem__, reverse=True):
        if lengths[index] <= max_words or not chosen:
            chosen.append(index)
            max_words -= lengths[index]
    return [sentences[index] for index in sorted(chosen)]


def _pieces(sentence: str) -> list[str]:
    """Text with no full stops must still be small enough to choose from."""
    if len(sentence) <= _LONGEST_SENTENCE:
        return [sentence]
    return textwrap.wrap(
        sentence, _LONGEST_SENTENCE // 2, expand_tabs=False, replace_whitespace=False
    )
