"""Learning who changes their view, and repeating Tan et al.'s measurements on the same posts."""

from collections.abc import Sequence
from dataclasses import asdict
from pathlib import Path

import numpy as np
from scipy.special import logit
from scipy.stats import rankdata
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GridSearchCV

from echochamber.errors import InputError
from echochamber.panels.bundle import Bundle
from echochamber.panels.evaluation import Evaluation, Figure, stored_evaluation
from echochamber.panels.linear import Scale
from echochamber.panels.persuasion.cleaning import as_first_written
from echochamber.panels.persuasion.malleability import AUC, MEASUREMENTS, measure_post
from echochamber.panels.persuasion.wording import WORDING, rates
from echochamber.text.lexicon import english_words
from echochamber.training.features import fit_scale
from echochamber.training.metrics import auc_figure, calibration_error, mean_figure, most_telling
from echochamber.training.persuasion.corpus import read_opinions
from echochamber.training.persuasion.splits import Split

# The signal is faint and fades with time, so weights are shrunk hard.
_INVERSE_PENALTY = 0.005
# A sample drawn to be half and half says nothing about how many authors change their view.
_PUBLISHED_RATE = 0.44
_FEWEST_OF_EACH_OUTCOME = 15
_OPENING_WORDS = 100


def train(paths: Sequence[Path]) -> Bundle:
    opinions = read_opinions(paths)
    split = Split.of(opinions)
    changed = np.array([opinion.changed for opinion in opinions])
    bodies = np.array([as_first_written(opinion.text) for opinion in opinions], object)
    _require_both_outcomes(bodies, changed, split)
    measurements = np.array(list(map(measure_post, (o.title for o in opinions), bodies)))
    scale, regression = _fit(measurements[split.training], changed[split.training])

    posts, truth = [opinions[row].post for row in split.scored], changed[split.scored]
    probabilities = _unseen_probabilities(measurements, changed, split)
    # A check for leaks: remarks that were added after the outcome gather at the end of a post.
    openings = np.array([rates(english_words(body)[:_OPENING_WORDS]) for body in bodies])
    evaluation = Evaluation(
        f"{len(opinions):,} ChangeMyView posts without quotes, edits or talk of the outcome; "
        f"{split.description}.",
        [
            auc_figure(AUC, truth, probabilities, posts),
            Figure("Calibration error", calibration_error(truth, probabilities)),
            auc_figure(
                f"AUC, first {_OPENING_WORDS} words only",
                truth,
                _unseen_probabilities(openings, changed, split),
                posts,
            ),
            auc_figure("AUC, bag of words", truth, _bag_of_words(bodies, changed, split), posts),
            *_pronoun_figures(bodies[split.training], changed[split.training]),
        ],
        {"Most telling": most_telling(MEASUREMENTS, regression.coef_[0])},
    )
    sample_rate = float(changed[split.training].mean())
    base_rate = _PUBLISHED_RATE if sample_rate == 0.5 else sample_rate
    intercept = float(regression.intercept_[0] + logit(base_rate) - logit(sample_rate))
    return Bundle(
        {"mean": scale.mean, "spread": scale.spread, "weights": regression.coef_[0]},
        {"intercept": intercept, "base_rate": base_rate, "evaluation": asdict(evaluation)},
    )


def evaluate(paths: Sequence[Path]) -> Evaluation:
    return stored_evaluation(train(paths))


def _require_both_outcomes(bodies: np.ndarray, changed: np.ndarray, split: Split) -> None:
    usable = [row for row in split.training if english_words(bodies[row])]
    if np.bincount(changed[usable], minlength=2).min() < _FEWEST_OF_EACH_OUTCOME:
        raise InputError(
            f"Training needs at least {_FEWEST_OF_EACH_OUTCOME} posts with text whose "
            "`delta_label` is true, and as many where it is false."
        )
    if len(set(changed[split.scored])) < 2:
        raise InputError("The held-out posts must include a changed view and a kept one.")


def _fit(measurements: np.ndarray, changed: np.ndarray) -> tuple[Scale, LogisticRegression]:
    scale = fit_scale(measurements)
    return scale, LogisticRegression(C=_INVERSE_PENALTY).fit(scale(measurements), changed)


def _unseen_probabilities(
    measurements: np.ndarray, changed: np.ndarray, split: Split
) -> np.ndarray:
    by_fold = []
    for fitted, scored in split.folds:
        scale, regression = _fit(measurements[fitted], changed[fitted])
        by_fold.append(regression.predict_proba(scale(measurements[scored]))[:, 1])
    return np.concatenate(by_fold)


def _bag_of_words(bodies: np.ndarray, changed: np.ndarray, split: Split) -> np.ndarray:
    """Chenhao Tan's baseline: relative word frequencies, with the penalty chosen within a fold."""
    frequencies = TfidfVectorizer(use_idf=False, norm="l1").fit_transform(bodies)
    regression = LogisticRegression(class_weight="balanced", solver="liblinear", random_state=0)
    search = GridSearchCV(regression, {"C": [0.01, 1, 100, 10_000]}, scoring="roc_auc", cv=3)
    by_fold = []
    for fitted, scored in split.folds:
        search.fit(frequencies[fitted], changed[fitted])
        # Folds may choose different penalties, so only ranks are comparable between them.
        by_fold.append(rankdata(search.decision_function(frequencies[scored])) / (len(scored) + 1))
    return np.concatenate(by_fold)


def _pronoun_figures(bodies: np.ndarray, changed: np.ndarray) -> list[Figure]:
    texts = list(map(english_words, bodies))
    counts = list(map(WORDING.count, texts))
    lengths = np.array([len(words) or 1 for words in texts])
    figures = []
    for pronoun, label in (("i", "I"), ("we", "We")):
        shares = np.array([count[pronoun] for count in counts]) / lengths
        for outcome, rows in (("changed", changed), ("kept", ~changed)):
            figures.append(mean_figure(f'"{label}" share of words, view {outcome}', shares[rows]))
    return figures
