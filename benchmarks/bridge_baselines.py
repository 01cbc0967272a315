"""What the bridge ranking is compared with: simple rankings, with and without its sides."""

from collections.abc import Iterator
from itertools import product
from typing import NamedTuple

import numpy as np
from pyversity import diversify

DIVERSITIES = (0.25, 0.5, 0.75)
LEAST_LEANS = (0, 0.33, 0.67)
RELEVANT = 200


class Method(NamedTuple):
    name: str
    setting: str = ""


def baselines(
    positions: np.ndarray, sides: np.ndarray, history: list[int], centre: np.ndarray, seed: int
) -> Iterator[tuple[Method, list[int]]]:
    """Ten rows from each. `sides` run from -1 to 1, and are those that the bridge ranking has."""
    unread = np.setdiff1d(np.arange(len(positions)), history)
    yield Method("random"), np.random.default_rng(seed).choice(unread, 10, replace=False).tolist()
    relevance = positions @ centre / np.linalg.norm(centre)

    def nearest(rows: np.ndarray) -> np.ndarray:
        return rows[np.argsort(-relevance[rows])[:RELEVANT]]

    def diversified(rows: np.ndarray) -> Iterator[tuple[str, list[int]]]:
        for name, amount in product(("dpp", "mmr", "ssd"), DIVERSITIES):
            recent = {"recent_embeddings": positions[history]} if name == "ssd" else {}
            chosen = diversify(positions[rows], relevance[rows], 10, name, amount, **recent)
            yield f"{name.upper()} {amount}", rows[chosen.indices].tolist()

    yield Method("nearest, any side"), nearest(unread)[:10].tolist()
    for setting, picks in diversified(nearest(unread)):
        yield Method("pyversity, any side", setting), picks

    opposition = -np.sign(sides[history].mean()) * sides
    to_a_read = (positions @ positions[history].T).max(axis=1)
    for least in LEAST_LEANS:
        opposite, lean = unread[opposition[unread] > least], f"lean {least}"
        yield Method("nearest, opposite side", lean), nearest(opposite)[:10].tolist()
        picks = opposite[np.argsort(-to_a_read[opposite])[:10]].tolist()
        yield Method("nearest to any read, opposite side", lean), picks
        for setting, picks in diversified(nearest(opposite)):
            yield Method("pyversity, opposite side", f"{setting}, {lean}"), picks
