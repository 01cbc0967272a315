"""What the bundled model sees: how a text speaks of the question's subject, whatever it is.

The subject's own words are masked, so that "zoos are cruel" teaches about "tariffs are cruel".
Each style of question has its own block of columns, because the same praise is pro for "allow
zoos" and con for "abolish zoos".
"""

from collections.abc import Sequence
from functools import lru_cache

import numpy as np
from scipy import sparse

from echochamber.panels.stance.grams import WordStream, combine, hash_features, key
from echochamber.panels.stance.passages import Case, is_asked, passage, stem, subject_stems
from echochamber.panels.stance.wording import CURB, HARM, NEGATIONS, polarity
from echochamber.text.stopwords import ENGLISH_STOP_WORDS
from echochamber.text.tokens import tokenize

PASSAGE_WORDS = 300
STYLES = [(asked, sign) for asked in (False, True) for sign in (1, -1)]
"""Whether the question is asked or claimed, and its polarity."""

HASH_BITS = 18
_WORD_LETTERS = 6


def word_features(cases: Sequence[Case]) -> sparse.csr_array:
    stream = WordStream([_shortened(case) for case in cases])
    styles = np.array([_style(case.question) for case in cases], int)
    turns = [
        stream.where(is_a) for is_a in (NEGATIONS.__contains__, CURB.fullmatch, HARM.fullmatch)
    ]
    grams = hash_features(_grams(stream, cases, turns), len(cases), HASH_BITS)
    block = sparse.hstack([grams, _rates(stream, turns)], format="csr")
    width = block.shape[1]
    columns = block.indices + width * np.repeat(styles, np.diff(block.indptr))
    return sparse.csr_array(
        (block.data, columns, block.indptr), shape=(len(cases), width * len(STYLES))
    )


def _shortened(case: Case) -> str:
    return case.text if case.text.count(" ") < PASSAGE_WORDS else passage(case, PASSAGE_WORDS)


@lru_cache(maxsize=1024)
def _style(question: str) -> int:
    return STYLES.index((is_asked(question), polarity(tokenize(question))))


def _grams(
    stream: WordStream, cases: Sequence[Case], turns: list[np.ndarray]
) -> list[tuple[np.ndarray, np.ndarray]]:
    negations, curbs, harms = turns
    echoes = _echoes(stream, cases)
    keys = stream.keys(lambda word: word[:_WORD_LETTERS])
    keys[echoes & ~harms] = key("SUBJECT")
    keys[curbs] = key("CURB")
    keys[negations] = key("NOT")
    scope = stream.after(negations) + 2 * stream.after(curbs)
    scoped, kinds = combine(scope, keys), scope + 4 * curbs + 8 * harms
    words = ~stream.breaks
    said_of_subject = stream.after(echoes) & words & ~echoes
    return [
        (stream.rows[words], scoped[words]),
        (stream.rows[harms], combine(scope[harms], key("HARM"))),
        (stream.rows[echoes], combine(kinds[echoes], key("ECHO"))),
        (stream.rows[said_of_subject], combine(scoped[said_of_subject], key("PREDICATE"))),
        stream.pairs(keys),
    ]


def _echoes(stream: WordStream, cases: Sequence[Case]) -> np.ndarray:
    """Whether each word is one of its own question's."""
    questions = dict.fromkeys(case.question for case in cases)
    number_of = {question: number for number, question in enumerate(questions)}
    asked = [
        number << 32 | int(key(subject))
        for question, number in number_of.items()
        for subject in subject_stems(question)
    ]
    numbers = np.array([number_of[case.question] for case in cases], np.int64)
    said = numbers[stream.rows] << 32 | stream.keys(stem).astype(np.int64)
    return np.isin(said, asked) & ~stream.where(ENGLISH_STOP_WORDS.__contains__)


def _rates(stream: WordStream, turns: list[np.ndarray]) -> sparse.csr_array:
    rates = [np.sqrt(stream.count(marked) / (stream.lengths + 10)) for marked in turns]
    return sparse.csr_array(np.column_stack([*rates, np.full(len(stream.lengths), 0.3)]))
