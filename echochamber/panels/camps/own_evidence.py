"""The local evidence in a thread: what each comment's own words say about the question."""

from dataclasses import dataclass

import numpy as np

from echochamber.panels.camps.thread import Thread
from echochamber.panels.stance import StanceModel
from echochamber.panels.stance.passages import Case, passage, subject_stems
from echochamber.panels.stance.reading import leanings

# This keeps the model's part to about three seconds on one core, for a thread of any size.
WORDS_PER_THREAD = 7_500
_WORDS_OF_OVERHEAD = 12
_PASSAGE_WORDS = 70
_FEWEST_WORDS = 3

_ON_TOPIC_SHARE = 0.25
_PLAIN_LEAN = 1.0
_MINORITY_SHARE = 0.15


@dataclass(frozen=True)
class Positions:
    """Log-odds of pro, shrunk where the words take no side, and 0 where nothing was read."""

    by_turn: np.ndarray
    totals: np.ndarray
    """By speaker, the sum over their comments."""
    log_odds: np.ndarray
    """By speaker. One person's comments are not independent witnesses, so they count for less."""
    on_topic: bool
    """Whether the thread is about the question at all."""

    @property
    def divided(self) -> bool:
        """Whether the speakers' words alone show two sides."""
        pro, con = (self.log_odds > _PLAIN_LEAN).sum(), (self.log_odds < -_PLAIN_LEAN).sum()
        return bool(min(pro, con) > _MINORITY_SHARE * (pro + con))


def read_positions(model: StanceModel, thread: Thread, question: str) -> Positions:
    texts = passages_to_read(thread, question)
    leans, sided = leanings(model, question, list(texts.values()))
    by_turn = np.zeros(len(thread.turns))
    by_turn[list(texts)] = leans * sided
    speakers = np.array([thread.turns[turn].speaker for turn in texts], int)
    totals = np.bincount(speakers, leans * sided, len(thread.names))
    counts = np.bincount(speakers, minlength=len(thread.names))
    on_topic = bool((sided > 0.5).sum() > _ON_TOPIC_SHARE * len(sided))
    return Positions(by_turn, totals, totals / np.sqrt(counts.clip(1)), on_topic)


def passages_to_read(thread: Thread, question: str) -> dict[int, str]:
    """By turn. Comments that name the subject go first, since the rest seldom show a side."""
    stems = set(subject_stems(question))

    def promise(turn: int) -> tuple[bool, int]:
        text = thread.turns[turn].own_text.lower()
        return any(map(text.__contains__, stems)), len(text.split(maxsplit=_PASSAGE_WORDS))

    texts, words_left = {}, WORDS_PER_THREAD
    for turn in sorted(range(len(thread.turns)), key=promise, reverse=True):
        words = passage(Case(question, thread.turns[turn].own_text), _PASSAGE_WORDS).split()
        if len(words) >= _FEWEST_WORDS:
            texts[turn] = " ".join(words)
            words_left -= len(words) + len(question.split()) + _WORDS_OF_OVERHEAD
        if words_left <= 0:
            break
    return texts
