"""Alternating least squares (ALS) for the GloVe loss, with L2 regularization.

With the contexts fixed, each word i is a weighted ridge regression in u = (w_i, b_i). Each of its
non-zero entries contributes a row (w~_j, 1) to the design matrix A, a target y_j = log X_ij - b~_j,
and a weight f(X_ij) to the diagonal matrix D. The normal equations are

    (A^T D A + P) u = A^T D y - c        regularization.py defines P and c

An epoch solves them approximately for all words, and then for all contexts.
"""

from collections.abc import Iterator, Sequence
from itertools import pairwise

import numpy as np
from scipy.sparse import csr_array

from glove_edu.models.glove.objective import Objective, Parameters
from glove_edu.models.glove.postprocessing import average_vectors, center_vectors
from glove_edu.models.glove.regularization import QuadraticPenalty, compute_default_ridge
from glove_edu.models.glove.row_blocks import (
    BlockedRows,
    Factor,
    RowBlock,
    batched_dot,
    batched_matvec,
    batched_rmatvec,
)
from glove_edu.models.glove.zero_entries import sum_squared_predictions
from glove_edu.support.threads import ParallelMap

OVER_RELAXATION = 0.3  # extrapolates each update, only with zero_weight, where it saves two epochs
MAX_STEP_SIZE = 10
WARM_UP_EPOCHS = 3


def run_epochs(
    params: Parameters,
    X: csr_array,
    objective: Objective,
    *,
    symmetric: bool,
    ridge: float | None = None,
    anchors: np.ndarray | None = None,
    loss_history: Sequence[float] = (),
    parallel: ParallelMap = map,
) -> Iterator[float]:
    """Run one epoch per iteration, without end, and yield the loss after it.

    Parameters
    ----------
    params : Parameters
        Updated in place.
    X : csr_array of shape (V, V)
    objective : Objective
    symmetric : bool
        Whether X equals its transpose.
    ridge : float, optional
        The L2 coefficient. The default is `compute_default_ridge`.
    anchors : ndarray of shape (2, V, dim), optional
        The W and W~ toward which the ridge regularizes, instead of zero.
    loss_history : sequence of float
        The losses of the earlier epochs, if this run is resumed.
    parallel : callable
        An ordered ``map``, which may use threads.
    """
    if symmetric and anchors is None and not loss_history and not objective.zero_weight:
        initialize_biases(params, X)
        pretrain_frequent_words(params, X, objective, ridge, parallel)
    solver = AlternatingLeastSquares(params, X, objective, symmetric, ridge, anchors, parallel)
    losses = list(loss_history)
    while True:
        losses.append(solver.run_epoch(losses, use_averaging=bool(objective.zero_weight)))
        yield losses[-1]


class AlternatingLeastSquares:
    """The state that the epochs of one run share. The parameters are those of `run_epochs`.

    Attributes
    ----------
    words, contexts : Factor
        Views of ``params``, with the rows and with the columns of X.
    can_center, can_average : bool
        Whether `center_vectors` and `average_vectors` are appropriate for this problem.
    """

    def __init__(
        self,
        params: Parameters,
        X: csr_array,
        objective: Objective,
        symmetric: bool,
        ridge: float | None,
        anchors: np.ndarray | None,
        parallel: ParallelMap,
    ) -> None:
        word_count, dim = params.W.shape
        rows = BlockedRows(X, objective, dim, parallel)
        columns = rows if symmetric else BlockedRows(X.T.tocsr(), objective, dim, parallel)
        word_anchors, context_anchors = (None, None) if anchors is None else anchors
        self.params = params
        self.words = Factor(params.W, params.b, rows, word_anchors)
        self.contexts = Factor(params.W_tilde, params.b_tilde, columns, context_anchors)
        self.zero_weight = objective.zero_weight
        self.ridge = compute_default_ridge(rows) if ridge is None else ridge
        self.parallel = parallel
        # Centering would move anchored vectors, and would cost a small vocabulary a dimension.
        self.can_center = anchors is None and 2 * dim < word_count
        # With a large dim and short rows, there are spare dimensions, and averaging is harmful.
        has_spare_dimensions = dim > max(100, rows.lengths.mean() / 2)
        self.can_average = self.can_center and symmetric and not has_spare_dimensions

    def run_epoch(self, loss_history: Sequence[float], use_averaging: bool) -> float:
        """Update both factors, and return J / 2 / X.nnz, without the ridge penalty.

        Parameters
        ----------
        loss_history : sequence of float
            The losses of the earlier epochs.
        use_averaging : bool
            Average W and W~ first, if `can_average`. Unlike a least-squares update, that can
            increase the loss, so it stops once the loss has increased.
        """
        if use_averaging and self.can_average and not has_loss_increased(loss_history):
            average_vectors(self.params)
        # A third step is worth its cost only after the first epoch, and only without zero_weight.
        cg_steps = 3 if loss_history and not self.zero_weight else 2
        update_factor(self.words, self.contexts, self.ridge, cg_steps, self.parallel)
        J = update_factor(self.contexts, self.words, self.ridge, cg_steps, self.parallel)

        rows = self.words.rows
        columns = self.contexts.rows
        if self.zero_weight:
            J += self.zero_weight * sum_squared_predictions(
                self.params, rows.confidence_factors, columns.confidence_factors
            )
        if self.can_center:
            center_vectors(self.params, rows.total_row_weights, columns.total_row_weights)
        return J / 2 / rows.X.nnz


