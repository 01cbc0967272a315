"""Labelled debates: threads with each author's side, and replies with their relation."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from echochamber.errors import InputError
from echochamber.panels.camps.thread import Thread, read_thread
from echochamber.panels.rows import Row, as_row
from echochamber.panels.stance.judge import checked_question
from echochamber.panels.tables import chosen, file_rows
from echochamber.text.comments import Comment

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
    for row in (row for path in paths for row in file_rows(path)):
        if "comments" in row.fields:
            debates.append(_debate(row))
        elif "reply" in row.fields:
            relation = chosen(row, "relation", _RELATIONS)
            replies.append(LabelledReply(row.get("forum", str), row.get("reply", str), relation))
        elif "body_child" in row.fields:
            relation = _RELATIONS[int(chosen(row, "label", _NUMBERED_RELATIONS))]
            forum, text = row.get("subreddit", str), row.get("body_child", str)
            replies.append(LabelledReply(forum, text, relation))
        else:
            raise row.fault("expected a thread with `comments`, or a `reply` with its `relation`")
    return debates, replies


def _debate(row: Row) -> Debate:
    comments = [_comment(as_row(entry, row.place)) for entry in row.get("comments", list)]
    labels = Row(row.get("gold_sides", dict), row.place)
    side_of: dict[str | None, int] = {
        author: 1 if chosen(labels, author, ("pro", "con")) == "pro" else -1
        for author in labels.fields
    }
    thread = read_thread(comments)
    sides = np.array([side_of.get(name, 0) for name in thread.names], int)
    return Debate(str(row.fields.get("id", row.place)), _question(row), thread, sides)


def _question(row: Row) -> str:
    question = row.get("question", str)
    try:
        return checked_question(question)
    except InputError as error:
        raise InputError(f"{row.place}: {error}") from error


def _comment(row: Row) -> Comment:
    own, parent = row.fields.get("id"), row.fields.get("parent_id")
    if own is None:
        raise row.fault("a comment has no `id`")
    parent_id = None if parent is None else str(parent)
    return Comment(str(own), parent_id, row.get("author", str, ""), row.get("text", str, ""))
