"""The quadratic penalty of each ALS subproblem, and the conjugate gradient preconditioner.

    ridge * |w_i - anchor_i|^2                                     L2; the anchor is usually 0
    zero_weight * a_i * sum over all j of a~_j prediction_ij^2     see zero_entries.py

Both are quadratic in u = (w_i, b_i), so half their gradient is P u + c, where

    P = ridge I' + a_i Z                    I' is the identity, with a 0 for the bias
    c = a_i linear_term - ridge anchor_i

The Gram matrix Z and ``linear_term`` depend only on the fixed factor, so all rows share them.
"""

import numpy as np
from scipy.linalg import eigh

from glove_edu.models.glove.row_blocks import BlockedRows, Factor


def compute_default_ridge(rows: BlockedRows) -> float:
    """Return an L2 coefficient equal to the weight of a few average entries of X.

    That regularizes a word with few entries, and barely affects a word with many. The targets are
    larger with ``zero_weight``, and so is the coefficient. It shrinks if the mean row has under
    200 entries, as in a tiny corpus, where it would otherwise collapse the vectors to zero.
    """
    mean_weight = rows.row_weight_sums.sum(dtype=np.float64) / rows.X.nnz
    entry_count = 25 if rows.objective.zero_weight else 7.5
    return float(entry_count * mean_weight * min(1, rows.lengths.mean() / 200) ** 2)


class QuadraticPenalty:
    """P, c and the preconditioner for every row of one ALS half-step.

    The methods take and return arrays of shape (n, dim + 1), for the n rows in ``row_ids``.

    Parameters
    ----------
    ridge : float
        The L2 coefficient.
    free, fixed : Factor
        The factor that is solved for, and the one that is held constant.
    design_rows : ndarray of shape (V, dim + 1)
        The vectors of ``fixed``, with a column of ones for the bias.
    """

    def __init__(self, ridge: float, free: Factor, fixed: Factor, design_rows: np.ndarray) -> None:
        self.rows = free.rows
        self.anchors = free.anchors
        self.zero_weight = free.rows.objective.zero_weight
        dim = free.vectors.shape[1]
        self.ridge_diagonal = np.append(np.full(dim, ridge), 0).astype(np.float32)

        weighted_design = self.zero_weight * fixed.rows.confidence_factors * design_rows.T
        self.Z = weighted_design @ design_rows
        self.linear_term = weighted_design @ fixed.biases

        # In the basis of these generalized eigenvectors, the mean Gram matrix is the identity and
        # P is diagonal for a_i = 1.
        mean_gram = _compute_mean_gram_matrix(design_rows, fixed.rows.row_weight_sums)
        self.basis = eigh(np.diag(self.ridge_diagonal) + self.Z, mean_gram)[1].astype(np.float32)
        self.ridge_in_basis = self.ridge_diagonal @ self.basis**2
        self.Z_in_basis = np.vecdot(self.basis.T @ self.Z, self.basis.T).clip(0)

    def apply_hessian(self, u: np.ndarray, row_ids: np.ndarray) -> np.ndarray:
        """Return P u for each row."""
        if not self.zero_weight:
            return self.ridge_diagonal * u
        return self.ridge_diagonal * u + self.rows.confidence_factors[row_ids, None] * (u @ self.Z)

    def compute_gradient(self, u: np.ndarray, row_ids: np.ndarray) -> np.ndarray:
        """Return P u + c, half the gradient of the penalty at ``u``, for each row."""
        factors = self.rows.confidence_factors[row_ids, None]
        gradient = self.apply_hessian(u, row_ids) + factors * self.linear_term
        if self.anchors is not None:
            gradient[:, :-1] -= self.ridge_diagonal[:-1] * self.anchors[row_ids]
        return gradient

    def apply_preconditioner(self, r: np.ndarray, row_ids: np.ndarray) -> np.ndarray:
        """Return an approximate solution z of (A^T D A + P) z = r for each row, without reading X.

        A row's A^T D A is approximated by its weight sum times the mean Gram matrix. The system is
        then nearly diagonal in ``basis``.
        """
        weight_sums = self.rows.row_weight_sums[row_ids, None]
        factors = self.rows.confidence_factors[row_ids, None]
        diagonal = weight_sums + self.ridge_in_basis + factors * self.Z_in_basis + 1e-12
        return (r @ self.basis / diagonal) @ self.basis.T


def _compute_mean_gram_matrix(design_rows: np.ndarray, weights: np.ndarray) -> np.ndarray:
    """Return the weighted mean of the rows' outer products, with jitter to make it invertible."""
    gram = (weights / weights.sum() * design_rows.T @ design_rows).astype(np.float64)
    gram += 1e-4 * gram.diagonal().mean() * np.eye(len(gram))
    return gram
