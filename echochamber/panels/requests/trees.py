"""Boosted regression trees as four arrays, so that they load without pickle or scikit-learn."""

from dataclasses import dataclass
from typing import Any, Self

import numpy as np

DEPTH = 4


@dataclass(frozen=True)
class Trees:
    """Every array is trees by nodes. A leaf leads back to itself."""

    column: np.ndarray
    threshold: np.ndarray
    children: np.ndarray
    """With a last axis for at-or-below and above the threshold."""
    value: np.ndarray

    @classmethod
    def from_booster(cls, booster: Any) -> Self:
        """From a fitted `GradientBoostingRegressor` that is no deeper than `DEPTH`."""
        fitted = [stage[0].tree_ for stage in booster.estimators_]
        shape = (len(fitted), 2 ** (DEPTH + 1) - 1)
        trees = cls(
            np.zeros(shape, np.int8),
            np.zeros(shape),
            np.zeros((*shape, 2), np.int8),
            np.zeros(shape, np.float32),
        )
        share_of_start = booster.init_.constant_.item() / len(fitted)
        for index, tree in enumerate(fitted):
            nodes = np.arange(tree.node_count)
            children = np.column_stack([tree.children_left, tree.children_right])
            trees.column[index, nodes] = tree.feature.clip(0)
            trees.threshold[index, nodes] = tree.threshold
            trees.children[index, nodes] = np.where(children < 0, nodes[:, None], children)
            trees.value[index, nodes] = share_of_start + booster.learning_rate * tree.value.ravel()
        return trees

    def predict(self, rows: np.ndarray) -> np.ndarray:
        # scikit-learn compares in single precision.
        rows = rows.astype(np.float32)
        tree = np.arange(len(self.value))
        node = np.zeros((len(rows), len(tree)), np.int8)
        for _ in range(DEPTH):
            seen = np.take_along_axis(rows, self.column[tree, node], axis=1)
            node = self.children[tree, node, (seen > self.threshold[tree, node]).astype(int)]
        return self.value[tree, node].sum(axis=1, dtype=float)
