"""Rebuilds the shipped weights of the same-story model.

python -m echochamber.training.stories.trainer TEASERS HEADLINES UNDATED_STORIES ARTICLES_BY_TOPIC
"""

import sys
from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np
from sklearn.neural_network import MLPClassifier

from echochamber.panels.bundle import WEIGHTS_FOLDER, Bundle
from echochamber.panels.linear import Scale
from echochamber.services.stories.pairs import measure_pairs
from echochamber.services.stories.terms import Terms
from echochamber.training.stories.replay import (
    Labelled,
    bare,
    read_labelled,
    replay_headlines,
    replay_teasers,
    scattered,
    unrelated,
    with_reprints,
)

_ROUNDS = 8
_HIDDEN_UNITS = 24
_NEGATIVES_KEPT = 0.3


def train(
    teasers: Sequence[Labelled],
    headlines: Sequence[Labelled],
    undated: Sequence[Labelled],
    articles: Sequence[Labelled],
) -> Bundle:
    draw = np.random.default_rng(0)
    seen = (
        [post for post in posts if not post.is_held_out]
        for posts in (teasers, headlines, undated, articles)
    )
    examples = [
        _examples(with_reprints(library, draw.choice([0, 0, 0.15]), draw), draw)
        for library in _libraries(*seen, draw=draw)
        if library
    ]
    measures, same, weights = map(np.concatenate, zip(*examples, strict=True))
    scale = Scale(measures.mean(axis=0), measures.std(axis=0))
    model = MLPClassifier(
        (_HIDDEN_UNITS,),
        alpha=0.01,
        batch_size=1024,
        learning_rate_init=0.005,
        tol=1e-3,
        n_iter_no_change=8,
        random_state=0,
    )
    model.fit(scale(measures), same, sample_weight=weights)
    (hidden, output), (hidden_bias, output_bias) = model.coefs_, model.intercepts_
    layers = {
        "hidden": hidden,
        "hidden_bias": hidden_bias,
        "output": output[:, 0],
        "output_bias": output_bias,
    }
    return Bundle(vars(scale) | layers)


def _libraries(
    teasers: Sequence[Labelled],
    headlines: Sequence[Labelled],
    undated: Sequence[Labelled],
    articles: Sequence[Labelled],
    *,
    draw: np.random.Generator,
) -> Iterator[list[Labelled]]:
    """Small and large, of teasers and of headlines, and with many or few posts in no story."""

    def noise(count: int, days: float) -> list[Labelled]:
        return scattered(undated, count, days, draw, alone=True)

    for _ in range(_ROUNDS):
        # Half of the stories in half of the days are as crowded as the whole set.
        yield replay_teasers(teasers, draw, 3.5)
        yield bare(
            replay_teasers(teasers, draw, draw.choice([3.5, 7, 20])), draw.choice([0, 0.3]), draw
        ) + noise(200, 7)
        yield replay_headlines(headlines, draw)
        yield replay_headlines(headlines, draw, draw.choice([1 / 4, 1 / 6])) + bare(
            scattered(undated, 40, 2, draw), 1, draw
        )
        yield replay_headlines(headlines, draw, draw.choice([1 / 6, 1 / 15])) + bare(
            noise(300, 2), draw.choice([0.5, 1]), draw
        )
        yield replay_teasers(teasers, draw, 7) + unrelated(articles, 500, 7, draw, topics=30)
        for size in (6, 6, 15, 15, 15, 40, 40, 40, 100, 100, 100, 300):
            days, share_in_stories = draw.choice([1, 7, 30]), draw.choice([0, 0.2, 0.5, 0.9])
            stories = round(size * share_in_stories / 2.4)
            library = scattered(undated, stories, days, draw, spread=draw.choice([1, 2, 3]))
            library += unrelated(
                articles, max(2, size - len(library)), days, draw, topics=draw.choice([3, 10, 30])
            )
            yield bare(library, draw.choice([0, 0, 0.5, 1]), draw)


def _examples(
    library: Sequence[Labelled], draw: np.random.Generator
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """A large story has so many pairs that each of them has to count for less."""
    pairs = measure_pairs(Terms.of([post.teaser for post in library]), np.arange(len(library)))
    stories = np.unique([post.story for post in library], return_inverse=True)[1]
    sizes = np.bincount(stories)[stories]
    same = stories[pairs.first] == stories[pairs.second]
    chance_kept = np.where(same, 1, _NEGATIVES_KEPT)
    weights = np.sqrt(1 / sizes[pairs.first] + 1 / sizes[pairs.second]) / chance_kept
    kept = draw.random(len(same)) < chance_kept
    return pairs.measures[kept], same[kept], weights[kept]


if __name__ == "__main__":
    bundle = train(*(read_labelled(Path(name)) for name in sys.argv[1:]))
    (WEIGHTS_FOLDER / "stories.npz").write_bytes(bundle.to_bytes())
