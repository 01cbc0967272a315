"""A lens as bytes: the form in the database and in `--save` files."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from echochamber.errors import InputError, ModelError
from echochamber.lens.house_style import HouseStyle
from echochamber.lens.model import Lens
from echochamber.panels.bundle import Bundle
from echochamber.text.tokens import tokenize

FORMAT_VERSION = 1
_ARRAYS = ("components", "mean", "word_weights", "variance", "topic_centres")
_FACTS = ("words", "weighting", "languages", "topic_labels")


def lens_to_bytes(lens: Lens) -> bytes:
    facts = {name: getattr(lens, name) for name in _FACTS} | {
        "lens_format": FORMAT_VERSION,
        "house_lines": lens.house_style.lines,
        "house_words": lens.house_style.words,
    }
    return Bundle({name: getattr(lens, name) for name in _ARRAYS}, facts).to_bytes(compress=False)


def lens_from_bytes(data: bytes) -> Lens:
    try:
        bundle = Bundle.from_bytes(data)
        if bundle.facts["lens_format"] > FORMAT_VERSION:
            raise InputError("This lens was saved by a newer Echochamber. Upgrade to load it.")
        arrays: dict[str, Any] = {name: bundle.arrays[name] for name in _ARRAYS}
        style = HouseStyle(bundle.facts["house_lines"], bundle.facts["house_words"])
        return Lens(**arrays, **{name: bundle.facts[name] for name in _FACTS}, house_style=style)
    except (KeyError, ModelError) as error:
        raise InputError("This file is not a saved lens, or it is damaged.") from error


def lens_from_table(words: Sequence[str], weights: np.ndarray) -> Lens:
    """A lens whose axes are weighted sums of relative frequencies, as in an axes.csv."""
    merged: dict[str, np.ndarray] = {}
    for spelling, column in zip(words, weights.T, strict=True):
        for word in tokenize(spelling):
            merged[word] = merged.get(word, 0) + column
    if not merged:
        raise InputError("The first row of this table holds no words.")
    return Lens(
        words=list(merged),
        components=np.array(list(merged.values()), np.float32).T,
        mean=np.zeros(len(merged), np.float32),
        weighting="frequency",
        word_weights=np.ones(len(merged), np.float32),
        variance=np.zeros(len(weights)),
    )
