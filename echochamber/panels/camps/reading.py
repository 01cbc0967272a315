"""The local evidence in a thread: what each speaker's own words say about the question."""

import re
from dataclasses import dataclass

import numpy as np

from echochamber.panels.camps.thread import Thread
from echochamber.panels.linear import sigmoid
from echochamber.panels.stance import StanceModel, judge_many
from echochamber.panels.stance.judge import OFF_TOPIC
from echochamber.panels.stance.passages import Case, subject_stems
from echochamber.panels.stance.wording import polarity
from echochamber.text.tokens import tokenize

# Speakers, and words of each. The neural model takes a fifth of a second a speaker, so the
# quietest in a large thread are placed by their replies alone.
_LIMITS = {"bundled": (100_000, 200), "neural": (200, 60)}
_CHARACTERS_PER_THREAD = 800_000
_CHARACTERS_PER_SPEAKER = (200, 20_000)
_SPEAKERS_SAMPLED = 24
_ON_TOPIC_SHARE = 0.4
_MINORITY_SHARE = 0.2
_CROWD_SPEAKERS = 12
_SHORTEST_STATEMENT = 25
_ADDRESSING = re.compile(r"\b[Yy]ou|\?")
_AVOWING = re.compile(r"\bI(?:'m| am| believe| think| support| oppose| don't)|\bshould|pro-")


@dataclass(frozen=True)
class Positions:
    log_odds: np.ndarray
    polarity: int
    on_topic: bool
    """Whether the thread is about the question at all."""
    divided: bool
    """Whether the speakers' words alone show two sides."""

    def signals(self, thread: Thread) -> np.ndarray:
        """A row per speaker: their own lean, and two priors for when words leave it open.

        In the forums that we have, the larger camp mostly favours the subject. That is only a
        tendency, so it fades in small threads and in those whose speakers are plain to read.
        """
        pro = sigmoid(self.log_odds[self.log_odds != 0])
        doubt = 4 * (pro @ (1 - pro)) / max(len(pro), 1)
        anybody = np.full(len(self.log_odds), _crowding(thread))
        priors = np.column_stack([with_majority(thread), anybody])
        return np.column_stack([self.log_odds, doubt * self.polarity * priors])


def with_majority(thread: Thread) -> np.ndarray:
    """Roughly, each speaker's log-odds of being in the larger camp.

    The outnumbered draw more replies for each comment. That says little in a small thread.
    """
    speakers = len(thread.names)
    wrote = np.bincount([turn.speaker for turn in thread.turns], minlength=speakers)
    drew = np.bincount(thread.pairs[thread.pair_of_reply, 1], minlength=speakers)
    return _crowding(thread) ** 2 * (1 - 2 * np.log((drew + 1) / (wrote + 1)))


def _crowding(thread: Thread) -> float:
    return len(thread.names) / np.hypot(len(thread.names), _CROWD_SPEAKERS)


def read_positions(model: StanceModel, thread: Thread, question: str) -> Positions:
    most_speakers, most_words = _LIMITS[model.name]
    read = np.argsort([-len(speech) for speech in thread.speeches], kind="stable")[:most_speakers]
    share = np.clip(_CHARACTERS_PER_THREAD // max(len(read), 1), *_CHARACTERS_PER_SPEAKER)
    stems = set(subject_stems(question))
    statements = [statement(thread.speeches[who][:share], stems, most_words) for who in read]
    log_odds = np.zeros(len(thread.names))
    log_odds[read] = model.log_odds([Case(question, text) for text in statements])
    sample = judge_many(model, question, statements[:_SPEAKERS_SAMPLED])
    labels = [stance.label for stance in sample]
    relevant = sum(stance.reason != OFF_TOPIC for stance in sample)
    return Positions(
        log_odds,
        polarity(tokenize(question)),
        on_topic=relevant > _ON_TOPIC_SHARE * len(sample),
        divided=min(labels.count("pro"), labels.count("con")) > _MINORITY_SHARE * len(sample),
    )


def statement(speech: str, subject: set[str], most_words: int) -> str:
    """The sentences likeliest to give the speaker's own view, from a sentence to a line.

    Those that ask, or say "you", mostly restate an opponent's view.
    """
    if len(speech.split(maxsplit=most_words)) <= most_words:
        return " ".join(speech.split())

    def promise(sentence: str) -> tuple[bool, int]:
        states = len(sentence) > _SHORTEST_STATEMENT and not _ADDRESSING.search(sentence)
        mentions = min(sum(map(sentence.lower().__contains__, subject)), 2)
        return states, mentions + bool(_AVOWING.search(sentence))

    ranked = sorted(speech.splitlines(), key=promise, reverse=True)
    return " ".join(" ".join(ranked).split()[:most_words])
