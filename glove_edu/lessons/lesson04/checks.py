"""Checks for lesson 04: GloVe's weighting function, loss and gradients."""

from functools import partial
from itertools import product
from typing import Any

import numpy as np

from glove_edu.course import Mistake, attempt, exercise, is_close
from glove_edu.lessons.common.results import has_shapes
from glove_edu.models.glove.objective import compute_weights

# x_max and alpha differ from the lesson's, so that hard-coded values fail.
_compute_test_weights = partial(compute_weights, x_max=6, alpha=0.6)


def _create_problem() -> tuple[np.ndarray, ...]:
    """Return fixed X, (5, 5), W and W_tilde, (5, 3), and b and b_tilde, (5,).

    X is asymmetric, and has both zeros and counts above x_max.
    """
    rng = np.random.default_rng(4)
    X = rng.permutation(np.resize([0, 0.25, 1, 0, 3, 12, 40], 25)).reshape(5, 5)
    W, W_tilde = rng.normal(size=(2, 5, 3))
    b, b_tilde = rng.normal(size=(2, 5))
    return X, W, W_tilde, b, b_tilde


@exercise
def glove_weight(answer: Any) -> str:
    """Check ``answer(x, x_max, alpha)``: min(1, (x / x_max) ** alpha), elementwise."""
    x = np.array([0, 0.2, 1, 7, 20, 55, 100, 4000])
    for x_max, alpha in (100, 0.75), (20, 0.4):
        try:
            result = attempt(answer, x.copy(), x_max, alpha)
        except ValueError:
            raise Mistake("Python's min and if cannot compare arrays. Use np.minimum.") from None
        if np.shape(result) != x.shape:
            raise Mistake("Return one weight for each count. np.minimum works cell by cell.")
        if is_close(result, compute_weights(x, x_max, alpha)):
            continue
        if is_close(result, (x / x_max) ** alpha):
            raise Mistake("Your weights keep growing past x_max. Cap them at 1.")
        if is_close(result, compute_weights(x, x_max, 1)):
            raise Mistake("Your weights rise in a straight line. Raise x / x_max to alpha.")
        if is_close(result, compute_weights(x)) or (x_max, alpha) != (100, 0.75):
            raise Mistake("Use the x_max and alpha that are passed in, not fixed numbers.")
        raise Mistake("Below x_max the weight is (x / x_max) ** alpha. From there on it is 1.")
    return "It is 0 at 0, never falls, and stops at 1: the three properties."


@exercise
def cell_gradients(answer: Any) -> str:
    """Check ``answer(w, w_tilde, b, b_tilde, x, f)``: the four gradients of half a cell's cost."""
    _, W, *_ = _create_problem()
    w, w_tilde = W[:2]
    b = 0.4
    b_tilde = -1.1
    x = 20.0
    f = 0.3
    result = attempt(answer, w.copy(), w_tilde.copy(), b, b_tilde, x, f)
    if not has_shapes(result, [w.shape, w_tilde.shape, (), ()]):
        raise Mistake("Return two vectors, then two numbers. Is your dot product written with @?")
    R = f * (w @ w_tilde + b + b_tilde - np.log(x))
    actual = np.hstack(result)
    expected = R * np.hstack([w_tilde, w, 1, 1])
    if is_close(actual, 2 * expected):
        raise Mistake("That is the gradient of the whole cost. Half the cost has no factor 2.")
    if is_close(actual, expected / 2):
        raise Mistake("You halve twice. The 2 from the square has already cancelled the half.")
    if is_close(actual, -expected):
        raise Mistake("The signs are reversed. The error is the prediction minus the target.")
    if is_close(actual, expected / f):
        raise Mistake("The weight f is missing. Every gradient starts from f times the error.")
    if is_close(result[0], R * w) or is_close(result[1], R * w_tilde):
        raise Mistake("A vector's gradient is a multiple of the other vector, not of itself.")
    if not is_close(actual, expected):
        raise Mistake("Start from R = f * (prediction - np.log(x)). Check the log, and each bias.")
    return "These four gradients are all that the trainer of lesson 05 needs."


