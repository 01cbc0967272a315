"""Writing and deleting posts. Callers hold `changes.lock_library`."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass

import sqlalchemy as sa

from echochamber.sources.records import LooseComment, PostRecord
from echochamber.store import changes
from echochamber.store.database import rows_where_in, upsert, where_in
from echochamber.store.posts import heading, latest_believable_date
from echochamber.store.sources import IS_PULLED
from echochamber.store.tables import (
    loose_comments,
    origins,
    post_contents,
    post_words,
    posts,
    sources,
    visits,
)
from echochamber.text.comments import Comment
from echochamber.text.tokens import TOKENISER_VERSION

_OPENING_CHARACTERS = 240
_COPIED = ("external_id", "title", "url", "link_url", "image_url", "outlet", "author", "question")


@dataclass(slots=True)
class Origin:
    key: str
    external_id: str | None
    post_id: int | None
    fingerprint: str
    run: int


@dataclass(slots=True)
class KnownPost:
    """What is needed to recognise a stored post when it arrives again."""

    id: int
    source_id: int
    match_key: str
    title: str
    text_digest: str
    outlet: str | None
    added_at: float


@dataclass(frozen=True, slots=True)
class PreparedPost:
    """A record with all that is derived from it, ready to be written."""

    record: PostRecord
    match_key: str
    text_digest: str
    fingerprint: str
    language: str | None
    counts: bytes
    lines: bytes


_KNOWN = sa.select(*(posts.c[name] for name in KnownPost.__annotations__))


def find_origins(connection: sa.Connection, source_id: int, keys: Sequence[str]) -> list[Origin]:
    query = sa.select(*(origins.c[name] for name in Origin.__annotations__))
    rows = rows_where_in(
        connection, query.where(origins.c.source_id == source_id), origins.c.key, keys
    )
    return [Origin(*row) for row in rows]


def find_known(
    connection: sa.Connection, ids: Sequence[int], match_keys: Sequence[str] = ()
) -> dict[int, KnownPost]:
    rows = rows_where_in(connection, _KNOWN, posts.c.id, ids)
    rows += rows_where_in(connection, _KNOWN, posts.c.match_key, match_keys)
    return {row.id: KnownPost(*row) for row in rows}


def sources_of(connection: sa.Connection, ids: Sequence[int]) -> list[sa.Row]:
    """Pairs of post and source."""
    query = sa.select(origins.c.post_id, origins.c.source_id)
    return rows_where_in(connection, query, origins.c.post_id, ids)


def write_origins(connection: sa.Connection, source_id: int, found: Sequence[Origin]) -> None:
    names = list(Origin.__annotations__)
    rows = [{name: getattr(origin, name) for name in names} for origin in found]
    upsert(connection, origins, [row | {"source_id": source_id} for row in rows])


def write_posts(connection: sa.Connection, batch: Sequence[tuple[KnownPost, PreparedPost]]) -> None:
    if not batch:
        return
    change = changes.record(connection, (known.id for known, _ in batch))
    upsert(connection, posts, [_post_row(known, prepared, change) for known, prepared in batch])
    content_rows = [
        {
            "post_id": known.id,
            "metadata": prepared.record.metadata,
            "text": prepared.record.text,
            "html": prepared.record.html,
            "comments": prepared.record.comments or [],
        }
        for known, prepared in batch
    ]
    upsert(connection, post_contents, content_rows)
    word_rows = [
        {
            "post_id": known.id,
            "tokeniser": TOKENISER_VERSION,
            "lines": prepared.lines,
            "counts": prepared.counts,
        }
        for known, prepared in batch
    ]
    upsert(connection, post_words, word_rows)
    _attach_visits(connection, {prepared.match_key: known.id for known, prepared in batch})


def delete_posts(connection: sa.Connection, ids: Sequence[int]) -> None:
    """Their visits go with them unless detached first. Their origins stay unless forgotten."""
    if ids:
        where_in(connection, sa.delete(posts), posts.c.id, ids)
        changes.record(connection, (), ids)


def forget_handed_in_origins(connection: sa.Connection, post_id: int) -> None:
    handed_in = origins.c.source_id.in_(sa.select(sources.c.id).where(~IS_PULLED))
    connection.execute(sa.delete(origins).where(origins.c.post_id == post_id, handed_in))


def hand_over_posts(connection: sa.Connection, source_id: int) -> None:
    """File each of a source's posts under another source that also has it."""
    theirs = posts.c.source_id == source_id
    if ids := connection.scalars(sa.select(posts.c.id).where(theirs)).all():
        others = (origins.c.post_id == posts.c.id) & (origins.c.source_id != source_id)
        heir = sa.select(sa.func.min(origins.c.source_id)).where(others).scalar_subquery()
        change = changes.record(connection, ids)
        connection.execute(sa.update(posts).where(theirs).values(source_id=heir, change=change))


def detach_visits(connection: sa.Connection, ids: Sequence[int]) -> None:
    """Keep the posts' visits as private ones, known by title, address and outlet."""
    visited = sa.select(posts).where(sa.exists().where(visits.c.post_id == posts.c.id))
    for post in rows_where_in(connection, visited, posts.c.id, ids):
        kept = {name: getattr(post, name) for name in ("url", "outlet", "match_key")}
        statement = sa.update(visits).where(visits.c.post_id == post.id)
        connection.execute(
            statement.values(post_id=None, title=heading(post.title, post.opening), **kept)
        )


def _attach_visits(connection: sa.Connection, post_ids: Mapping[str, int]) -> None:
    """Someone who read a page before it arrived here has read the post."""
    query = sa.select(visits.c.match_key).distinct()
    cleared = dict.fromkeys(("title", "url", "outlet", "match_key"))
    for [key] in rows_where_in(connection, query, visits.c.match_key, list(post_ids)):
        connection.execute(
            sa.update(visits).filter_by(match_key=key).values(post_id=post_ids[key], **cleared)
        )


def hold_comments(connection: sa.Connection, comments: Sequence[LooseComment]) -> None:
    if comments:
        connection.execute(sa.insert(loose_comments), list(map(asdict, comments)))


def threads_with_held_comments(connection: sa.Connection) -> dict[str, int]:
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


def held_comments(
    connection: sa.Connection, external_ids: Sequence[str]
) -> list[tuple[int, str, Comment]]:
    query = sa.select(loose_comments).order_by(loose_comments.c.id)
    rows = rows_where_in(connection, query, loose_comments.c.post_external_id, external_ids)
    return [(row.id, row.post_external_id, Comment(**row.comment)) for row in rows]


def release_comments(connection: sa.Connection, ids: Sequence[int]) -> None:
    where_in(connection, sa.delete(loose_comments), loose_comments.c.id, ids)


def _post_row(known: KnownPost, prepared: PreparedPost, change: int) -> dict[str, object]:
    record = prepared.record
    published_at = record.published_at.timestamp() if record.published_at else None
    believable = published_at is not None and published_at <= latest_believable_date()
    return {name: getattr(record, name) for name in _COPIED} | {
        "id": known.id,
        "source_id": known.source_id,
        "change": change,
        "match_key": prepared.match_key,
        "text_digest": prepared.text_digest,
        "opening": " ".join(record.text[:_OPENING_CHARACTERS].split()),
        "leaning": record.leaning,
        "language": prepared.language,
        "published_at": published_at,
        "added_at": known.added_at,
        "dated_at": published_at if believable else known.added_at,
        "is_discussion": record.is_discussion,
        "nsfw": record.nsfw,
        "comment_count": len(record.comments or ()),
    }
