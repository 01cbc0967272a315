"""Training and evaluating the leaning model on articles labelled by their outlet's side."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from itertools import compress
from pathlib import Path

import numpy as np
from scipy import sparse
from sklearn.linear_model import Ridge

from echochamber.errors import InputError
from echochamber.panels.bundle import Bundle
from echochamber.panels.evaluation import Evaluation
from echochamber.panels.leaning.model import score_leaning
from echochamber.panels.leaning.scope import about_american_politics
from echochamber.ranking.sides import CENTRE_WIDTH
from echochamber.sources.sides import parse_side
from echochamber.sources.values import is_blank
from echochamber.text.counts import WordCounts, count_words, stack_rows
from echochamber.text.stopwords import ENGLISH_STOP_WORDS
from echochamber.text.tfidf import inverse_frequencies, tfidf
from echochamber.training.leaning.vocabulary import FRAMING, PAGE_FURNITURE
from echochamber.training.metrics import auc_figure, mean_figure
from echochamber.training.records import (
    Record,
    read_records,
)

FOLDS = 3
TEASER_WORDS = 60

_WINGS = 3
_FEWEST_ARTICLES_WITH_WORD = 25
_FULL_VOICE = 50
"""An outlet weighs no more than this many articles, or the model would learn the big ones."""
_MOST_FROM_ONE_OUTLET = 0.35
_RIDGE = 2.0
_FRAMING_WEIGHT = 3.0


@dataclass(frozen=True)
class Article:
    title: str
    text: str
    outlet: str
    side: int

    @property
    def teaser(self) -> str:
        """As much of the text as a feed gives."""
        return " ".join(self.text.split(maxsplit=TEASER_WORDS)[:TEASER_WORDS])


def train(paths: Sequence[Path]) -> Bundle:
    articles = read_articles(paths)
    evaluation = _cross_validate(articles)
    bundle = fit(articles)
    return Bundle(bundle.arrays, bundle.facts | {"evaluation": asdict(evaluation)})


def evaluate(paths: Sequence[Path]) -> Evaluation:
    return _cross_validate(read_articles(paths))


def read_articles(paths: Sequence[Path]) -> list[Article]:
    articles = []
    for path in paths:
        for record in read_records(path):
            title, text = record.get("title", str, ""), record.get("text", str)
            articles.append(Article(title, text, record.get("outlet", str), _wing(record)))
    return articles


def _wing(record: Record) -> int:
    """-1, 0 or 1."""
    labels = (record.fields.get(name) for name in ("leaning", "gold_leaning"))
    try:
        side = parse_side(next((label for label in labels if not is_blank(label)), None))
    except InputError as error:
        raise record.fault(f"`leaning`: {error}") from error
    if side is None:
        raise record.fault("`leaning` is missing")
    return 0 if abs(side) < CENTRE_WIDTH else int(np.sign(side))


def outlet_folds(articles: Sequence[Article]) -> np.ndarray:
    """Each article's fold. An outlet stays whole, and each side is spread evenly."""
    sides: dict[str, list[int]] = {}
    for article in articles:
        sides.setdefault(article.outlet, []).append(article.side)
    loads = np.zeros((_WINGS, FOLDS), int)
    folds = {}
    for outlet in sorted(sides, key=lambda outlet: (-len(sides[outlet]), outlet)):
        load = loads[round(np.median(sides[outlet]))]
        folds[outlet] = load.argmin()
        load[folds[outlet]] += len(sides[outlet])
    if not loads[[-1, 1]].all():
        raise InputError(f"Leaning needs at least {FOLDS} outlets on the left and on the right.")
    return np.array([folds[article.outlet] for article in articles])


