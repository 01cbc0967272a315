"""Both shelves behind one call."""

from typing import Literal

from echochamber.services.query.filters import EVERYTHING, PostFilter
from echochamber.services.reader.viewpoint import Viewpoint
from echochamber.services.shelves.bridge import bridge_shelf
from echochamber.services.shelves.far import far_shelf
from echochamber.services.shelves.picks import Pick

Strategy = Literal["distance", "bridge"]
SHELF_LENGTH = 10


def shelf(
    view: Viewpoint,
    strategy: Strategy,
    limit: int = SHELF_LENGTH,
    wanted: PostFilter = EVERYTHING,
    *,
    vary: bool = True,
) -> list[Pick]:
    if strategy == "bridge":
        return bridge_shelf(view, limit, wanted)
    return far_shelf(view, limit, wanted, vary=vary)
