"""The logistic loss of negative sampling and of hierarchical softmax, and its gradients.

Both reduce to binary classification of pairs of a hidden vector h and an output vector w̃:

    score       s = h · w̃
    loss        -log σ(s) for label 1, and -log σ(-s) for label 0
    error       σ(s) - label
    gradients   error × w̃ for h, and error × h for w̃

h is one row of W in skip-gram, and a mean of rows in CBOW and in the classifier. `NegativeSampler`
and `HuffmanTree` choose the output vectors and the labels.
"""

from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from glove_edu.models.neural.scatter import (
    RowGradient,
    create_one_hot_matrix,
    scatter_add_gradients,
)

MAX_LOGIT = 16  # beyond this, a float32 sigmoid rounds to 1


class TargetGroups(NamedTuple):
    """Equal-sized groups of K consecutive hidden vectors, each scored against M output rows.

    A signed weight encodes both the label and the loss weight: it is positive for label 1,
    negative for label 0, and zero for a pair that is not in the loss. If two hidden vectors predict
    words 7 and 9, and share the negative sample 3, then their group has the output ids [7, 9, 3]
    and the signed weights [[1, 0, -1], [0, 1, -1]].
    """

    output_ids: np.ndarray  # (group_count, M): rows of W_tilde
    signed_weights: np.ndarray  # (group_count, K, M)


class Minibatch(NamedTuple):
    """Input-averaging matrix and target groups for one minibatch."""

    input_matrix: csr_array  # (hidden_count, len(W)): the hidden vectors are input_matrix @ W
    target_groups: list[TargetGroups]  # together they cover the hidden vectors, in order
    prediction_count: float  # the weighted number of predicted words or labels
    is_one_hot: bool = False  # whether input_matrix only selects rows, which allows a faster lookup


class BatchGradients(NamedTuple):
    """The summed loss of one minibatch, and its gradients."""

    loss: float
    input_gradient: RowGradient  # of W
    output_gradient: RowGradient  # of W_tilde
    prediction_count: float  # the divisor that gives the mean loss


def compute_batch_gradients(W: np.ndarray, W_tilde: np.ndarray, batch: Minibatch) -> BatchGradients:
    """Run the forward and backward pass of the logistic loss on ``batch``.

    Parameters
    ----------
    W : ndarray of shape (input_count, dim)
    W_tilde : ndarray of shape (output_count, dim)
    batch : Minibatch
    """
    H = W.take(batch.input_matrix.indices, 0) if batch.is_one_hot else batch.input_matrix @ W
    dim = H.shape[1]
    output_ids = np.concatenate([groups.output_ids for groups in batch.target_groups], axis=None)
    output_gradients = np.empty((len(output_ids), dim), H.dtype)
    loss = 0.0
    hidden_start = 0
    output_start = 0
    for groups in batch.target_groups:
        group_count, K, M = groups.signed_weights.shape
        hidden_stop = hidden_start + group_count * K
        output_stop = output_start + group_count * M
        loss += compute_logistic_gradients(
            H[hidden_start:hidden_stop].reshape(group_count, K, dim),
            W_tilde.take(groups.output_ids, 0),
            groups.signed_weights,
            out=output_gradients[output_start:output_stop].reshape(group_count, M, dim),
        )
        hidden_start = hidden_stop
        output_start = output_stop
    input_gradient = scatter_add_gradients(batch.input_matrix, H)  # H now holds its own gradient
    output_matrix = create_one_hot_matrix(output_ids, len(W_tilde))
    output_gradient = scatter_add_gradients(output_matrix, output_gradients)
    return BatchGradients(loss, input_gradient, output_gradient, batch.prediction_count)


def compute_logistic_gradients(
    H: np.ndarray, output_vectors: np.ndarray, signed_weights: np.ndarray, out: np.ndarray
) -> float:
    """Return the weighted binary cross-entropy of each group's pairs, and write its gradients.

    Parameters
    ----------
    H : ndarray of shape (group_count, K, dim)
        The hidden vectors. Overwritten with their gradient, which avoids an allocation.
    output_vectors : ndarray of shape (group_count, M, dim)
    signed_weights : ndarray of shape (group_count, K, M)
        See `TargetGroups`.
    out : ndarray of shape (group_count, M, dim)
        Receives the gradient of ``output_vectors``.
    """
    weights = np.abs(signed_weights)
    errors = apply_sigmoid(H @ output_vectors.mT)
    errors -= signed_weights > 0
    loss = -np.vdot(weights, np.log(1 - np.abs(errors)))  # 1 - |error| is P(label)
    errors *= weights
    np.matmul(errors.mT, H, out=out)
    np.matmul(errors, output_vectors, out=H)
    return float(loss)


def apply_sigmoid(scores: np.ndarray) -> np.ndarray:
    """Overwrite ``scores`` with 1 / (1 + exp(-scores)), clipped at `MAX_LOGIT`, and return it."""
    np.clip(-scores, -MAX_LOGIT, MAX_LOGIT, out=scores)
    np.exp(scores, out=scores)
    scores += 1
    return np.reciprocal(scores, out=scores)
