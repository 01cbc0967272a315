"""Choosing stories: all of them by date, the day's largest, and those that one side skipped."""

import time
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import date
from itertools import count, islice

import numpy as np

from echochamber.ranking.versions import usual_wing
from echochamber.services.query.filters import timestamp
from echochamber.services.reader.sides import sides_at, sides_of
from echochamber.services.reader.viewpoint import Viewpoint
from echochamber.services.stories.telling import Story, tell
from echochamber.store import stories
from echochamber.store.database import in_parts

_STORIES_AT_A_TIME = 200
_DAY = 36 * 3600
"""A morning's news includes yesterday's."""
_FEWEST_FOR_A_DAY = 6
_MOST_DAYS = 64


@dataclass(frozen=True)
class StoryPage:
    items: list[Story]
    next_cursor: int | None


@dataclass(frozen=True)
class Day:
    """The latest stories, the largest first, before anything is known of the reader."""

    story_ids: np.ndarray
    since: float
    until: float
    rows: np.ndarray
    """One post of each outlet in each story."""
    places: np.ndarray
    """For each of those, its story's place in `story_ids`."""

    @property
    def is_today(self) -> bool:
        return time.time() - self.until < _DAY and self.until - self.since <= _DAY


def readers_wing(view: Viewpoint) -> int | None:
    return usual_wing(sides_of(view, view.history))


def list_stories(
    view: Viewpoint, since: date | None, limit: int, cursor: int, *, blind: bool
) -> StoryPage:
    """The latest first. `blind` keeps those that the reader's usual side has not covered."""
    wing = readers_wing(view)
    if blind and wing is None:
        return StoryPage([], None)

    def numbered() -> Iterator[tuple[int, Story]]:
        size = _STORIES_AT_A_TIME if blind else limit + 1
        for start in count(cursor, size):
            ids = stories.newest(
                view.connection, None if since is None else timestamp(since), size, start
            )
            if not ids:
                return
            for story in tell(view, ids):
                if not (blind and story.outlets_by_wing[wing or 0]):
                    yield start + ids.index(story.id), story

    found = list(islice(numbered(), limit + 1))
    return StoryPage(
        [story for _, story in found[:limit]], found[limit][0] if len(found) > limit else None
    )


def latest_day(view: Viewpoint) -> Day:
    """It ends with the library's latest story, and is made longer if it would hold only a few."""
    key = ("day", stories.grouped_up_to(view.connection), stories.last_id(view.connection))
    return view.catalog.remember(key, lambda: _find_day(view))


def skipped_by(view: Viewpoint, day: Day, wing: int | None) -> list[int]:
    """The day's stories that only the other wing covered, by that coverage. With None, either's."""
    wings = sides_at(view, day.rows).wings()
    low, high = (
        np.bincount(day.places[wings == one], minlength=len(day.story_ids)) for one in (0, 2)
    )
    one_sided = high * (low == 0) * (wing != 2) + low * (high == 0) * (wing != 0)
    order = np.argsort(-one_sided, kind="stable")
    return day.story_ids[order[: np.count_nonzero(one_sided)]].tolist()


def first_told(view: Viewpoint, story_ids: Sequence[int], limit: int) -> list[Story]:
    """Mutes may hide some, and those after them then move up."""
    parts = in_parts(story_ids, limit)
    return list(islice((story for part in parts for story in tell(view, part)), limit))


def _find_day(view: Viewpoint) -> Day:
    until, length = stories.latest_time(view.connection) or 0, _DAY
    while True:
        day = _day(view, until - length, until)
        if len(day.story_ids) >= _FEWEST_FOR_A_DAY or length >= _MOST_DAYS * _DAY:
            return day
        length *= 2


def _day(view: Viewpoint, since: float, until: float) -> Day:
    catalog = view.catalog
    members = stories.members(view.connection, stories.newest(view.connection, since))
    rows = catalog.rows_of([one.post_id for one in members])
    story_of, rows = np.array([one.story_id for one in members], int)[rows >= 0], rows[rows >= 0]
    # A post with no outlet is a voice of its own.
    voices = np.where(catalog.outlets[rows] < 0, -1 - rows, catalog.outlets[rows])
    sided = np.nan_to_num(np.sign(catalog.leanings[rows]), nan=2)
    distinct = np.unique(np.column_stack([story_of, voices, sided]), axis=0, return_index=True)[1]
    ids, sizes = np.unique(story_of[distinct], return_counts=True)
    # One outlet's updates on its own report are not the news of the day.
    order = np.lexsort((-ids, -sizes))[: np.count_nonzero(sizes > 1)]
    place_of = dict(zip(ids[order].tolist(), count()))
    places = np.array([place_of.get(key, -1) for key in story_of[distinct].tolist()], int)
    return Day(ids[order], since, until, rows[distinct][places >= 0], places[places >= 0])
