"""Checks for lesson 05: minibatch gradient descent on tiles, AdaGrad and ALS."""

from collections.abc import Sequence
from copy import deepcopy
from typing import Any

import numpy as np

from glove_edu.course import Mistake, attempt, exercise, is_close
from glove_edu.lessons.common.results import has_length, has_shapes
from glove_edu.models.glove.objective import compute_gradients

_PARAMETER_NAMES = ("W", "W_tilde", "b", "b_tilde")
_PARAMETER_INDICES = ("i", "j", "i", "j")  # the tile's slice that indexes each parameter
# Broadcasting mistakes raise on a rectangular tile, but give diagnosable values on a square one.
_TILE_SHAPES = ((4, 4), (5, 2))
_TRAINING_V = 300  # three of the lesson's tiles along each axis
_TRAINING_DIM = 4


def _create_problem(
    row_count: int, column_count: int
) -> tuple[np.ndarray, np.ndarray, list[np.ndarray]]:
    """Return fixed f and log_X of this shape, and [W, W_tilde, b, b_tilde] in three dimensions."""
    rng = np.random.default_rng(5)
    f = rng.random((row_count, column_count))
    log_X = 4 * rng.random((row_count, column_count))
    shapes = (row_count, 3), (column_count, 3), (row_count,), (column_count,)
    return f, log_X, [rng.normal(size=shape) for shape in shapes]


def _predict_log_counts(params: Sequence[np.ndarray]) -> np.ndarray:
    """Return the matrix of equation (7)'s predictions, for ``params`` W, W_tilde, b and b_tilde."""
    W, W_tilde, b, b_tilde = params
    return W @ W_tilde.T + np.add.outer(b, b_tilde)


def _compute_all_gradients(R: np.ndarray, params: Sequence[np.ndarray]) -> list[np.ndarray]:
    """Return the gradients of J / 2 for the four ``params``, given the weighted errors ``R``."""
    W, W_tilde, _, _ = params
    dW, db = compute_gradients(R, W_tilde)
    dW_tilde, db_tilde = compute_gradients(R.T, W)
    return [dW, dW_tilde, db, db_tilde]


@exercise
def weighted_errors(answer: Any) -> str:
    """Check ``answer(f, log_X, W, W_tilde, b, b_tilde)``: a tile's weighted errors R."""
    for row_count, column_count in _TILE_SHAPES:
        f, log_X, params = _create_problem(row_count, column_count)
        _, _, b, b_tilde = params
        result = attempt(answer, *deepcopy([f, log_X, *params]))
        errors = _predict_log_counts(params) - log_X
        if is_close(result, f * errors):
            continue
        if is_close(result, errors):
            raise Mistake("Those are the plain errors. Multiply each by its weight f.")
        if is_close(result, -f * errors):
            raise Mistake("The signs are reversed. The error is the prediction minus the target.")
        is_square = row_count == column_count
        if is_square and is_close(result, f * (errors + b - b[:, None])):
            raise Mistake("You add b[j] to cell (i, j), but it needs b[i]. Use b[:, None].")
        if is_square and is_close(result, f * (errors - b_tilde + b_tilde[:, None])):
            raise Mistake("You add b_tilde[i] to cell (i, j). It needs b_tilde[j], so add a row.")
        raise Mistake("Cell (i, j) should be f * (W[i] @ W_tilde[j] + b[i] + b_tilde[j] - log_X).")
    return "One part of three is done."


@exercise
def tile_gradients(answer: Any) -> str:
    """Check ``answer(R, W, W_tilde)``: a tile's gradients for W, W_tilde, b and b_tilde."""
    for shape in _TILE_SHAPES:
        R, _, params = _create_problem(*shape)
        result = attempt(answer, *deepcopy([R, *params[:2]]))
        dW, dW_tilde, db, db_tilde = _compute_all_gradients(R, params)
        if not has_length(result, 4):
            raise Mistake("Return four arrays: the gradients for W, W_tilde, b and b_tilde.")
        if not is_close(result[0], dW):
            raise Mistake("The gradient for W is the matrix product of R and W_tilde.")
        if not is_close(result[1], dW_tilde):
            raise Mistake("For W_tilde, each column of R weighs the rows of W. Use a transpose.")
        if not (is_close(result[2], db) and is_close(result[3], db_tilde)):
            raise Mistake("b needs the sum of each row of R, and b_tilde the sum of each column.")
    return "Only the loop is left."


