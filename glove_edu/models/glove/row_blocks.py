"""Padded blocks of rows of X and batched matrix products, so that ALS solves many words at once."""

from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from glove_edu.models.glove.objective import Objective
from glove_edu.models.glove.zero_entries import compute_confidence_factors
from glove_edu.support.threads import ParallelMap

BLOCK_SIZE = 1_700_000  # elements in a block's design matrices, chosen to fit in the CPU cache
MAX_BLOCK_ROWS = 1024


class RowBlock(NamedTuple):
    """The non-zero entries of n rows of X, padded to one length with entries of weight 0."""

    row_ids: np.ndarray  # (n,)
    column_ids: np.ndarray  # (n, length)
    weights: np.ndarray  # (n, length): f(X_ij)
    targets: np.ndarray  # (n, length): the regression targets


class BlockedRows:
    """The rows of X, bucketed by length. Blocks are created on demand, so X is stored only once.

    Parameters
    ----------
    X : csr_array of shape (V, V)
    objective : Objective
    dim : int
        The vector dimension, which determines the rows per block.
    parallel : callable
        An ordered ``map``, which may use threads.

    Attributes
    ----------
    lengths : ndarray of shape (V,)
        The number of non-zero entries in each row.
    buckets : list of ndarray
        The row ids of each block, longest row first. Empty rows are in no bucket.
    row_weight_sums : ndarray of shape (V,)
        The sum of f(X_ij) in each row.
    confidence_factors : ndarray of shape (V,)
        a_i of zero_entries.py.
    total_row_weights : ndarray of shape (V,)
        ``row_weight_sums`` plus the row's weight in the zero-entry term.
    """

    def __init__(
        self, X: csr_array, objective: Objective, dim: int, parallel: ParallelMap = map
    ) -> None:
        self.X = X
        self.objective = objective
        self.lengths = np.diff(X.indptr)
        self.buckets = _bucket_rows(self.lengths, dim)
        self.confidence_factors = compute_confidence_factors(self.lengths)
        self.row_weight_sums = np.zeros(X.shape[0], np.float32)
        list(parallel(self._store_weight_sums, self.buckets))
        zero_entry_weights = objective.zero_weight * X.shape[1] * self.confidence_factors
        self.total_row_weights = self.row_weight_sums + zero_entry_weights

    def _store_weight_sums(self, row_ids: np.ndarray) -> None:
        """Fill in ``row_weight_sums`` for the bucket ``row_ids``."""
        self.row_weight_sums[row_ids] = self.create_block(row_ids).weights.sum(axis=1)

    def create_block(self, row_ids: np.ndarray) -> RowBlock:
        """Return the padded entries of the rows ``row_ids``, of which the first is the longest."""
        offsets = np.arange(self.lengths[row_ids[0]])
        entries = self.X.indptr[row_ids, None] + offsets  # the padding reads into later rows
        counts = self.X.data.take(entries, mode="clip")
        column_ids = self.X.indices.take(entries, mode="clip")
        weights = self.objective.compute_weights(counts)
        weights *= offsets < self.lengths[row_ids, None]  # masks the padding
        return RowBlock(row_ids, column_ids, weights, self.objective.compute_targets(counts))


def _bucket_rows(lengths: np.ndarray, dim: int) -> list[np.ndarray]:
    """Group the ids of the non-empty rows by descending length, within `BLOCK_SIZE` per group."""
    max_entries = BLOCK_SIZE // max(dim, 25)  # for a small dim, the other arrays fill the cache
    remaining = np.argsort(-lengths, kind="stable")[: np.count_nonzero(lengths)]
    buckets = []
    while len(remaining):
        row_count = np.clip(max_entries // lengths[remaining[0]], 1, MAX_BLOCK_ROWS)
        buckets.append(remaining[:row_count])
        remaining = remaining[row_count:]
    return buckets


class Factor(NamedTuple):
    """One side of the factorization: W and b with the rows of X, or W~ and b~ with its columns."""

    vectors: np.ndarray  # (V, dim)
    biases: np.ndarray  # (V,)
    rows: BlockedRows
    anchors: np.ndarray | None  # (V, dim): the center of the ridge penalty; None for the origin


def batched_dot(x: np.ndarray, y: np.ndarray) -> np.ndarray:
    """Return the row-wise dot products of ``x`` and ``y``, both (n, k), with shape (n, 1)."""
    return np.vecdot(x, y)[:, None]


def batched_matvec(A: np.ndarray, x: np.ndarray) -> np.ndarray:
    """Return each A[i] @ x[i], with shape (n, length), for A (n, length, k) and x (n, k)."""
    return (A @ x[:, :, None])[:, :, 0]


def batched_rmatvec(A: np.ndarray, x: np.ndarray) -> np.ndarray:
    """Return each A[i].T @ x[i], with shape (n, k), for A (n, length, k) and x (n, length)."""
    if len(A) * A.shape[2] <= 500:  # for a result this small, only np.dot releases the GIL
        return np.array([np.dot(x_i, A_i) for x_i, A_i in zip(x, A, strict=True)])
    return (x[:, None, :] @ A)[:, 0]
