"""What to show of each camp: its typical words and its best comment."""

import textwrap
from collections import Counter
from collections.abc import Mapping, Sequence
from math import log, sqrt

from echochamber.panels.camps.thread import Turn
from echochamber.text.stopwords import ENGLISH_STOP_WORDS, FILLER_WORDS
from echochamber.text.tokens import tokenize

_SAY_NOTHING = ENGLISH_STOP_WORDS | FILLER_WORDS
_MOST_WORDS = 6
_DISTINCT_FROM = 1.3
_TURNS_READ = 200
_FULL_ARGUMENT_CHARACTERS = 600
_SAMPLE_CHARACTERS = 320
_WORTH_WITH_QUOTES = 0.6


def typical_words(turns: Sequence[Turn], rivals: Sequence[Turn]) -> list[str]:
    """By log ratio over its standard error, so that neither rare nor shared words win."""
    ours, theirs = _usage(turns), _usage(rivals)
    balance = log((theirs.total() + 1) / (ours.total() + 1))

    def distinctness(word: str) -> float:
        here, there = ours[word] + 1, theirs[word] + 1
        return (log(here / there) + balance) / sqrt(1 / here + 1 / there)

    def is_typical(word: str) -> bool:
        """A small camp can prove nothing, but most of it may repeat what the other never says."""
        is_its_own = 2 * ours[word] > authors and not theirs[word] and comments[word] > 1
        return is_its_own or distinctness(word) > _DISTINCT_FROM

    authors = len({turn.speaker for turn in turns[:_TURNS_READ]})
    comments = Counter(
        word for turn in turns[:_TURNS_READ] for word in set(tokenize(turn.own_text))
    )
    return sorted(filter(is_typical, ours), key=distinctness, reverse=True)[:_MOST_WORDS]


def best_turn(turns: Sequence[Turn], fit: Mapping[str, float]) -> Turn:
    """Well liked, long enough to argue something, and true to its camp. `fit` is by comment id."""

    def merit(turn: Turn) -> float:
        substance = min(len(turn.own_text) / _FULL_ARGUMENT_CHARACTERS, 1)
        liking = 1 + log(1 + max(turn.comment.points or 0, 0))
        # What is left of a comment that quotes often makes no sense alone.
        wholeness = _WORTH_WITH_QUOTES if turn.quotes else 1
        return liking * sqrt(substance) * wholeness * fit[turn.comment.id]

    return max(turns, key=merit)


def sample(turn: Turn) -> str:
    return textwrap.shorten(turn.own_text, _SAMPLE_CHARACTERS, placeholder="…")


def _usage(turns: Sequence[Turn]) -> Counter[str]:
    """How many authors use each word, so that one author's habit is not the camp's."""
    said = dict.fromkeys(
        (turn.speaker, word) for turn in turns[:_TURNS_READ] for word in tokenize(turn.own_text)
    )
    return Counter(word for _, word in said if word not in _SAY_NOTHING)
