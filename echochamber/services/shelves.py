"""Both shelves behind one call."""

from typing import Literal

from echochamber.services.bridge_shelf import bridge_shelf
from echochamber.services.far_shelf import far_shelf
from echochamber.services.filters import EVERYTHING, PostFilter
from echochamber.services.picks import Pick
from echochamber.services.viewpoint import Viewpoint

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
