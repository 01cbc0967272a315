"""Positions, clusters, loadings, sides and stories as tables."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np

from echochamber.services.lenses.table_files import write_table
from echochamber.services.library import Library
from echochamber.services.reader.model import Reader
from echochamber.services.reader.preferences import with_overrides
from echochamber.services.reader.sides import described_at
from echochamber.services.reader.viewpoint import Viewpoint, viewpoint
from echochamber.store import posts, stories
from echochamber.store.posts import Post
from echochamber.text.times import from_seconds

Table = tuple[list[str], Iterator[list[Any]]]

_POSTS_AT_A_TIME = 2000
_POST_COLUMNS = ["id", "external_id", "title", "url", "outlet", "author", "published_at"]


def export_table(library: Library, what: str, path: Path, lens: str | None) -> int:
    """Returns the number of rows."""
    with viewpoint(library, with_overrides(library, Reader(), lens=lens)) as view:
        return write_table(path, *_table(view, what))


def _table(view: Viewpoint, what: str) -> Table:
    """The column names, and the rows."""
    catalog, lens = view.catalog, view.catalog.lens
    axes = [f"axis_{number}" for number in range(1, lens.axes + 1)]
    if what == "loadings":
        weights = _digits(lens.components.T)
        return ["word", *axes], (
            [word, *row] for word, row in zip(lens.words, weights, strict=True)
        )

    def figures(rows: np.ndarray) -> list[list[Any]]:
        if what == "positions":
            return _digits(catalog.positions[rows])
        if what == "stories":
            ids = catalog.ids[rows].tolist()
            found = stories.memberships(view.connection, ids)
            return [[found[key].story_id if key in found else None] for key in ids]
        if what == "clusters":
            return [
                [topic + 1, lens.topic_labels[topic]] for topic in catalog.topics[rows].tolist()
            ]
        return [[s.value, s.label, s.confidence, s.basis] for s in described_at(view, rows)]

    headings = {
        "positions": axes,
        "stories": ["story"],
        "clusters": ["cluster", "cluster_label"],
        "sides": ["side", "side_label", "side_confidence", "side_basis"],
    }
    ours = _POST_COLUMNS + headings[what]
    live = np.flatnonzero(catalog.live)
    parts = np.array_split(live, len(live) // _POSTS_AT_A_TIME + 1)
    theirs: dict[str, None] = {}
    for part in parts:
        for metadata in posts.metadata(view.connection, catalog.ids[part].tolist()).values():
            theirs |= dict.fromkeys(metadata)

    def rows() -> Iterator[list[Any]]:
        for part in parts:
            found = view.posts_at(part)
            metadata = posts.metadata(view.connection, catalog.ids[part].tolist())
            for row, values in zip(part.tolist(), figures(part), strict=True):
                if post := found.get(row):
                    yield [*_about(post), *values, *map(metadata[post.id].get, theirs)]

    return ours + [f"original {name}" if name in ours else name for name in theirs], rows()


def _about(post: Post) -> list[Any]:
    when = None if post.published_at is None else from_seconds(post.published_at).isoformat()
    return [post.id, post.external_id, post.heading, post.url, post.outlet, post.author, when]


def _digits(values: np.ndarray) -> list[list[float]]:
    """Without the noise that widening float32 adds."""
    return values.astype(float).round(9).tolist()
