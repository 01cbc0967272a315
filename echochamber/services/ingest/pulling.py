"""Fetching posts from sources."""

import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor, as_completed

from echochamber.errors import InputError, SourceError
from echochamber.services.ingest.intake import Intake
from echochamber.services.ingest.subscriptions import open_source
from echochamber.services.ingest.tally import Tally
from echochamber.services.library import Library, Progress, quietly
from echochamber.store import sources
from echochamber.store.sources import StoredSource

PULLS_AT_ONCE = 8
_LONGEST_BACK_OFF = 86_400


def pull(
    library: Library, typed: str, limit: int | None = None, progress: Progress = quietly
) -> Tally:
    """A failure is reported in the tally. What came before it is kept, and not fetched again."""
    spec = open_source(library, typed).spec
    with library.database.write() as connection:
        stored = sources.ensure(connection, spec)
    return refresh(library, stored, limit, progress)


def refresh(
    library: Library, stored: StoredSource, limit: int | None = None, progress: Progress = quietly
) -> Tally:
    intake = Intake(library, stored.spec, pulled=stored)
    tally, title = intake.tally, stored.title
    interval = 60 * max(1, library.settings.refresh_minutes)
    try:
        source = open_source(library, stored.spec, full_text=stored.full_text)
        for batch in source.pull(limit, stored.progress):
            # Sources list their newest first, and an undated post is as old as its place in line.
            intake.add(batch.posts[::-1])
            for problem in batch.problems:
                tally.note(problem)
            title = title or batch.title
            _update(library, stored, progress=batch.state, title=title)
            progress(min(1, tally.stored / limit) if limit else None, str(tally))
    except (SourceError, InputError) as error:
        tally.error = str(error)
        wait = max(
            interval * 2 ** min(stored.failures + 1, 12), getattr(error, "retry_after", 0) or 0
        )
        due_at = time.time() + min(wait, _LONGEST_BACK_OFF)
        _update(library, stored, error=tally.error, failures=stored.failures + 1, due_at=due_at)
    else:
        now = time.time()
        _update(library, stored, error=None, failures=0, succeeded_at=now, due_at=now + interval)
    return tally


def refresh_saved(library: Library, limit: int | None = None) -> Iterator[Tally]:
    """Several at a time, each reported as it ends."""
    with library.database.read() as connection:
        saved = [source for source in sources.every(connection) if source.saved]
    if not saved:
        raise InputError(
            "No source is saved. Run `flask sources add SOURCE` or `flask pull SOURCE`."
        )
    with ThreadPoolExecutor(PULLS_AT_ONCE) as pool:
        for done in as_completed([pool.submit(refresh, library, one, limit) for one in saved]):
            yield done.result()


def _update(library: Library, source: StoredSource, **values: object) -> None:
    with library.database.write() as connection:
        sources.update(connection, source.id, **values)
