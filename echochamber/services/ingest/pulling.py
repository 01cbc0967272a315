"""Fetching posts from sources, and deciding when to fetch from each again."""

import time
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor, as_completed
from dataclasses import dataclass, replace
from typing import Any

from echochamber.errors import InputError, SourceError
from echochamber.services.ingest.intake import Intake
from echochamber.services.ingest.subscriptions import open_source, open_stored, register
from echochamber.services.ingest.tally import Tally
from echochamber.services.library import Library, Progress, quietly
from echochamber.sources.addresses import outlet_of
from echochamber.sources.fetching.responses import BusyError, GoneError, PassingError
from echochamber.sources.records import Problem
from echochamber.sources.secrets import public_title
from echochamber.store import sources
from echochamber.store.sources import NEVER, StoredSource

PULLS_AT_ONCE = 8
_LONGEST_REST = 86_400
_SHORT_WAIT = 120
_REFUSALS_OF_A_FAILURE = 20
_REFUSALS_THAT_END_A_COMMAND = 3


@dataclass(frozen=True)
class Wait:
    """What a source's stored progress keeps, under "wait", of its host's wish to be left alone."""

    until: float = 0
    cause: str = ""
    is_binding: bool = False
    """It holds even against a person who asks for a refresh."""
    refusals: int = 0
    is_a_turn: bool = False
    """The wait is short or usual for the host, so nothing is wrong."""
    is_routine: bool = False
    """The host is known to serve one request at a time, at long intervals."""

    @classmethod
    def of(cls, source: StoredSource) -> "Wait":
        return cls(**source.progress.get("wait", {}))


def pull(
    library: Library, typed: str, limit: int | None = None, progress: Progress = quietly
) -> Tally:
    """A failure is reported in the tally. What came before it is kept, and not fetched again."""
    spec = open_source(library, typed).spec
    with library.database.write() as connection:
        stored = register(connection, spec)
    [tally] = _in_turn(library, [stored], limit, progress)
    return tally


def refresh_saved(library: Library, limit: int | None = None) -> Iterator[Tally]:
    """Several at a time, each reported as it ends."""
    with library.database.read() as connection:
        saved = [source for source in sources.every(connection) if source.saved]
    if not saved:
        raise InputError(
            "No source is saved. Run `flask sources add SOURCE` or `flask pull SOURCE`."
        )
    for source in saved:
        if source.has_ended:
            yield Tally(source.spec, problems=[f"not asked: {source.error}"])
    yield from _in_turn(library, [one for one in saved if not one.has_ended], limit)


def refresh(
    library: Library, stored: StoredSource, limit: int | None = None, progress: Progress = quietly
) -> Tally:
    """One attempt. A source whose host has asked to be left alone is not fetched."""
    intake = Intake(library, stored.spec, pulled=stored)
    tally, title = intake.tally, public_title(stored.title, stored.spec)
    if (wait := Wait.of(stored)).is_binding and wait.until > time.time():
        until = time.strftime("%H:%M:%S UTC", time.gmtime(wait.until))
        tally.error = f"{wait.cause.partition(';')[0]}; it will not be asked before {until}"
        _update(library, stored, due_at=wait.until)
        return tally
    state = {name: value for name, value in stored.progress.items() if name != "wait"}
    interval = rest = 60.0 * max(1, library.settings.refresh_minutes)
    try:
        for batch in open_stored(library, stored).pull(limit, state):
            if batch.posts:
                # Sources list their newest first, and an undated post is as old as its place.
                intake.add(batch.posts[::-1])
            tally.unchanged += batch.unchanged
            for problem in batch.problems:
                tally.note(problem)
            state, title = batch.state, title or batch.title
            rest = max(interval, min(batch.fresh_seconds, _LONGEST_REST))
            if batch.posts or (state, title) != (stored.progress, stored.title):
                _update(library, stored, progress=state, title=title)
            progress(min(1, tally.stored / limit) if limit else None, str(tally))
    except (SourceError, InputError) as error:
        if reloaded(library, stored) is None:
            tally.note(Problem("stopped", "the source has been removed", skipped=False))
        else:
            tally.error = str(error)
            _update(library, stored, **_after_failure(stored, state, error, interval))
    else:
        now = time.time()
        _update(library, stored, error=None, failures=0, succeeded_at=now, due_at=now + rest)
    return tally


