"""GloVe's original solver, AdaGrad (Duchi, Hazan and Singer 2011), on minibatches.

Each scalar parameter theta has an accumulator G of its squared gradients g, initialized to 1:

    G     <- G + g^2
    theta <- theta - learning_rate * g / sqrt(G)

The reference implementation updates after every entry of X. Here each update is for a minibatch
of random entries.
"""

from collections.abc import Iterator
from functools import partial
from typing import NamedTuple

import numpy as np
from numpy.random import Generator
from scipy.sparse import csr_array

from glove_edu.models.glove.objective import (
    Objective,
    Parameters,
    compute_gradients,
    predict_log_counts,
)
from glove_edu.support.threads import ParallelMap

UPDATE_BLOCK_SIZE = 8192  # rows that fit in the CPU cache
PREDICTION_TASK_COUNT = 4  # thread tasks per minibatch


class Minibatch(NamedTuple):
    """A subset of the non-zero entries of X."""

    weights: csr_array  # (V, V): f(X_ij) at each of these entries
    targets: np.ndarray  # their regression targets, in the order of weights.data


def run_epochs(
    params: Parameters,
    accumulators: Parameters,
    X: csr_array,
    objective: Objective,
    learning_rate: float,
    rng: Generator,
    parallel: ParallelMap = map,
) -> Iterator[float]:
    """Run one epoch per iteration, without end, and yield the loss after it.

    Parameters
    ----------
    params : Parameters
        Updated in place.
    accumulators : Parameters
        G for each parameter, with the same shapes. Updated in place.
    X : csr_array of shape (V, V)
    objective : Objective
    learning_rate : float
    rng : Generator
        Assigns the entries to minibatches, once: that is too slow to repeat in every epoch.
    parallel : callable
        An ordered ``map``, which may use threads.
    """
    minibatches = create_minibatches(X, objective, rng, parallel)
    while True:
        for minibatch in minibatches:
            gradients = compute_batch_gradients(params, minibatch, parallel)
            apply_adagrad_step(params, accumulators, gradients, learning_rate, parallel)
            del gradients  # released before the next ones are allocated
        yield objective.compute_loss(params, X, parallel)


def create_minibatches(
    X: csr_array, objective: Objective, rng: Generator, parallel: ParallelMap = map
) -> list[Minibatch]:
    """Partition the entries of X at random into minibatches of about eight entries per word."""
    batch_count = int(np.clip(X.nnz // (8 * X.shape[0]), min(8, X.nnz), 255))  # fits in uint8
    batch_ids = rng.integers(batch_count, size=X.nnz, dtype=np.uint8)

    def create_minibatch(batch_id: int) -> Minibatch:
        """Gather the entries that are assigned to ``batch_id``."""
        entries = np.flatnonzero(batch_ids == batch_id)
        indptr = np.searchsorted(entries, X.indptr).astype(X.indptr.dtype)
        counts = X.data[entries]
        weights = objective.compute_weights(counts)
        weight_matrix = csr_array((weights, X.indices[entries], indptr), shape=X.shape)
        return Minibatch(weight_matrix, objective.compute_targets(counts))

    return list(parallel(create_minibatch, range(batch_count)))


def compute_batch_gradients(
    params: Parameters, minibatch: Minibatch, parallel: ParallelMap = map
) -> Parameters:
    """Return the gradients of J / 2 on ``minibatch``, with the shapes of ``params``."""
    weights = minibatch.weights
    entries = weights.tocoo(copy=False)
    rows = np.array_split(entries.row, PREDICTION_TASK_COUNT)
    columns = np.array_split(entries.col, PREDICTION_TASK_COUNT)
    predictions = np.concatenate(list(parallel(partial(predict_log_counts, params), rows, columns)))
    residuals = predictions - minibatch.targets
    R = csr_array((weights.data * residuals, weights.indices, weights.indptr), shape=weights.shape)
    (dW, db), (dW_tilde, db_tilde) = parallel(
        compute_gradients, [R, R.T], [params.W_tilde, params.W]
    )
    return Parameters(dW, dW_tilde, db, db_tilde)


def apply_adagrad_step(
    params: Parameters,
    accumulators: Parameters,
    gradients: Parameters,
    learning_rate: float,
    parallel: ParallelMap = map,
) -> None:
    """Apply one AdaGrad update to ``params`` and ``accumulators``, in place."""

    def update_block(start: int) -> None:
        """Update the block of rows at ``start`` in all four arrays."""
        rows = slice(start, start + UPDATE_BLOCK_SIZE)
        for parameter, accumulator, gradient in zip(params, accumulators, gradients, strict=True):
            theta = parameter[rows]
            G = accumulator[rows]
            G += gradient[rows] ** 2
            theta -= learning_rate * gradient[rows] / np.sqrt(G)

    list(parallel(update_block, range(0, len(params.W), UPDATE_BLOCK_SIZE)))
