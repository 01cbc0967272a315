"""An article's other views, best first. Weak matches are left out, so there may be none."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import chain
from typing import Literal, NamedTuple

import numpy as np

from echochamber.ranking.reasons import other_view_reason
from echochamber.ranking.sides import Side
from echochamber.ranking.versions import LEAST_FIT, nearness
from echochamber.services.query.filters import EVERYTHING, PostFilter
from echochamber.services.query.neighbours import nearest_to_post
from echochamber.services.reader.sides import described_at, sides_at, wing_names
from echochamber.services.reader.viewpoint import Viewpoint
from echochamber.store import pairings, stories
from echochamber.store.posts import Post

Kind = Literal["pinned", "story", "argument", "subject"]

_LOW, _CENTRE, _HIGH, _UNKNOWN = range(4)
_NEAREST, _READ_CLOSELY = 200, 12
_SAME_SUBJECT = 0.25
"""The least cosine over words. Posts of the same day need half as much."""
_REPRINT = 0.9
_MOST_IN_OTHER_WORDS = 2


@dataclass(frozen=True)
class OtherView:
    post: Post
    side: Side
    kind: Kind
    reason: str


class _Found(NamedTuple):
    row: int
    kind: Kind
    reason: str


def other_views(
    view: Viewpoint, post: Post, limit: int, wanted: PostFilter = EVERYTHING
) -> list[OtherView]:
    """An editor's pins, the other side of the story, and then the other side of the subject."""
    catalog, paired = view.catalog, pairings.of_post(view.connection, post.id)
    if (row := int(catalog.rows_of([post.id])[0])) < 0:
        return []
    allowed = view.visible.copy()
    wanted.narrow(view.connection, catalog, allowed)
    pinned = catalog.present_rows([key for key, state in paired.items() if state == "pinned"])
    allowed[catalog.present_rows([post.id, *paired])] = False
    [wing] = sides_at(view, np.array([row])).wings().tolist()
    opposed = {_LOW: [_HIGH], _CENTRE: [_LOW, _HIGH], _HIGH: [_LOW], _UNKNOWN: []}[wing]
    candidates = chain(
        (_Found(one, "pinned", "Chosen by the editors.") for one in pinned.tolist()),
        _of_its_story(view, post, row, allowed, opposed),
        _on_its_subject(view, row, allowed, opposed),
    )
    found: dict[str, tuple[Post, _Found]] = {}
    for one in candidates:
        for other in view.posts_at(np.array([one.row])).values():
            found.setdefault(other.heading.casefold(), (other, one))
        if len(found) == limit:
            break
    sides = described_at(view, np.array([one.row for _, one in found.values()], int))
    return [
        OtherView(other, side, one.kind, one.reason)
        for (other, one), side in zip(found.values(), sides, strict=True)
    ]


def _of_its_story(
    view: Viewpoint, post: Post, row: int, allowed: np.ndarray, opposed: list[int]
) -> Iterator[_Found]:
    """Each report once, without its reprints. Failing an opposed one, a few of unknown side."""
    members = {one.post_id: one for one in stories.members(view.connection, [post.story_id or 0])}
    own = members.get(post.id)
    if own is None or own.fit < LEAST_FIT:
        return
    others = [
        one
        for one in members.values()
        if one.fit >= LEAST_FIT and one.original_id != own.original_id
    ]
    rows = view.catalog.present_rows([one.post_id for one in others])
    rows = rows[allowed[rows]]
    wings = sides_at(view, rows).wings()
    is_opposed = bool(np.isin(wings, opposed).any())
    rows = rows[np.isin(wings, opposed) if is_opposed else (wings == _UNKNOWN) | (not opposed)]
    if not len(rows):
        return
    others = [members[key] for key in view.catalog.ids[rows].tolist()]
    merits = np.array([one.fit for one in others]) + _overlaps(view, row, rows)
    sides, told = described_at(view, rows), set[int]()
    for place in np.argsort(-merits, kind="stable").tolist():
        if others[place].original_id not in told and (
            is_opposed or len(told) < _MOST_IN_OTHER_WORDS
        ):
            told.add(others[place].original_id)
            fit = min(own.fit, others[place].fit)
            reason = other_view_reason(
                sides[place], wing_names(view), fit=fit, is_opposed=is_opposed
            )
            yield _Found(int(rows[place]), "story", reason)


def _on_its_subject(
    view: Viewpoint, row: int, allowed: np.ndarray, opposed: list[int]
) -> Iterator[_Found]:
    catalog = view.catalog
    if not opposed:
        return
    rows = nearest_to_post(catalog, row, allowed, _NEAREST)
    rows = rows[np.isin(sides_at(view, rows).wings(), opposed)][:_READ_CLOSELY]
    if not len(rows):
        return
    overlaps = _overlaps(view, row, rows)
    days_apart = np.nan_to_num(catalog.published[rows] - catalog.published[row], nan=1e9) / 86_400
    merits, sides = overlaps * (1 + nearness(days_apart)), described_at(view, rows)
    for place in np.argsort(-merits, kind="stable").tolist():
        if merits[place] >= _SAME_SUBJECT and overlaps[place] < _REPRINT:
            reason = other_view_reason(sides[place], wing_names(view), fit=None, is_opposed=True)
            yield _Found(int(rows[place]), "subject", reason)


def _overlaps(view: Viewpoint, row: int, rows: np.ndarray) -> np.ndarray:
    return view.subjects_at(np.append(rows, row)).overlap_with(len(rows))[:-1]
