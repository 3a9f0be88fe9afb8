"""Sparse gradients of embedding tables: the backward pass of a lookup or of an average of rows."""

from typing import NamedTuple

import numpy as np
from scipy.sparse import csc_array, csr_array


class RowGradient(NamedTuple):
    """The gradient of an embedding table, which is zero outside ``rows``."""

    rows: np.ndarray  # (row_count,): unique and sorted
    values: np.ndarray  # (row_count, dim)


def find_unique_ids(ids: np.ndarray, id_count: int) -> tuple[np.ndarray, np.ndarray]:
    """Return ``np.unique(ids, return_inverse=True)`` for ids below ``id_count``, in linear time."""
    is_present = np.zeros(id_count, bool)
    is_present[ids] = True
    unique_ids = np.flatnonzero(is_present)
    inverse = np.empty(id_count, np.int32)
    inverse[unique_ids] = np.arange(len(unique_ids), dtype=np.int32)
    return unique_ids, inverse.take(ids)


def create_one_hot_matrix(ids: np.ndarray, id_count: int) -> csr_array:
    """Return the matrix M of shape (len(ids), id_count) for which ``M @ W`` is ``W[ids]``."""
    ones = np.ones(len(ids), np.float32)
    indptr = np.arange(len(ids) + 1, dtype=np.int32)
    return csr_array((ones, ids, indptr), shape=(len(ids), id_count))


def scatter_add_gradients(matrix: csr_array, output_gradient: np.ndarray) -> RowGradient:
    """Backpropagate through ``matrix @ W``: return ``matrix.T @ output_gradient``, sparsely.

    Parameters
    ----------
    matrix : csr_array of shape (n, len(W))
    output_gradient : ndarray of shape (n, dim)
        The gradient with respect to ``matrix @ W``.
    """
    rows, row_indices = find_unique_ids(matrix.indices, matrix.shape[1])
    shape = (len(rows), len(output_gradient))
    transposed = csc_array((matrix.data, row_indices, matrix.indptr), shape)
    return RowGradient(rows, transposed @ output_gradient)
