"""A site's own articles, sent over REST. One with a future date is kept aside until then."""

import hashlib
import time
from collections.abc import Mapping, Sequence

import sqlalchemy as sa

from echochamber.services.ingest.intake import Intake
from echochamber.services.ingest.preparing import fingerprint, url_key
from echochamber.services.library import Library
from echochamber.sources.records import PostRecord
from echochamber.store import changes, origins, post_writes, posts, scheduled, sessions, sources
from echochamber.store.scheduled import Scheduled
from echochamber.store.sessions import marks
from echochamber.store.sources import API_SOURCE


def send(library: Library, intake: Intake, records: Sequence[PostRecord]) -> list[int | None]:
    """Each record's post id. A scheduled article has its id already, and keeps it."""
    now, names = time.time(), list(map(_name, records))
    last_word = dict(zip(names, records, strict=True))
    later = {name: one for name, one in last_word.items() if _due_at(one) > now}
    ids = _schedule(library, intake, later) if later else {}
    with library.database.read() as connection:
        early = scheduled.by_name(connection, [name for name in last_word if name not in later])
    at_once = [one for name, one in zip(names, records, strict=True) if name not in later]
    published = iter(_publish(library, intake, at_once, early))
    return [ids[name] if name in later else next(published) for name in names]


def publish_due(library: Library) -> None:
    with library.database.outside_transaction() as connection:
        due = scheduled.every(connection, time.time()) if scheduled.any_is_due(connection) else []
    if due:
        records = [one.record for one in due]
        _publish(library, Intake(library, API_SOURCE), records, {one.name: one for one in due})


def waiting(library: Library) -> list[Scheduled]:
    with library.database.read() as connection:
        return scheduled.every(connection)


def waiting_with_id(library: Library, post_id: int) -> Scheduled | None:
    with library.database.read() as connection:
        return scheduled.by_id(connection, post_id)


def waiting_with_external_id(library: Library, external_id: str) -> Scheduled | None:
    name = _name(PostRecord(external_id=external_id))
    with library.database.read() as connection:
        return scheduled.by_name(connection, [name]).get(name)


def _publish(
    library: Library, intake: Intake, records: Sequence[PostRecord], held: Mapping[str, Scheduled]
) -> list[int | None]:
    """Stored first and unscheduled after, so that a crash between the two loses nothing."""
    promised = {fingerprint(one): held[_name(one)].id for one in records if _name(one) in held}
    ids = intake.add(records, promised)
    if held:
        with library.database.write() as connection:
            changes.lock_library(connection)
            scheduled.delete(connection, [one.id for one in held.values()])
            for one in held.values():
                _save_again(connection, one)
    return ids


def _schedule(
    library: Library, intake: Intake, records: Mapping[str, PostRecord]
) -> dict[str, int]:
    with library.database.write() as connection:
        changes.lock_library(connection)
        held, last_id = (
            scheduled.by_name(connection, list(records)),
            changes.last_post_id(connection),
        )
        articles = []
        for name, record in records.items():
            earlier = (
                (held[name].id, held[name].saved_by)
                if name in held
                else _withdraw(connection, record)
            )
            if earlier:
                intake.tally.updated += 1
            else:
                intake.tally.new += 1
                last_id += 1
            post_id, saved_by = earlier or (last_id, [])
            articles.append(Scheduled(post_id, name, _due_at(record), record, saved_by))
        scheduled.put(connection, articles)
        changes.set_last_post_id(connection, last_id)
    return {one.name: one.id for one in articles}


def _withdraw(connection: sa.Connection, record: PostRecord) -> tuple[int, list[int]] | None:
    """The id and savers of the site's published article that this puts off, if there is one.

    It stays on show if another source has published it too.
    """
    site = sources.by_spec(connection, API_SOURCE)
    if not (site and record.external_id):
        return None
    for origin in origins.find(connection, site.id, [], [record.external_id]):
        if origin.post_id:
            saved_by = marks.savers(connection, origin.post_id)
            if len(origins.of_posts(connection, [origin.post_id])) == 1:
                origins.delete(connection, [origin])
                post_writes.detach_visits(connection, [origin.post_id])
                post_writes.delete_posts(connection, [origin.post_id])
            return origin.post_id, saved_by
    return None


def _save_again(connection: sa.Connection, article: Scheduled) -> None:
    for session_id in article.saved_by if posts.headings(connection, [article.id]) else ():
        if sessions.for_update(connection, session_id):
            marks.put(connection, session_id, "saved", {article.id: 1})


def _name(record: PostRecord) -> str:
    """Its id, else its address, else its words."""
    known_by = (
        record.external_id
        or (record.url and url_key(record.url))
        or f"{record.title}\n{record.text}"
    )
    return hashlib.sha256(known_by.encode()).hexdigest()


def _due_at(record: PostRecord) -> float:
    return record.published_at.timestamp() if record.published_at else 0
