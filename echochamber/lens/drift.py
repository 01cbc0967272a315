"""Subjects that have arisen since a lens was fitted."""

import numpy as np

from echochamber.lens.model import Lens
from echochamber.text.counts import WordCounts
from echochamber.text.stopwords import stop_words

_FEWEST_POSTS = 20
_SHARE_OF_FITTED = 0.01
"""A subject with fewer posts than this would get no axis from a refit either."""
_RISE = 10


def new_subject_words(
    lens: Lens, fitted_posts: int, counts: WordCounts, rows: np.ndarray
) -> list[str]:
    """Words that many of those rows use, and ten times as often as the fitted posts did."""
    uses = np.bincount(counts.matrix[rows].indices)
    unwanted, found = stop_words(lens.languages), []
    for column in np.flatnonzero(
        uses >= max(_FEWEST_POSTS, _SHARE_OF_FITTED * fitted_posts)
    ).tolist():
        word = counts.words[column]
        # A word's weight is 1 less the logarithm of the share of fitted posts that use it.
        share = np.exp(1 - lens.word_weights[lens.columns[word]]) if word in lens.columns else 0
        is_a_rise = uses[column] >= max(_RISE * share * len(rows), share * fitted_posts)
        if is_a_rise and word not in unwanted:
            found.append(word)
    return found
