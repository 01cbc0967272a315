"""A thread as the joint model sees it: speakers, their own words, and who answered whom."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from echochamber.panels.camps.quotes import Record
from echochamber.text.comments import Comment

_NOT_NAMES = frozenset(("", "[deleted]", "[removed]", "[dead]", "deleted", "anonymous"))
_NOT_TEXTS = frozenset(("", "[deleted]", "[removed]", "[dead]", "[flagged]"))


@dataclass(frozen=True)
class Turn:
    comment: Comment
    speaker: int
    answers: int | None
    """The speaker of the parent comment, where that is somebody else."""
    own_text: str
    quotes: bool


@dataclass(frozen=True)
class Thread:
    names: list[str | None]
    """By speaker. Each comment without a name has a speaker to itself."""
    turns: list[Turn]

    @cached_property
    def replies(self) -> list[Turn]:
        return [turn for turn in self.turns if turn.answers is not None]

    @cached_property
    def pair_of_reply(self) -> np.ndarray:
        return self._pairing[1]

    @cached_property
    def pairs(self) -> np.ndarray:
        """Each distinct (speaker, speaker answered), as rows."""
        return self._pairing[0]

    @cached_property
    def speeches(self) -> list[str]:
        """By speaker, everything that they wrote themselves, a sentence to a line."""
        texts: list[list[str]] = [[] for _ in self.names]
        for turn in self.turns:
            texts[turn.speaker].append(turn.own_text)
        return ["\n".join(own) for own in texts]

    @cached_property
    def _pairing(self) -> tuple[np.ndarray, np.ndarray]:
        ends = np.array([(turn.speaker, turn.answers) for turn in self.replies], int)
        return np.unique(ends.reshape(-1, 2), axis=0, return_inverse=True)


def read_thread(comments: Sequence[Comment]) -> Thread:
    names: list[str | None] = []
    speaker_of: dict[str, int] = {}
    turns: dict[str, Turn] = {}
    record = Record()
    for comment in _parents_first(comments):
        if comment.text.strip() in _NOT_TEXTS:
            continue
        name = None if (comment.author or "").strip().lower() in _NOT_NAMES else comment.author
        speaker = len(names) if name is None else speaker_of.setdefault(name, len(names))
        if speaker == len(names):
            names.append(name)
        parent = None if comment.parent_id is None else turns.get(comment.parent_id)
        answers = parent.speaker if parent and parent.speaker != speaker else None
        own, quotes = record.add(comment.text, speaker)
        turns[comment.id] = Turn(comment, speaker, answers, "\n".join(own), quotes)
    return Thread(names, list(turns.values()))


def _parents_first(comments: Sequence[Comment]) -> list[Comment]:
    """The first comment with each id. A cycle is cut where it closes."""
    waiting = {comment.id: comment for comment in reversed(comments)}
    ordered: list[Comment] = []
    for comment in comments:
        ancestry = []
        next_id: str | None = comment.id
        while next_id is not None and next_id in waiting:
            ancestry.append(waiting.pop(next_id))
            next_id = ancestry[-1].parent_id
        ordered += reversed(ancestry)
    return ordered
