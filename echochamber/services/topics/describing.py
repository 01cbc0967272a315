"""Each topic's size, phrases, typical posts, stories and course over time."""

from collections import Counter
from dataclasses import dataclass, replace

import numpy as np

from echochamber.lens.topic_names import spread_over, topic_phrases
from echochamber.services.groups.facets import facet
from echochamber.services.groups.parts import topic_place
from echochamber.services.reader.viewpoint import Viewpoint
from echochamber.store import stories
from echochamber.store.posts import Post

_PHRASES, _TEXTS_READ = 12, 30
_TYPICAL_POSTS = 6
_PERIODS = (("D", 45), ("W", 320), ("M", 3700), ("Y", np.inf))
"""Each unit of time, and the longest span in days that it is used for."""
_EARLIEST = np.datetime64("1500", "s").astype(int)
"""Exports write the year 1 for a date that they lack."""
_MOST_PERIODS = 400
"""Over a longer span, the periods in which the library has no post are left out."""
_OUTLYING_PERCENT = 0.5
_THURSDAY = np.timedelta64(3, "D")
"""NumPy's weeks start on that day."""


@dataclass(frozen=True)
class Topic:
    id: int
    name: str
    size: int
    share: float
    """Of the library."""


@dataclass(frozen=True)
class Share:
    """One period, outlet, camp or value of a column."""

    name: str
    posts: int
    """That are in the topic."""
    share: float
    """Of all its posts, how many those are."""


@dataclass(frozen=True)
class TopicInFull(Topic):
    phrases: list[str]
    typical_posts: list[Post]
    story_ids: list[int]
    """Those with the most posts in the topic first."""
    over_time: list[Share]
    """Each is named for its first day, month or year."""


def list_topics(view: Viewpoint) -> list[Topic]:
    """The largest first."""
    ids = view.catalog.lens.topics.ids
    sizes = np.bincount(view.catalog.topics[view.on_the_map], minlength=len(ids)).tolist()
    topics = [
        Topic(key, name, size, size / max(1, sum(sizes)))
        for key, name, size in zip(ids, view.topic_names, sizes, strict=True)
    ]
    return sorted(topics, key=lambda topic: -topic.size)


def describe(view: Viewpoint, topic_id: int) -> TopicInFull:
    catalog, place = view.catalog, topic_place(view, topic_id)
    [topic] = (one for one in list_topics(view) if one.id == topic_id)
    rows = np.flatnonzero(view.on_the_map & (catalog.topics == place))
    rows = rows[np.argsort(-catalog.topic_strengths[rows], kind="stable")]
    wordings = view.wordings_at(spread_over(rows, _TEXTS_READ).tolist())
    members = stories.memberships(view.connection, catalog.ids[rows].tolist()).values()
    story_sizes = Counter(member.story_id for member in members)
    return TopicInFull(
        **vars(topic),
        phrases=topic_phrases(catalog.lens, place, wordings, _PHRASES, set()),
        typical_posts=_typical(view, rows),
        story_ids=[key for key, size in story_sizes.most_common() if size > 1],
        over_time=_over_time(view, place),
    )


def shares_by(view: Viewpoint, topic_id: int, by: str) -> list[Share]:
    """The groups with the most posts in the topic first. `by` names a facet."""
    rows = np.flatnonzero(view.on_the_map)
    everyone, is_inside = (
        facet(view, by, rows),
        view.catalog.topics[rows] == topic_place(view, topic_id),
    )
    totals, inside = everyone.sizes(), replace(everyone, codes=everyone.codes[is_inside]).sizes()
    return [Share(name, size, size / totals[name]) for name, size in inside.items()]


def _typical(view: Viewpoint, strongest_first: np.ndarray) -> list[Post]:
    """No two of one story or with one headline."""
    rows = strongest_first[view.unmuted()[strongest_first]][: 5 * _TYPICAL_POSTS]
    distinct: dict[object, Post] = {}
    for post in view.posts_at(rows).values():
        distinct.setdefault(post.story_id or post.heading, post)
    return list(distinct.values())[:_TYPICAL_POSTS]


def _over_time(view: Viewpoint, place: int) -> list[Share]:
    """Of the believably dated posts. A few stray dates must not decide the length of a period."""
    catalog = view.catalog
    rows = np.flatnonzero(
        view.on_the_map & (catalog.published > _EARLIEST) & (catalog.published == catalog.dates)
    )
    if not len(rows):
        return []
    seconds = catalog.published[rows]
    days = np.ptp(np.percentile(seconds, [_OUTLYING_PERCENT, 100 - _OUTLYING_PERCENT])) / 86_400
    unit = next(unit for unit, longest in _PERIODS if days <= longest)
    shift = _THURSDAY if unit == "W" else np.timedelta64(0, "D")
    periods = (seconds.astype("datetime64[s]") + shift).astype(f"datetime64[{unit}]")
    every = np.unique(periods)
    if (every[-1] - every[0]).astype(int) < _MOST_PERIODS:
        every = np.arange(every[0], every[-1] + 1)
    codes = np.searchsorted(every, periods)
    totals = np.bincount(codes, minlength=len(every)).clip(min=1)
    inside = np.bincount(codes[catalog.topics[rows] == place], minlength=len(every))
    names = np.datetime_as_string(every - shift if unit == "W" else every).tolist()
    return list(map(Share, names, inside.tolist(), (inside / totals).tolist()))
