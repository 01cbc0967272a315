"""The exact farthest points among millions."""

from dataclasses import dataclass

import numpy as np
import simsimd

from echochamber.ranking.distance import distances
from echochamber.ranking.variety import near_the_top, top

_STEPS = 127
DOT_SCALE = _STEPS**2


@dataclass(frozen=True)
class Points:
    """Positions, with what a quick first pass over them needs."""

    positions: np.ndarray
    coarse: np.ndarray | None = None
    """`coarsen(positions)`, if they are of unit length: a quarter of the memory to read."""
    coarse_error: float = 0
    """No coarse row lies farther than this from its position."""

    def contenders(self, centre: np.ndarray, allowed: np.ndarray, count: int) -> np.ndarray:
        """Allowed rows that surely include the `count` farthest from `centre`, ties too."""
        values, error = self._first_pass(centre)
        return near_the_top(values, count, allowed, slack=2 * error)

    def _first_pass(self, centre: np.ndarray) -> tuple[np.ndarray, float]:
        """Values that rise with distance, and how far off any of them can be."""
        largest = np.abs(centre).max()
        if self.coarse is None or not largest:
            squares = np.einsum("ij,ij->i", self.positions, self.positions)
            values = squares - 2 * self.positions @ centre.astype(self.positions.dtype)
            return values, 1e-5 * float(squares.max(initial=0) + centre @ centre)
        # Between unit vectors and one point, the farthest has the smallest dot product.
        direction = -centre / largest
        error = self.coarse_error * np.linalg.norm(direction)
        error += (1 + self.coarse_error) * coarsen(direction[None])[1] + 1e-5 / largest
        return coarse_dots(self.coarse, direction), DOT_SCALE * float(error)


def coarsen(vectors: np.ndarray) -> tuple[np.ndarray, float]:
    """Coordinates from -1 to 1 as 8-bit integers, and the farthest that any row has moved."""
    coarse = np.rint(vectors.clip(-1, 1) * _STEPS).astype(np.int8)
    return coarse, float(distances(vectors, coarse / np.float32(_STEPS)).max(initial=0))


def coarse_dots(coarse: np.ndarray, vector: np.ndarray) -> np.ndarray:
    """About DOT_SCALE times each row's dot product with a `vector` of values from -1 to 1."""
    dots = np.empty((1, len(coarse)), np.float32)
    if len(coarse):
        simsimd.cdist(coarsen(vector[None])[0], coarse, metric="dot", out=dots)
    return dots[0]


def farthest(
    points: Points, centre: np.ndarray, allowed: np.ndarray, count: int
) -> tuple[np.ndarray, np.ndarray]:
    """The rows and their distances, farthest first, and of equals the earliest."""
    rows = points.contenders(centre, allowed, count)
    exact = distances(points.positions[rows], centre)
    order = top(exact, count)
    return rows[order], exact[order]
