"""Stored posts as a corpus."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import sqlalchemy as sa

from echochamber.lens.corpus import Corpus
from echochamber.sources.records import PostRecord
from echochamber.store import posts
from echochamber.store.words import Vocabulary, packed_words


def counted_parts(record: PostRecord) -> list[str]:
    """All of a post that its words are counted from. The first is the title, even if empty."""
    comments = (comment.text for comment in record.comments or ())
    return [record.title, record.text, *record.other_wordings, *comments]


def counted_text(record: PostRecord) -> str:
    return "\n".join(filter(None, counted_parts(record)))


def load_corpus(
    connection: sa.Connection,
    vocabulary: Vocabulary,
    post_ids: Sequence[int],
    outlets: Sequence[str | None],
) -> Corpus:
    def texts_of(rows: Sequence[int]) -> list[str]:
        records = posts.records(connection, [post_ids[row] for row in rows])
        return [counted_text(records[post_ids[row]]) for row in rows]

    packed = packed_words(connection, post_ids)
    return Corpus(*packed.counts(connection, vocabulary), outlets, packed.lines, texts_of)


@dataclass(frozen=True)
class Loaded:
    facts: dict[str, Sequence[Any]]
    corpus: Corpus


def load_posts(
    connection: sa.Connection, vocabulary: Vocabulary, post_ids: Sequence[int]
) -> Loaded:
    """In order of id."""
    facts = posts.facts(connection, post_ids)
    return Loaded(facts, load_corpus(connection, vocabulary, facts["id"], facts["outlet"]))
