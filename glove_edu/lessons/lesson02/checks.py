"""Checks for lesson 02: conditional probabilities, their ratios, and distance weighting."""

from itertools import chain
from typing import Any

import numpy as np

from glove_edu.course import Mistake, attempt, exercise, is_close

_X = np.array([[2, 7, 1, 5], [7, 0, 20, 3], [1, 20, 4, 0.5], [5, 3, 0.5, 1]])
_P = _X / _X.sum(axis=1, keepdims=True)
_DOCUMENTS = [[0, 1, 2, 0, 3, 4, 1], [4, 2], [3], [2, 2, 0, 1]]
_V = 6  # one word does not occur in _DOCUMENTS


@exercise
def context_probabilities(answer: Any) -> str:
    """Check ``answer(X)``: the matrix of P(j | i), which is ``X`` with normalized rows."""
    result = attempt(answer, _X.copy())
    if is_close(result, _X / _X.sum()):
        raise Mistake("You divided by the total of the whole matrix. Each row has its own total.")
    if is_close(result, _P.T):
        raise Mistake(
            "Your columns add up to 1, but the rows should. numpy treats a flat list of totals as "
            "a row. Keep the rows' totals as a column, with keepdims=True."
        )
    if not is_close(result, _P) or not is_close(attempt(answer, _X[:3].copy()), _P[:3]):
        raise Mistake("Return a matrix of X's shape, with each cell divided by its row's total.")
    return "Each row is now a probability distribution over neighbours."


@exercise
def probe_ratio(answer: Any) -> str:
    """Check ``answer(X, word, other, probe)``: P(probe | word) / P(probe | other), by index."""
    for word, other, probe in (0, 1, 2), (3, 2, 0):
        result = attempt(answer, _X.copy(), word, other, probe)
        expected = _P[word, probe] / _P[other, probe]
        if is_close(result, _X[word, probe] / _X[other, probe]):
            raise Mistake("The ratio still favours whichever word is more common.")
        if is_close(result, 1 / expected):
            raise Mistake("The ratio is upside down. The first word's probability goes on top.")
        if not is_close(result, expected):
            raise Mistake("Divide each count by the total of its own word's row, then compare.")
    return "With the row totals in place, a neutral probe gives 1."


def _count_right_contexts(documents: list[list[int]], weights: np.ndarray) -> np.ndarray:
    """Return the counts, (V, V), of right contexts only. Distance d adds ``weights[d - 1]``."""
    X = np.zeros((_V, _V))
    for ids in documents:
        for distance, weight in enumerate(weights, start=1):
            np.add.at(X, (ids[:-distance], ids[distance:]), weight)
    return X


def _list_counting_mistakes(weights: np.ndarray) -> list[tuple[np.ndarray, str]]:
    """Return (counts of _DOCUMENTS, feedback) for each known mistake in distance weighting.

    ``weights`` holds the correct weight of each distance, from 1 to the window size.
    """
    right = _count_right_contexts(_DOCUMENTS, weights)
    unweighted = _count_right_contexts(_DOCUMENTS, np.ones(len(weights)))
    too_narrow = _count_right_contexts(_DOCUMENTS, weights[:-1])
    concatenated = _count_right_contexts([list(chain(*_DOCUMENTS))], weights)
    return [
        (unweighted + unweighted.T, "Every sighting adds 1. It should add 1/distance."),
        (too_narrow + too_narrow.T, "Your window is one place too short."),
        (concatenated + concatenated.T, "Your window runs on into the next document."),
        (2 * (right + right.T), "You count each sighting twice. Look one way, or credit one cell."),
        (right, "Your window only looks right. X should be symmetric."),
        (right.T, "Your window only looks left. X should be symmetric."),
    ]


@exercise
def distance_weighted_counts(answer: Any) -> str:
    """Check ``answer(documents, V, window)``: symmetric counts, weighted by 1 / distance."""
    for window in 3, 2, 9:
        result = np.asarray(attempt(answer, [ids.copy() for ids in _DOCUMENTS], _V, window))
        weights = 1 / np.arange(1, window + 1)
        right_counts = _count_right_contexts(_DOCUMENTS, weights)
        expected = right_counts + right_counts.T
        if is_close(result, expected):
            continue
        if result.shape != expected.shape:
            raise Mistake(f"With V = {_V} the shape should be {(_V, _V)}, not {result.shape}.")
        for incorrect_counts, feedback in _list_counting_mistakes(weights):
            if is_close(result, incorrect_counts):
                raise Mistake(feedback)
        i, j = np.argwhere(~np.isclose(result, expected))[0]
        raise Mistake(
            f"For {_DOCUMENTS} with window {window}, X[{i}, {j}] should be {expected[i, j]:.3g}, "
            f"not {result[i, j]:.3g}. Check the ends of documents, and words that occur twice."
        )
    return "This matrix is all that GloVe ever sees of a text."


def _rank_by_ratio(numerators: np.ndarray, denominators: np.ndarray) -> np.ndarray:
    """Return the indices that sort ``numerators / denominators`` in descending order."""
    return np.argsort(denominators / numerators)


@exercise
def telling_probes(answer: Any) -> str:
    """Check ``answer(row_a, row_b, n, extra)``: the indices of the n highest smoothed ratios.

    The pseudocount ``extra`` is split between the two rows in proportion to their totals.
    """
    rng = np.random.default_rng(2)
    dense_rows = rng.gamma(shape=0.6, scale=[[2], [9]], size=(2, 60))
    row_a, row_b = dense_rows * (rng.random((2, 60)) < 0.8)
    for n, extra in (8, 3.0), (5, 40.0):
        result = np.asarray(attempt(answer, row_a.copy(), row_b.copy(), n, extra))
        if result.shape != (n,) or result.dtype.kind not in "iu":
            raise Mistake("Return n column numbers, not the ratios. np.argsort gives positions.")
        smoothing = extra / (row_a.sum() + row_b.sum())
        ranking = _rank_by_ratio(row_a / row_a.sum() + smoothing, row_b / row_b.sum() + smoothing)
        if is_close(result, ranking[:n]):
            continue
        if is_close(result, ranking[::-1][:n]) or is_close(result, ranking[:n][::-1]):
            raise Mistake("The order is reversed. The largest ratio should come first.")
        for pseudocount in extra, extra / 2:
            if is_close(result, _rank_by_ratio(row_a + pseudocount, row_b + pseudocount)[:n]):
                raise Mistake(
                    "You added the same count to both rows. Their totals differ, so an unseen "
                    "probe would favour the rarer word."
                )
        raise Mistake(
            "Share extra between the two cells in proportion to the row totals, divide each cell "
            "by its row's original total, and sort by the ratio."
        )
    return "A probe now needs both a high ratio and enough evidence to reach the top."
