"""For each of many posts, a few other outlets' reports of its story."""

from collections.abc import Sequence
from dataclasses import dataclass

from echochamber.ranking.sides import Side
from echochamber.ranking.versions import LEAST_FIT
from echochamber.services.reader.viewpoint import Viewpoint
from echochamber.services.stories.telling import Version, tell
from echochamber.store import stories
from echochamber.store.posts import Post

_LOW, _CENTRE, _HIGH, _UNKNOWN = range(4)
_FEWEST = 2


@dataclass(frozen=True)
class OtherSides:
    reports: list[tuple[Post, Side]]
    has_opposed: bool
    """Whether the post is known to be from one wing, and the first report from the other."""


def other_sides(view: Viewpoint, posts: Sequence[Post]) -> dict[int, OtherSides]:
    """By post id. A post that is doubtfully in its story has none, and is offered to none."""
    story_ids = list({post.story_id for post in posts if post.story_id})
    sure = {
        one.post_id for one in stories.members(view.connection, story_ids) if one.fit >= LEAST_FIT
    }
    versions = {story.id: story.versions for story in tell(view, story_ids)}
    found = {
        post.id: _choose(post, versions.get(post.story_id or 0, []), sure)
        for post in posts
        if post.id in sure
    }
    return {post_id: one for post_id, one in found.items() if one.reports}


def _choose(post: Post, versions: Sequence[Version], sure: set[int]) -> OtherSides:
    """The most typical report of each other wing, and then some of unknown side."""
    wing, rivals = _UNKNOWN, []
    for version in versions:
        own = [side.wing for copy, side in version.copies if copy.id == post.id]
        if own:
            # The same words under another masthead are no other side.
            wing = own[0]
        else:
            rivals += [
                (copy, side)
                for copy, side in version.copies
                if copy.id in sure and not (post.outlet and copy.outlet == post.outlet)
            ][:1]
    firsts = {side.wing: (copy, side) for copy, side in reversed(rivals)}
    chosen = [firsts[one] for one in (_LOW, _HIGH, _CENTRE) if one != wing and one in firsts]
    unplaced = {
        copy.outlet: (copy, side) for copy, side in reversed(rivals) if side.wing == _UNKNOWN
    }
    chosen += sorted(unplaced.values(), key=rivals.index)[: max(0, _FEWEST - len(chosen))]
    return OtherSides(chosen, bool(chosen) and {wing, chosen[0][1].wing} == {_LOW, _HIGH})
