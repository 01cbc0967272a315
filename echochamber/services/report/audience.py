"""Breadth of a given list of posts, and of what a whole audience reads."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from echochamber.errors import InputError, NotFoundError
from echochamber.ranking.breadth import Breadth, diversity, effective_number, measure_breadth
from echochamber.services.query.filters import EVERYTHING, PostFilter
from echochamber.services.query.placed_posts import PlacedPosts
from echochamber.services.reader.sides import sides_of
from echochamber.services.reader.viewpoint import Viewpoint
from echochamber.store import posts
from echochamber.store.sessions import visits
from echochamber.store.sources import API_SOURCE


@dataclass(frozen=True)
class Audience:
    readers: int
    breadth: Breadth
    """Of everyone's reading taken together. Each reader counts once for a post."""
    median_reader_diversity: float
    median_reader_topics: float


def breadth_of(view: Viewpoint, reads: PlacedPosts, placed: PlacedPosts | None = None) -> Breadth:
    """Sides and outlets count all `reads`; the rest counts just those that are `placed`."""
    placed = reads if placed is None else placed
    topic_count = len(view.catalog.lens.topics)
    return measure_breadth(
        placed.positions, placed.topics, topic_count, sides_of(view, reads), reads.outlets
    )


def score_list(view: Viewpoint, post_ids: Sequence[int], external_ids: Sequence[str]) -> Breadth:
    found = posts.with_external_ids(view.connection, external_ids, API_SOURCE)
    for external_id in external_ids:
        if external_id not in found:
            raise NotFoundError(f"No post has the external id “{external_id}”.")
        if len(found[external_id]) > 1:
            raise InputError(f"Several posts have the external id “{external_id}”. Use post_ids.")
    ids = list(dict.fromkeys([*post_ids, *(found[name][0] for name in external_ids)]))
    rows = view.catalog.rows_of(ids)
    if (rows < 0).any():
        raise NotFoundError(f"There is no post {ids[rows.argmin()]}.")
    return breadth_of(view, PlacedPosts(view.catalog, rows))


def audience(view: Viewpoint, period: PostFilter = EVERYTHING) -> Audience:
    catalog = view.catalog
    readers = list(rows_by_session(view, period).values())
    everything = np.array([row for rows in readers for row in rows], int)
    return Audience(
        len(readers),
        breadth_of(view, PlacedPosts(catalog, everything)),
        float(np.median([diversity(catalog.positions[rows]) for rows in readers] or 0)),
        float(
            np.median([effective_number(catalog.topics[rows].tolist()) for rows in readers] or 0)
        ),
    )


def rows_by_session(
    view: Viewpoint, period: PostFilter = EVERYTHING, *, site_readers_only: bool = False
) -> dict[int, list[int]]:
    """The rows that each session has read."""
    pairs = visits.of_everyone(
        view.connection, *period.period(), site_readers_only=site_readers_only
    )
    by_session: defaultdict[int, list[int]] = defaultdict(list)
    rows = view.catalog.rows_of([post_id for _, post_id in pairs])
    for (session, _), row in zip(pairs, rows.tolist(), strict=True):
        if row >= 0:
            by_session[session].append(row)
    return by_session