def has_loss_increased(loss_history: Sequence[float]) -> bool:
    """Return whether any epoch in ``loss_history`` increased the loss by more than 1%."""
    return any(later > 1.01 * earlier for earlier, later in pairwise(loss_history))


def update_factor(
    free: Factor, fixed: Factor, ridge: float, cg_steps: int, parallel: ParallelMap = map
) -> float:
    """Run one ALS half-step: update the vectors and biases of ``free`` in place, given ``fixed``.

    The rows are independent, so the result does not depend on the number of threads.

    Returns
    -------
    float
        J over the non-zero entries, after the update.
    """
    design_rows = np.column_stack([fixed.vectors, np.ones_like(fixed.biases)])
    penalty = QuadraticPenalty(ridge, free, fixed, design_rows)

    def update_block(row_ids: np.ndarray) -> float:
        """Solve for the rows ``row_ids``, and return their terms of J."""
        block = free.rows.create_block(row_ids)
        u = np.column_stack([free.vectors[row_ids], free.biases[row_ids]])
        A = design_rows.take(block.column_ids, axis=0)
        y = block.targets - fixed.biases.take(block.column_ids)
        block_loss = solve_by_conjugate_gradient(u, A, y, block, penalty, cg_steps)
        free.vectors[row_ids] = u[:, :-1]
        free.biases[row_ids] = u[:, -1]
        return block_loss

    return sum(parallel(update_block, free.rows.buckets))


def solve_by_conjugate_gradient(
    u: np.ndarray,
    A: np.ndarray,
    y: np.ndarray,
    block: RowBlock,
    penalty: QuadraticPenalty,
    cg_steps: int,
) -> float:
    """Run preconditioned conjugate gradient on the normal equations of n rows at once.

    A few steps suffice, because the other factor changes in the next half-step.

    Parameters
    ----------
    u : ndarray of shape (n, dim + 1)
        The initial vectors and biases. Updated in place.
    A : ndarray of shape (n, length, dim + 1)
        The design matrices.
    y : ndarray of shape (n, length)
        The targets, minus the fixed biases.
    block : RowBlock
        The row ids and the weights.
    penalty : QuadraticPenalty
    cg_steps : int

    Returns
    -------
    float
        The weighted sum of squared errors, after the update.
    """
    weights = block.weights
    row_ids = block.row_ids
    initial_u = u.copy()
    initial_errors = batched_matvec(A, u) - y
    errors = initial_errors
    p = np.zeros_like(u)  # the search direction
    previous_rz = np.ones_like(u[:, :1])
    for _ in range(cg_steps):
        # r is the residual of the normal equations, which is the negative gradient.
        r = -batched_rmatvec(A, weights * errors) - penalty.compute_gradient(u, row_ids)
        z = penalty.apply_preconditioner(r, row_ids)
        rz = batched_dot(r, z)
        p = z + rz / previous_rz * p
        previous_rz = rz + 1e-30
        Ap = batched_matvec(A, p)
        Pp = penalty.apply_hessian(p, row_ids)
        curvature = batched_dot(weights * Ap, Ap) + batched_dot(Pp, p)
        step_size = compute_step_size(batched_dot(r, p), curvature)
        u += step_size * p
        errors = errors + step_size * Ap
    if penalty.zero_weight:
        u += OVER_RELAXATION * (u - initial_u)
        errors += OVER_RELAXATION * (errors - initial_errors)
    return float(np.vdot(weights * errors, errors))


def compute_step_size(slope: np.ndarray, curvature: np.ndarray) -> np.ndarray:
    """Return the exact line search step of a quadratic, ``slope / curvature``, clipped.

    The step is usually near 1. In a flat direction both arguments are only rounding error, so its
    magnitude is limited to `MAX_STEP_SIZE`.
    """
    return slope / np.maximum(curvature, np.abs(slope) / MAX_STEP_SIZE + 1e-30)


def initialize_biases(params: Parameters, X: csr_array) -> None:
    """Set b and b~ to a third of the values that predict a symmetric X under independence."""
    row_totals = X.sum(axis=1)
    biases = np.log((1 + row_totals) / np.sqrt(row_totals.sum())) / 3
    params.b[:] = biases
    params.b_tilde[:] = biases


def pretrain_frequent_words(
    params: Parameters,
    X: csr_array,
    objective: Objective,
    ridge: float | None,
    parallel: ParallelMap,
) -> None:
    """Warm-start ``params`` in place, by training on the leading submatrix of a symmetric X.

    The other words then regress on informative context vectors, which saves a full epoch.
    """
    word_count = int(np.sqrt(X.nnz / 16))  # the submatrix has at most 1/16 of the entries
    dim = min(params.W.shape[1], word_count // 4)  # few words cannot determine more dimensions
    if not dim:
        return
    submatrix = X[:word_count, :word_count]
    if not submatrix.nnz:
        return
    W, W_tilde, b, b_tilde = (parameter[:word_count] for parameter in params)
    views = Parameters(W[:, :dim], W_tilde[:, :dim], b, b_tilde)
    solver = AlternatingLeastSquares(
        views, submatrix, objective, symmetric=True, ridge=ridge, anchors=None, parallel=parallel
    )
    losses: list[float] = []
    for _ in range(WARM_UP_EPOCHS):
        losses.append(solver.run_epoch(losses, use_averaging=True))
    average_vectors(views)
