"""Tf-idf weights for rows of word counts, and rows of unit length."""

import numpy as np
from scipy import sparse


def term_weights(counts: sparse.csr_array, word_weights: np.ndarray) -> np.ndarray:
    """For each stored count, its logarithm times its word's weight."""
    return (1 + np.log(counts.data)) * word_weights.take(counts.indices)


def tfidf(counts: sparse.csr_array, word_weights: np.ndarray) -> sparse.csr_array:
    return unit_sparse_rows(_with_values(counts, term_weights(counts, word_weights)))


def unit_rows(vectors: np.ndarray) -> np.ndarray:
    """Each row, or a single vector, scaled to length 1. Zeros stay zeros."""
    return vectors / np.linalg.norm(vectors, axis=-1, keepdims=True).clip(min=1e-12)


def unit_sparse_rows(matrix: sparse.csr_array) -> sparse.csr_array:
    return divide_rows(matrix, np.sqrt(_with_values(matrix, matrix.data**2).sum(axis=1)))


def divide_rows(matrix: sparse.csr_array, divisors: np.ndarray) -> sparse.csr_array:
    return _with_values(matrix, matrix.data / divisors.repeat(np.diff(matrix.indptr)))


def inverse_frequencies(counts: sparse.csr_array) -> np.ndarray:
    texts_with_word = np.bincount(counts.indices, minlength=counts.shape[1])
    return (1 + np.log((1 + counts.shape[0]) / (1 + texts_with_word))).astype(np.float32)


def _with_values(matrix: sparse.csr_array, values: np.ndarray) -> sparse.csr_array:
    return sparse.csr_array((values, matrix.indices, matrix.indptr), shape=matrix.shape)