def _compute_loss_variant(ties_vectors: bool, uses_log1p: bool) -> float:
    """Return the loss J of `_create_problem`, optionally with the starter code's two bugs.

    ``ties_vectors`` uses W in place of W_tilde, and ``uses_log1p`` fits log(1 + X).
    """
    X, W, W_tilde, b, b_tilde = _create_problem()
    context_vectors = W if ties_vectors else W_tilde
    predictions = W @ context_vectors.T + b[:, None] + b_tilde
    nonzero_counts = X[X > 0]
    targets = np.log1p(nonzero_counts) if uses_log1p else np.log(nonzero_counts)
    return _compute_test_weights(nonzero_counts) @ (predictions[X > 0] - targets) ** 2


@exercise
def tutorial_loss(answer: Any) -> str:
    """Check ``answer(X, W, W_tilde, b, b_tilde, f)``: equation (8), where ``f`` is a function."""
    result = attempt(answer, *_create_problem(), _compute_test_weights)
    if np.ndim(result):
        raise Mistake("J is one number. Add up the cells' terms.")
    if not np.isfinite(result):
        raise Mistake("You take log 0, and 0 times infinity is NaN. Leave out the empty cells.")
    for ties_vectors, uses_log1p in product((False, True), repeat=2):
        J = _compute_loss_variant(ties_vectors, uses_log1p)
        if is_close(result, J / 2):
            raise Mistake("That is J / 2. It has the same minimum, but equation (8) has no half.")
        if not is_close(result, J):
            continue
        if ties_vectors and uses_log1p:
            raise Mistake("It runs, but it disagrees with equation (8). Find two bugs.")
        if ties_vectors:
            raise Mistake("The target is right now. But which two sets of vectors are multiplied?")
        if uses_log1p:
            raise Mistake("The product is right now. But equation (8) fits log X, not log(1 + X).")
        return "Both bugs give a loss that falls in training, which is why they go unnoticed."
    raise Mistake("That is not J. Each non-zero cell adds f(X) times its squared error.")


@exercise
def shared_gradient(answer: Any) -> str:
    """Check ``answer(R, W)``: the gradient of J for ``W``, if W is also the context matrix."""
    X, W, _, b, b_tilde = _create_problem()
    log_X = np.log(np.where(X > 0, X, 1))
    R = _compute_test_weights(X) * (W @ W.T + b[:, None] + b_tilde - log_X)
    row_term = 2 * R @ W
    column_term = 2 * R.T @ W
    expected = row_term + column_term
    result = attempt(answer, R.copy(), W.copy())
    if not isinstance(result, np.ndarray) or result.shape != W.shape:
        raise Mistake("Return one array, shaped like W.")
    if is_close(result, expected):
        return "An unknown collects a gradient from every place where it appears."
    if is_close(result, expected / 2):
        raise Mistake("That is the gradient of J / 2. The square brings down a factor 2.")
    if is_close(result, row_term) or is_close(result, column_term):
        raise Mistake("That is one of a vector's two parts. It appears in a row and in a column.")
    if is_close(result, 2 * row_term) or is_close(result, 2 * column_term):
        raise Mistake("R is not symmetric, so a word's row and its column give different sums.")
    if is_close(result, expected - 2 * np.diag(R)[:, None] * W):
        raise Mistake("Only the cells with i = j are off. What is the slope of w_i . w_i?")
    raise Mistake("That is not the gradient. Which two vectors does one cell move, and how?")


@exercise
def for_bigger_corpus(answer: Any) -> str:
    """Check ``answer(b, b_tilde, x_max, m)``: the b, b_tilde and x_max that keep J for m * X."""
    *_, b, b_tilde = _create_problem()
    for x_max, m in (10, 2000), (100, 3):
        result = attempt(answer, b.copy(), b_tilde.copy(), x_max, m)
        if not has_shapes(result, [b.shape, b_tilde.shape, ()]):
            raise Mistake("Return three things: the new b, the new b_tilde and the new x_max.")
        new_b, new_b_tilde, new_x_max = result
        prediction_changes = np.add.outer(new_b - b, new_b_tilde - b_tilde)
        if np.allclose(prediction_changes, 2 * np.log(m)):
            raise Mistake("Both biases rise by log m, so each prediction rises twice too far.")
        if not np.allclose(prediction_changes, np.log(m)):
            raise Mistake("The errors have changed. log(m X) is log X + log m: match that rise.")
        if not np.isclose(new_x_max, m * x_max):
            raise Mistake("The errors are right, but the weights moved. Keep X / x_max as it was.")
    return "The biases take up the corpus's size, and the vectors keep its meaning."
