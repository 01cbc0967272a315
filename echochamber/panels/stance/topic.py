"""Whether a text is about a question at all."""

from collections.abc import Sequence

import numpy as np

from echochamber.panels.stance.passages import Case, passage
from echochamber.panels.stance.word_vectors import word_vectors

_PASSAGE_WORDS = 180


def topic_signals(cases: Sequence[Case], scores: np.ndarray) -> np.ndarray:
    """A row per case, for a linear model. `scores` are the stance model's log-odds."""
    closeness = np.array([_closeness(case) for case in cases]).reshape(-1, 4)
    likeness, length = closeness[:, :3], closeness[:, 3:]
    # A long text holds some word near the question's by chance, so it has more to prove.
    return np.column_stack(
        [likeness, likeness * length, length, np.log1p(abs(scores)), np.ones(len(cases))]
    )


def _closeness(case: Case) -> tuple[float, float, float, float]:
    question = word_vectors().subject(case.question)
    text = word_vectors().subject(passage(case, _PASSAGE_WORDS))
    return (
        float(question.direction @ text.direction),
        question.share_in(text),
        float(question.echoes_in(text).max(initial=0)),
        float(np.log1p(len(text.words))) - 3,
    )
