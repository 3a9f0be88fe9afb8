"""Wrong answers for lesson 07, as (exercise name, answer, expected feedback phrase)."""

import numpy as np
from scipy.special import log_expit, softmax

from glove_edu.models.neural.huffman import HuffmanTree


def compute_mean_output_vector(h, W_tilde):
    """Return the mean of the rows of ``W_tilde``, weighted by their softmax probabilities."""
    return softmax(W_tilde @ h) @ W_tilde


def create_cbow_answer(reduce_context):
    """Return an answer that applies ``reduce_context(vectors, window)`` to the correct context."""

    def compute_hidden_layer(W, ids, center, window):
        left_ids = ids[max(center - window, 0) : center]
        right_ids = ids[center + 1 : center + 1 + window]
        return reduce_context(W[np.concatenate([left_ids, right_ids])], window)

    return compute_hidden_layer


def create_loss(compute_negative_term):
    """Return a loss that adds ``compute_negative_term(negative_scores)`` to the positive term."""

    def compute_loss(h, positive_vector, negative_vectors):
        return -log_expit(positive_vector @ h) + compute_negative_term(negative_vectors @ h)

    return compute_loss


def compute_huffman_depths(counts):
    """Return the correct leaf depths for ``counts``."""
    return HuffmanTree(np.array(counts)).depths


def compute_degenerate_tree_depths(counts):
    """Return the leaf depths of a tree that sorts once and always merges into the same subtree."""
    frequency_ranks = np.argsort(np.argsort(counts)[::-1]) + 1
    return np.minimum(frequency_ranks, len(counts) - 1)


WRONG_ANSWERS = [
    ("softmax_gradients", lambda h, W_tilde, j: softmax(W_tilde @ h), "two arrays"),
    (
        "softmax_gradients",
        lambda h, W_tilde, j: (W_tilde[j] - compute_mean_output_vector(h, W_tilde), W_tilde),
        "reversed",
    ),
    (
        "softmax_gradients",
        lambda h, W_tilde, j: (compute_mean_output_vector(h, W_tilde), W_tilde),
        "subtract 1",
    ),
    (
        "softmax_gradients",
        lambda h, W_tilde, j: (compute_mean_output_vector(h, W_tilde) - W_tilde[j], W_tilde),
        "for h is right",
    ),
    ("cbow_hidden", create_cbow_answer(lambda vectors, window: vectors.mean()), "axis=0"),
    (
        "cbow_hidden",
        lambda W, ids, center, window: W[ids[center - window : center + window + 1]].mean(axis=0),
        "centre word",
    ),
    ("cbow_hidden", create_cbow_answer(lambda vectors, window: vectors.sum(axis=0)), "the sum"),
    (
        "cbow_hidden",
        create_cbow_answer(lambda vectors, window: vectors.sum(axis=0) / (2 * window)),
        "near an end",
    ),
    (
        "cbow_hidden",
        lambda W, ids, center, window: W[ids[center - window : center]].mean(axis=0),
        "both sides",
    ),
    ("noise_contrast_loss", create_loss(lambda scores: log_expit(scores).mean()), "two bugs"),
    ("noise_contrast_loss", create_loss(lambda scores: log_expit(scores).sum()), "sigmoid(-score)"),
    ("noise_contrast_loss", create_loss(lambda scores: -log_expit(-scores).mean()), "count as one"),
    (
        "noise_contrast_loss",
        create_loss(lambda scores: -log_expit(scores).sum()),
        "cost of each no",
    ),
    ("huffman_depths", lambda counts: compute_huffman_depths(counts).max(), "one depth for each"),
    ("huffman_depths", lambda counts: compute_huffman_depths(counts) + 1, "one too large"),
    ("huffman_depths", lambda counts: [1] * len(counts), "No tree"),
    ("huffman_depths", lambda counts: compute_huffman_depths(sorted(counts)), "wrong words"),
    ("huffman_depths", compute_degenerate_tree_depths, "not the best"),
    ("undo_the_noise", lambda scores, Q: softmax(scores, axis=1), "plain softmax"),
    ("undo_the_noise", lambda scores, Q: np.exp(scores) * Q, "add up to 1"),
    ("undo_the_noise", lambda scores, Q: softmax(scores - np.log(Q), axis=1), "Solve"),
]
