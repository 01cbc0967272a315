"""What a lens's axes mean: their words, and the posts at each end."""

from dataclasses import dataclass
from typing import Any

from echochamber.errors import NotFoundError
from echochamber.ranking.variety import top
from echochamber.services.lenses.fitting import FitRequest
from echochamber.services.library import Library
from echochamber.services.library.catalog import Catalog
from echochamber.store import lenses, posts
from echochamber.store.posts import Post


@dataclass(frozen=True)
class AxisSummary:
    number: int
    variance: float
    low: list[str]
    high: list[str]
    low_posts: list[Post]
    high_posts: list[Post]


@dataclass(frozen=True)
class LensSummary:
    name: str
    options: dict[str, Any]
    weighting: str
    languages: list[str]
    fitted_posts: int
    placed_posts: int
    words: int
    axes: list[AxisSummary]
    topics: list[str]


def named_catalog(library: Library, name: str | None) -> Catalog:
    """Unlike a reader's choice, a name that is asked for outright does not fall back."""
    catalog = library.catalogs.get(name)
    if name and catalog.stored.name != name:
        raise NotFoundError(f"There is no lens “{name}”.")
    return catalog


def summarise(library: Library, name: str | None, examples: int = 0) -> LensSummary:
    catalog = named_catalog(library, name)
    lens, stored = catalog.lens, catalog.stored
    allowed = catalog.in_lens_languages & ~catalog.nsfw & catalog.well_placed
    with library.database.read() as connection:
        if examples:
            FitRequest.of(stored).posts.narrow(connection, catalog, allowed)

        def at_end(axis: int, sign: int) -> list[Post]:
            if not examples:
                return []
            rows = top(sign * catalog.positions[:, axis], examples, allowed)
            return posts.in_order(connection, catalog.ids[rows].tolist())

        axes = [
            AxisSummary(
                axis + 1,
                float(lens.variance[axis]),
                *lens.axis_ends[axis],
                at_end(axis, -1),
                at_end(axis, 1),
            )
            for axis in range(lens.axes)
        ]
        topics = lenses.topic_labels(connection, stored.name, lens)
    return LensSummary(
        stored.name,
        {key: value for key, value in stored.options.items() if key not in ("filtered", "sources")},
        lens.weighting,
        stored.languages,
        stored.fitted_posts,
        int(catalog.live.sum()),
        len(lens.words),
        axes,
        topics,
    )
