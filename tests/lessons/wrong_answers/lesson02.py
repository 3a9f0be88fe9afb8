"""Wrong answers for lesson 02, as (exercise, answer, expected phrase of the feedback)."""

from itertools import chain

import numpy as np


def create_counter(
    is_in_window=lambda offset, window: abs(offset) <= window, weight=lambda distance: 1 / distance
):
    """Return a distance_weighted_counts that adds ``weight`` where the offset ``is_in_window``."""

    def count_contexts(documents, V, window):
        X = np.zeros((V, V))
        for ids in documents:
            for center, context in np.ndindex(len(ids), len(ids)):
                offset = context - center
                if offset != 0 and is_in_window(offset, window):
                    X[ids[center], ids[context]] += weight(abs(offset))
        return X

    return count_contexts


def count_across_documents(documents, V, window):
    return create_counter()([list(chain(*documents))], V, window)


def compute_smoothed_ratios(row_a, row_b, extra):
    smoothing = extra / (row_a.sum() + row_b.sum())
    return (row_a / row_a.sum() + smoothing) / (row_b / row_b.sum() + smoothing)


def return_ratio_values(row_a, row_b, n, extra):
    return np.sort(compute_smoothed_ratios(row_a, row_b, extra))[-n:]


def select_lowest_ratios(row_a, row_b, n, extra):
    return np.argsort(compute_smoothed_ratios(row_a, row_b, extra))[:n]


def select_in_ascending_order(row_a, row_b, n, extra):
    return np.argsort(compute_smoothed_ratios(row_a, row_b, extra))[-n:]


def select_with_equal_pseudocounts(row_a, row_b, n, extra):
    return np.argsort(-(row_a + extra / 2) / (row_b + extra / 2))[:n]


COUNTING = "distance_weighted_counts"
WRONG_ANSWERS = [
    ("context_probabilities", lambda X: X / X.sum(), "whole matrix"),
    ("context_probabilities", lambda X: X / X.sum(axis=1), "keepdims"),
    ("context_probabilities", lambda X: X / X.max(axis=1, keepdims=True), "row's total"),
    (COUNTING, lambda documents, V, window: create_counter()(documents, 5, window), "shape"),
    (COUNTING, create_counter(weight=lambda distance: 1), "adds 1."),
    (COUNTING, create_counter(weight=lambda distance: 2 / distance), "twice. Look one way"),
    (COUNTING, create_counter(lambda offset, window: abs(offset) < window), "too short"),
    (COUNTING, create_counter(lambda offset, window: 0 < offset <= window), "only looks right"),
    (COUNTING, create_counter(lambda offset, window: 0 < -offset <= window), "only looks left"),
    (COUNTING, create_counter(lambda offset, window: abs(offset) <= 3), "with window 2"),
    (COUNTING, count_across_documents, "next document"),
    ("probe_ratio", lambda X, i, j, k: X[j, k] / X[j].sum() / X[i, k] * X[i].sum(), "upside down"),
    ("probe_ratio", lambda X, i, j, k: X[i, k] / X[i].sum() / X[j, k], "own word's row"),
    ("probe_ratio", lambda X, i, j, k: X[i, k] / X[j, k], "still favours"),
    ("telling_probes", return_ratio_values, "column numbers"),
    ("telling_probes", select_lowest_ratios, "reversed"),
    ("telling_probes", select_in_ascending_order, "reversed"),
    ("telling_probes", select_with_equal_pseudocounts, "same count"),
    ("telling_probes", lambda a, b, n, extra: np.argsort(-a / b)[:n], "in proportion"),
]
