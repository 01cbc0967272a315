"""Principal components of a sparse matrix, centred without ever being made dense."""

import math

import numpy as np
from scipy import sparse

_EXACT_UP_TO = 600
_BLOCK = 32
_DIRECTIONS_PER_AXIS = 3.5
_FEWEST_BLOCKS = 5


def principal_components(
    matrix: sparse.csr_array, mean: np.ndarray, axes: int
) -> tuple[np.ndarray, np.ndarray]:
    """Up to `axes` unit components (axes by columns), and each one's share of the variance.

    Each component's largest weight is positive, so that fits repeat, signs included.
    """
    rows, columns = matrix.shape
    if min(rows, columns) <= _EXACT_UP_TO:
        basis = np.eye(columns) if columns <= rows else _orthonormal((matrix.toarray() - mean).T)
        scores = matrix @ basis - mean @ basis
    else:
        blocks = max(_FEWEST_BLOCKS, math.ceil(_DIRECTIONS_PER_AXIS * axes / _BLOCK))
        basis, scores = _krylov_space(matrix, mean, blocks)
    energies, rotation = np.linalg.eigh((scores.T @ scores).astype(float))
    energies, rotation = energies[::-1][:axes], rotation[:, ::-1][:, :axes]

    uncentred_energy = np.square(matrix.data).sum(dtype=float)
    real = energies > 1e-7 * uncentred_energy
    components = (basis @ rotation[:, real].astype(basis.dtype)).T
    largest = np.take_along_axis(components, np.abs(components).argmax(axis=1)[:, None], axis=1)
    total_energy = uncentred_energy - rows * np.square(mean).sum(dtype=float)
    signed = np.asfortranarray(components * np.sign(largest), np.float32)
    return signed, energies[real] / total_energy


def _krylov_space(
    matrix: sparse.csr_array, mean: np.ndarray, blocks: int
) -> tuple[np.ndarray, np.ndarray]:
    """An orthonormal basis that holds the leading components, and the centred rows in it.

    Block Lanczos keeps every iterate, so it needs half the products of a randomised SVD. With
    ARPACK, from SciPy or scikit-learn, a fit is slower: see "Import and fit" in the benchmarks.
    """
    latest = np.random.default_rng(0).standard_normal((matrix.shape[0], _BLOCK), np.float32)
    basis = np.empty((matrix.shape[1], 0), np.float32)
    scores = []
    for _ in range(blocks):
        block = matrix.T @ (latest - latest.mean(axis=0))
        noise = 1e-4 * np.linalg.norm(block, axis=0).max()
        # Once is not enough in single precision.
        block = _orthonormal(block - basis @ (basis.T @ block), noise)
        block = _orthonormal(block - basis @ (basis.T @ block), 0.5)
        basis, latest = np.hstack([basis, block]), matrix @ block - mean @ block
        scores.append(latest)
        if not block.size:
            break
    return basis, np.hstack(scores)


def _orthonormal(vectors: np.ndarray, noise: float = 1e-6) -> np.ndarray:
    """A basis for the directions in which `vectors` reach farther than `noise`."""
    precise = vectors.astype(float)
    squares, rotation = np.linalg.eigh(precise.T @ precise)
    kept = squares > noise**2
    return (precise @ (rotation[:, kept] / np.sqrt(squares[kept]))).astype(vectors.dtype)
