"""My bubble: how wide one reader's reading is. It measures exposure, not opinion."""

from dataclasses import dataclass
from datetime import datetime

import numpy as np

from echochamber.ranking.breadth import Breadth, effective_number
from echochamber.services.query.placed_posts import PlacedPosts
from echochamber.services.reader.sides import wing_names
from echochamber.services.reader.viewpoint import Viewpoint
from echochamber.services.report.audience import breadth_of, rows_by_session
from echochamber.services.shelves.far import eligible
from echochamber.services.shelves.freshness import appeal
from echochamber.services.stories.telling import read_from_several_sides
from echochamber.sources.addresses import canonical_url, outlet_of
from echochamber.sources.starter import StarterFeed, starter_feeds
from echochamber.store import sources
from echochamber.store.posts import Post
from echochamber.text.times import from_seconds

SMALLEST_CROWD = 5
WINDOW = 20
"""How many reads each point of breadth over time looks back on."""

_BLIND_BELOW = 0.25
_BLIND_SPOTS = 6
_TIME_POINTS = 30
_START_CANDIDATES = 20_000
_SUGGESTED_FEEDS = 6


@dataclass(frozen=True)
class TopicShare:
    id: int
    label: str
    reads: int
    read_share: float
    available_share: float


@dataclass(frozen=True)
class BlindSpot:
    topic: TopicShare
    post: Post


@dataclass(frozen=True)
class BreadthPoint:
    visited_at: datetime
    reads: int
    effective_topics: float


@dataclass(frozen=True)
class Crowd:
    readers: int
    median_effective_topics: float
    percentile: float
    """The share of other readers, from 0 to 100, whose topics are narrower. Ties count half."""


@dataclass(frozen=True)
class Report:
    lens: str
    centroid: list[float] | None
    visit_count: int
    breadth: Breadth
    wing_names: tuple[str, ...]
    topics: list[TopicShare]
    blind_spots: list[BlindSpot]
    breadth_over_time: list[BreadthPoint]
    stories_read: int
    stories_from_several_sides: list[int]
    """Their ids."""
    crowd: Crowd | None
    effective_topics_at_random: float
    """What as many posts, drawn at random from the library, would be expected to give."""
    suggested_feeds: list[StarterFeed]


def report(view: Viewpoint) -> Report:
    catalog, reads = view.catalog, view.latest_visited()
    placed = reads.take(np.flatnonzero(reads.have_a_place))
    labels = view.topic_names
    read = np.bincount(placed.topics, minlength=len(labels))
    available = np.bincount(catalog.topics[view.on_the_map], minlength=len(labels))
    topics = [
        TopicShare(
            key, label, mine, mine / max(1, len(placed)), offered / max(1, int(available.sum()))
        )
        for key, label, mine, offered in zip(
            catalog.lens.topics.ids, labels, read.tolist(), available.tolist(), strict=True
        )
    ]
    breadth = breadth_of(view, reads, placed)
    several_sided, stories_read = read_from_several_sides(view)
    return Report(
        catalog.stored.name,
        None if view.centroid is None else view.centroid.tolist(),
        view.visit_count,
        breadth,
        wing_names(view),
        sorted(topics, key=lambda topic: (-topic.reads, -topic.available_share)),
        _blind_spots(view, topics) if len(placed) else [],
        _over_time(placed),
        stories_read,
        several_sided,
        _crowd(view, breadth.effective_topics) if len(placed) else None,
        _at_random([topic.available_share for topic in topics], len(placed)),
        _suggested_feeds(view) if len(placed) else [],
    )


def _blind_spots(view: Viewpoint, topics: list[TopicShare]) -> list[BlindSpot]:
    """The largest topics that are barely read, each with a recent and typical post."""
    catalog = view.catalog
    candidates = np.flatnonzero(eligible(view))[-_START_CANDIDATES:]
    starts: dict[int, TopicShare] = {}
    for topic in sorted(range(len(topics)), key=lambda topic: -topics[topic].available_share):
        if topics[topic].read_share < _BLIND_BELOW * topics[topic].available_share:
            rows = candidates[catalog.topics[candidates] == topic]
            if len(rows) and len(starts) < _BLIND_SPOTS:
                typical = rows[np.argsort(-catalog.topic_strengths[rows])[:20]]
                starts[int(typical[appeal(view, typical).argmax()])] = topics[topic]
    return [
        BlindSpot(starts[row], post)
        for row, post in view.posts_at(np.array(list(starts), int)).items()
    ]


def _over_time(reads: PlacedPosts) -> list[BreadthPoint]:
    ends = np.unique(np.linspace(1, len(reads), min(len(reads), _TIME_POINTS)).round().astype(int))
    return [
        BreadthPoint(
            from_seconds(reads.visits[end - 1].visited_at),
            end,
            effective_number(reads.topics[:end][-WINDOW:].tolist()),
        )
        for end in ends.tolist()
    ]


def _crowd(view: Viewpoint, own: float) -> Crowd | None:
    """Only among a site's own readers, whom the admin may see anyway.

    Anyone can start anonymous sessions, and could surround one real reader with them until the
    median was that reader's own figure.
    """
    if not view.reader.is_site_reader:
        return None
    everyone = rows_by_session(view, site_readers_only=True)
    others = [rows for session, rows in everyone.items() if session != view.reader.id]
    if len(others) < SMALLEST_CROWD:
        return None
    theirs = np.array([effective_number(view.catalog.topics[rows].tolist()) for rows in others])
    narrower = (np.mean(theirs < own) + np.mean(theirs <= own)) / 2
    return Crowd(len(others), float(np.median(theirs)), float(100 * narrower))


def _at_random(shares: list[float], posts: int) -> float:
    chance_of_one_topic = sum(share**2 for share in shares)
    return posts / (1 + (posts - 1) * chance_of_one_topic) if posts else 0.0


def _suggested_feeds(view: Viewpoint) -> list[StarterFeed]:
    """Unfollowed starter feeds, on the subjects that the history says least about."""
    followed = {canonical_url(one.spec) for one in sources.every(view.connection) if one.saved}
    read_outlets = set(view.history.outlets)
    said, columns = view.history_subjects.words.sum(axis=0), view.catalog.lens.columns

    def heard(feed: StarterFeed) -> float:
        about = sum(said[columns[word]] for word in feed.words if word in columns)
        return about + (outlet_of(feed.url) in read_outlets)

    by_subject: dict[str, StarterFeed] = {}
    for feed in sorted(starter_feeds(), key=heard):
        if canonical_url(feed.url) not in followed:
            by_subject.setdefault(feed.subject, feed)
    return list(by_subject.values())[:_SUGGESTED_FEEDS]
