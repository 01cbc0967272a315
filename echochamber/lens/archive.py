"""A lens as bytes: the form in the database and in `--save` files."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from scipy import sparse

from echochamber.errors import InputError, ModelError
from echochamber.lens.house_style import HouseStyle
from echochamber.lens.model import Lens
from echochamber.lens.topics import Topics
from echochamber.panels.bundle import Bundle
from echochamber.text.tokens import tokenize

FORMAT_VERSION = 2
_ARRAYS = ("components", "mean", "word_weights", "variance")
_FACTS = ("words", "weighting", "languages")
_SPARSE_PARTS = ("data", "indices", "indptr")


def lens_to_bytes(lens: Lens) -> bytes:
    facts = {name: getattr(lens, name) for name in _FACTS} | {
        "lens_format": FORMAT_VERSION,
        "house_lines": lens.house_style.lines,
        "house_words": lens.house_style.words,
        "topic_labels": lens.topics.labels,
        "topic_ids": lens.topics.ids,
        "last_topic_id": lens.topics.last_id,
        "topics_found_at": lens.topics.found_at,
    }
    arrays = {name: getattr(lens, name) for name in _ARRAYS}
    arrays["topic_centres"] = lens.topics.centres
    if lens.topics.words is not None:
        arrays |= {
            f"topic_words_{part}": getattr(lens.topics.words, part) for part in _SPARSE_PARTS
        }
    return Bundle(arrays, facts).to_bytes(compress=False)


def lens_from_bytes(data: bytes) -> Lens:
    try:
        bundle = Bundle.from_bytes(data)
        if bundle.facts["lens_format"] > FORMAT_VERSION:
            raise InputError("This lens was saved by a newer Echochamber. Upgrade to load it.")
        arrays: dict[str, Any] = {name: bundle.arrays[name] for name in _ARRAYS}
        style = HouseStyle(bundle.facts["house_lines"], bundle.facts["house_words"])
        facts = {name: bundle.facts[name] for name in _FACTS}
        return Lens(**arrays, **facts, house_style=style, topics=_topics(bundle))
    except (KeyError, ValueError, ModelError) as error:
        raise InputError("This file is not a saved lens, or it is damaged.") from error


def _topics(bundle: Bundle) -> Topics:
    """Format 1 has only their centres and labels."""
    centres, labels, words = bundle.arrays["topic_centres"], bundle.facts["topic_labels"], None
    if "topic_words_data" in bundle.arrays:
        parts = tuple(bundle.arrays[f"topic_words_{part}"] for part in _SPARSE_PARTS)
        words = sparse.csr_array(parts, shape=(len(centres), len(bundle.facts["words"])))
        words.check_format(full_check=True)
    ids = bundle.facts.get("topic_ids", list(range(1, len(labels) + 1)))
    last_id = bundle.facts.get("last_topic_id", len(labels))
    return Topics(centres, words, labels, ids, last_id, bundle.facts.get("topics_found_at"))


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
