"""Recording, undoing and exporting what a reader does."""

import time
from collections.abc import Sequence
from dataclasses import asdict, dataclass, field, replace
from datetime import date
from typing import Any, BinaryIO, get_args

import numpy as np
import sqlalchemy as sa

from echochamber.errors import InputError, NotFoundError, UnauthorizedError
from echochamber.services.ingest.preparing import url_key
from echochamber.services.library import Library
from echochamber.services.query.filters import timestamp
from echochamber.services.reader.model import Reader
from echochamber.sources.addresses import outlet_of
from echochamber.sources.records import Problem
from echochamber.store import outlets, posts, sessions
from echochamber.store.database import in_parts
from echochamber.store.sessions import clearings, marks, visits
from echochamber.store.sessions.visits import NewVisit, Visit
from echochamber.store.sources import API_SOURCE
from echochamber.text.times import from_seconds

_CLOCK_SLACK = 300


@dataclass(frozen=True)
class SiteVisit:
    reader: str
    post_id: int | None = None
    external_id: str | None = None
    visited_at: date | None = None


@dataclass
class HistoryTally:
    matched: int = 0
    """Links that are stored posts."""
    private: int = 0
    repeated: int = 0
    problems: list[str] = field(default_factory=list)


def lock_session(connection: sa.Connection, reader: Reader) -> sessions.Session:
    if (session := sessions.for_update(connection, reader.session_id)) is None:
        raise UnauthorizedError("This session has been deleted.")
    return session


def visit(library: Library, reader: Reader, post_id: int, when: date | None = None) -> int:
    new = NewVisit(reader.session_id, _visit_time(when), post_id)
    with library.database.write() as connection:
        _require(connection, reader, post_id)
        marks.delete(connection, reader.session_id, "kept_unread", post_id)
        return visits.add(connection, [new])[0]


def record_site_visits(library: Library, batch: Sequence[SiteVisit]) -> list[str | None]:
    """For each visit, why it was not recorded, or None if it was."""
    with library.database.write() as connection:
        named = [one.external_id for one in batch if one.external_id]
        external = posts.with_external_ids(connection, named, API_SOURCE)
        known = posts.headings(connection, [one.post_id for one in batch if one.post_id])
        accepted = []
        causes: list[str | None] = []
        for one in batch:
            ids = [one.post_id] if one.post_id in known else external.get(one.external_id or "", [])
            try:
                if len(ids) != 1:
                    many = "more than one post" if ids else "no post"
                    raise InputError(f"there is {many} {one.post_id or one.external_id or 'named'}")
                accepted.append((one.reader, _visit_time(one.visited_at), ids[0]))
                causes.append(None)
            except InputError as error:
                causes.append(str(error))
        readers = sessions.ensure_site_readers(connection, [name for name, _, _ in accepted])
        visits.add(
            connection, [NewVisit(readers[name].id, when, post) for name, when, post in accepted]
        )
    return causes


def undo_visit(library: Library, reader: Reader, visit_id: int) -> None:
    with library.database.write() as connection:
        if not visits.delete(connection, reader.session_id, visit_id):
            raise NotFoundError(f"This session has no visit {visit_id}.")
    library.database.scrub()


def make_unread(library: Library, reader: Reader, visit_id: int) -> Visit | None:
    """Undo a visit, and every other to the same post or page. None if it had gone already."""
    with library.database.write() as connection:
        if undone := visits.find(connection, reader.session_id, id=visit_id):
            visits.delete_all_like(connection, reader.session_id, undone)
        if undone and undone.post_id:
            lock_session(connection, reader)
            marks.delete(connection, reader.session_id, "kept_unread", undone.post_id)
            clearings.remove(connection, reader.session_id, np.array([undone.post_id]))
    library.database.scrub()
    return undone


def last_visit(library: Library, reader: Reader, post_id: int) -> Visit | None:
    with library.database.read() as connection:
        return visits.find(connection, reader.id or 0, post_id=post_id)


def start_over(library: Library, reader: Reader) -> None:
    """Saved posts and preferences stay."""
    with library.database.write() as connection:
        visits.delete(connection, reader.session_id)
        marks.delete(connection, reader.session_id, "shown")
        marks.delete(connection, reader.session_id, "kept_unread")
    library.database.scrub()


