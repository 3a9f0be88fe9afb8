"""Checks for lesson 01: co-occurrence counts, truncated SVD and PPMI."""

from collections.abc import Container
from itertools import chain, product
from typing import Any

import numpy as np

from glove_edu.counts.matrix import ppmi
from glove_edu.course import Mistake, attempt, exercise, is_close


def _create_counts() -> np.ndarray:
    """Return a fixed count matrix of shape (5, 7), with unequal totals and some zeros."""
    means = np.outer([1, 3, 0.7, 2, 1], np.linspace(0.4, 2, 7))
    return np.random.default_rng(1).poisson(means)


def _count_at_offsets(
    sentences: list[list[str]], words: list[str], offsets: Container[int]
) -> np.ndarray:
    """Return co-occurrence counts, indexed like ``words``, of the contexts at ``offsets``.

    An offset is the context's index in its sentence minus the word's.
    """
    X = np.zeros((len(words), len(words)))
    for tokens in sentences:
        for (word_index, word), (context_index, context) in product(enumerate(tokens), repeat=2):
            if context_index - word_index in offsets:
                X[words.index(word), words.index(context)] += 1
    return X


@exercise
def count_neighbours(answer: Any) -> str:
    """Check ``answer(sentences, words, window)``: unweighted counts in a symmetric window."""
    sentences = [list("abcadb"), list("dc"), list("bbea")]
    words = list("caebd")
    for window in 2, 1, 7:
        result = attempt(answer, [tokens.copy() for tokens in sentences], words.copy(), window)
        offsets = set(range(-window, window + 1)) - {0}
        expected = _count_at_offsets(sentences, words, offsets)
        if is_close(result, expected):
            continue
        if np.shape(result) != expected.shape:
            raise Mistake("Return an array with a row and a column for each of the words.")
        right_counts = _count_at_offsets(sentences, words, range(1, window + 1))
        if is_close(result, right_counts) or is_close(result, right_counts.T):
            raise Mistake("Your window looks only one way. It should look both ways.")
        if is_close(result, _count_at_offsets(sentences, words, offsets | {0})):
            raise Mistake("You count each token as its own context. Leave out distance 0.")
        if is_close(result, _count_at_offsets([list(chain(*sentences))], words, offsets)):
            raise Mistake("Your window runs on into the next sentence.")
        i, j = np.argwhere(result != expected)[0]
        raise Mistake(
            f"Each token 1 to {window} places away adds 1. In {sentences}, the cell for "
            f"{words[i]} and {words[j]} should hold {expected[i, j]:g}, and not {result[i][j]:g}."
        )
    return "This matrix is the starting point for everything up to lesson 05."


@exercise
def low_rank_copy(answer: Any) -> str:
    """Check ``answer(X, dim)``: the truncated SVD approximation of ``X`` with rank ``dim``."""
    for X, dim in (_create_counts(), 2), (_create_counts().T, 3):
        U, S, U_tilde_T = np.linalg.svd(X, full_matrices=False)
        result = np.asarray(attempt(answer, X.astype(float), dim))
        if result.shape != X.shape:
            raise Mistake(
                f"The result should have X's shape, {X.shape}, not {result.shape}. "
                "Multiply the words' vectors by the contexts' vectors."
            )
        if np.allclose(result, U[:, :dim] @ U_tilde_T[:dim]):
            raise Mistake("You left out the singular values, so every pattern has strength 1.")
        rank = np.linalg.matrix_rank(result, 1e-4)
        if rank != dim:
            raise Mistake(f"With dim={dim} your result has rank {rank}. Keep exactly dim patterns.")
        if not np.allclose(result, U[:, :dim] * S[:dim] @ U_tilde_T[:dim], atol=1e-4):
            raise Mistake(
                "The rank is right, but a closer matrix exists. Take the first columns of U and "
                "the first rows of U_tilde_T, and use each singular value once."
            )
    return "No matrix of that rank has a smaller squared error."


@exercise
def ppmi_matrix(answer: Any) -> str:
    """Check ``answer(X)``: the positive pointwise mutual information of dense counts."""
    X = _create_counts()
    X[2] = 0  # an empty row, whose PMI is 0/0
    expected = ppmi(X).toarray()
    result = np.asarray(attempt(answer, X.astype(float)), float)
    if result.shape != X.shape:
        raise Mistake(f"Return one number for each cell: shape {X.shape}, not {result.shape}.")
    if not np.isfinite(result).all():
        raise Mistake("Some cells are infinite or NaN, from log 0 or 0/0. A zero count has PPMI 0.")
    if result.min() < 0:
        raise Mistake("Some cells are negative. PPMI replaces a negative PMI with 0.")
    if not result.any():
        raise Mistake("Every cell is 0. Did you divide the expected counts by the grand total, N?")
    if np.allclose(result * np.log(2), expected, atol=1e-4):
        raise Mistake("Those are logs to base 2. Many books use them, but here use np.log.")
    if not np.allclose(result, expected, atol=1e-4):
        raise Mistake("Take the log of each count over (its row's total × its column's total / N).")
    return "Empty cells stay empty, so a program never has to store them."


@exercise
def flipped_layer(answer: Any) -> str:
    """Check the multiple-choice ``answer`` on the sign ambiguity of singular vectors."""
    feedback = {
        "a": "Both are right. Multiply out her second pattern, with its two minus signs.",
        "b": "The approximation multiplies the two columns' numbers. What is (-3) times (-2)?",
        "c": "Every word's second number changes sign. What does that do to a dot product?",
    }
    letter = str(answer).strip(" .").lower()
    if letter != "d":
        raise Mistake(feedback.get(letter, 'Answer with one letter in quotes, from "a" to "d".'))
    return "The direction of an axis means nothing; the angles between words do."
