"""GloVe's weighted least-squares loss and its gradients. Equation numbers are the paper's.

    e_ij = w_i . w~_j + b_i + b~_j - log X_ij                      the residual
    J    = sum of f(X_ij) e_ij^2, over the entries with X_ij > 0   (8)
    R_ij = f(X_ij) e_ij                                            the weighted residual

The code minimizes J / 2, whose gradients have no factor 2.
"""

from dataclasses import dataclass
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np
from scipy.sparse import csr_array

from glove_edu.models.glove import zero_entries
from glove_edu.support.threads import ParallelMap

TARGETS = ("log", "log1p", "shifted")
PREDICTION_BLOCK_SIZE = 4096  # entries whose vectors fit in the CPU cache
LOSS_BLOCK_SIZE = 250_000  # entries per thread task


class Parameters(NamedTuple):
    """The word vectors, context vectors, word biases and context biases."""

    W: np.ndarray  # (V, dim)
    W_tilde: np.ndarray  # (V, dim)
    b: np.ndarray  # (V,)
    b_tilde: np.ndarray  # (V,)


def compute_weights(x: Any, x_max: float = 10, alpha: float = 0.75) -> np.ndarray:
    """Return the weighting function f(x) = min(1, x / x_max) ** alpha of counts x: equation (9).

    >>> compute_weights(np.array([0, 25, 100, 5000]), x_max=100, alpha=0.5).tolist()
    [0.0, 0.5, 1.0, 1.0]
    """
    x = np.asarray(x)
    return np.minimum(x / x_max, 1) ** alpha * (x > 0)  # 0 ** 0 would be 1


def predict_log_counts(params: Parameters, i: np.ndarray, j: np.ndarray) -> np.ndarray:
    """Return w_i . w~_j + b_i + b~_j for word ids ``i`` and context ids ``j``, all shaped (n,)."""
    W, W_tilde, b, b_tilde = params
    predictions = b.take(i) + b_tilde.take(j)  # take is faster than indexing
    for start in range(0, len(i), PREDICTION_BLOCK_SIZE):
        block = slice(start, start + PREDICTION_BLOCK_SIZE)
        predictions[block] += np.vecdot(W.take(i[block], axis=0), W_tilde.take(j[block], axis=0))
    return predictions


def compute_gradients(R: Any, other_vectors: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Return the gradients of J / 2 for the vectors and biases of the rows of R.

    Parameters
    ----------
    R : dense or sparse array of shape (row_count, column_count)
        The weighted residuals. Pass R for W and b, or R.T for W~ and b~.
    other_vectors : ndarray of shape (column_count, dim)
        W~ with R, or W with R.T.

    Returns
    -------
    vector_gradient : ndarray of shape (row_count, dim)
    bias_gradient : ndarray of shape (row_count,)
    """
    return R @ other_vectors, R.sum(axis=1)


@dataclass(frozen=True)
class Objective:
    """The loss function, with the hyperparameters of `GloVe`. The defaults give equation (8)."""

    x_max: float = 10
    alpha: float = 0.75
    target: str = "log"
    epsilon: float = 1e-4
    zero_weight: float = 0

    def compute_weights(self, x: np.ndarray) -> np.ndarray:
        """Return the loss weight f(x) of each count in ``x``."""
        return compute_weights(x, float(self.x_max), float(self.alpha))

    def compute_targets(self, x: np.ndarray) -> np.ndarray:
        """Return the regression targets of counts x: log x, log(1 + x) or log(1 + x / epsilon)."""
        if self.target == "log":
            return np.log(x)
        return np.log(1 + (x if self.target == "log1p" else x / float(self.epsilon)))

    def compute_loss(self, params: Parameters, X: csr_array, parallel: ParallelMap = map) -> float:
        """Return J / 2 / X.nnz for ``params`` on the counts X, including the zero-entry term."""

        def compute_block_loss(row_range: tuple[int, int]) -> float:
            """Return the terms of J for the rows [start, stop) of X."""
            start, stop = row_range
            entries = X[start:stop].tocoo(copy=False)
            predictions = predict_log_counts(params, start + entries.row, entries.col)
            residuals = predictions - self.compute_targets(entries.data)
            weights = self.compute_weights(entries.data)
            return float(np.sum(weights * residuals**2, dtype=np.float64))

        block_starts = np.searchsorted(X.indptr, range(0, X.nnz, LOSS_BLOCK_SIZE))
        bounds = np.unique([*block_starts, X.shape[0]])
        J: float = sum(parallel(compute_block_loss, pairwise(bounds)))
        if self.zero_weight:
            factors = zero_entries.compute_row_and_column_factors(X)
            J += self.zero_weight * zero_entries.sum_squared_predictions(params, *factors)
        return J / 2 / X.nnz

    def estimate_baseline_loss(self, X: csr_array) -> float:
        """Return the loss on X if every prediction is 0, from at most 100,000 of its entries."""
        counts = X.data[:: X.nnz // 100_000 + 1]
        return float(np.mean(self.compute_weights(counts) * self.compute_targets(counts) ** 2)) / 2