def mark(library: Library, reader: Reader, post_id: int, kind: marks.Kind, *, on: bool) -> None:
    with library.database.write() as connection:
        if on:
            _require(connection, reader, post_id)
            marks.put(connection, reader.session_id, kind, {post_id: 1})
        else:
            marks.delete(connection, reader.session_id, kind, post_id)


def import_history(library: Library, reader: Reader, file: BinaryIO, name: str) -> HistoryTally:
    """Nothing is fetched, and uploading the same file again adds nothing."""
    from echochamber.sources.files.history import read_history

    session_id, tally = reader.session_id, HistoryTally()
    items = read_history(file, name)
    tally.problems = [str(item) for item in items if isinstance(item, Problem)][:100]
    entries = [(item, url_key(item.url)) for item in items if not isinstance(item, Problem)]
    with library.database.read() as connection:
        stored = posts.with_match_keys(connection, list({key for _, key in entries}))
        times = visits.places_and_times(connection, session_id)
    places = {place for place, _ in times}
    new, now = [], time.time()
    for entry, key in entries:
        post_id = stored.get(key)
        when = entry.visited_at.timestamp() if entry.visited_at else None
        if any(
            (place, when) in times if when else place in places for place in (key, post_id or key)
        ):
            tally.repeated += 1
            continue
        times.add((key, when or now))
        places.add(key)
        claimed = when if when and when > now else None
        private = () if post_id else (entry.title or "", entry.url, outlet_of(entry.url), key)
        new.append(
            replace(
                NewVisit(session_id, min(now, when or now), post_id, *private), claimed_at=claimed
            )
        )
        tally.matched += post_id is not None
        tally.private += post_id is None
    for part in in_parts(new, 1000):
        with library.database.write() as connection:
            visits.add(connection, part)
    return tally


def history(library: Library, reader: Reader, limit: int | None = None) -> list[dict[str, Any]]:
    """Newest first."""
    with library.database.read() as connection:
        return describe_visits(connection, visits.latest(connection, reader.id or 0, limit))


def trail(connection: sa.Connection, reader: Reader, length: int) -> list[dict[str, Any]]:
    """The latest visit to each of the latest posts and pages, newest first."""
    tried = length
    while True:
        tried *= 10
        listed = visits.latest(connection, reader.id or 0, tried)
        by_page: dict[object, Visit] = {}
        for one in listed:
            by_page.setdefault(one.post_id or one.match_key, one)
        if len(by_page) >= length or len(listed) < tried:
            return describe_visits(connection, list(by_page.values())[:length])


def describe_visits(connection: sa.Connection, listed: Sequence[Visit]) -> list[dict[str, Any]]:
    found = posts.by_id(connection, list({one.post_id for one in listed if one.post_id}))
    directory = outlets.directory(connection) if any(one.outlet for one in listed) else None
    named = (
        one._replace(outlet=directory.name_of(one.outlet)) if directory and one.outlet else one
        for one in listed
    )
    return [_describe(one, found.get(one.post_id or 0)) for one in named]


def export(library: Library, reader: Reader) -> dict[str, Any]:
    """Everything that is stored about a reader."""
    with library.database.read() as connection:
        lists = {
            kind: [
                {"post_id": post.id, "title": post.heading, "url": post.url}
                for post in posts.in_order(
                    connection, marks.post_ids(connection, reader.id or 0, kind)
                )
            ]
            for kind in get_args(marks.Kind)
        }
        cleared = clearings.post_ids(connection, reader.id or 0).tolist()
    return {
        "preferences": asdict(reader.preferences),
        "visits": history(library, reader),
        "cleared_post_ids": cleared,
        **lists,
    }


def _describe(one: Visit, post: posts.Post | None) -> dict[str, Any]:
    return {
        "id": one.id,
        "post_id": one.post_id,
        "visited_at": from_seconds(one.visited_at),
        "title": post.heading if post else one.title,
        "url": post.url if post else one.url,
        "outlet": post.outlet if post else one.outlet,
    }


def _require(connection: sa.Connection, reader: Reader, post_id: int) -> None:
    lock_session(connection, reader)
    if not posts.headings(connection, [post_id]):
        raise NotFoundError(f"There is no post {post_id}.")


def _visit_time(when: date | None) -> float:
    now = time.time()
    if when is not None and not 0 <= timestamp(when) <= now + _CLOCK_SLACK:
        raise InputError(f"A visit's time must lie between 1970 and now, and {when} does not.")
    return now if when is None else min(now, timestamp(when))
