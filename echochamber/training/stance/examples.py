"""What training fits and tests on: a sample of the arguments, folds, mismatches and pairs."""

import random
import zlib
from collections import Counter, defaultdict
from collections.abc import Sequence

import numpy as np

from echochamber.errors import InputError
from echochamber.panels.stance.passages import Case, is_asked
from echochamber.panels.stance.word_vectors import word_vectors
from echochamber.text.tokens import tokenize
from echochamber.training.stance.arguments import Argument

FOLDS = 5

_FEWEST_QUESTIONS = 3
_UNRELATED_COSINE = 0.25


def sample(arguments: Sequence[Argument], most_asked: int, most_claimed: int) -> list[Argument]:
    """From each file, taking its questions in turn. A file of claims has its own limit."""
    files = defaultdict(list)
    for argument in _shuffled(arguments):
        files[argument.source].append(argument)
    chosen = []
    for _, members in sorted(files.items()):
        asked = np.mean([is_asked(argument.case.question) for argument in members]) > 0.5
        chosen += _in_turns(members)[: most_asked if asked else most_claimed]
    return chosen


def question_folds(arguments: Sequence[Argument]) -> np.ndarray:
    """The same question, however it is capitalised, is always in the same fold."""
    questions = [" ".join(tokenize(argument.case.question)) for argument in arguments]
    distinct = sorted(set(questions), key=_checksum)
    sided = {
        q for q, argument in zip(questions, arguments, strict=True) if argument.pro is not None
    }
    if len(sided) < _FEWEST_QUESTIONS or not {True, False} <= {a.pro for a in arguments}:
        raise InputError(
            f"Need both pro and con arguments, on at least {_FEWEST_QUESTIONS} questions."
        )
    distinct.sort(key=sided.__contains__, reverse=True)
    fold_of = {question: number % FOLDS for number, question in enumerate(distinct)}
    return np.array([fold_of[question] for question in questions])


def mismatches(arguments: Sequence[Argument], folds: np.ndarray, most: int) -> dict[Case, int]:
    """Texts under an unrelated question of their own fold, with that fold."""
    draw = random.Random(0)
    found: dict[Case, int] = {}
    for index in draw.sample(range(len(arguments)), len(arguments)):
        own = arguments[index].case
        other = arguments[draw.choice(np.flatnonzero(folds == folds[index]))].case.question
        first, second = (word_vectors().subject(q).direction for q in (own.question, other))
        if first @ second < _UNRELATED_COSINE:
            found[Case(other, own.text)] = folds[index]
        if len(found) == most:
            break
    return found


def pairs(arguments: Sequence[Argument], among: np.ndarray) -> np.ndarray:
    """Rows of two indices with one question: in turn on the same side and on different sides."""
    members = defaultdict(list)
    for index in among:
        members[arguments[index].case.question, arguments[index].pro].append(index)
    draw = random.Random(0)
    found: list[tuple[int, int]] = []
    for index in draw.sample(list(among), len(among)):
        question, pro = arguments[index].case.question, arguments[index].pro
        allies = [other for other in members[question, pro] if other != index]
        opponents = members[question, not pro]
        if allies and opponents:
            found.append((index, draw.choice(opponents if len(found) % 2 else allies)))
    return np.array(found, int).reshape(-1, 2)


def _shuffled(arguments: Sequence[Argument]) -> list[Argument]:
    return sorted(arguments, key=lambda argument: _checksum(argument.case.text))


def _in_turns(arguments: list[Argument]) -> list[Argument]:
    taken: Counter[str] = Counter()

    def turn(argument: Argument) -> int:
        taken[argument.case.question] += 1
        return taken[argument.case.question]

    return sorted(arguments, key=turn)


def _checksum(text: str) -> int:
    return zlib.crc32(text.encode(errors="ignore"))
