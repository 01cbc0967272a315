"""Named clusters of positions."""

import math
from dataclasses import replace

import numpy as np

from echochamber.lens.model import Lens
from echochamber.text.phrasing import name_words

MOST_TOPICS = 30
_SAMPLE = 6000
_ROUNDS = 15


def with_topics(lens: Lens, positions: np.ndarray) -> Lens:
    """The lens with k-means clusters of `positions`, largest first, named by their words."""
    random = np.random.default_rng(0)
    sample = positions[random.permutation(len(positions))[:_SAMPLE]]
    if not len(sample):
        sample = np.zeros((1, lens.axes), np.float32)
    centres = _spread_seeds(sample, min(MOST_TOPICS, math.isqrt(len(sample))), random)
    for _ in range(_ROUNDS):
        topics = nearest_topic(sample, centres)
        by_size = np.argsort(-np.bincount(topics), kind="stable")[: len(np.unique(topics))]
        centres = np.array([sample[topics == topic].mean(axis=0) for topic in by_size])
    labels = [_label(lens, centre) for centre in centres]
    return replace(lens, topic_centres=centres, topic_labels=labels)


def nearest_topic(positions: np.ndarray, centres: np.ndarray) -> np.ndarray:
    return (2 * positions @ centres.T - np.square(centres).sum(axis=1)).argmax(axis=1)


def _spread_seeds(sample: np.ndarray, count: int, random: np.random.Generator) -> np.ndarray:
    """Greedy k-means++. Importing scikit-learn's would take longer than the whole clustering."""
    seeds = [sample[0]]
    squares = np.square(sample).sum(axis=1)
    gaps = np.square(sample - seeds[0]).sum(axis=1, dtype=float)
    while len(seeds) < count and gaps.sum() > 1e-9:
        trials = random.choice(len(sample), 8, p=gaps / gaps.sum())
        to_trials = squares[trials, None] + squares - 2 * sample[trials] @ sample.T
        outcomes = np.minimum(gaps, to_trials.clip(min=0))
        best = outcomes.sum(axis=1).argmin()
        seeds.append(sample[trials[best]])
        gaps = outcomes[best]
    return np.array(seeds)


def _label(lens: Lens, centre: np.ndarray) -> str:
    return name_words(lens.strongest_words(centre @ lens.components, 12)) or "other"
