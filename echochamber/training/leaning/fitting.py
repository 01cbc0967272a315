"""Fitting the leaning model's word weights."""

from collections import Counter
from collections.abc import Sequence
from itertools import permutations

import numpy as np
from scipy import sparse
from scipy.special import softmax
from sklearn.linear_model import Ridge

from echochamber.panels.bundle import Bundle
from echochamber.ranking.outlet_pool import SCORE_MEANS, SCORE_SPREADS
from echochamber.text.counts import WordCounts, count_words, stack_rows
from echochamber.text.tfidf import inverse_frequencies, tfidf
from echochamber.training.leaning.examples import WINGS, Article
from echochamber.training.leaning.vocabulary import FRAMING, PAGE_FURNITURE

_FEWEST_ARTICLES_WITH_WORD = 25
_FULL_VOICE = 300
"""An outlet weighs no more than this many articles, or the model would learn the big ones."""
_ENOUGH_FOR_A_RATE = 100
_MOST_FROM_ONE_OUTLET = 0.35
_RIDGE = 7.5
_FRAMING_START = 2.0
_FRAMING_ADDED = 1.0
"""Fitting wears the framing words down, yet they carry over best to outlets never seen."""
_LATER_PASSAGE_WEIGHT = 0.5
_STORY_WEIGHT = 100.0
_CONTRAST_RIDGE = 3.0
_CONTRAST_SHARPNESS = 0.4


def fit(articles: Sequence[Article], versions: Sequence[str] = ()) -> Bundle:
    """Ridge regression on whole articles and on teaser-length parts, so that both read alike.

    `versions` come three to a story, one from each side in any order.
    """
    whole, teasers = count_articles(articles)
    later = [count_words(article.passage(number) for article in articles) for number in (1, 2)]
    outlets = [article.outlet for article in articles]
    columns = {word: column for column, word in enumerate(_viewpoint_words(whole, outlets))}
    rarity = inverse_frequencies(whole.over(columns))
    parts = [tfidf(counts.over(columns), rarity) for counts in (whole, teasers, *later)]
    sides = np.array([article.side for article in articles])
    voices = _voices(outlets, sides)
    # Its three sides cancel, so whatever a story's versions share is its subject and no side.
    told = tfidf(count_words(versions).over(columns), rarity)
    story_means = sparse.kron(sparse.eye(len(versions) // WINGS), np.ones((1, WINGS)) / WINGS)
    subjects = sparse.csr_array(story_means @ told)

    features = sparse.vstack([*parts, subjects], "csr")
    targets = np.vstack([*[_targets(sides)] * len(parts), np.zeros((subjects.shape[0], 2))])
    shares = np.outer([1, 1, _LATER_PASSAGE_WEIGHT, _LATER_PASSAGE_WEIGHT], voices)
    importance = np.append(shares, np.full(subjects.shape[0], _STORY_WEIGHT))
    framing = np.array([(FRAMING.get(word, 0), 0) for word in columns])
    weights = _FRAMING_START * framing
    weights += _ridge(_RIDGE, features, targets - features @ weights, importance)
    if versions:
        weights += _from_contrasts(told - subjects[np.arange(len(versions)) // WINGS], weights)
    weights += _FRAMING_ADDED * framing

    balanced, counted = (told, None) if versions else (parts[1], voices)
    arrays = {"rarity": rarity, **_on_the_usual_scale(weights, balanced, counted)}
    return Bundle(arrays, {"words": list(columns)})


def count_articles(articles: Sequence[Article]) -> tuple[WordCounts, WordCounts]:
    """Whole, and as teasers."""
    return (
        count_words(f"{article.title}\n{article.text}" for article in articles),
        count_words(f"{article.title}\n{article.teaser}" for article in articles),
    )


def _targets(sides: np.ndarray) -> np.ndarray:
    return np.stack([sides, abs(sides)], axis=-1) - SCORE_MEANS


def _voices(outlets: Sequence[str], sides: np.ndarray) -> np.ndarray:
    """Each article's weight, such that every side weighs the same."""
    sizes = Counter(outlets)
    voices = np.array([min(1.0, _FULL_VOICE / sizes[outlet]) for outlet in outlets])
    voices /= np.bincount(sides + 1, voices)[sides + 1]
    return voices / voices.mean()


def _ridge(
    penalty: float,
    features: sparse.csr_array,
    targets: np.ndarray,
    importance: np.ndarray | None = None,
) -> np.ndarray:
    return Ridge(penalty, solver="sparse_cg", tol=1e-3).fit(features, targets, importance).coef_.T


def _from_contrasts(contrasts: sparse.csr_array, weights: np.ndarray) -> np.ndarray:
    """Weights learned from how a story's versions differ, once `weights` has guessed their sides.

    Each of the six ways to deal out the three sides counts by how well it fits the scores.
    """
    deals = _targets(np.array(list(permutations((-1, 0, 1)))))
    scores = contrasts @ weights
    scores = (scores / scores.std(axis=0).clip(min=1e-6)).reshape(-1, WINGS, 2)
    chances = softmax(_CONTRAST_SHARPNESS * np.einsum("svk,dvk->sd", scores, deals), axis=1)
    expected = np.einsum("sd,dvk->svk", chances, deals)
    return _ridge(_CONTRAST_RIDGE, contrasts, expected.reshape(-1, 2))


def _on_the_usual_scale(
    weights: np.ndarray, balanced: sparse.csr_array, counted: np.ndarray | None
) -> dict[str, np.ndarray]:
    """Pooling has fixed thresholds, so all weights must give teasers the same mean and spread."""
    weights = weights * SCORE_SPREADS / (balanced @ weights).std(axis=0).clip(min=1e-6)
    intercepts = SCORE_MEANS - np.average(balanced @ weights, axis=0, weights=counted)
    return {"weights": weights.astype(np.float32), "intercepts": intercepts.astype(np.float32)}


def _viewpoint_words(counts: WordCounts, outlets: Sequence[str]) -> list[str]:
    """Words that many outlets use: no names of outlets, and nobody's boilerplate."""
    names, codes, sizes = np.unique(outlets, return_inverse=True, return_counts=True)
    membership = stack_rows(codes.astype(np.int32), [1] * len(codes), len(names))
    usage = (membership.T @ counts.matrix.sign()).tocsr()
    rates = usage.multiply(1 / sizes.clip(min=_ENOUGH_FOR_A_RATE)[:, None]).tocsr()
    spread = rates.max(axis=0).toarray() <= _MOST_FROM_ONE_OUTLET * rates.sum(axis=0)
    common = usage.sum(axis=0) >= min(_FEWEST_ARTICLES_WITH_WORD, len(outlets) / 20)
    unwanted = PAGE_FURNITURE.union(*(name.split(".") for name in names))
    words = {counts.words[column] for column in np.flatnonzero(spread & common).tolist()}
    return sorted((words - unwanted) | FRAMING.keys())
