"""Wrong answers for lesson 03, as (exercise, answer, expected phrase of the feedback)."""

import numpy as np
from scipy.special import softmax


def create_bias_absorber(compute_column):
    """Return an absorb_biases that appends ``compute_column(b, totals)`` to W."""

    def absorb_biases(W, W_tilde, b, totals):
        extended_W = np.column_stack([W, compute_column(b, totals)])
        return extended_W, np.column_stack([W_tilde, np.ones(len(b))])

    return absorb_biases


COUNT = "predicted_count"
PROBABILITIES = "probabilities_from_vectors"
WRONG_ANSWERS = [
    (COUNT, lambda w, w_tilde, b, b_tilde: np.exp(w * w_tilde + b + b_tilde), "one number"),
    (COUNT, lambda w, w_tilde, b, b_tilde: w @ w_tilde + b + b_tilde, "logarithm of the count"),
    (COUNT, lambda w, w_tilde, b, b_tilde: np.exp(w @ w_tilde) + b + b_tilde, "both biases first"),
    ("homomorphism_gap", lambda F, s, t: abs(F(s + t) - F(s) * F(t)), "one number"),
    ("homomorphism_gap", lambda F, s, t: max(F(s + t) - F(s) * F(t)), "absolute values"),
    ("homomorphism_gap", lambda F, s, t: max(abs(F(s + t) - F(s) - F(t))), "ratios multiply"),
    ("homomorphism_gap", lambda F, s, t: 0, "the F you are given"),
    (
        PROBABILITIES,
        lambda W, W_tilde, b_tilde: np.exp(W[0] @ W_tilde.T + b_tilde),
        "a row for each word",
    ),
    (
        PROBABILITIES,
        lambda W, W_tilde, b_tilde: np.exp(W @ W_tilde.T + b_tilde),
        "do not add up to 1",
    ),
    (PROBABILITIES, lambda W, W_tilde, b_tilde: softmax(W @ W_tilde.T, axis=1), "does not cancel"),
    (PROBABILITIES, lambda W, W_tilde, b_tilde: softmax(W @ W.T + b_tilde, axis=1), "must follow"),
    ("absorb_biases", lambda W, W_tilde, b, totals: (W, W_tilde), "one more column"),
    ("absorb_biases", create_bias_absorber(lambda b, totals: b), "ratios of counts"),
    ("absorb_biases", create_bias_absorber(lambda b, totals: np.ones(len(b))), "changes no ratio"),
    ("absorb_biases", create_bias_absorber(lambda b, totals: b + np.log(totals)), "b_i - log X_i"),
    ("what_follows", 2, "as a string"),
    ("what_follows", "ABE", "(a) is only our choice"),
    ("what_follows", "b, c", "(c) needs a choice"),
    ("what_follows", ["B", "D"], "(d) claims too much"),
    ("what_follows", "B", "Exactly two"),
]
