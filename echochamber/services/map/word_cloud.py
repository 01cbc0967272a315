"""The words that stand out in a reader's history, or in the library before there is one."""

import numpy as np

from echochamber.services.reader.viewpoint import Viewpoint

SIZES = 5
_WORDS = 40


def word_cloud(view: Viewpoint) -> list[tuple[str, int]]:
    """Words in alphabetical order, each with a size from 1 to 5."""
    lens = view.catalog.lens
    if len(view.history):
        # A word counts for how much it was read and for how much it placed the reader.
        read = view.history_subjects
        weights = read.words.sum(axis=0) * (read.topics.sum(axis=0) @ lens.components)
    else:
        weights = (
            lens.mean * lens.word_weights
            if lens.mean.any()
            else np.abs(lens.components).sum(axis=0)
        )
    words = lens.strongest_words(weights, _WORDS)
    return sorted(
        (word, SIZES - int(SIZES * (rank / _WORDS) ** 0.6)) for rank, word in enumerate(words)
    )
