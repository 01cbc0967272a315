"""The words that people write for a side, in files, commands, forms and REST calls alike."""

from typing import Any

from echochamber.errors import InputError
from echochamber.sources.values import as_number, excerpt, fold_name, means_missing

SPELLINGS = "left, lean left, center, lean right, right, or a number from -1 to 1"
_SIDES = {
    "left": -1.0,
    **dict.fromkeys(("leanleft", "leansleft", "centerleft", "leftcenter"), -0.5),
    "center": 0.0,
    **dict.fromkeys(("leanright", "leansright", "centerright", "rightcenter"), 0.5),
    "right": 1.0,
}


def parse_side(value: Any) -> float | None:
    """From -1 to 1, or None for a value that says that the side is unknown."""
    if means_missing(value):
        return None
    side = as_number(value)
    if side is None and isinstance(value, str):
        side = _SIDES.get(fold_name(value).replace("centre", "center"))
    if side is None or not -1 <= side <= 1:
        raise InputError(f"the leaning {excerpt(value)} is not {SPELLINGS}")
    return side
