"""The engine without the app: lenses, rankings and panels on plain texts.

This is the public Python API. It needs no database and no Flask context.
"""

from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any, Self

import numpy as np
from sklearn.base import BaseEstimator, TransformerMixin
from sklearn.utils import Tags
from sklearn.utils.validation import check_is_fitted

from echochamber.errors import InputError
from echochamber.lens.archive import lens_from_bytes, lens_to_bytes
from echochamber.lens.corpus import Corpus
from echochamber.lens.fit import DEFAULT_WORDS, FitOptions, fit_lens
from echochamber.lens.model import Weighting
from echochamber.panels.camps import find_camps
from echochamber.panels.persuasion import compare_replies, judge_malleability
from echochamber.panels.requests import is_request, judge_request
from echochamber.panels.stance import (
    BundledStance,
    judge_stance,
    same_side,
)
from echochamber.ranking.bridge import DEFAULT_CHALLENGE
from echochamber.services.shelves.rerank import Item, Ranked, rerank
from echochamber.text.comments import Comment
from echochamber.text.contrast import Difference, Group, contrast

__all__ = [
    "BundledStance",
    "Comment",
    "Item",
    "Ranked",
    "TextLens",
    "compare",
    "compare_replies",
    "find_camps",
    "is_request",
    "judge_malleability",
    "judge_request",
    "judge_stance",
    "rank",
    "same_side",
]

Outlets = Iterable[str | None] | None


class TextLens(TransformerMixin, BaseEstimator):
    """Texts to positions, in scikit-learn's manner. The parameters are those of `fit-axes`.

    Give `outlets`, one for each text, to have each outlet's house words and boilerplate dropped.
    """

    def __init__(
        self,
        axes: int | None = None,
        words: int = DEFAULT_WORDS,
        weighting: Weighting = "tfidf",
        filtered: Sequence[str] = (),
        languages: Sequence[str] = (),
        topics: int | None = None,
    ) -> None:
        self.axes = axes
        self.words = words
        self.weighting = weighting
        self.filtered = filtered
        self.languages = languages
        self.topics = topics

    def fit(self, texts: Iterable[str], y: object = None, outlets: Outlets = None) -> Self:
        self.lens_ = fit_lens(_corpus(texts, outlets), FitOptions(**self.get_params()))
        return self

    def transform(self, texts: Iterable[str], outlets: Outlets = None) -> np.ndarray:
        """Texts by axes."""
        check_is_fitted(self)
        return self.lens_.place(_corpus(texts, outlets)).positions

    def fit_transform(
        self, texts: Iterable[str], y: object = None, outlets: Outlets = None
    ) -> np.ndarray:
        corpus = _corpus(texts, outlets)
        self.lens_ = fit_lens(corpus, FitOptions(**self.get_params()))
        return self.lens_.place(corpus).positions

    def clusters(self, texts: Iterable[str], outlets: Outlets = None) -> list[str]:
        """The label of each text's cluster."""
        check_is_fitted(self)
        places = self.lens_.place(_corpus(texts, outlets)).topics
        return [self.lens_.topics.labels[place] for place in places.tolist()]

    @property
    def components_(self) -> np.ndarray:
        """Axes by `vocabulary_`."""
        return self.lens_.components

    @property
    def vocabulary_(self) -> list[str]:
        return list(self.lens_.words)

    @property
    def explained_variance_ratio_(self) -> np.ndarray:
        return self.lens_.variance

    @property
    def axis_words_(self) -> list[tuple[list[str], list[str]]]:
        """For each axis, the strongest words at its low end and at its high end."""
        return self.lens_.axis_ends

    def get_feature_names_out(self, input_features: object = None) -> np.ndarray:
        check_is_fitted(self)
        return np.array([f"axis_{number + 1}" for number in range(self.lens_.axes)], object)

    def save(self, path: str | Path) -> None:
        """In the format of `fit-axes --save` and `--load`."""
        check_is_fitted(self)
        Path(path).write_bytes(lens_to_bytes(self.lens_))

    @classmethod
    def load(cls, path: str | Path) -> Self:
        lens = lens_from_bytes(Path(path).read_bytes())
        loaded = cls(lens.axes, len(lens.words), lens.weighting, languages=lens.languages)
        loaded.lens_ = lens
        return loaded

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.string, tags.input_tags.two_d_array = True, False
        return tags


def rank(
    history: Iterable[str | Item | Mapping[str, Any]],
    candidates: Iterable[str | Item | Mapping[str, Any]],
    strategy: str = "distance",
    *,
    limit: int | None = None,
    challenge: float = DEFAULT_CHALLENGE,
    lens: TextLens | None = None,
) -> list[Ranked]:
    """The candidates, best first, by `distance` or `bridge`. `history` is oldest first.

    Without a fitted `lens`, one is fitted on these very texts, as `POST /rerank` does.
    """
    if lens is not None:
        check_is_fitted(lens)
    fitted = None if lens is None else lens.lens_
    return rerank(_items(history), _items(candidates), strategy, limit, challenge, fitted)


def compare(
    a: Iterable[str],
    b: Iterable[str],
    *,
    outlets_a: Outlets = None,
    outlets_b: Outlets = None,
    limit: int = 20,
) -> tuple[list[Difference], list[Difference]]:
    """The phrases that set each group of texts apart from the other, the clearest first.

    With outlets, a phrase that only one of a group's outlets favours is left out.
    """
    groups = []
    for texts, outlets in ((_texts(a), outlets_a), (_texts(b), outlets_b)):
        if not texts:
            raise InputError("Each group needs at least one text.")
        groups.append(Group(texts, _outlets(outlets, len(texts))))
    return contrast(groups[0], groups[1], limit)


def _items(given: Iterable[str | Item | Mapping[str, Any]]) -> list[Item]:
    items = [
        one if isinstance(one, Item) else Item(**one) if isinstance(one, Mapping) else Item(one)
        for one in _listed(given)
    ]
    _texts(item.text for item in items)
    return items


def _corpus(texts: Iterable[str], outlets: Outlets) -> Corpus:
    checked = _texts(texts)
    return Corpus.from_texts(checked, _outlets(outlets, len(checked)))


def _outlets(outlets: Outlets, texts: int) -> list[str | None]:
    if outlets is None:
        return [None] * texts
    # A table's empty cell arrives as NaN.
    named = [one if isinstance(one, str) else None for one in outlets]
    if len(named) != texts:
        raise InputError(f"There are {texts} texts but {len(named)} outlets.")
    return named


def _texts(texts: Iterable[str]) -> list[str]:
    listed = _listed(texts)
    for place, text in enumerate(listed):
        if not isinstance(text, str):
            raise InputError(f"Text {place} is {text!r:.40}, not a string.")
    return listed


def _listed(many: Iterable[Any]) -> list[Any]:
    # Looping over a string gives its letters, and over a data frame its column names.
    if isinstance(many, str) or getattr(many, "ndim", 1) != 1:
        raise InputError("Give a list or a single column of texts.")
    return list(many)
