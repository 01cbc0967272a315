"""The posts that a reader's muted words rule out."""

from collections.abc import Sequence
from functools import reduce

import numpy as np
import sqlalchemy as sa

from echochamber.services.library import Library
from echochamber.text.plurals import word_forms
from echochamber.text.tokens import tokenize


def posts_with_words(
    library: Library, connection: sa.Connection, entries: Sequence[str]
) -> np.ndarray:
    """An entry of several words matches the posts that use them all, in the singular or plural."""

    def using(word: str) -> np.ndarray:
        word_ids = library.vocabulary.ids(connection, word_forms(word))
        return np.concatenate(
            [one.post_ids for one in library.word_index.uses(connection, word_ids)]
        )

    found = [reduce(np.intersect1d, map(using, tokenize(entry))) for entry in entries]
    return np.concatenate([np.empty(0, int), *found])
