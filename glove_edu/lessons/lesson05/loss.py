"""The GloVe loss for the dense arrays that the trainer of lesson 05 uses."""

from collections.abc import Sequence

import numpy as np


def compute_mean_loss(f: np.ndarray, log_X: np.ndarray, params: Sequence[np.ndarray]) -> float:
    """Return the loss J divided by the number of cells, including those with weight 0.

    Parameters
    ----------
    f, log_X : ndarray of shape (V, V)
        The weights and the targets.
    params : sequence of ndarray
        W and W_tilde of shape (V, dim), then b and b_tilde of shape (V,).
    """
    W, W_tilde, b, b_tilde = params
    total_loss = 0.0
    for i in range(len(f)):  # by row, to avoid (V, V) temporary arrays
        errors = W_tilde @ W[i] + b[i] + b_tilde - log_X[i]
        total_loss += f[i] @ errors**2
    return float(total_loss / f.size)
