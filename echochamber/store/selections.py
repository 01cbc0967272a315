"""Which posts: the ids that pass a filter, in the orders that lists and fits need."""

from collections.abc import Sequence
from dataclasses import dataclass

import sqlalchemy as sa

from echochamber.store.database import rows_where_in
from echochamber.store.sources import IS_PULLED
from echochamber.store.tables import marks, origins, posts, sources, visits


@dataclass(frozen=True)
class Selection:
    source_ids: Sequence[int] | None = None
    outlet_spellings: Sequence[str] | None = None
    since: float | None = None
    until: float | None = None
    """Of publication, so an undated post never passes. `until` itself is left out."""
    languages: Sequence[str] = ()
    """Posts whose language is unknown always pass."""
    hide_nsfw: bool = False
    external_id: str | None = None

    def apply(self, query: sa.Select) -> sa.Select:
        if self.source_ids is not None:
            from_them = origins.c.source_id.in_(self.source_ids)
            query = query.where(sa.exists().where(from_them, origins.c.post_id == posts.c.id))
        if self.external_id is not None:
            named = sa.select(origins.c.post_id).where(origins.c.external_id == self.external_id)
            query = query.where(posts.c.id.in_(named))
        if self.outlet_spellings is not None:
            query = query.where(posts.c.given_outlet.in_(self.outlet_spellings))
        if self.since is not None:
            query = query.where(posts.c.published_at >= self.since)
        if self.until is not None:
            query = query.where(posts.c.published_at < self.until)
        for fault in self.faults():
            query = query.where(fault.is_not(sa.true()))
        return query

    def faults(self) -> list[sa.ColumnElement[bool]]:
        """The ways in which a post can be unsuitable. Each has an index."""
        languages = [posts.c.language.not_in(self.languages)] if self.languages else []
        return languages + ([posts.c.nsfw == sa.true()] if self.hide_nsfw else [])


ALL_POSTS = Selection()


def ids(
    connection: sa.Connection, selection: Selection, after: int = 0, limit: int | None = None
) -> list[int]:
    """In order of arrival."""
    query = selection.apply(sa.select(posts.c.id).where(posts.c.id > after))
    return list(connection.scalars(query.order_by(posts.c.id).limit(limit)))


def count(connection: sa.Connection, selection: Selection) -> int:
    return connection.scalar(selection.apply(sa.select(sa.func.count()).select_from(posts))) or 0


def languages(connection: sa.Connection, selection: Selection) -> dict[str, int]:
    """How many posts each language has, the commonest first."""
    total = sa.func.count()
    query = selection.apply(sa.select(posts.c.language, total).where(posts.c.language.isnot(None)))
    query = query.group_by(posts.c.language).order_by(total.desc(), posts.c.language)
    return {row[0]: row[1] for row in connection.execute(query)}


def newest_in_turn(connection: sa.Connection, selection: Selection, limit: int) -> list[int]:
    """Each source's newest post, then each one's second newest, and so on."""
    query = selection.apply(
        sa.select(posts.c.dated_at, posts.c.id).filter_by(source_id=sa.bindparam("source"))
    )
    query = query.order_by(posts.c.dated_at.desc(), posts.c.id.desc()).limit(limit)
    places = sorted(
        (turn, -dated_at, -post_id)
        for key in connection.scalars(sa.select(sources.c.id)).all()
        for turn, (dated_at, post_id) in enumerate(connection.execute(query, {"source": key}))
    )
    return [-place[-1] for place in places[:limit]]


def changed_since(connection: sa.Connection, change: int) -> list[int]:
    return sorted(connection.scalars(sa.select(posts.c.id).where(posts.c.change > change)))


def unsuitable(connection: sa.Connection, selection: Selection) -> list[int]:
    """The posts that fail for their language or for being NSFW, some perhaps twice."""
    queries = (sa.select(posts.c.id).where(fault) for fault in selection.faults())
    return [post_id for query in queries for post_id in connection.scalars(query)]


def from_sources(
    connection: sa.Connection, source_ids: Sequence[int], limit: int | None = None
) -> list[int]:
    query = sa.select(origins.c.post_id).where(origins.c.source_id.in_(source_ids))
    return list(
        connection.scalars(query.where(origins.c.post_id.isnot(None)).distinct().limit(limit))
    )


def saved_among(connection: sa.Connection, post_ids: Sequence[int]) -> set[int]:
    query = sa.select(marks.c.post_id).filter_by(kind="saved")
    return {row.post_id for row in rows_where_in(connection, query, marks.c.post_id, post_ids)}


def expired(connection: sa.Connection, before: float, limit: int) -> list[int]:
    """Old posts that nobody has read or saved, and that came from pulls alone."""
    handed_in = sa.select(origins.c.post_id).select_from(origins.join(sources)).where(~IS_PULLED)
    query = sa.select(posts.c.id).where(
        posts.c.dated_at < before,
        ~sa.exists().where(visits.c.post_id == posts.c.id),
        ~sa.exists().where(marks.c.post_id == posts.c.id, marks.c.kind == "saved"),
        ~handed_in.where(origins.c.post_id == posts.c.id).exists(),
    )
    return list(connection.scalars(query.limit(limit)))
