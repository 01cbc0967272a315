"""The other side's version of the stories that a reader has read."""

import math
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from echochamber.ranking.reasons import story_reason
from echochamber.ranking.versions import (
    LEAST_FIT,
    Versions,
    rank_versions,
    unheard_wings,
    usual_wing,
)
from echochamber.services.reader.sides import sides_at, sides_of, wing_names
from echochamber.services.reader.viewpoint import Viewpoint
from echochamber.services.shelves.freshness import times_passed_over
from echochamber.services.shelves.offers import Offer
from echochamber.store import stories
from echochamber.store.stories import Member

_MOST_PASSED_OVER = 3
_VERSIONS_OF_UNKNOWN_SIDE = 2
_FULL_CHALLENGE = 0.5
"""Below this on the slider, stories get fewer of the shelf's places."""
_FALL_DOWN_THE_LIST = 0.02


@dataclass(frozen=True)
class _ReadStory:
    read: int
    """The place in the history of the latest version that was read."""
    members: list[Member]
    rows: np.ndarray


def other_versions(
    view: Viewpoint, allowed: np.ndarray, limit: int
) -> tuple[list[Offer], np.ndarray]:
    """For the latest reads first, each story once before any twice, and every row considered.

    An offer's index is a row of the catalog.
    """
    places = math.ceil(limit * min(1, view.preferences.challenge / _FULL_CHALLENGE))
    if not places:
        return [], np.empty(0, int)
    read_stories, heard = _read_stories(view), sides_of(view, view.history)
    usual, lean = usual_wing(heard), float(np.tanh(10 * heard.values.mean()))
    firsts: list[Offer] = []
    seconds: list[Offer] = []
    for story in read_stories:
        if len(firsts) < places:
            offers = _offers(view, story, allowed, usual, lean)
            firsts += offers[:1]
            seconds += offers[1:_VERSIONS_OF_UNKNOWN_SIDE]
    firsts.sort(key=lambda offer: not offer.is_opposed)
    chosen = enumerate((firsts + seconds)[:places])
    ranked = [replace(offer, score=(1 - _FALL_DOWN_THE_LIST) ** rank) for rank, offer in chosen]
    return ranked, np.concatenate([np.empty(0, int), *(story.rows for story in read_stories)])


def _read_stories(view: Viewpoint) -> list[_ReadStory]:
    """The latest first."""
    read_ids = [visit.post_id or 0 for visit in view.history.visits]
    in_stories = stories.memberships(view.connection, read_ids)
    latest = {
        in_stories[key].story_id: place
        for place, key in enumerate(read_ids)
        if key in in_stories and in_stories[key].fit >= LEAST_FIT
    }
    by_story: defaultdict[int, list[Member]] = defaultdict(list)
    everyone = stories.members(view.connection, list(latest))
    rows = dict(
        zip(everyone, view.catalog.rows_of([one.post_id for one in everyone]).tolist(), strict=True)
    )
    for member in sorted(everyone):
        if rows[member] >= 0:
            by_story[member.story_id].append(member)
    return [
        _ReadStory(latest[key], by_story[key], np.array([rows[one] for one in by_story[key]], int))
        for key in sorted(by_story, key=lambda key: -latest[key])
    ]


def _offers(
    view: Viewpoint, story: _ReadStory, allowed: np.ndarray, usual: int | None, lean: float
) -> list[Offer]:
    catalog, rows = view.catalog, story.rows
    is_read, outlets = np.isin(rows, view.visited_rows), catalog.outlets[rows]
    originals, fits = (np.array(column) for column in list(zip(*story.members, strict=True))[2:])
    is_open = allowed[rows] & (fits >= LEAST_FIT) & ~np.isin(originals, originals[is_read])
    is_open &= ~np.isin(outlets, outlets[is_read & (outlets >= 0)]) | ~np.isnan(
        catalog.leanings[rows]
    )
    is_open &= times_passed_over(view, rows) < _MOST_PASSED_OVER
    if not is_open.any():
        return []
    sides = sides_at(view, rows)
    read_sides = sides[is_read]
    if _has_heard_enough(read_sides.wings().tolist()):
        return []
    unread, read_row = rows[is_open], view.history.rows[story.read]
    versions = Versions(
        sides[is_open],
        fits[is_open],
        view.subjects_at(np.append(unread, read_row)).overlap_with(len(unread))[:-1],
        ~np.isin(outlets[is_open], catalog.codes_of(view.history.outlets)),
        catalog.outlet_pool.partisanship(catalog.pooled_outlets[unread])
        * sides.from_model[is_open],
    )
    order, is_opposed = rank_versions(versions, unheard_wings(read_sides, usual), lean)
    distinct = order[np.sort(np.unique(originals[is_open][order], return_index=True)[1])]
    names, [read] = wing_names(view), view.history_wordings([story.read])
    described = versions.sides.describe(names)
    sureness = versions.fits.clip(max=fits[rows == read_row].max())
    return [
        Offer(
            int(unread[index]),
            1,
            story_reason(
                read.headline, sureness[index], described[index], names, is_opposed=is_opposed
            ),
            None,
            "story",
            story.read,
            is_opposed,
        )
        for index in distinct[:_VERSIONS_OF_UNKNOWN_SIDE].tolist()
    ]


def _has_heard_enough(read_wings: Sequence[int]) -> bool:
    return {0, 2} <= set(read_wings) or read_wings.count(3) > _VERSIONS_OF_UNKNOWN_SIDE
