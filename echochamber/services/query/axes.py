"""The axes that a reader can look along: the lens's own, and those typed as words."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import compress

import numpy as np
import sqlalchemy as sa

from echochamber.lens.custom import WordAxis, is_axis_number
from echochamber.services.library import Library
from echochamber.services.library.catalog import Catalog
from echochamber.services.query.placed_posts import PlacedPosts


@dataclass(frozen=True)
class Axis:
    name: str
    """Its number, or the words as typed."""
    low: list[str]
    high: list[str]
    values: np.ndarray
    """For every row of the catalog."""
    of_titles: Callable[[PlacedPosts], np.ndarray]
    """The values of the pages that are known only by their titles."""
    zero: float | None = None
    """On a custom axis, the value of a post that uses none of its words."""
    unused: Sequence[str] = ()
    """Words that were typed and that no post uses."""

    @property
    def is_custom(self) -> bool:
        return self.zero is not None

    def of(self, placed: PlacedPosts) -> np.ndarray:
        return placed.combine(self.values, lambda: self.of_titles(placed))

    def sides(self, values: np.ndarray) -> np.ndarray:
        """From -1 to 1. Between opposed words, a post that uses none has no side."""
        if not (self.low and self.high):
            return np.tanh(2 * values)
        from_zero = values - np.float32(self.zero or 0)
        # Using one side's words at all is most of the evidence; how often adds the rest.
        sides = np.sign(from_zero) * (0.5 + 0.5 * np.tanh(np.abs(from_zero)))
        return np.where(np.abs(from_zero) < 1e-6, np.nan, sides)


def find_axis(library: Library, connection: sa.Connection, catalog: Catalog, name: str) -> Axis:
    if not is_axis_number(name):
        return catalog.remember(
            ("axis", name), lambda: _word_axis(library, connection, catalog, name)
        )
    # The number may have been chosen under a lens with more axes.
    index = (max(1, int(name)) - 1) % catalog.lens.axes
    low, high = catalog.lens.axis_ends[index]
    values = catalog.positions[:, index]
    return Axis(
        str(index + 1), low, high, values, lambda placed: placed.title_placement.positions[:, index]
    )


def _word_axis(library: Library, connection: sa.Connection, catalog: Catalog, name: str) -> Axis:
    axis = WordAxis.parse(name)
    word_ids = library.vocabulary.ids(connection, list(axis.weights))
    sums = np.zeros(len(catalog))
    for weight, uses in zip(
        axis.weights.values(), library.word_index.uses(connection, word_ids), strict=True
    ):
        rows = catalog.rows_of(uses.post_ids)
        sums[rows[rows >= 0]] += (weight * uses.counts / uses.post_lengths)[rows >= 0]
    live = sums[catalog.live]
    mean, spread = (float(live.mean()), float(live.std()) or 1) if len(live) else (0, 1)
    return Axis(
        name,
        *axis.ends(),
        ((sums - mean) / spread).astype(np.float32),
        lambda placed: (axis.measure(placed.titles.counts) - mean) / spread,
        -mean / spread,
        list(compress(axis.weights, word_ids < 0)),
    )
