"""Checks for lesson 03: the derivation of GloVe's equation (7)."""

from typing import Any

import numpy as np

from glove_edu.course import Mistake, attempt, exercise, is_close
from glove_edu.lessons.common.results import has_shapes


def _create_exact_model() -> tuple[np.ndarray, ...]:
    """Return W and W_tilde, (6, 3), b and b_tilde, (6,), and the X that they fit exactly."""
    rng = np.random.default_rng(3)
    W, W_tilde = rng.normal(size=(2, 6, 3))
    b, b_tilde = rng.normal(size=(2, 6))
    X = np.exp(W @ W_tilde.T + b[:, None] + b_tilde)
    return W, W_tilde, b, b_tilde, X


def _compute_row_differences(matrix: np.ndarray) -> np.ndarray:
    """Return the 3-D array whose entry [i, k] is ``matrix[i] - matrix[k]``."""
    return matrix[:, None] - matrix[None, :]


@exercise
def predicted_count(answer: Any) -> str:
    """Check ``answer(w, w_tilde, b, b_tilde)``: the count that equation (7) predicts."""
    W, W_tilde, b, b_tilde, X = _create_exact_model()
    result = attempt(answer, W[0].copy(), W_tilde[1].copy(), b[0], b_tilde[1])
    if np.ndim(result):
        raise Mistake("Return one number. The dot product is w @ w_tilde, and not w * w_tilde.")
    if is_close(result, np.log(X[0, 1])):
        raise Mistake("That is the logarithm of the count. Undo the logarithm with np.exp.")
    if not is_close(result, X[0, 1]):
        raise Mistake("Add the dot product and both biases first. Then apply np.exp to the sum.")
    return "With this, a few short vectors can stand in for the whole table of counts."


@exercise
def homomorphism_gap(answer: Any) -> str:
    """Check ``answer(F, s, t)``: the maximum of abs(F(s + t) - F(s) F(t)) over paired scores."""
    s = np.array([0.5, -1.0, 2.0, 0.0])
    t = np.array([1.5, 0.25, 3.0, -2.0])
    for F in (lambda x: 1 + x, np.cosh, lambda x: 5.0**x):
        result = attempt(answer, F, s.copy(), t.copy())
        residuals = F(s + t) - F(s) * F(t)
        if is_close(result, np.abs(residuals).max()):
            continue
        if np.ndim(result):
            raise Mistake("You return a gap for each pair. Return one number, the largest.")
        if is_close(result, residuals.max()):
            raise Mistake("A negative gap is a failure too. Take absolute values before the max.")
        if is_close(result, np.abs(F(s + t) - F(s) - F(t)).max()):
            raise Mistake("You compare with F(s) + F(t). Scores add, but ratios multiply.")
        raise Mistake("Compare F(s + t) with F(s) * F(t), pair by pair, using the F you are given.")
    return "One gap is enough to reject a function. To accept one, we need the proof."


@exercise
def probabilities_from_vectors(answer: Any) -> str:
    """Check ``answer(W, W_tilde, b_tilde)``: P(j | i), as the row-wise softmax of the scores."""
    W, W_tilde, _, b_tilde, X = _create_exact_model()
    result = attempt(answer, W.copy(), W_tilde.copy(), b_tilde.copy())
    if np.shape(result) != X.shape:
        raise Mistake(f"Return a row for each word and a column for each probe: shape {X.shape}.")
    if is_close(result, X / X.sum(axis=1, keepdims=True)):
        return "exp(b_i) is in every cell of row i, so it cancels. You will meet this in lesson 07."
    if not np.allclose(np.sum(result, axis=1), 1):
        raise Mistake("Your rows do not add up to 1. Divide each row by its own total.")
    X_without_biases = np.exp(W @ W_tilde.T)
    if is_close(result, X_without_biases / X_without_biases.sum(axis=1, keepdims=True)):
        raise Mistake("b_tilde has dropped out. It varies along a row, so it does not cancel.")
    raise Mistake("The rows add up to 1, but cell (i, j) must follow exp(w_i · w~_j + b~_j).")


@exercise
def absorb_biases(answer: Any) -> str:
    """Check ``answer(W, W_tilde, b, totals)``: both matrices, with one column that replaces ``b``.

    The new vectors' dot products must give the log probability ratios without any bias.
    """
    W, W_tilde, b, _, X = _create_exact_model()
    totals = X.sum(axis=1)
    result = attempt(answer, W.copy(), W_tilde.copy(), b.copy(), totals.copy())
    if not has_shapes(result, [(6, 4), (6, 4)]):
        raise Mistake("Return two arrays, each with one more column than W.")

    scores = _compute_row_differences(np.asarray(result[0]) @ np.asarray(result[1]).T)
    if is_close(scores, _compute_row_differences(np.log(X / totals[:, None]))):
        return "So freeing the biases costs equation (3) one dimension, and no more."
    if is_close(scores, _compute_row_differences(np.log(X))):
        raise Mistake("Your vectors give ratios of counts. Probabilities need the row totals too.")
    if is_close(scores, _compute_row_differences(W @ W_tilde.T)):
        raise Mistake("Your new column changes no ratio. It must differ from word to word.")
    raise Mistake("The new coordinates should add b_i - log X_i to w_i · w~_j, for every probe j.")


@exercise
def what_follows(answer: Any) -> str:
    """Check ``answer``, the letters of the statements that the derivation's assumptions imply."""
    if not isinstance(answer, str | set | list | tuple):
        raise Mistake('Give the letters as a string, such as "ac".')
    letters = set("".join(answer).lower()) - set("(), ")
    if "a" in letters:
        raise Mistake("(a) is only our choice. Does exp(-s) break any of the assumptions?")
    if "c" in letters:
        raise Mistake("(c) needs a choice: equation (6) is not the only solution.")
    if "d" in letters:
        raise Mistake("(d) claims too much. What happens to the ratios if you double a row of X?")
    if letters != {"b", "e"}:
        raise Mistake("Exactly two of a to e must be true. Try each with F(s) = exp(cs).")
    return "Both hold for every c but 0."