def _run_trainer(answer: Any, f: np.ndarray, log_X: np.ndarray, epochs: int) -> Any:
    """Return what the learner's trainer ``answer`` returns for copies of ``f`` and ``log_X``."""
    return attempt(answer, f.copy(), log_X.copy(), _TRAINING_DIM, epochs)


def _check_update_directions(answer: Any, f: np.ndarray, log_X: np.ndarray) -> None:
    """Raise `Mistake` unless the trainer ``answer`` moves each parameter against its gradient.

    Only one off-diagonal tile keeps its weights ``f``, so an epoch is a single update. A low final
    loss does not prove this, since the vectors can compensate for an incorrectly updated bias.
    """
    tile = slice(0, 100), slice(100, 200)
    masked_f = np.zeros_like(f)
    masked_f[tile] = f[tile]
    initial = _run_trainer(answer, masked_f, log_X, epochs=0)
    updated = _run_trainer(answer, masked_f, log_X, epochs=1)
    gradients = _compute_all_gradients(masked_f * (_predict_log_counts(initial) - log_X), initial)
    for name, index, before, after, gradient in zip(
        _PARAMETER_NAMES, _PARAMETER_INDICES, initial, updated, gradients, strict=True
    ):
        # Only signs are compared, so that any learning rate passes.
        if np.mean(np.sign(before - after) == np.sign(gradient)) < 0.95:
            raise Mistake(
                f"{name} does not go downhill. In every tile, {name}[{index}] must move against "
                "its own gradient. Words are always cut with [i], and contexts with [j]."
            )


@exercise
def train_glove(answer: Any) -> str:
    """Check ``answer(f, log_X, dim, epochs)``: W, W_tilde, b and b_tilde that fit ``log_X``."""
    f, _, true_params = _create_problem(_TRAINING_V, _TRAINING_V)
    log_X = _predict_log_counts(true_params) / 2  # three dimensions can fit this exactly
    try:
        after_one_epoch = _run_trainer(answer, f, log_X, epochs=1)
        trained = _run_trainer(answer, f, log_X, epochs=40)
    except ValueError as error:
        raise Mistake(
            f"Some shapes do not match ({error}). Pass only the tile's parts, such as f[i, j] and "
            "W[i], in the order of each function's arguments."
        ) from None
    matrix_shape = (_TRAINING_V, _TRAINING_DIM)
    bias_shape = (_TRAINING_V,)
    if not has_shapes(trained, [matrix_shape, matrix_shape, bias_shape, bias_shape]):
        raise Mistake("Return W, W_tilde, b and b_tilde, with V rows and dim columns in W.")
    mean_error = np.abs(_predict_log_counts(trained) - log_X).mean()
    if not mean_error < 100:  # also true for NaN
        raise Mistake(
            "The numbers blow up. Subtract each gradient, times the learning rate, and check that "
            "words are cut with [i] and contexts with [j]."
        )
    for name, before, after in zip(_PARAMETER_NAMES, after_one_epoch, trained, strict=True):
        if is_close(before, after):
            raise Mistake(f"More epochs do not change {name}. Give it a step, inside both loops.")
    _check_update_directions(answer, f, log_X)
    if mean_error >= 0.01:
        raise Mistake(
            f"After 40 epochs on easy counts, the mean error is {mean_error:.2g}. It should be "
            "below 0.01. Take steps in every tile, with [i] for the words and [j] for the contexts."
        )
    return "You have written GloVe. Run the next cells to train it on Wikipedia."


