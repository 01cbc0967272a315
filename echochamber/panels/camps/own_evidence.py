"""The local evidence in a thread: what each speaker's own words say about the question."""

import re
from dataclasses import dataclass

import numpy as np

from echochamber.panels.camps.thread import Thread
from echochamber.panels.linear import sigmoid
from echochamber.panels.stance import NeuralStance, StanceModel, judge_many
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
# The mean of 4p(1 - p). The neural model averages 0.3 on arguments and 0.6 on forum talk.
_PLAIN_TO_MURKY = (0.3, 0.5)
_TRUST_WHEN_MURKY = 0.15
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
    states: np.ndarray | None
    """The neural model's features, a row per speaker."""

    def signals(self, thread: Thread, forum_head: np.ndarray | None = None) -> np.ndarray:
        """A row per speaker: their own lean, then what helps where a thread is murky.

        There the larger camp is taken to favour the subject, as it mostly does in the training
        forums, and a head trained on forum talk largely takes over from the one for arguments.
        """
        pro = sigmoid(self.log_odds[self.log_odds != 0])
        murk = np.interp(4 * (pro @ (1 - pro)) / max(len(pro), 1), _PLAIN_TO_MURKY, (0, 1))
        prior = murk * self.polarity * with_majority(thread)
        if self.states is None or forum_head is None:
            return np.column_stack([self.log_odds, prior])
        in_forum = _TRUST_WHEN_MURKY * self.log_odds + self.states @ forum_head / 2
        own = (1 - murk) * self.log_odds + murk * in_forum
        anybody = np.full(len(own), murk * self.polarity * _crowding(thread))
        return np.column_stack([own, prior, anybody])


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
    cases = [Case(question, text) for text in statements]

    def by_speaker(rows: np.ndarray) -> np.ndarray:
        placed = np.zeros((len(thread.names), *rows.shape[1:]), rows.dtype)
        placed[read] = rows
        return placed

    log_odds = by_speaker(model.log_odds(cases))
    states = (
        by_speaker(model.features(cases)) if isinstance(model, NeuralStance) and cases else None
    )
    sample = judge_many(model, question, statements[:_SPEAKERS_SAMPLED])
    labels = [stance.label for stance in sample]
    relevant = sum(stance.reason != OFF_TOPIC for stance in sample)
    return Positions(
        log_odds,
        polarity(tokenize(question)),
        on_topic=relevant > _ON_TOPIC_SHARE * len(sample),
        divided=min(labels.count("pro"), labels.count("con")) > _MINORITY_SHARE * len(sample),
        states=states,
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
