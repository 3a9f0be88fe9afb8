"""Wrong answers for lesson 01, as (exercise, answer, expected phrase of the feedback)."""

from itertools import chain

import numpy as np


def create_counter(is_in_window=lambda offset, window: 0 < abs(offset) <= window):
    """Return a count_neighbours that counts the contexts whose offset ``is_in_window``."""

    def count_contexts(sentences, words, window):
        X = np.zeros((len(words), len(words)))
        for tokens in sentences:
            ids = [words.index(token) for token in tokens]
            for center, context in np.ndindex(len(ids), len(ids)):
                X[ids[center], ids[context]] += is_in_window(context - center, window)
        return X

    return count_contexts


def count_across_sentences(sentences, words, window):
    return create_counter()([list(chain(*sentences))], words, window)


def reconstruct_matrix(X, components, power=1):
    """Sum the slice ``components`` of X's SVD, with the singular values raised to ``power``."""
    U, S, U_tilde_T = np.linalg.svd(X, full_matrices=False)
    return U[:, components] * S[components] ** power @ U_tilde_T[components]


def compute_lift(X):
    """Return the observed counts divided by those expected under independence."""
    return X * X.sum() / np.outer(X.sum(axis=1), X.sum(axis=0))


def compute_positive_log(ratios, log=np.log):
    return log(np.fmax(ratios, 1))


WRONG_ANSWERS = [
    ("count_neighbours", lambda sentences, words, window: np.zeros(5), "a row and a column"),
    (
        "count_neighbours",
        create_counter(lambda offset, window: 0 < offset <= window),
        "only one way",
    ),
    (
        "count_neighbours",
        create_counter(lambda offset, window: abs(offset) <= window),
        "its own context",
    ),
    (
        "count_neighbours",
        create_counter(lambda offset, window: 0 < abs(offset) < window),
        "places away",
    ),
    ("count_neighbours", count_across_sentences, "next"),
    ("low_rank_copy", lambda X, dim: np.linalg.svd(X).U[:, :dim], "X's shape"),
    (
        "low_rank_copy",
        lambda X, dim: reconstruct_matrix(X, slice(dim), power=0),
        "left out the singular",
    ),
    ("low_rank_copy", lambda X, dim: reconstruct_matrix(X, slice(dim + 1)), "has rank 3"),
    ("low_rank_copy", lambda X, dim: reconstruct_matrix(X, slice(2)), "has rank 2"),
    ("low_rank_copy", lambda X, dim: reconstruct_matrix(X, slice(-dim, None)), "closer matrix"),
    ("flipped_layer", "a", "Both are right"),
    ("flipped_layer", "B", "(-3) times (-2)"),
    ("flipped_layer", "c", "dot product"),
    ("flipped_layer", 4, "one letter"),
    ("ppmi_matrix", lambda X: X.sum(axis=1), "each cell"),
    ("ppmi_matrix", lambda X: np.maximum(np.log(compute_lift(X)), 0), "NaN"),
    ("ppmi_matrix", lambda X: np.where(X > 0, np.log(compute_lift(X)), 0), "negative"),
    ("ppmi_matrix", lambda X: compute_positive_log(compute_lift(X) / X.sum()), "grand total"),
    ("ppmi_matrix", lambda X: compute_positive_log(compute_lift(X), np.log2), "base 2"),
    ("ppmi_matrix", np.log1p, "row's total"),
]
