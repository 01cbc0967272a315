"""Principal components of a sparse matrix, centred without ever being made dense."""

import numpy as np
from scipy import sparse
from threadpoolctl import threadpool_limits

_EXACT_UP_TO = 600
_FEWEST_DIRECTIONS = 140


def principal_components(
    matrix: sparse.csr_array, mean: np.ndarray, axes: int
) -> tuple[np.ndarray, np.ndarray]:
    """Up to `axes` unit components (axes by columns), and each one's share of the variance.

    Each component's largest weight is positive, so that fits repeat, signs included.
    """
    solve = _exactly if min(matrix.shape) <= _EXACT_UP_TO else _by_arpack
    energies, vectors = solve(matrix, mean, axes)
    uncentred_energy = np.square(matrix.data).sum(dtype=float)
    real = np.argsort(energies, kind="stable")[::-1]
    real = real[energies[real] > 1e-7 * uncentred_energy]
    components = vectors[:, real].T
    largest = np.take_along_axis(components, np.abs(components).argmax(axis=1)[:, None], axis=1)
    total_energy = uncentred_energy - matrix.shape[0] * np.square(mean).sum(dtype=float)
    signed = np.asfortranarray(components * np.sign(largest), np.float32)
    return signed, energies[real].astype(float) / total_energy


def _exactly(
    matrix: sparse.csr_array, mean: np.ndarray, axes: int
) -> tuple[np.ndarray, np.ndarray]:
    """The largest eigenvalues of the scatter matrix, and their vectors as columns."""
    rows, columns = matrix.shape
    basis = np.eye(columns) if columns <= rows else _orthonormal((matrix.toarray() - mean).T)
    scores = matrix @ basis - mean @ basis
    energies, rotation = np.linalg.eigh((scores.T @ scores).astype(float))
    return energies[-axes:], basis @ rotation[:, -axes:].astype(basis.dtype)


def _by_arpack(
    matrix: sparse.csr_array, mean: np.ndarray, axes: int
) -> tuple[np.ndarray, np.ndarray]:
    """As `_exactly`, but the last few axes are approximate. scikit-learn's PCA is slower."""
    from scipy.sparse.linalg import LinearOperator, eigsh

    def scatter(vector: np.ndarray) -> np.ndarray:
        scores = matrix @ vector - mean @ vector
        # Centring again removes the rounding in `mean`, which would pass for an axis.
        return transposed @ (scores - scores.mean())

    transposed, columns = matrix.T, matrix.shape[1]
    start = np.random.default_rng(0).standard_normal(columns, np.float32)
    # ARPACK raises an error when all rows are the same.
    if np.ptp(matrix @ start) == 0:
        return np.empty(0), np.empty((columns, 0))
    operator = LinearOperator((columns, columns), scatter, dtype=np.float32)
    # Enough for 98% of the variance that exact axes explain, in news articles.
    directions = min(max(_FEWEST_DIRECTIONS, 3 * axes - 52), columns)
    # SciPy has a BLAS of its own, which a limit set before the import above would miss.
    with threadpool_limits(1):
        # So loose a tolerance stops after one pass, and `directions` sets the accuracy.
        energies, vectors = eigsh(
            operator, axes, which="LA", v0=start, ncv=directions, tol=1, rng=0
        )
    # In single precision a faint axis may be only rounding, so its energy is measured directly.
    faint = energies < 1e-3 * energies.max()
    energies[faint] = matrix.shape[0] * (matrix @ vectors[:, faint]).var(axis=0, dtype=float)
    return energies, vectors


def _orthonormal(vectors: np.ndarray) -> np.ndarray:
    """A basis for the directions in which `vectors` reach farther than rounding noise."""
    precise = vectors.astype(float)
    squares, rotation = np.linalg.eigh(precise.T @ precise)
    kept = squares > 1e-12
    return (precise @ (rotation[:, kept] / np.sqrt(squares[kept]))).astype(vectors.dtype)
