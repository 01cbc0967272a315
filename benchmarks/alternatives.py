"""The command line with one piece of ours swapped for a library's, or for plain Python.

python -m benchmarks.alternatives PCA|eigsh fit-axes
python -m benchmarks.alternatives dict import FILE
"""

import sys
from collections import defaultdict
from collections.abc import Sequence
from itertools import count

import numpy as np
from scipy import sparse
from threadpoolctl import threadpool_limits

from echochamber.cli import main
from echochamber.lens import fit
from echochamber.text import counts


def scikit_learn_pca(
    matrix: sparse.csr_array, mean: np.ndarray, axes: int
) -> tuple[np.ndarray, np.ndarray]:
    from sklearn.decomposition import PCA

    with threadpool_limits(1):
        # At a looser tolerance it explains less variance than we do.
        pca = PCA(axes, tol=0.1, random_state=0).fit(matrix)
    return np.asfortranarray(pca.components_), pca.explained_variance_ratio_.astype(float)


def scipy_eigsh(
    matrix: sparse.csr_array, mean: np.ndarray, axes: int
) -> tuple[np.ndarray, np.ndarray]:
    from scipy.sparse.linalg import LinearOperator, eigsh

    def scatter(vector: np.ndarray) -> np.ndarray:
        return transposed @ (matrix @ vector - mean @ vector)

    transposed, (rows, columns) = matrix.T, matrix.shape
    operator = LinearOperator((columns, columns), scatter, dtype=np.float32)
    with threadpool_limits(1):
        # One pass over 140 directions is the least work that explains as much variance as we do.
        energies, vectors = eigsh(operator, axes, which="LA", ncv=140, tol=1)
    total = np.square(matrix.data).sum(dtype=float) - rows * np.square(mean).sum(dtype=float)
    return np.asfortranarray(vectors.T[::-1]), energies[::-1].astype(float) / total


def number_by_dict(texts: Sequence[bytes]) -> tuple[list[bytes], np.ndarray, list[int]]:
    numbers: defaultdict[bytes, int] = defaultdict(count().__next__)
    places, lengths = [], []
    for chunks in map(bytes.split, texts):
        places += map(numbers.__getitem__, chunks)
        lengths.append(len(chunks))
    return list(numbers), np.fromiter(places, np.int32, len(places)), lengths


# Outside the guard, since an import's second process has to make the same swap.
if sys.argv[1] == "dict":
    counts.number_chunks = number_by_dict
else:
    fit.principal_components = {"PCA": scikit_learn_pca, "eigsh": scipy_eigsh}[sys.argv[1]]

if __name__ == "__main__":
    main(sys.argv[2:])
