"""Naming topics, and knowing one again after a refit."""

import math
from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from scipy import sparse

from echochamber.lens.corpus import Corpus
from echochamber.lens.model import Lens
from echochamber.lens.topics import Topics
from echochamber.text.counts import WordCounts
from echochamber.text.phrases import Phrase, Wording, telling_phrases
from echochamber.text.stopwords import FILLER_WORDS
from echochamber.text.tokens import tokenize

_PHRASES_A_NAME = 3
_TEXTS_READ, _OPENING = 10, 600
_LEAST_SHARE = 0.25
"""Of the texts read. A phrase in fewer may belong to one story."""
_SURVIVES_FROM = 0.55
"""The cosine between the words of an old topic and a new one."""


def named(
    lens: Lens, corpus: Corpus, members: Sequence[np.ndarray], earlier: Lens | None
) -> Topics:
    """`members` has each topic's rows of the corpus, the strongest first."""
    kept = _survivors(lens, earlier) if earlier else {}
    last_id = earlier.topics.last_id if earlier else 0
    ids = [
        kept[place][0] if place in kept else (last_id := last_id + 1)
        for place in range(len(members))
    ]
    labels = {place: label for place, (_, label) in kept.items() if _fits(lens, place, label)}
    taken = {part.lower() for label in labels.values() for part in label.split(", ")}
    for place, rows in enumerate(members):
        if place not in labels:
            texts = corpus.texts_of(spread_over(rows, _TEXTS_READ).tolist())
            wordings = [Wording.of(text[:_OPENING], lens.language) for text in texts]
            parts = topic_phrases(lens, place, wordings, _PHRASES_A_NAME, taken)
            taken.update(map(str.lower, parts))
            labels[place] = ", ".join(parts) or f"topic {ids[place]}"
    return replace(
        lens.topics, labels=[labels[key] for key in sorted(labels)], ids=ids, last_id=last_id
    )


def spread_over(strongest_first: np.ndarray, count: int) -> np.ndarray:
    """From all over a topic but its weakest third, since the very strongest may be one story."""
    last = min(len(strongest_first), max(count, 2 * len(strongest_first) // 3)) - 1
    return strongest_first[np.linspace(0, last, min(count, last + 1)).astype(int)]


def topic_phrases(
    lens: Lens, place: int, wordings: Sequence[Wording], count: int, taken: set[str]
) -> list[str]:
    """Bare titles and scripts without spaces give few phrases, so single words fill in."""
    weights = lens.words_of_topic(place)

    def is_free(phrase: Phrase) -> bool:
        return phrase.key not in taken

    least = math.ceil(_LEAST_SHARE * len(wordings))
    found = telling_phrases(
        wordings, lens.weigher(weights), count, least_texts=least, is_wanted=is_free
    )
    parts = [phrase.spelling for phrase in found]
    for word in lens.strongest_words(weights, 10 * count):
        is_new = word not in taken and word.removesuffix("s") not in " ".join(parts).lower()
        if len(parts) < count and is_new and word not in FILLER_WORDS:
            parts.append(word)
    return parts


def _fits(lens: Lens, place: int, label: str) -> bool:
    """A topic can drift, refit by refit, until a part of its old name is no longer true of it."""
    weight_of = lens.weigher(lens.words_of_topic(place))
    return all(any(map(weight_of, tokenize(part))) for part in label.split(", "))


def _survivors(lens: Lens, earlier: Lens) -> dict[int, tuple[int, str]]:
    """By place, the id and label of the earlier topic that each one is. The likest pair first."""
    if not len(earlier.topics):
        return {}
    old, new = (
        np.array([one.words_of_topic(place) for place in range(len(one.topics))])
        for one in (earlier, lens)
    )
    cosines = WordCounts(sparse.csr_array(old), earlier.words).over(lens.columns) @ new.T
    found: dict[int, tuple[int, str]] = {}
    while cosines.max() >= _SURVIVES_FROM:
        was, place = map(int, np.unravel_index(cosines.argmax(), cosines.shape))
        cosines[was] = cosines[:, place] = 0
        # Format 1 names are loose words, and two topics may share one.
        label = "" if earlier.topics.words is None else earlier.topics.labels[was]
        found[place] = earlier.topics.ids[was], label
    return found
