"""Boosted regression trees as four arrays, so that they load without pickle or scikit-learn."""

from dataclasses import dataclass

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

    def predict(self, rows: np.ndarray) -> np.ndarray:
        # scikit-learn compares in single precision.
        rows = rows.astype(np.float32)
        tree = np.arange(len(self.value))
        node = np.zeros((len(rows), len(tree)), np.int8)
        for _ in range(DEPTH):
            seen = np.take_along_axis(rows, self.column[tree, node], axis=1)
            node = self.children[tree, node, (seen > self.threshold[tree, node]).astype(int)]
        return self.value[tree, node].sum(axis=1, dtype=float)
