"""Labelled debates: threads with each author's side, and replies with their relation."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from echochamber.errors import InputError
from echochamber.panels.camps.thread import Thread, read_thread
from echochamber.panels.stance.judge import checked_question
from echochamber.text.comments import Comment
from echochamber.training.records import (
    Record,
    read_records,
)

_RELATIONS = ("disagree", "neutral", "agree")
_NUMBERED_RELATIONS = ("0", "1", "2")


@dataclass(frozen=True)
class Debate:
    id: str
    question: str
    thread: Thread
    sides: np.ndarray
    """By speaker: 1 for pro, -1 for con, 0 where there is no label."""

    @property
    def crossings(self) -> np.ndarray:
        """By pair: 1 across sides, -1 within one, 0 where a label is missing."""
        return -self.sides[self.thread.pairs].prod(axis=1)


@dataclass(frozen=True)
class LabelledReply:
    forum: str
    text: str
    relation: str


def read_debates(paths: Sequence[Path]) -> tuple[list[Debate], list[LabelledReply]]:
    debates, replies = [], []
    for record in (record for path in paths for record in read_records(path)):
        if "comments" in record.fields:
            debates.append(_debate(record))
        elif "reply" in record.fields:
            relation = record.choice("relation", _RELATIONS)
            replies.append(
                LabelledReply(record.get("forum", str), record.get("reply", str), relation)
            )
        elif "body_child" in record.fields:
            relation = _RELATIONS[int(record.choice("label", _NUMBERED_RELATIONS))]
            forum, text = record.get("subreddit", str), record.get("body_child", str)
            replies.append(LabelledReply(forum, text, relation))
        else:
            raise record.fault(
                "expected a thread with `comments`, or a `reply` with its `relation`"
            )
    return debates, replies


def _debate(record: Record) -> Debate:
    comments = [_comment(Record.of(entry, record.place)) for entry in record.get("comments", list)]
    labels = Record(record.get("gold_sides", dict), record.place)
    side_of: dict[str | None, int] = {
        author: 1 if labels.choice(author, ("pro", "con")) == "pro" else -1
        for author in labels.fields
    }
    thread = read_thread(comments)
    sides = np.array([side_of.get(name, 0) for name in thread.names], int)
    return Debate(str(record.fields.get("id", record.place)), _question(record), thread, sides)


def _question(record: Record) -> str:
    question = record.get("question", str)
    try:
        return checked_question(question)
    except InputError as error:
        raise InputError(f"{record.place}: {error}") from error


def _comment(record: Record) -> Comment:
    own, parent = record.fields.get("id"), record.fields.get("parent_id")
    if own is None:
        raise record.fault("a comment has no `id`")
    parent_id = None if parent is None else str(parent)
    return Comment(str(own), parent_id, record.get("author", str, ""), record.get("text", str, ""))
