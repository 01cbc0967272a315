"""Finding posts by their words."""

import numpy as np
import sqlalchemy as sa

from echochamber.errors import InputError
from echochamber.services.library import Library
from echochamber.store import changes
from echochamber.text.queries import search_phrases

MOST_WORDS = 32

_SATURATION, _LENGTH_EFFECT, _USUAL_LENGTH = 1.2, 0.75, 600
_HEADLINE_BONUS = 1.0
_OTHER_FORM = 0.8
"""What a plural counts for when the singular was typed, and the other way round."""
_SETTLED_SECONDS = 1
_INDEXING_SECONDS = 2


def search(library: Library, connection: sa.Connection, query: str) -> np.ndarray:
    """Ids of all posts with every word and phrase, best first by BM25 with a bonus for titles."""
    phrases = search_phrases(query)
    if len(phrases) > MOST_WORDS:
        raise InputError(f"A search may have {MOST_WORDS} words at most.")
    if not phrases:
        return np.empty(0, int)
    found = library.phrase_index.with_all(connection, phrases)
    library_size = changes.last_post_id(connection)
    weights = [
        np.log(1.5 + library_size / (posts + 1)) * (_OTHER_FORM if form else 1)
        for phrase, posts in zip(phrases, found.posts_with_phrase, strict=True)
        for form in range(len(phrase))
    ]
    damping = _SATURATION * (1 - _LENGTH_EFFECT + _LENGTH_EFFECT * found.lengths / _USUAL_LENGTH)
    strengths = found.counts / (found.counts + damping) + _HEADLINE_BONUS * found.in_title
    scores = (strengths * np.array(weights)[:, None]).sum(axis=0)
    return found.post_ids[np.lexsort((found.post_ids, -scores))]


def index_ahead(library: Library) -> None:
    """A short turn at indexing, so that searches need not wait. Not while posts are pouring in."""
    with library.database.read() as connection:
        if abs(changes.seconds_since_latest(connection)) > _SETTLED_SECONDS:
            library.phrase_index.catch_up(connection, _INDEXING_SECONDS)
            library.word_index.catch_up(connection, _INDEXING_SECONDS)
