"""Wrong answers for lesson 11, as (exercise name, answer, expected feedback phrase)."""

import numpy as np
from scipy.special import softmax


def compute_attention_without_keepdims(Q, K, V):
    """Return attention in which the row sums are broadcast along the wrong axis."""
    exponentials = np.exp(Q @ K.T / 2)
    return exponentials / exponentials.sum(axis=1) @ V


def normalize_rows_by_variance(H):
    """Center each row of ``H``, and divide by its variance instead of its standard deviation."""
    return (H - H.mean(axis=1, keepdims=True)) / H.var(axis=1, keepdims=True)


WRONG_ANSWERS = [
    ("attention_head", lambda Q, K, V: softmax(Q @ K.T / 2, axis=1), "same shape"),
    ("attention_head", lambda Q, K, V: softmax(Q @ K.T / 2, axis=0) @ V, "columns of shares"),
    ("attention_head", lambda Q, K, V: softmax(K @ Q.T / 2, axis=1) @ V, "swapped"),
    ("attention_head", lambda Q, K, V: softmax(Q @ K.T / 32**0.5, axis=1) @ V, "square root"),
    ("attention_head", lambda Q, K, V: Q @ K.T @ V, "softmax of each row"),
    ("attention_head", compute_attention_without_keepdims, "keepdims"),
    ("what_changes", ["c"], "in quotes"),
    ("what_changes", "acd", "not training"),
    ("what_changes", "d", "missing"),
    ("backward_shares", lambda scores: softmax(np.tril(scores), axis=1), "exp(0)"),
    ("backward_shares", lambda scores: np.tril(softmax(scores, axis=1)), "less than 1"),
    ("backward_shares", lambda scores: softmax(scores, axis=1), "followed by zeros"),
    ("normalise_rows", lambda H: (H - H.mean(axis=0)) / H.std(axis=0), "own mean"),
    ("normalise_rows", normalize_rows_by_variance, "deviation"),
]
