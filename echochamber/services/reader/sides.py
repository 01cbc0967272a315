"""Each post's side for one reader, from the most trusted thing that is known."""

import numpy as np

from echochamber.ranking.sides import POLITICAL_WINGS, Basis, Side, Sides
from echochamber.ranking.variety import NO_OUTLET
from echochamber.services.library.catalog import Catalog
from echochamber.services.query.placed_posts import PlacedPosts
from echochamber.services.reader.viewpoint import Viewpoint
from echochamber.store import sources
from echochamber.text.phrasing import name_words


def sides_at(view: Viewpoint, rows: np.ndarray) -> Sides:
    return sides_of(view, PlacedPosts(view.catalog, rows))


def sides_of(view: Viewpoint, placed: PlacedPosts) -> Sides:
    if view.preferences.divide:
        divide = view.axis(view.preferences.divide)
        return Sides.unknown(len(placed)).overridden(divide.sides(divide.of(placed)), Basis.AXIS)
    catalog, rows = view.catalog, _with_stand_ins(placed)
    present = rows >= 0
    leaning_scores = _or_nan(catalog.leaning_scores, rows)
    outlets = np.full(len(rows), NO_OUTLET)
    outlets[present] = catalog.pooled_outlets[rows[present]]
    sides = catalog.outlet_pool.estimate(leaning_scores, outlets)
    if view.some_source_has_a_side:
        ids = np.nan_to_num(_or_nan(catalog.ids, rows)).astype(int).tolist()
        by_post = sources.leanings(view.connection, ids)
        sides = sides.overridden(np.array([by_post.get(key, np.nan) for key in ids]), Basis.GIVEN)
    sides = sides.overridden(_or_nan(catalog.leanings, rows), Basis.GIVEN)
    if own := view.preferences.outlet_sides:
        directory = catalog.outlet_directory
        corrected = {directory.find(name) or directory.name_of(name): own[name] for name in own}
        chosen = [corrected.get(outlet or "", np.nan) for outlet in placed.outlets]
        sides = sides.overridden(np.array(chosen), Basis.READER)
    return sides


def wing_names(view: Viewpoint) -> tuple[str, ...]:
    """What the low end, the middle, the high end and the unknown are called."""
    if not view.preferences.divide:
        return POLITICAL_WINGS
    divide = view.axis(view.preferences.divide)
    low, high = name_words(divide.low), name_words(divide.high)
    return (low or f"not {high}", "between", high or f"not {low}", "unknown")


def described_at(view: Viewpoint, rows: np.ndarray) -> list[Side]:
    return sides_at(view, rows).describe(wing_names(view))


def _or_nan(column: np.ndarray, rows: np.ndarray) -> np.ndarray:
    values = np.full((len(rows), *column.shape[1:]), np.nan)
    values[rows >= 0] = column[rows[rows >= 0]]
    return values


def _with_stand_ins(placed: PlacedPosts) -> np.ndarray:
    """A page known only by its title takes the side of a stored post from its outlet."""
    private = np.flatnonzero(placed.rows < 0)
    rows = placed.rows.copy()
    if len(private):
        catalog = placed.catalog
        typical = catalog.remember("typical rows", lambda: _typical_rows(catalog))
        rows[private] = typical[catalog.codes_of([placed.outlets[place] for place in private])]
    return rows


def _typical_rows(catalog: Catalog) -> np.ndarray:
    """For each outlet, its newest post that has a side, if most do; else its newest without."""
    pooled = np.flatnonzero(catalog.pooled_outlets != NO_OUTLET)
    outlets = catalog.outlets[pooled]
    sided = ~(np.isnan(catalog.leaning_scores[pooled, 0]) & np.isnan(catalog.leanings[pooled]))
    mostly_sided = np.bincount(outlets, 2 * sided - 1) > 0
    usual = sided == mostly_sided[outlets]
    # The spare last place is where NO_OUTLET points.
    typical = np.full(len(catalog.outlet_names) + 1, -1)
    typical[outlets[usual]] = pooled[usual]
    return typical