def reloaded(library: Library, source: StoredSource) -> StoredSource | None:
    with library.database.read() as connection:
        return sources.by_id(connection, source.id)


def _after_failure(
    stored: StoredSource, state: dict[str, Any], error: Exception, interval: float
) -> dict[str, Any]:
    now, asked_for = time.time(), getattr(error, "retry_after", None) or 0
    back_off = min(max(interval * 2 ** min(stored.failures + 1, 12), asked_for), _LONGEST_REST)
    values = {"error": str(error), "failures": stored.failures + 1, "due_at": now + back_off}
    wait = Wait(now + asked_for, str(error), isinstance(error, PassingError) and error.is_binding)
    if isinstance(error, GoneError):
        values["due_at"] = NEVER
    elif isinstance(error, BusyError):
        refusals = Wait.of(stored).refusals + error.was_asked
        is_waiting = refusals < _REFUSALS_OF_A_FAILURE
        is_a_turn = is_waiting and (
            asked_for <= _SHORT_WAIT or (error.is_routine and not error.was_asked)
        )
        wait = replace(wait, refusals=refusals, is_a_turn=is_a_turn, is_routine=error.is_routine)
        if is_waiting:
            values = {"due_at": wait.until} | ({} if is_a_turn else {"error": wait.cause})
    return values | {"progress": state | {"wait": vars(wait)} if asked_for else state}


def _in_turn(
    library: Library,
    queued: Sequence[StoredSource],
    limit: int | None,
    progress: Progress = quietly,
) -> Iterator[Tally]:
    """Waits for a host that is known to take turns, or that has just served another source."""
    serving: set[str | None] = set()
    earlier: dict[int, Tally] = {}
    while queued:
        waiting = [one for one in queued if one.id in earlier and Wait.of(one).until > time.time()]
        ready = [one for one in queued if one not in waiting]
        ended = []
        for source, tally in _at_once(library, ready, limit, progress):
            _carry_over(earlier.get(source.id), tally)
            if tally.error and (now := reloaded(library, source)) and Wait.of(now).is_a_turn:
                ended.append((now, tally))
                continue
            if not tally.error:
                serving.add(outlet_of(source.spec))
            yield tally
        for source, tally in ended:
            wait = Wait.of(source)
            is_usual = wait.is_routine and wait.refusals < _REFUSALS_THAT_END_A_COMMAND
            if is_usual or outlet_of(source.spec) in serving:
                earlier[source.id] = tally
                waiting.append(source)
            else:
                yield tally
        if queued := waiting:
            # Sources that were refused together go together, so one of them shows that it serves.
            first = min(Wait.of(one).until for one in queued)
            last = max(until for one in queued if (until := Wait.of(one).until) < first + 5)
            progress(None, "Waiting for its turn")
            time.sleep(max(0, last - time.time()))
        serving -= {outlet_of(one.spec) for one in queued if Wait.of(one).until <= time.time()}


def _at_once(
    library: Library, chosen: Sequence[StoredSource], limit: int | None, progress: Progress
) -> Iterator[tuple[StoredSource, Tally]]:
    if len(chosen) == 1:
        # In this thread, Ctrl-C stops it at once.
        yield chosen[0], refresh(library, chosen[0], limit, progress)
        return
    with ThreadPoolExecutor(PULLS_AT_ONCE) as pool:
        started = {pool.submit(refresh, library, one, limit): one for one in chosen}
        for done in as_completed(started):
            yield started[done], done.result()


def _carry_over(earlier: Tally | None, tally: Tally) -> None:
    """A pull that had to wait half-way is reported once, whole."""
    if earlier:
        for name in ("new", "updated", "unchanged", "skipped", "problems"):
            setattr(tally, name, getattr(earlier, name) + getattr(tally, name))


def _update(library: Library, source: StoredSource, **values: object) -> None:
    with library.database.write() as connection:
        sources.update(connection, source.id, **values)
