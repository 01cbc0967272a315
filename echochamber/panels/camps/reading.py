"""The local evidence in a thread: what each speaker's own words say about the question."""

from dataclasses import dataclass

import numpy as np

from echochamber.panels.camps.thread import Thread
from echochamber.panels.stance import StanceModel, judge_many
from echochamber.panels.stance.judge import OFF_TOPIC
from echochamber.panels.stance.passages import Case
from echochamber.panels.stance.wording import polarity
from echochamber.text.tokens import tokenize

# The neural model takes half a second a speaker. Those it skips are placed by their replies.
_MOST_SPEAKERS = {"bundled": 100_000, "neural": 120}
_CHARACTERS_READ = 20_000
_SPEAKERS_SAMPLED = 24
_ON_TOPIC_SHARE = 0.25
_MINORITY_SHARE = 0.2
_CROWD_SPEAKERS = 8


@dataclass(frozen=True)
class Positions:
    log_odds: np.ndarray
    polarity: int
    on_topic: bool
    """Whether the thread is about the question at all."""
    divided: bool
    """Whether the speakers' words alone show two sides."""

    def signals(self) -> np.ndarray:
        """A row per speaker. In a crowd, one who says little is probably with the majority."""
        crowd = np.full(len(self.log_odds), crowding(len(self.log_odds)))
        mood = np.tanh(self.log_odds).sum() / max(np.count_nonzero(self.log_odds), 1)
        return np.column_stack([self.log_odds, crowd * mood, crowd * self.polarity])


def crowding(speakers: int) -> float:
    return speakers / (speakers + _CROWD_SPEAKERS)


def read_positions(model: StanceModel, thread: Thread, question: str) -> Positions:
    speeches = [speech[:_CHARACTERS_READ] for speech in thread.speeches]
    longest = np.argsort([-len(speech) for speech in speeches], kind="stable")
    read = longest[: _MOST_SPEAKERS[model.name]]
    log_odds = np.zeros(len(speeches))
    log_odds[read] = model.log_odds([Case(question, speeches[speaker]) for speaker in read])
    sample = judge_many(model, question, [speeches[s] for s in longest[:_SPEAKERS_SAMPLED]])
    labels = [stance.label for stance in sample]
    relevant = sum(stance.reason != OFF_TOPIC for stance in sample)
    return Positions(
        log_odds,
        polarity(tokenize(question)),
        on_topic=relevant > _ON_TOPIC_SHARE * len(sample),
        divided=min(labels.count("pro"), labels.count("con")) > _MINORITY_SHARE * len(sample),
    )
