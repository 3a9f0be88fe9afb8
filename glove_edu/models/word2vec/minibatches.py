"""Skip-gram and CBOW minibatches, from chunks of the corpus."""

import numpy as np
from numpy.random import Generator
from scipy.sparse import csr_array

from glove_edu.models.neural.gradients import Minibatch
from glove_edu.models.neural.huffman import HuffmanTree
from glove_edu.models.neural.scatter import create_one_hot_matrix
from glove_edu.models.word2vec.negative_sampling import NegativeSampler
from glove_edu.models.word2vec.windows import CHUNK_SIZE, get_centers, sample_contexts

OutputLayer = NegativeSampler | HuffmanTree


def create_skipgram_batch(
    chunks: np.ndarray, pair_weights: np.ndarray, output_layer: OutputLayer, rng: Generator
) -> Minibatch:
    """Return a minibatch in which each center word predicts its context words.

    Parameters
    ----------
    chunks : ndarray of shape (chunk_count, span)
    pair_weights : ndarray of shape (chunk_count, CHUNK_SIZE, span)
        See `ShuffledChunks`.
    output_layer : NegativeSampler or HuffmanTree
    rng : Generator
    """
    centers = get_centers(chunks).ravel()
    if isinstance(output_layer, NegativeSampler):
        # No window size is drawn: each pair is weighted by its probability.
        input_ids = centers
        weights = pair_weights
        target_groups = output_layer.create_skipgram_groups(chunks, pair_weights, rng)
    else:
        # The context words predict the center instead, so that they share one path in the tree.
        # The loss is the same, because every pair occurs in both directions.
        positions, weights = sample_contexts(pair_weights, rng)
        order, target_groups = output_layer.create_target_groups(centers, weights)
        input_ids = chunks.take(positions.take(order, 0)).ravel()
    input_matrix = create_one_hot_matrix(input_ids, output_layer.V)
    return Minibatch(input_matrix, target_groups, float(weights.sum()), is_one_hot=True)


def create_cbow_batch(
    chunks: np.ndarray, pair_weights: np.ndarray, output_layer: OutputLayer, rng: Generator
) -> Minibatch:
    """Return a minibatch in which the mean of each context window predicts its center word.

    The parameters are those of `create_skipgram_batch`.
    """
    centers = get_centers(chunks).ravel()
    # One uniform threshold for each center samples the size of its dynamic window.
    thresholds = rng.random((len(chunks), CHUNK_SIZE, 1), np.float32)
    context_mask = (pair_weights > thresholds).reshape(len(centers), -1)  # (center_count, span)
    context_sizes = np.einsum("cs->c", context_mask.view(np.uint8))  # a faster sum(axis=1)
    weights = (context_sizes[:, None] > 0).astype(pair_weights.dtype)  # 0 for an empty context
    order, target_groups = output_layer.create_target_groups(centers, weights, rng)

    # Row n of the input matrix averages the context of center order[n].
    context_ids = chunks.take(order // CHUNK_SIZE, 0)[context_mask.take(order, 0)]
    context_sizes = context_sizes.take(order)
    values = np.repeat(1 / np.maximum(context_sizes, 1, dtype=pair_weights.dtype), context_sizes)
    indptr = np.pad(context_sizes, (1, 0)).cumsum(dtype=np.int32)
    input_matrix = csr_array((values, context_ids, indptr), shape=(len(order), output_layer.V))
    return Minibatch(input_matrix, target_groups, float(weights.sum()))
