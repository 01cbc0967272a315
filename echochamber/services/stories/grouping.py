"""Keeping the stories up to date as posts arrive."""

from collections import Counter
from collections.abc import Iterator, Sequence

import numpy as np
import sqlalchemy as sa

from echochamber.panels.bundle import shipped
from echochamber.services.library import Library, Progress, quietly
from echochamber.services.stories import clustering
from echochamber.services.stories.clustering import NO_STORY
from echochamber.services.stories.pairs import MOST_DAYS_APART
from echochamber.services.stories.terms import Terms
from echochamber.store import changes, stories
from echochamber.store.stories import Member, Standing

BATCH = 1000
_REACH = MOST_DAYS_APART * 86_400
_MOST_COMPARED = 12_000
"""This bounds the cost of a batch, in a library with more posts than that in a week."""


def catch_up_if_quick(library: Library) -> None:
    """For a caller who has just added a few posts, and asks for their story."""
    with library.database.read() as connection:
        behind = len(stories.waiting(connection, BATCH + 1))
    if 0 < behind <= BATCH:
        catch_up(library)


def catch_up(library: Library, progress: Progress = quietly) -> int:
    """Group every post that is new or edited, the newest first. Returns how many there were."""
    with library.database.read() as connection:
        latest, waiting = changes.latest(connection), stories.waiting(connection)
    waiting.sort(key=lambda one: (one.dated_at, one.post_id), reverse=True)
    for number, batch in enumerate(_batches(waiting)):
        progress(min(1, number * BATCH / len(waiting)), "Finding stories")
        is_saved = False
        while not is_saved:
            is_saved = _group(library, [one.post_id for one in batch])
    with library.database.write() as connection:
        changes.lock_library(connection)
        stories.set_grouped_up_to(connection, latest)
    return len(waiting)


def _batches(newest_first: Sequence[Standing]) -> Iterator[list[Standing]]:
    """A long gap ends a batch, so that one old post does not bring in all the years between."""
    batch: list[Standing] = []
    for one in newest_first:
        if len(batch) == BATCH or (batch and batch[-1].dated_at - one.dated_at > 2 * _REACH):
            yield batch
            batch = []
        batch.append(one)
    if batch:
        yield batch


def _group(library: Library, post_ids: Sequence[int]) -> bool:
    """False if nothing was saved, because the posts or their stories changed meanwhile."""
    with library.database.read() as connection:
        around = _surroundings(connection, post_ids)
        teasers = stories.teasers(connection, [one.post_id for one in around])
    if not around:
        return True
    ids = np.array([one.post_id for one in around])
    before = np.array([one.story_id or NO_STORY for one in around])
    terms = Terms.of([teasers[key] for key in ids.tolist()])
    rows = clustering.affected_rows(terms, np.flatnonzero(np.isin(ids, post_ids)), before)
    groups, fits = clustering.cluster(terms, rows, shipped("stories"))
    originals, grouped = (
        ids[clustering.originals(terms, groups)],
        [around[row] for row in rows.tolist()],
    )
    with library.database.write() as connection:
        changes.lock_library(connection)
        if set(stories.standings(connection, ids[rows].tolist())) != set(grouped):
            return False
        unused = iter(range(stories.last_id(connection) + 1, 2**62))
        story_ids = [key or next(unused) for key in clustering.inherit_ids(groups, before)]
        found = {
            int(ids[row]): Member(int(ids[row]), story_id, int(originals[row]), float(fits[row]))
            for story_id, group in zip(story_ids, groups, strict=True)
            for row in group
        }
        stories.save(connection, grouped, found, _heirs(grouped, found))
    return True


def _surroundings(connection: sa.Connection, post_ids: Sequence[int]) -> list[Standing]:
    """The posts, those of a few days either side, and their stories' other members, by id."""
    batch = stories.standings(connection, post_ids)
    if not batch:
        return []
    dates = [one.dated_at for one in batch]
    near = stories.dated(
        connection,
        min(dates) - _REACH,
        max(dates) + _REACH,
        near=batch[len(batch) // 2].post_id,
        most=_MOST_COMPARED,
    )
    found = {one.post_id: one for one in (*near, *batch)}
    in_stories = stories.members(
        connection, list({one.story_id for one in found.values() if one.story_id})
    )
    others = stories.standings(
        connection, [one.post_id for one in in_stories if one.post_id not in found]
    )
    return sorted([*found.values(), *others])


def _heirs(grouped: Sequence[Standing], found: dict[int, Member]) -> dict[int, int]:
    """For each story that is no more, the one that took most of its posts."""
    living = {member.story_id for member in found.values()}
    moves = Counter(
        (one.story_id, found[one.post_id].story_id)
        for one in grouped
        if one.story_id and one.story_id not in living and one.post_id in found
    )
    return {old: new for (old, new), _ in reversed(moves.most_common())}
