"""Axes that a reader types, such as `trump:1 obama:-1`."""

import math
import re
from dataclasses import dataclass
from typing import Self

import numpy as np

from echochamber.errors import InputError
from echochamber.text.counts import WordCounts
from echochamber.text.tokens import tokenize

MOST_WORDS = 30
_LARGEST_WEIGHT = 1e6


@dataclass(frozen=True)
class WordAxis:
    """A weighted sum of relative word frequencies."""

    weights: dict[str, float]

    @classmethod
    def parse(cls, expression: str) -> Self:
        """Terms are `word:weight`, or a bare word for weight 1."""
        weights: dict[str, float] = {}
        for term in re.split(r"[\s;]+|,(?!\d)", re.sub(r"\s*:\s*", ":", expression)):
            spelling, colon, number = term.partition(":")
            words = tokenize(spelling)
            if term and not words:
                raise InputError(f"“{term}” holds no word. Write an axis like trump:1 obama:-1.")
            for word in words:
                weights[word] = weights.get(word, 0) + (_weight(term, number) if colon else 1)
        if not any(weights.values()):
            raise InputError("An axis needs a word with a weight other than 0, like trump:1.")
        if len(weights) > MOST_WORDS:
            raise InputError(f"An axis may have {MOST_WORDS} words at most.")
        return cls(weights)

    def ends(self) -> tuple[list[str], list[str]]:
        """The words that pull a text to the low end, and to the high end."""
        ranked = sorted(self.weights, key=lambda word: -abs(self.weights[word]))
        low = [word for word in ranked if self.weights[word] < 0]
        return low, [word for word in ranked if self.weights[word] > 0]

    def measure(self, counts: WordCounts) -> np.ndarray:
        used = counts.over({word: column for column, word in enumerate(self.weights)})
        return used @ np.array([*self.weights.values()]) / counts.matrix.sum(axis=1).clip(min=1)


def _weight(term: str, number: str) -> float:
    try:
        weight = float(number.replace("−", "-"))
    except ValueError:
        weight = math.nan
    if not abs(weight) <= _LARGEST_WEIGHT:
        raise InputError(f"The weight in “{term}” must be a number, like 1 or -0.5.")
    return weight


def is_axis_number(axis: str) -> bool:
    return axis.isascii() and axis.isdecimal() and len(axis) < 5
