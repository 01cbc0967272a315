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
from echochamber.sources.starter import CountryPack, country_packs
from echochamber.store import divide, outlets, sources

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
    """By title, the other camps in which a followed pack could place outlets that are here."""


def list_outlets(library: Library, start: int = 0, limit: int | None = None) -> OutletPage:
    """The one with most posts first."""
    estimates = _estimates(library)
    with library.database.read() as connection:
        directory, camps = outlets.directory(connection), divide.camps(connection)
        sides, counts = divide.sides(connection, directory), outlets.post_counts(connection)
        followed = {source.spec for source in sources.every(connection) if source.saved}
        packs = [(pack, _suggestions(pack, directory)) for pack in country_packs().values()]
        suggested = {
            name: side
            for pack, places in packs
            if pack.camps == camps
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
    # A post from the BBC does not make a library British. Following the British pack does.
    others = {
        pack.title: pack.camps
        for pack, places in packs
        if pack.camps != camps
        and any(feed.url in followed for feed in pack.feeds)
        and places.keys() - sides.keys() - suggested.keys()
    }
    return OutletPage(items, len(counts), len(counts.keys() & sides.keys()), camps, others)


def unplaced_count(library: Library) -> int:
    with library.database.read() as connection:
        directory = outlets.directory(connection)
        return len(directory.names - divide.sides(connection, directory).keys())


def _suggestions(pack: CountryPack, directory: OutletDirectory) -> dict[str, float]:
    """For the outlets that are here."""
    return {
        name: feed.side
        for feed in pack.feeds
        for site in feed.sites
        if (name := directory.find(site))
    }


def _estimates(library: Library) -> dict[str, Side]:
    """Those that are sure enough to be shown. There are none before there is a lens."""
    with suppress(NotReadyError):
        catalog = library.catalogs.get()
        rows = np.flatnonzero(catalog.pooled_outlets >= 0)
        rows = rows[np.unique(catalog.outlets[rows], return_index=True)[1]]
        sides = estimates_at(catalog, rows).describe(LEFT_AND_RIGHT.wing_names)
        return {
            name or "": side for name, side in zip(catalog.outlets_of(rows), sides, strict=True)
        }
    return {}
