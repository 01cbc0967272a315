"""Comments that came apart from their posts, as in Reddit dumps, and wait for them."""

from collections.abc import Sequence
from dataclasses import asdict

import sqlalchemy as sa

from echochamber.sources.records import LooseComment
from echochamber.store.database import rows_where_in, where_in
from echochamber.store.tables import (
    loose_comments,
    origins,
    posts,
)
from echochamber.text.comments import Comment


def hold(connection: sa.Connection, comments: Sequence[LooseComment]) -> None:
    if comments:
        connection.execute(sa.insert(loose_comments), list(map(asdict, comments)))


def arrived_threads(connection: sa.Connection) -> dict[str, int]:
    """The Reddit posts that held comments belong to. An id alone would match other sources."""
    query = (
        sa.select(origins.c.external_id, origins.c.post_id)
        .join(posts)
        .where(
            origins.c.external_id.in_(sa.select(loose_comments.c.post_external_id)),
            posts.c.match_key.like("%reddit.com/comments/%"),
        )
    )
    return {row.external_id: row.post_id for row in connection.execute(query)}


def of_threads(
    connection: sa.Connection, external_ids: Sequence[str]
) -> list[tuple[int, str, Comment]]:
    query = sa.select(loose_comments).order_by(loose_comments.c.id)
    rows = rows_where_in(connection, query, loose_comments.c.post_external_id, external_ids)
    return [(row.id, row.post_external_id, Comment(**row.comment)) for row in rows]


def release(connection: sa.Connection, ids: Sequence[int]) -> None:
    where_in(connection, sa.delete(loose_comments), loose_comments.c.id, ids)
