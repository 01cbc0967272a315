"""Fitting a lens to a corpus."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from threadpoolctl import threadpool_limits

from echochamber.errors import InputError
from echochamber.lens.corpus import Corpus
from echochamber.lens.house_style import HouseStyle, Stripper, find_house_style
from echochamber.lens.model import MOST_DEFAULT_AXES, Lens, Weighting, usual_axes, weigh_counts
from echochamber.lens.pca import principal_components
from echochamber.lens.topic_fitting import MOST_TOPICS, with_topics
from echochamber.text.stopwords import stop_words
from echochamber.text.tfidf import inverse_frequencies
from echochamber.text.tokens import tokenize

DEFAULT_WORDS = 20_000
MOST_AXES = 512
FEWEST_POSTS = 3


@dataclass(frozen=True)
class FitOptions:
    words: int = DEFAULT_WORDS
    axes: int | None = None
    """By default the square root of the number of posts, from 2 to 64."""
    weighting: Weighting = "tfidf"
    filtered: Sequence[str] = ()
    """Words to leave out, besides the stop words."""
    languages: Sequence[str] = ()
    """Whose stop words to leave out, besides English."""
    fewest_uses: int = 2
    """Under `tfidf`, how many posts must use a word for it to count."""
    topics: int | None = None
    """By default as many as the posts show."""

    def __post_init__(self) -> None:
        if self.weighting not in ("tfidf", "frequency"):
            raise InputError(f"weighting is tfidf or frequency, not {self.weighting!r}.")
        if self.axes is not None and not 1 <= self.axes <= MOST_AXES:
            raise InputError(f"axes must be from 1 to {MOST_AXES}, not {self.axes}.")
        if self.topics is not None and not 1 <= self.topics <= MOST_TOPICS:
            raise InputError(f"topics must be from 1 to {MOST_TOPICS}, not {self.topics}.")
        if self.words < 2:
            raise InputError(f"words must be at least 2, not {self.words}.")


def fit_lens(
    corpus: Corpus, options: FitOptions | None = None, earlier: Lens | None = None
) -> Lens:
    """The same corpus and options always give the same axes and topics.

    Topics that the `earlier` lens had too keep their ids and names.
    """
    options = options or FitOptions()
    return with_topics(fit_lens_without_topics(corpus, options), corpus, options.topics, earlier)


def fit_lens_without_topics(corpus: Corpus, options: FitOptions) -> Lens:
    """For a lens that lasts one request, which should not wait for scikit-learn to load."""
    if len(corpus) < FEWEST_POSTS:
        raise InputError(f"Fitting axes needs at least {FEWEST_POSTS} posts, not {len(corpus)}.")
    words = _choose_words(corpus, options)
    columns = {word: column for column, word in enumerate(words)}
    plain = options.weighting == "frequency"
    counts = corpus.counts.over(columns)
    house_style = HouseStyle() if plain else find_house_style(corpus, counts, words)
    counts = Stripper(house_style, columns).strip(corpus, counts)
    word_weights = np.ones(len(words), np.float32) if plain else inverse_frequencies(counts)
    weighted = weigh_counts(counts, corpus, options.weighting, word_weights)
    mean = weighted.sum(axis=0) / np.float32(len(corpus))
    axes = options.axes or usual_axes(len(corpus))

    # On matrices this narrow, threads cost more than they save and change the rounding.
    with threadpool_limits(1):
        components, variance = principal_components(weighted, mean, axes)
    if not len(components):
        raise InputError("These posts all use the same words, so no axis tells them apart.")
    return Lens(
        words,
        components,
        mean,
        options.weighting,
        word_weights,
        variance,
        options.languages,
        house_style,
    )


def _choose_words(corpus: Corpus, options: FitOptions) -> list[str]:
    """The commonest words, with ties broken by spelling so that import order does not matter."""
    matrix, words = corpus.counts.matrix, corpus.counts.words
    if options.weighting == "frequency":
        usage, floor = matrix.sum(axis=0), 1
    else:
        usage, floor = np.bincount(matrix.indices, minlength=matrix.shape[1]), options.fewest_uses
    unwanted = stop_words(options.languages).union(tokenize(" ".join(options.filtered)))

    def ranked(least: int) -> list[str]:
        common = np.flatnonzero(usage >= least).tolist()
        pairs = zip((-usage[common]).tolist(), map(words.__getitem__, common), strict=True)
        return [word for _, word in sorted(pairs) if word not in unwanted][: options.words]

    chosen = ranked(floor)
    if len(chosen) < min(len(corpus), options.words, MOST_DEFAULT_AXES):
        # A handful of titles may share next to no words.
        chosen = ranked(1)
    if len(chosen) < 2:
        raise InputError("These posts have no words left once stop words and filters are removed.")
    return chosen
