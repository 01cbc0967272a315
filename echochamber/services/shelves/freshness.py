"""Keeping the shelves fresh: new arrivals rise, and picks that were passed over fade."""

import time
from collections.abc import Iterable, Mapping

import numpy as np

from echochamber.services.library import Library
from echochamber.services.reader.model import Reader
from echochamber.services.reader.viewpoint import Viewpoint
from echochamber.store import posts, sessions
from echochamber.store.sessions import marks

SITTING_GAP = 3600
"""A break this long ends a sitting. Within one, a reload leaves the shelves as they were."""

_NEW_ARRIVAL_BOOST = 1.5
_FADE = 0.7
_AGE_COST = 0.2
_AGE_SCALE = 14 * 86_400


def new_since(view: Viewpoint) -> float | None:
    """The last visit before this sitting, or else the first one in it."""
    moment = time.time()
    for visit in view.visits:
        ended_a_sitting = moment - visit.visited_at > SITTING_GAP
        moment = visit.visited_at
        if ended_a_sitting:
            break
    catalog = view.catalog
    # "New" says nothing if no post is, or if every post is.
    some_are_new = (
        view.visits and len(catalog) and catalog.added[0] <= moment < catalog.last_arrival
    )
    return moment if some_are_new else None


def are_new(view: Viewpoint, rows: np.ndarray) -> np.ndarray:
    return view.catalog.added[rows] > (new_since(view) or np.inf)


def appeal(view: Viewpoint, rows: np.ndarray) -> np.ndarray:
    """A factor on each row's merit."""
    fading = _FADE ** times_passed_over(view, rows)
    return (
        recency(view.catalog.published[rows]) * fading * _NEW_ARRIVAL_BOOST ** are_new(view, rows)
    )


def times_passed_over(view: Viewpoint, rows: np.ndarray) -> np.ndarray:
    """In how many earlier sittings each row was shown."""
    now, shown = time.time(), map(view.showings.get, view.catalog.ids[rows].tolist())
    return np.array(
        [mark.times - (now - mark.marked_at < SITTING_GAP) if mark else 0 for mark in shown]
    )


def recency(published: np.ndarray) -> np.ndarray:
    """1 for the newest of these posts and a little less with age. An undated post is average."""
    dated = published <= posts.latest_believable_date()
    if not dated.any():
        return np.ones(len(published))
    age = (published[dated].max() - published[dated]) / _AGE_SCALE
    factors = np.empty(len(published))
    factors[dated] = 1 - _AGE_COST * age / (1 + age)
    factors[~dated] = np.median(factors[dated])
    return factors


def new_showings(view: Viewpoint, post_ids: Iterable[int]) -> dict[int, int]:
    """What to record: how often each post has now been shown. It counts once in a sitting."""
    now, shown = time.time(), view.showings
    return {
        key: shown[key].times + 1 if key in shown else 1
        for key in post_ids
        if key not in shown or now - shown[key].marked_at >= SITTING_GAP
    }


def record_showings(library: Library, reader: Reader, times: Mapping[int, int]) -> None:
    if reader.id and times:
        with library.database.write() as connection:
            if sessions.for_update(connection, reader.id):
                present = posts.headings(connection, list(times))
                marks.put(connection, reader.id, "shown", {key: times[key] for key in present})