def fit(articles: Sequence[Article]) -> Bundle:
    """Ridge regression on whole articles and on their teasers, so that both read alike."""
    whole, teasers = _count(articles)
    outlets = [article.outlet for article in articles]
    columns = {word: column for column, word in enumerate(_viewpoint_words(whole, outlets))}
    rarity = inverse_frequencies(whole.over(columns))
    features = sparse.vstack([tfidf(counts.over(columns), rarity) for counts in (whole, teasers)])
    sides = np.array([article.side for article in articles] * 2)
    sizes = Counter(outlets)
    voices = np.array([min(1.0, _FULL_VOICE / sizes[outlet]) for outlet in outlets] * 2)
    voices /= np.bincount(sides + 1, voices)[sides + 1]
    model = Ridge(_RIDGE, solver="sparse_cg", tol=1e-3)
    model.fit(features, np.column_stack([sides, abs(sides)]), voices / voices.mean())
    weights = model.coef_.T.astype(np.float32)
    weights[:, 0] += _FRAMING_WEIGHT * np.array([FRAMING.get(word, 0) for word in columns])
    # The framing words and the lightly weighted large outlets have both moved the middle.
    directions, intercepts = features @ weights[:, 0], model.intercept_.astype(np.float32)
    political = np.concatenate([about_american_politics(counts) for counts in (whole, teasers)])
    wings = [directions[political & (sides == side)] for side in (-1, 1)]
    if all(map(len, wings)):
        intercepts[0] = -np.mean([wing.mean() for wing in wings])
    arrays = {"rarity": rarity, "weights": weights, "intercepts": intercepts}
    return Bundle(arrays, {"words": list(columns)})


def _count(articles: Sequence[Article]) -> tuple[WordCounts, WordCounts]:
    return (
        count_words(f"{article.title}\n{article.text}" for article in articles),
        count_words(f"{article.title}\n{article.teaser}" for article in articles),
    )


def _viewpoint_words(counts: WordCounts, outlets: Sequence[str]) -> list[str]:
    """Words that many outlets use: no names of outlets, and nobody's boilerplate."""
    names, codes, sizes = np.unique(outlets, return_inverse=True, return_counts=True)
    membership = stack_rows(codes.astype(np.int32), [1] * len(codes), len(names))
    usage = (membership.T @ counts.matrix.sign()).tocsr()
    rates = usage.multiply(1 / sizes.clip(min=2 * _FULL_VOICE)[:, None]).tocsr()
    spread = rates.max(axis=0).toarray() <= _MOST_FROM_ONE_OUTLET * rates.sum(axis=0)
    common = usage.sum(axis=0) >= min(_FEWEST_ARTICLES_WITH_WORD, len(outlets) / 20)
    unwanted = ENGLISH_STOP_WORDS.union(PAGE_FURNITURE, *(name.split(".") for name in names))
    words = {counts.words[column] for column in np.flatnonzero(spread & common).tolist()}
    return sorted((words - unwanted) | FRAMING.keys())


def _cross_validate(articles: Sequence[Article]) -> Evaluation:
    folds = outlet_folds(articles)
    directions = np.zeros((2, len(articles)))
    for fold in range(FOLDS):
        bundle = fit(list(compress(articles, folds != fold)))
        held_out = _count(list(compress(articles, folds == fold)))
        directions[:, folds == fold] = [score_leaning(counts, bundle)[:, 0] for counts in held_out]

    outlets = np.unique([article.outlet for article in articles], return_inverse=True)[1]
    sides = np.array([article.side for article in articles])
    figures = []
    for length, direction in zip(("whole articles", "teasers"), directions, strict=True):
        known = ~np.isnan(direction)
        sums = np.bincount(outlets[known], direction[known], outlets.max() + 1)
        pooled = sums[outlets] / (np.bincount(outlets, known)[outlets] + 1)
        wings = known & (sides != 0)
        right, groups = sides[wings] > 0, outlets[wings]
        figures += [
            mean_figure(f"Given a side, {length}", known, outlets),
            auc_figure(f"Left against right, AUC, {length}", right, direction[wings], groups),
            auc_figure(f"The same, pooled by outlet, {length}", right, pooled[wings], groups),
        ]
    method = (
        f"{len(articles):,} articles from {outlets.max() + 1} outlets, in {FOLDS} folds by outlet. "
        "Intervals resample outlets."
    )
    return Evaluation(method, figures)
