"""Principal components of a sparse matrix, centred without ever being made dense."""

import numpy as np
from scipy import linalg, sparse

_EXACT_UP_TO = 600
_SPARE_DIRECTIONS = 16
_POWER_ITERATIONS = 3


def principal_components(
    matrix: sparse.csr_array, mean: np.ndarray, axes: int
) -> tuple[np.ndarray, np.ndarray]:
    """Up to `axes` unit components (axes by columns), and each one's share of the variance.

    Each component's largest weight is positive, so that fits repeat, signs included.
    """
    rows, columns = matrix.shape
    if columns <= _EXACT_UP_TO:
        basis = np.eye(columns)
    elif rows <= _EXACT_UP_TO:
        basis = _orthonormal((matrix.toarray() - mean).T)
    else:
        basis = _leading_subspace(matrix, mean, axes + _SPARE_DIRECTIONS)
    reduced = (matrix @ basis - mean @ basis).astype(float)
    energies, rotation = linalg.eigh(reduced.T @ reduced)
    energies, rotation = energies[::-1][:axes], rotation[:, ::-1][:, :axes]

    uncentred_energy = np.square(matrix.data).sum(dtype=float)
    real = energies > 1e-7 * uncentred_energy
    components = (basis @ rotation[:, real].astype(basis.dtype)).T
    largest = np.take_along_axis(components, np.abs(components).argmax(axis=1)[:, None], axis=1)
    total_energy = uncentred_energy - rows * np.square(mean).sum(dtype=float)
    signed = np.asfortranarray(components * np.sign(largest), np.float32)
    return signed, energies[real] / total_energy


def _leading_subspace(matrix: sparse.csr_array, mean: np.ndarray, size: int) -> np.ndarray:
    """Randomised subspace iteration. scikit-learn's cannot centre a sparse matrix."""
    rows = matrix.shape[0]
    scores = np.random.default_rng(0).standard_normal((rows, size), np.float32)
    basis = matrix.T @ (scores - scores.mean(axis=0))
    for _ in range(_POWER_ITERATIONS):
        scores = _orthonormal(matrix @ basis - mean @ basis)
        basis = matrix.T @ (scores - scores.mean(axis=0))
    return _orthonormal(basis)


def _orthonormal(vectors: np.ndarray) -> np.ndarray:
    return linalg.qr(vectors, mode="economic", check_finite=False)[0]
