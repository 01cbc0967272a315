"""Training and evaluating the leaning model on articles labelled by their outlet's side."""

from collections.abc import Sequence
from dataclasses import asdict
from itertools import compress
from pathlib import Path

import numpy as np

from echochamber.errors import InputError
from echochamber.panels.bundle import Bundle
from echochamber.panels.evaluation import Evaluation
from echochamber.panels.leaning.model import score_leaning
from echochamber.ranking.outlet_pool import OutletPool
from echochamber.training.leaning.examples import WINGS, Article, read_examples
from echochamber.training.leaning.fitting import count_articles, fit
from echochamber.training.metrics import auc_figure, mean_figure

FOLDS = 3


def train(paths: Sequence[Path]) -> Bundle:
    examples = read_examples(paths)
    evaluation = _cross_validate(*examples)
    bundle = fit(*examples)
    return Bundle(bundle.arrays, bundle.facts | {"evaluation": asdict(evaluation)})


def evaluate(paths: Sequence[Path]) -> Evaluation:
    return _cross_validate(*read_examples(paths))


def outlet_folds(articles: Sequence[Article]) -> np.ndarray:
    """Each article's fold. An outlet stays whole, and each side is spread evenly."""
    sides: dict[str, list[int]] = {}
    for article in articles:
        sides.setdefault(article.outlet, []).append(article.side)
    loads = np.zeros((WINGS, FOLDS), int)
    folds = {}
    for outlet in sorted(sides, key=lambda outlet: (-len(sides[outlet]), outlet)):
        load = loads[round(np.median(sides[outlet]))]
        folds[outlet] = load.argmin()
        load[folds[outlet]] += len(sides[outlet])
    if not loads[[-1, 1]].all():
        raise InputError(f"Leaning needs at least {FOLDS} outlets on the left and on the right.")
    return np.array([folds[article.outlet] for article in articles])


def _cross_validate(articles: Sequence[Article], versions: Sequence[str]) -> Evaluation:
    folds = outlet_folds(articles)
    by_length = np.zeros((2, len(articles), 3))
    for fold in range(FOLDS):
        bundle = fit(list(compress(articles, folds != fold)), versions)
        held_out = count_articles(list(compress(articles, folds == fold)))
        by_length[:, folds == fold] = [score_leaning(counts, bundle) for counts in held_out]

    outlets = np.unique([article.outlet for article in articles], return_inverse=True)[1]
    sides = np.array([article.side for article in articles])
    sided = sides != 0
    right, groups = sides[sided] > 0, outlets[sided]
    figures = []
    for length, scores in zip(("whole articles", "teasers"), by_length, strict=True):
        pooled = OutletPool.gather(scores, outlets).estimate(scores, outlets)
        is_shown, is_correct = pooled.wings() != WINGS, pooled.wings() == sides + 1
        figures += [
            auc_figure(f"Left against right, AUC, {length}", right, scores[sided, 0], groups),
            auc_figure(
                f"The same, pooled by outlet, {length}", right, pooled.values[sided], groups
            ),
            mean_figure(f"Left and right given their wing, {length}", is_correct[sided], groups),
        ]
        if is_shown.any():
            name = f"Shown sides that are correct, {length}"
            figures.append(mean_figure(name, is_correct[is_shown], outlets[is_shown]))
    method = (
        f"{len(articles):,} articles from {outlets.max() + 1} outlets, in {FOLDS} folds by outlet. "
        "Intervals resample outlets."
    )
    return Evaluation(method, figures)