@exercise
def adagrad_update(answer: Any) -> str:
    """Check ``answer(theta, squares, grad, learning_rate)``: the new theta and accumulator."""
    theta, gradient = np.random.default_rng(1).normal(size=(2, 4, 3))
    squares = np.linspace(1, 6, 12).reshape(4, 3)
    learning_rate = 0.3
    result = attempt(answer, theta.copy(), squares.copy(), gradient.copy(), learning_rate)
    if not has_length(result, 2):
        raise Mistake("Return two arrays: the new theta, then the new squares.")
    new_theta, new_squares = result
    expected_squares = squares + gradient**2
    plain_step = learning_rate * gradient
    if is_close(new_squares, gradient**2):
        raise Mistake("Your squares forget the past. Add the new squared gradient to the old sum.")
    if not is_close(new_squares, expected_squares):
        raise Mistake("The second array should be squares + grad**2, element by element.")
    if is_close(new_theta, theta + plain_step / np.sqrt(expected_squares)):
        raise Mistake("You step uphill. The gradient points towards a higher loss, so subtract.")
    if is_close(new_theta, theta - plain_step / expected_squares):
        raise Mistake("You divide by the sum of squares. Divide by its square root.")
    if is_close(new_theta, theta - plain_step / np.sqrt(squares)):
        raise Mistake("You divide by the old sum. Add this gradient's square first.")
    if not is_close(new_theta, theta - plain_step / np.sqrt(expected_squares)):
        raise Mistake("The step is learning_rate * grad, divided by the root of the new squares.")
    return "No parameter can now move by more than the learning rate in one step."


@exercise
def best_word_bias(answer: Any) -> str:
    """Check ``answer(f, targets, rest)``: the b that minimizes sum(f (rest + b - targets)^2)."""
    rng = np.random.default_rng(2)
    f = rng.uniform(0.1, 1, 7)
    targets = rng.normal(2, 1, 7)
    partial_predictions = rng.normal(size=7)
    result = attempt(answer, f.copy(), targets.copy(), partial_predictions.copy())
    residuals = targets - partial_predictions
    expected = f @ residuals / f.sum()
    if is_close(result, residuals.mean()):
        raise Mistake("You treat every cell alike. A cell with a larger f should count for more.")
    if is_close(result, f @ residuals) or is_close(result, (f * residuals).mean()):
        raise Mistake("A weighted mean is divided by the sum of the weights.")
    if is_close(result, -expected):
        raise Mistake("The sign is reversed. If the rest predicts too little, the bias must add.")
    if not is_close(result, expected):
        raise Mistake("Return one number: the b for which sum(f * (rest + b - targets)) is 0.")
    return "One line, no learning rate, and the exact minimum. ALS does this for whole vectors."


@exercise
def centre_words(answer: Any) -> str:
    """Check ``answer(W, W_tilde, b_tilde)``: centered W, and a b_tilde that keeps predictions."""
    rng = np.random.default_rng(3)
    W = rng.normal(1, 1, (6, 3))
    W_tilde = rng.normal(size=(6, 3))
    b_tilde = rng.normal(size=6)
    result = attempt(answer, W.copy(), W_tilde.copy(), b_tilde.copy())
    if not has_length(result, 2):
        raise Mistake("Return two arrays: the new W, then the new b_tilde.")
    new_W, new_b_tilde = result
    mean_vector = W.mean(axis=0)
    if not is_close(new_W, W - mean_vector):
        raise Mistake("Subtract the mean word vector, W.mean(axis=0), from every row of W.")
    if is_close(new_b_tilde, b_tilde):
        raise Mistake("W is centred, but the predictions changed. b_tilde has to make up for it.")
    if is_close(new_b_tilde, b_tilde - W_tilde @ mean_vector):
        raise Mistake("You took the same amount away twice. b_tilde must give it back.")
    if not is_close(new_b_tilde, b_tilde + W_tilde @ mean_vector):
        raise Mistake("The predictions changed. Expand (w_i - c) . w~_j: which term went missing?")
    return "Every prediction is as it was, and every cosine between rows of W is different."
