"""The outlets, with what an admin needs in order to place each at a glance."""

from contextlib import suppress
from dataclasses import dataclass

import numpy as np

from echochamber.errors import NotReadyError
from echochamber.ranking.sides import Basis, Side, Sides
from echochamber.services.library import Library
from echochamber.services.reader.sides import estimates_at
from echochamber.sources.outlets import OutletDirectory
from echochamber.sources.sides import LEFT_AND_RIGHT, Camps
from echochamber.sources.starter import country_packs
from echochamber.store import divide, outlets

_HEADLINES = 3


@dataclass(frozen=True)
class Outlet:
    name: str
    posts: int
    side: float | None
    """Where the admin has placed it."""
    label: str
    estimate: float | None
    suggested: float | None
    """By a starter pack. It is model-labelled, and counts for nothing until it is confirmed."""
    headlines: list[str]
    """Its latest."""

    @property
    def wing(self) -> int:
        given = np.array([self.side], float)
        return int(Sides.unknown(1).overridden(given, Basis.GIVEN).wings()[0])


@dataclass(frozen=True)
class OutletPage:
    items: list[Outlet]
    total: int
    placed: int
    camps: Camps
    suggested_camps: dict[str, Camps]
    """By pack, other camps in which a starter pack could place outlets that are here."""


def list_outlets(library: Library, start: int = 0, limit: int | None = None) -> OutletPage:
    """The one with most posts first."""
    estimates = _estimates(library)
    with library.database.read() as connection:
        directory, camps = outlets.directory(connection), divide.camps(connection)
        sides, counts = divide.sides(connection, directory), outlets.post_counts(connection)
        by_camps = _suggestions(directory)
        suggested = {
            name: side
            for (_, of), places in by_camps.items()
            if of == camps
            for name, side in places.items()
        }
        items = [
            Outlet(
                name,
                counts[name],
                sides.get(name),
                camps.word_for(sides[name]) if name in sides else "unknown",
                estimates[name].value if name in estimates and not camps.are_named else None,
                suggested.get(name),
                outlets.latest_headlines(connection, directory.spellings_of([name]), _HEADLINES),
            )
            for name in list(counts)[start:][:limit]
        ]
    others = {
        title: of
        for (title, of), places in by_camps.items()
        if of != camps and places.keys() - sides.keys() - suggested.keys()
    }
    return OutletPage(items, len(counts), len(counts.keys() & sides.keys()), camps, others)


def unplaced_count(library: Library) -> int:
    with library.database.read() as connection:
        directory = outlets.directory(connection)
        return len(directory.names - divide.sides(connection, directory).keys())


def _suggestions(directory: OutletDirectory) -> dict[tuple[str, Camps], dict[str, float]]:
    """By pack, the sides that it suggests for outlets that are here."""
    return {
        (pack.title, pack.camps): {
            name: feed.side for feed in pack.feeds if (name := directory.find(feed.site))
        }
        for pack in country_packs().values()
    }


def _estimates(library: Library) -> dict[str, Side]:
    """Those that are sure enough to be shown. There are none before there is a lens."""
    with suppress(NotReadyError):
        catalog = library.catalogs.get()
        rows = np.flatnonzero(
            (catalog.pooled_outlets >= 0) & ~np.isnan(catalog.leaning_scores[:, 0])
        )
        rows = rows[np.unique(catalog.outlets[rows], return_index=True)[1]]
        sides = estimates_at(catalog, rows).describe(LEFT_AND_RIGHT.wing_names)
        return {
            name or "": side for name, side in zip(catalog.outlets_of(rows), sides, strict=True)
        }
    return {}
