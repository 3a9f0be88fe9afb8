"""The loss term for the zero entries of X, which `GloVe.with_zeros` enables (lesson 09).

The target becomes log(1 + X_ij / epsilon), so that a zero count has target 0. As in weighted matrix
factorization for implicit feedback (Hu, Koren and Volinsky 2008), all V^2 predictions are then
regularized toward 0:

    J += zero_weight * sum over all i and j of  a_i a~_j (w_i . w~_j + b_i + b~_j)^2

a_i and a~_j are the confidence factors of word i and context j.
"""

import numpy as np
from scipy.sparse import csr_array

from glove_edu.text.encoder import count_ids


def compute_confidence_factors(nonzero_counts: np.ndarray) -> np.ndarray:
    """Return the square roots of ``nonzero_counts``, the entries per row, scaled to mean 1.

    A zero count is more informative for two frequent words than for two rare words.
    """
    roots = np.sqrt(nonzero_counts)
    return (roots / roots.mean()).astype(np.float32)


def compute_row_and_column_factors(X: csr_array) -> tuple[np.ndarray, np.ndarray]:
    """Return the confidence factors a of the rows of X and a~ of its columns, each (V,)."""
    row_factors = compute_confidence_factors(np.diff(X.indptr))
    column_factors = compute_confidence_factors(count_ids(X.indices, X.shape[1]))
    return row_factors, column_factors


def sum_squared_predictions(
    params: tuple[np.ndarray, ...], row_factors: np.ndarray, column_factors: np.ndarray
) -> float:
    """Return the sum of a_i a~_j prediction_ij^2 over all V^2 entries, in O(V dim^2) time.

    A prediction is the dot product (w_i, b_i, 1) . (w~_j, 1, b~_j), so the sum is the Frobenius
    inner product of two Gram matrices.

    Parameters
    ----------
    params : Parameters
    row_factors, column_factors : ndarray of shape (V,)
        a and a~.
    """
    W, W_tilde, b, b_tilde = params
    ones = np.ones_like(b)
    words = np.column_stack([W, b, ones]) * np.sqrt(row_factors)[:, None]
    contexts = np.column_stack([W_tilde, ones, b_tilde]) * np.sqrt(column_factors)[:, None]
    return float(np.sum((words.T @ words) * (contexts.T @ contexts), dtype=np.float64))
