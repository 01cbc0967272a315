"""What the map's dots can be coloured by, besides their score."""

import math
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from echochamber.errors import InputError
from echochamber.services.reader.sides import sides_at, wing_names
from echochamber.services.reader.viewpoint import Viewpoint
from echochamber.store import extra_columns, posts, sources
from echochamber.text.phrasing import shorten

BUILT_IN = ("score", "topic", "side", "outlet", "source", "author", "date")
_MOST_GROUPS = 9


@dataclass(frozen=True)
class Colouring:
    name: str
    kind: str
    """`scale` and `dates` have a number for each dot; the others have a place in `groups`."""
    values: Sequence[float | None]
    groups: Sequence[str] = field(default_factory=list)


def choices(view: Viewpoint, *, for_admin: bool = False) -> list[str]:
    """The built-in colourings, then the posts' extra columns that this person may see."""
    own = (extra_columns.every if for_admin else extra_columns.shown)(view.connection)
    return [*BUILT_IN, *(f"column:{name}" for name in own)]


def resolve(view: Viewpoint, name: str) -> str:
    """A column may be named without its prefix. Naming one is the admin's choice to show it."""
    known = choices(view, for_admin=True)
    for spelling in (f"column:{name}", name):
        if spelling in known:
            return spelling
    raise InputError(f"There is no colouring “{name}”. Choose from {', '.join(known)}.")


def colour(view: Viewpoint, rows: np.ndarray, name: str) -> Colouring:
    catalog = view.catalog
    ids = catalog.ids[rows].tolist()
    match name:
        case "topic":
            return Colouring(
                name, "topics", catalog.topics[rows].tolist(), catalog.lens.topic_labels
            )
        case "side":
            return Colouring(name, "sides", sides_at(view, rows).wings().tolist(), wing_names(view))
        case "date":
            return Colouring(
                name, "dates", [_number(day) for day in catalog.published[rows].tolist()]
            )
        case "outlet":
            return _grouped(name, catalog.outlets_of(rows))
        case "source":
            names = {one.id: one.public_name for one in sources.every(view.connection)}
            return _grouped(name, [names.get(key) for key in catalog.sources[rows].tolist()])
        case "author":
            found = view.posts_at(rows)
            return _grouped(name, [found[row].author if row in found else None for row in rows])
    metadata = posts.metadata(view.connection, ids)
    values = [metadata.get(key, {}).get(name.removeprefix("column:")) for key in ids]
    numbers = list(map(_number, values))
    is_numeric = numbers.count(None) - values.count(None) <= 0.05 * len(values)
    if is_numeric and len(set(numbers)) > _MOST_GROUPS:
        return Colouring(name, "scale", numbers)
    return _grouped(name, [None if value is None else shorten(str(value), 40) for value in values])


def _grouped(name: str, values: Sequence[str | None]) -> Colouring:
    """The commonest values, with the last group for all the rest."""
    common = [value for value, _ in Counter(filter(None, values)).most_common(_MOST_GROUPS)]
    places = {value: place for place, value in enumerate(common)}
    return Colouring(
        name, "groups", [places.get(v or "", len(common)) for v in values], [*common, "other"]
    )


def _number(value: Any) -> float | None:
    try:
        number = float(value)
    except (TypeError, ValueError):
        return None
    return number if math.isfinite(number) else None
