"""Listing and opening posts. None of it counts as a visit."""

from contextlib import suppress
from dataclasses import dataclass, replace

import numpy as np

from echochamber.errors import NotFoundError, NotReadyError
from echochamber.ranking.sides import Side
from echochamber.services.library import Library
from echochamber.services.query.filters import EVERYTHING, PostFilter
from echochamber.services.query.search import search
from echochamber.services.reader import unwanted
from echochamber.services.reader.model import Reader
from echochamber.services.reader.sides import described_at
from echochamber.services.reader.unread_cursor import UnreadCursor
from echochamber.services.reader.viewpoint import viewpoint
from echochamber.store import changes, marks, outlets, posts, selections, visits
from echochamber.store.posts import Content, Post
from echochamber.store.selections import Selection


@dataclass(frozen=True)
class Page:
    items: list[Post]
    total: int
    next_cursor: int | str | None


def list_posts(
    library: Library,
    reader: Reader,
    *,
    query: str = "",
    external_id: str | None = None,
    wanted: PostFilter = EVERYTHING,
    limit: int = 20,
    cursor: int = 0,
) -> Page:
    """In order of arrival, or of relevance to `query`. Asking by id finds NSFW posts too."""
    hide_nsfw = not reader.preferences.show_nsfw and external_id is None
    with library.database.read() as connection:
        selection = replace(wanted.selection(connection), external_id=external_id)
        if query.strip():
            ids = search(library, connection, query)
            if selection != Selection():
                ids = ids[np.isin(ids, selections.ids(connection, selection))]
            if hide_nsfw:
                ids = ids[
                    ~np.isin(ids, selections.unsuitable(connection, Selection(hide_nsfw=True)))
                ]
            shown = posts.in_order(connection, ids[cursor : cursor + limit].tolist())
            return Page(shown, len(ids), cursor + limit if cursor + limit < len(ids) else None)
        selection = replace(selection, hide_nsfw=hide_nsfw)
        found = selections.ids(connection, selection, after=cursor, limit=limit + 1)
        next_cursor = found[limit - 1] if len(found) > limit else None
        return Page(
            posts.in_order(connection, found[:limit]),
            selections.count(connection, selection),
            next_cursor,
        )


def unread(
    library: Library, reader: Reader, wanted: PostFilter, limit: int, cursor: str = ""
) -> Page:
    """Newest first, with the sources taking turns, less what is muted or dismissed.

    Posts that arrive after the first page count in the total, and wait for the next first page.
    """
    with library.database.read() as connection:
        selection = wanted.selection(connection, unwanted.visible(reader.preferences))
        visited = visits.first_visit_ids(connection, reader.id or 0)
        dismissed = marks.of_kind(connection, reader.id or 0, "dismissed")
        if cursor in ("", "0"):
            start = UnreadCursor(
                changes.last_post_id(connection),
                max(visited.values(), default=0),
                max((mark.marked_at for mark in dismissed), default=0),
            )
        else:
            start = UnreadCursor.parse(cursor)
        gone_at_start = {key for key, first in visited.items() if first <= start.last_visit_id}
        gone_at_start |= {m.post_id for m in dismissed if m.marked_at <= start.last_dismissed_at}
        muted = unwanted.muted(library, connection, reader.preferences).tolist()
        hidden = {*muted, *visited, *(mark.post_id for mark in dismissed)}
        hidden_count = selections.count_among(connection, selection, hidden)
        places = selections.places_in_turn(
            connection,
            selection,
            limit + 1,
            up_to_id=start.last_post_id,
            after=start.after,
            without=gone_at_start,
            hidden=hidden,
        )
        return Page(
            posts.in_order(connection, [place.post_id for place in places[:limit]]),
            selections.count(connection, selection) - hidden_count,
            str(replace(start, after=places[limit - 1])) if len(places) > limit else None,
        )


def saved_ids(library: Library, reader: Reader) -> set[int]:
    with library.database.read() as connection:
        return set(marks.post_ids(connection, reader.id or 0, "saved"))


def marked(library: Library, reader: Reader, kind: marks.Kind) -> list[Post]:
    with library.database.read() as connection:
        return posts.in_order(connection, marks.post_ids(connection, reader.id or 0, kind))


def open_post(library: Library, post_id: int) -> tuple[Post, Content]:
    with library.database.read() as connection:
        for post in posts.in_order(connection, [post_id]):
            return post, posts.contents(connection, [post_id])[post_id]
    raise NotFoundError(f"There is no post {post_id}.")


def standing(
    library: Library, reader: Reader, post_id: int
) -> tuple[list[float] | None, Side | None]:
    """A post's position and side, neither of which it has until there is a lens."""
    with suppress(NotReadyError), viewpoint(library, reader) as view:
        if len(rows := view.catalog.present_rows([post_id])):
            return view.catalog.positions[rows[0]].tolist(), described_at(view, rows)[0]
    return None, None


def is_empty(library: Library) -> bool:
    with library.database.read() as connection:
        return not selections.ids(connection, Selection(), limit=1)


def outlet_names(library: Library) -> list[str]:
    with library.database.read() as connection:
        return sorted(outlets.directory(connection).names, key=str.casefold)


def languages(library: Library) -> dict[str, int]:
    with library.database.read() as connection:
        return selections.languages(connection, Selection())
