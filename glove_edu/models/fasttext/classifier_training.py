"""Training of fastText's classifier (Joulin et al. 2017).

    h = the mean of the embeddings of a text's features
    P(j | h) = softmax(W_tilde @ h)_j, or the hierarchical softmax
    loss = -log P(label | h)

For a minibatch, the hidden vectors are H = features @ W, where ``features`` is sparse.
"""

from functools import partial

import numpy as np
from numpy.random import Generator
from scipy.sparse import csr_array
from scipy.special import softmax

from glove_edu.models.neural.gradients import BatchGradients, Minibatch, compute_batch_gradients
from glove_edu.models.neural.huffman import HuffmanTree
from glove_edu.models.neural.optimizer import RowwiseAdaGrad
from glove_edu.models.neural.scatter import RowGradient, scatter_add_gradients
from glove_edu.models.neural.training import GradientTask, run_epochs

DROPOUT_RATE = 0.3


def train_classifier(
    features: csr_array,
    labels: np.ndarray,
    tree: HuffmanTree | None,
    *,
    dim: int,
    epochs: int,
    learning_rate: float,
    seed: int,
    n_threads: int | None,
) -> tuple[np.ndarray, np.ndarray, list[float]]:
    """Train the feature embeddings and the output layer.

    Parameters
    ----------
    features : csr_array of shape (text_count, feature_count)
        The result of `FeatureExtractor.create_feature_matrix`.
    labels : ndarray of shape (text_count,)
        Class indices, from 0.
    tree : HuffmanTree or None
        The tree of hierarchical softmax, or None for the full softmax.
    dim, epochs, learning_rate, seed, n_threads
        The hyperparameters of `FastTextClassifier`, with their defaults resolved.

    Returns
    -------
    W : ndarray of shape (feature_count, dim)
    W_tilde : ndarray of shape (class_count, dim), or (class_count - 1, dim) for a tree
    loss_history : list of float

    Raises
    ------
    ValueError
        If training diverges.
    """
    rng = np.random.default_rng(seed)
    text_count, feature_count = features.shape
    class_count = labels.max() + 1
    batch_size = int(np.clip(text_count // 32, 1, 256))
    compute_gradients = (
        partial(compute_hierarchical_gradients, tree=tree) if tree else compute_softmax_gradients
    )

    # A feature with a high document frequency is uninformative, so it gets smaller steps. The
    # formula is empirical. W can start at 0, because its gradient depends on W_tilde.
    document_frequencies = np.bincount(features.indices, minlength=feature_count)
    input_accumulator = 1.5 * document_frequencies**1.5 * np.mean(features.data**2)
    output_accumulator = np.full(class_count - 1 if tree else class_count, 50.0)
    input_table = RowwiseAdaGrad(rng, dim, initial_norm=0, initial_accumulator=input_accumulator)
    output_table = RowwiseAdaGrad(rng, dim, initial_norm=10, initial_accumulator=output_accumulator)

    def run_task(epoch_features: csr_array, text_ids: np.ndarray) -> BatchGradients:
        """Return the gradients of the minibatch of texts ``text_ids``."""
        return compute_gradients(
            input_table.vectors, output_table.vectors, epoch_features[text_ids], labels[text_ids]
        )

    def create_epoch_tasks() -> list[GradientTask]:
        """Shuffle the texts, apply dropout, and return a task for each minibatch."""
        batches = np.split(rng.permutation(text_count), range(batch_size, text_count, batch_size))
        epoch_features = apply_dropout(features, rng)
        return [partial(run_task, epoch_features, text_ids) for text_ids in batches]

    learning_rates = np.linspace(learning_rate, 0, epochs + 1)
    baseline_loss = np.log(class_count)
    loss_history = run_epochs(
        input_table, output_table, create_epoch_tasks, learning_rates, baseline_loss, n_threads
    )
    return input_table.vectors, output_table.vectors, loss_history


def compute_softmax_gradients(
    W: np.ndarray, W_tilde: np.ndarray, features: csr_array, labels: np.ndarray
) -> BatchGradients:
    """Return the softmax cross-entropy of a minibatch, and its gradients.

    Parameters
    ----------
    W : ndarray of shape (feature_count, dim)
    W_tilde : ndarray of shape (class_count, dim)
    features : csr_array of shape (batch_size, feature_count)
    labels : ndarray of shape (batch_size,)
    """
    class_ids = np.arange(len(W_tilde))
    H = features @ W
    probabilities = softmax(H @ W_tilde.T, axis=1)
    one_hot_labels = labels[:, None] == class_ids
    loss = -np.log(np.maximum(probabilities[one_hot_labels], 1e-30)).sum()
    errors = probabilities - one_hot_labels
    input_gradient = scatter_add_gradients(features, errors @ W_tilde)
    output_gradient = RowGradient(class_ids, errors.T @ H)
    return BatchGradients(float(loss), input_gradient, output_gradient, len(labels))


def compute_hierarchical_gradients(
    W: np.ndarray, W_tilde: np.ndarray, features: csr_array, labels: np.ndarray, tree: HuffmanTree
) -> BatchGradients:
    """Return the hierarchical softmax loss of a minibatch, and its gradients.

    The parameters are those of `compute_softmax_gradients`, except that ``W_tilde`` has a row for
    each inner node of ``tree``.
    """
    order, target_groups = tree.create_target_groups(labels, np.ones((len(labels), 1), W.dtype))
    batch = Minibatch(features[order], target_groups, len(labels))
    return compute_batch_gradients(W, W_tilde, batch)


def apply_dropout(features: csr_array, rng: Generator) -> csr_array:
    """Return ``features`` after inverted dropout, which preserves each entry's expected value.

    It prevents the model from memorizing a text by one rare feature.
    """
    kept = np.flatnonzero(rng.random(features.nnz, np.float32) >= DROPOUT_RATE)
    indptr = np.searchsorted(kept, features.indptr).astype(features.indptr.dtype)
    values = features.data[kept] / (1 - DROPOUT_RATE)
    return csr_array((values, features.indices[kept], indptr), features.shape)
