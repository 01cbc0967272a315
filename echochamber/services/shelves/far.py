"""Far from your reading."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from echochamber.ranking.distance import centroid, distances
from echochamber.ranking.farthest import Points, farthest
from echochamber.ranking.variety import in_turn, top, varied
from echochamber.services.query.filters import EVERYTHING, PostFilter
from echochamber.services.reader.viewpoint import Viewpoint
from echochamber.services.shelves.freshness import appeal, new_since
from echochamber.services.shelves.offers import (
    far_offers,
    far_reasons,
    start_offers,
    subjects_in_words,
)
from echochamber.services.shelves.picks import Pick, make_picks, percentiles_by_rank
from echochamber.text.phrases import Phrase
from echochamber.text.phrasing import name_words

POOL = 300
_NEW_IN_POOL = 100
_CONSIDERED = 20_000
_FALL_ACROSS_POOL = 0.3
_SAME_SUBJECT = 0.7


@dataclass(frozen=True)
class DistanceFromReader:
    """Distance from the centroid: on all axes, or on the two on show if one is custom."""

    view: Viewpoint

    @cached_property
    def points(self) -> Points:
        if not self.view.has_custom_axis:
            return self.view.catalog.points
        return Points(np.column_stack([axis.values for axis in self.view.axes_on_show]))

    @cached_property
    def centre(self) -> np.ndarray:
        history = self.view.history
        if not self.view.has_custom_axis:
            return centroid(history.positions)
        return centroid(self.view.on_axes(history))

    def measure(self, rows: np.ndarray) -> np.ndarray:
        return distances(self.points.positions[rows], self.centre)

    def farthest(self, allowed: np.ndarray, count: int) -> np.ndarray:
        if not self.view.has_custom_axis:
            return farthest(self.points, self.centre, allowed, count)[0]
        rows = self.points.contenders(self.centre, allowed, count)
        under_lens = distances(
            self.view.catalog.positions[rows], centroid(self.view.history.positions)
        )
        return rows[np.lexsort((-under_lens, -self.measure(rows)))[:count]]


def eligible(view: Viewpoint, wanted: PostFilter = EVERYTHING) -> np.ndarray:
    allowed = view.offerable(wanted)
    allowed &= view.on_the_map & view.catalog.well_placed
    return allowed


def far_shelf(
    view: Viewpoint, limit: int, wanted: PostFilter = EVERYTHING, *, vary: bool = True
) -> list[Pick]:
    """In exact order of distance, unless `vary` asks for the page's fresh and varied shelf."""
    allowed = eligible(view, wanted)
    if not allowed.any():
        return []
    if not len(view.history):
        return _first_shelf(view, limit, allowed)
    from_reader = DistanceFromReader(view)
    rows = from_reader.farthest(allowed, max(limit, POOL) if vary else limit)
    largest = float(from_reader.measure(rows[:1])[0])
    if vary:
        rows = _unfamiliar_first(view, _with_new_arrivals(from_reader, rows, allowed), limit)
    measured = from_reader.measure(rows)
    if vary:
        everyone = np.sort(from_reader.measure(view.catalog.sample(allowed, _CONSIDERED // 4)))
        percentiles = 100 * np.searchsorted(everyone, measured, "right") / len(everyone)
    else:
        percentiles = percentiles_by_rank(len(rows), allowed)
    offers = far_offers(rows, measured, largest, _reasons(from_reader, rows))
    return make_picks(view, offers, percentiles)


def _with_new_arrivals(
    from_reader: DistanceFromReader, rows: np.ndarray, allowed: np.ndarray
) -> np.ndarray:
    """Each source's farthest new posts join in turn, so that a busy feed buries no quiet one."""
    catalog, since = from_reader.view.catalog, new_since(from_reader.view)
    if since is None:
        return rows
    new = np.flatnonzero(allowed & (catalog.added > since))[-_CONSIDERED:]
    new = new[np.argsort(-from_reader.measure(new), kind="stable")]
    pool = np.union1d(rows, new[in_turn(catalog.sources[new])][:_NEW_IN_POOL])
    return pool[np.argsort(-from_reader.measure(pool), kind="stable")]


def _unfamiliar_first(view: Viewpoint, pool: np.ndarray, limit: int) -> np.ndarray:
    """A stray read is far from the centroid too, and its subject is then nothing new."""
    likeness = view.catalog.topic_vectors(pool) @ view.history.topic_vectors.T
    is_new = view.has_custom_axis | (likeness.max(axis=1) < _SAME_SUBJECT)
    first = _vary(view, pool[is_new], limit)
    return np.append(first, _vary(view, pool[~is_new], limit - len(first)))


def _vary(view: Viewpoint, pool: np.ndarray, limit: int) -> np.ndarray:
    """`pool` is best first. Its distances barely differ, so merit goes by rank."""
    merit = (1 - _FALL_ACROSS_POOL * np.arange(len(pool)) / len(pool)) * appeal(view, pool)
    return pool[varied(view.catalog.positions[pool], merit, view.catalog.outlets[pool], limit)]


def _first_shelf(view: Viewpoint, limit: int, allowed: np.ndarray) -> list[Pick]:
    catalog = view.catalog
    newest = top(catalog.dates, _CONSIDERED, allowed)
    rows = _vary(view, newest[in_turn(catalog.sources[newest])][: max(limit, POOL)], limit)
    return make_picks(view, start_offers(rows, _about(view, rows)), np.full(len(rows), 100.0))


def _reasons(from_reader: DistanceFromReader, rows: np.ndarray) -> list[str]:
    view = from_reader.view
    if view.has_custom_axis:
        return [_axis_reason(from_reader, row) for row in rows]
    return far_reasons(
        view.catalog.lens, view.history_subjects, view.history_wordings, _about(view, rows)
    )


def _about(view: Viewpoint, rows: np.ndarray) -> list[list[Phrase]]:
    return subjects_in_words(
        view.catalog.lens, view.subjects_at(rows), view.wordings_at(rows.tolist())
    )


def _axis_reason(from_reader: DistanceFromReader, row: int) -> str:
    gaps = from_reader.points.positions[row] - from_reader.centre
    widest = np.abs(gaps).argmax()
    axis = from_reader.view.axes_on_show[widest]
    towards, away = (axis.high, axis.low) if gaps[widest] > 0 else (axis.low, axis.high)
    direction = f"more about {name_words(towards)}" if towards else f"less about {name_words(away)}"
    return f"On the axes that you chose, it is {direction} than your reading."
