"""Which version of a story to offer someone who has read another."""

from dataclasses import dataclass

import numpy as np

from echochamber.ranking.sides import Sides

LEAST_FIT = 0.25
"""Below this, it is too doubtful that a post tells its story to offer it as a version."""
_UNKNOWN = 3
_DAYS_WIDTH = 1.5
_CLEAR_MAJORITY = 2 / 3
_FEWEST_SIDED_READS = 3
_NEW_OUTLET_GAIN = 0.25
_WORDING_GAIN = 0.5
_ESTIMATE_GAIN = 1.0
_PARTISANSHIP_GAIN = 2.0


@dataclass(frozen=True)
class Versions:
    """The unread versions of one story."""

    sides: Sides
    fits: np.ndarray
    """How sure it is that each one tells the story."""
    likeness: np.ndarray
    """Of its wording to that of the version that was read."""
    from_new_outlet: np.ndarray
    partisanship: np.ndarray
    """Estimated for its outlet, and 0 where the model is not asked."""


def usual_wing(read: Sides) -> int | None:
    """0 or 2, for a reader who has clearly read more of that wing than of the other."""
    low, _, high, _ = np.bincount(read.wings(), minlength=4).tolist()
    if max(low, high) < max(_FEWEST_SIDED_READS, _CLEAR_MAJORITY * (low + high)):
        return None
    return 0 if low > high else 2


def unheard_wings(read: Sides, usual: int | None) -> set[int]:
    """`read` is versions of one story. If none has a wing, the reader's usual one counts."""
    heard = set(read.wings().tolist())
    if not heard & {0, 2} and usual is not None:
        heard.add(usual)
    return set() if heard == {_UNKNOWN} else {0, 2} - heard


def rank_versions(versions: Versions, unheard: set[int], lean: float) -> tuple[np.ndarray, bool]:
    """Indices, best first, and whether they are known to be from an unheard wing.

    Failing those, versions of unknown side are offered, the likeliest to be opposed first. `lean`
    is the side of the reader's reading, which even an estimate too weak to show can be set against.
    """
    wings = versions.sides.wings()
    if len(opposed := np.flatnonzero(np.isin(wings, list(unheard)))):
        merit = versions.fits + versions.likeness
        return opposed[np.argsort(-merit[opposed], kind="stable")][:1], True
    # A read of unknown side may be from either wing, so then no version is ruled out.
    others = np.flatnonzero(wings == _UNKNOWN) if unheard else np.arange(len(wings))
    merit = (
        versions.fits
        - _WORDING_GAIN * versions.likeness
        + _NEW_OUTLET_GAIN * versions.from_new_outlet
        - _ESTIMATE_GAIN * lean * versions.sides.values
        + _PARTISANSHIP_GAIN * versions.partisanship
    )
    return others[np.argsort(-merit[others], kind="stable")], False


def nearness(days_apart: np.ndarray) -> np.ndarray:
    """1 for posts of the same moment, and next to 0 for those too far apart to be one story."""
    return np.exp(-np.square(days_apart / _DAYS_WIDTH) / 2).astype(np.float32)
