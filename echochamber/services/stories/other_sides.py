"""For each of many posts, a few other outlets' reports of its story."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import islice
from typing import NamedTuple

from echochamber.ranking.sides import Side
from echochamber.ranking.versions import LEAST_FIT
from echochamber.services.reader.viewpoint import Viewpoint
from echochamber.services.stories.telling import tell
from echochamber.store import stories
from echochamber.store.posts import Post

_LOW, _CENTRE, _HIGH, _UNKNOWN = range(4)
_FEWEST = 2


@dataclass(frozen=True)
class OtherSides:
    reports: list[tuple[Post, Side]]
    has_opposed: bool
    """Whether the post is known to be from one wing, and the first report from the other."""


class _Report(NamedTuple):
    post: Post
    side: Side
    original_id: int


def other_sides(view: Viewpoint, posts: Sequence[Post]) -> dict[int, OtherSides]:
    """By post id. A post that is doubtfully in its story has none, and is offered to none."""
    story_ids = list({post.story_id for post in posts if post.story_id})
    members = stories.members(view.connection, story_ids)
    originals = {one.post_id: one.original_id for one in members if one.fit >= LEAST_FIT}
    wanted, found = {post.id for post in posts}, dict[int, OtherSides]()
    for story in tell(view, story_ids):
        reports = [
            _Report(post, side, originals[post.id])
            for post, side in story.every_post
            if post.id in originals
        ]
        by_wing = [[one for one in reports if one.side.wing == wing] for wing in range(4)]
        found |= {one.post.id: _choose(one, by_wing) for one in reports if one.post.id in wanted}
    return {post_id: one for post_id, one in found.items() if one.reports}


def _choose(own: _Report, by_wing: Sequence[Sequence[_Report]]) -> OtherSides:
    """The most typical report of each other wing, and then some of unknown side."""
    taken = [own]

    def take_from(wing: int) -> None:
        rivals = (one for one in by_wing[wing] if all(_differ(one, other) for other in taken))
        taken.extend(islice(rivals, 1))

    for wing in (_LOW, _HIGH, _CENTRE):
        if wing != own.side.wing:
            take_from(wing)
    for _ in range(_FEWEST + 1 - len(taken)):
        take_from(_UNKNOWN)
    has_opposed = {one.side.wing for one in taken[:2]} == {_LOW, _HIGH}
    return OtherSides([(one.post, one.side) for one in taken[1:]], has_opposed)


def _differ(one: _Report, other: _Report) -> bool:
    """The same words under another masthead are no other side, and nor is the same outlet."""
    same_outlet = one.post.outlet and one.post.outlet == other.post.outlet
    return one.original_id != other.original_id and not same_outlet
