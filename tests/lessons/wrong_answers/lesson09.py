"""Wrong answers for lesson 09, as (exercise name, answer, expected feedback phrase)."""

import numpy as np


def compute_bootstrap_interval(values, resamples, percentiles=(2.5, 97.5)):
    """Return ``percentiles`` of the mean of ``values`` over the index rows of ``resamples``."""
    return np.percentile(values[resamples].mean(axis=1), percentiles)


def subtract_separate_intervals(correct_a, correct_b, resamples):
    """Return the bootstrap interval of method A minus that of method B, ignoring the pairing."""
    interval_a = compute_bootstrap_interval(correct_a, resamples)
    interval_b = compute_bootstrap_interval(correct_b, resamples)
    return interval_a - interval_b


def multiply_gram_matrices(U, U_tilde, weights):
    """Return the elementwise product of the weighted Gram matrices of ``U`` and ``U_tilde``."""
    word_gram = (U.T * weights) @ U
    context_gram = (U_tilde.T * weights) @ U_tilde
    return word_gram * context_gram


WRONG_ANSWERS = [
    ("tipping_share", lambda a, b: (a[0] - b[0], a[1] - b[1]), "one number"),
    (
        "tipping_share",
        lambda a, b: (b[1] - a[1]) / (a[0] - b[0] + b[1] - a[1]),
        "meaning questions",
    ),
    ("tipping_share", lambda a, b: 0.5, "do not tie"),
    ("paired_interval", lambda a, b, resamples: (a - b).mean(), "two numbers"),
    (
        "paired_interval",
        lambda a, b, resamples: compute_bootstrap_interval(b - a, resamples),
        "B minus A",
    ),
    (
        "paired_interval",
        lambda a, b, resamples: compute_bootstrap_interval(a - b, resamples, percentiles=(5, 95)),
        "90%",
    ),
    ("paired_interval", subtract_separate_intervals, "two intervals"),
    ("paired_interval", lambda a, b, resamples: np.percentile(a - b, [2.5, 97.5]), "each row"),
    ("all_cells_term", lambda U, U_tilde, a: a @ (U @ U_tilde.T) ** 2 @ a, "V × V"),
    ("all_cells_term", multiply_gram_matrices, "one number"),
    (
        "all_cells_term",
        lambda U, U_tilde, a: multiply_gram_matrices(U, U_tilde, 1).sum(),
        "missing",
    ),
    (
        "all_cells_term",
        lambda U, U_tilde, a: multiply_gram_matrices(U, U_tilde, a**2).sum(),
        "squared",
    ),
    (
        "all_cells_term",
        lambda U, U_tilde, a: multiply_gram_matrices(U, U, a).sum(),
        "entry by entry",
    ),
    ("sound_conclusions", "14", "four values"),
    ("sound_conclusions", [False] * 4, "claim 1"),
    ("sound_conclusions", [True] * 4, "claim 2"),
    ("sound_conclusions", [True, False, True, True], "luck of training"),
    ("sound_conclusions", [True, False, False, False], "windows"),
]
