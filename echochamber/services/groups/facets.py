"""What posts can be sorted into groups by: their side, outlet, source, author or a column."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, Self

import numpy as np

from echochamber.errors import InputError
from echochamber.services.reader.sides import sides_at, wing_names
from echochamber.services.reader.viewpoint import Viewpoint
from echochamber.store import extra_columns, posts, sources
from echochamber.store.database import in_parts

BUILT_IN = ("topic", "side", "outlet", "source", "author")
COLUMN = "column:"
NO_VALUE = -1

_POSTS_AT_A_TIME = 5000


@dataclass(frozen=True)
class Facet:
    names: Sequence[str]
    codes: np.ndarray
    """For each post, its place in `names`, or NO_VALUE."""

    @classmethod
    def of(cls, values: Sequence[Any]) -> Self:
        places: dict[str, int] = {}
        codes = [
            NO_VALUE if value in (None, "") else places.setdefault(str(value), len(places))
            for value in values
        ]
        return cls(list(places), np.array(codes, np.int32))

    def sizes(self) -> dict[str, int]:
        """The largest first, without the empty ones."""
        counts = np.bincount(self.codes[self.codes != NO_VALUE])
        order = np.argsort(-counts, kind="stable")[: np.count_nonzero(counts)].tolist()
        return {self.names[code]: int(counts[code]) for code in order}

    def having(self, name: str) -> np.ndarray:
        """A mask. Case matters only where two names differ by nothing else."""
        exact = [code for code, one in enumerate(self.names) if one == name]
        folded = (code for code, one in enumerate(self.names) if one.casefold() == name.casefold())
        return np.isin(self.codes, exact or list(folded))


def choices(view: Viewpoint, *, for_admin: bool) -> list[str]:
    """The built-in ones, then the posts' extra columns that this person may see."""
    own = (extra_columns.every if for_admin else extra_columns.shown)(view.connection)
    return [*BUILT_IN, *(COLUMN + name for name in own)]


def resolve(name: str, known: Sequence[str]) -> str:
    """A column needs its prefix only where its name is taken. A side may be called a camp."""
    for spelling in (name, COLUMN + name, "side" * (name == "camp")):
        if spelling in known:
            return spelling
    raise InputError(f"“{name}” is not one of {', '.join(known)}.")


def facet(view: Viewpoint, name: str, rows: np.ndarray) -> Facet:
    """`name` is one of `choices`."""
    catalog, connection = view.catalog, view.connection
    match name:
        case "topic":
            return Facet(view.topic_names, catalog.topics[rows])
        case "side":
            return Facet(wing_names(view), sides_at(view, rows).wings())
        case "outlet":
            return Facet(catalog.outlet_names, catalog.outlets[rows])
        case "source":
            every = sources.every(connection)
            named = Facet.of([one.public_name for one in every])
            places = np.searchsorted([one.id for one in every], catalog.sources[rows])
            return Facet(named.names, np.append(named.codes, NO_VALUE)[places])

    def load(ids: Sequence[int]) -> dict[int, Any]:
        if name == "author":
            return posts.authors(connection, ids)
        found = posts.metadata(connection, ids).items()
        return {key: values.get(name.removeprefix(COLUMN)) for key, values in found}

    if len(rows) <= _POSTS_AT_A_TIME:
        return _stored(load, catalog.ids[rows].tolist())
    whole = catalog.remember(("facet", name), lambda: _stored(load, catalog.ids.tolist()))
    return Facet(whole.names, whole.codes[rows])


def _stored(load: Callable[[Sequence[int]], dict[int, Any]], ids: list[int]) -> Facet:
    return Facet.of(
        [value for part in in_parts(ids, _POSTS_AT_A_TIME) for value in map(load(part).get, part)]
    )
