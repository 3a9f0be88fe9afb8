"""Wrong answers for lesson 05, as (exercise, answer, expected phrase of the feedback)."""

import numpy as np

TILE_SIZE = 100


def compute_weighted_errors(f, log_X, W, W_tilde, b, b_tilde):
    return f * (W @ W_tilde.T + b[:, None] + b_tilde - log_X)


def add_both_biases_by_column(f, log_X, W, W_tilde, b, b_tilde):
    return f * (W @ W_tilde.T + b + b_tilde - log_X)


def add_both_biases_by_row(f, log_X, W, W_tilde, b, b_tilde):
    return f * (W @ W_tilde.T + (b + b_tilde)[:, None] - log_X)


def create_trainer(learning_rates=(0.01,) * 4, tiles_per_axis=3, updates_b_tilde_by_row=False):
    """Return a train_glove with separate ``learning_rates`` for W, W_tilde, b and b_tilde."""

    def train_glove(f, log_X, dim, epochs):
        W, W_tilde = np.random.default_rng(0).normal(0, 0.1, (2, len(f), dim))
        b, b_tilde = np.zeros((2, len(f)))
        for _, tile_row, tile_column in np.ndindex(epochs, tiles_per_axis, tiles_per_axis):
            i = slice(TILE_SIZE * tile_row, TILE_SIZE * (tile_row + 1))
            j = slice(TILE_SIZE * tile_column, TILE_SIZE * (tile_column + 1))
            R = compute_weighted_errors(f[i, j], log_X[i, j], W[i], W_tilde[j], b[i], b_tilde[j])
            gradients = R @ W_tilde[j], R.T @ W[i], R.sum(axis=1), R.sum(axis=0)
            views = W[i], W_tilde[j], b[i], b_tilde[i if updates_b_tilde_by_row else j]
            for view, gradient, learning_rate in zip(views, gradients, learning_rates, strict=True):
                view -= learning_rate * gradient
        return W, W_tilde, b, b_tilde

    return train_glove


def train_one_epoch(f, log_X, dim, epochs):
    return create_trainer()(f, log_X, dim, epochs=1)


def swap_bias_gradients(R, W, W_tilde):
    return R @ W_tilde, R.T @ W, R.sum(axis=0), R.sum(axis=1)


def reset_accumulator(theta, squares, grad, learning_rate):
    return theta - learning_rate * np.sign(grad), grad**2


def accumulate_squared_norm(theta, squares, grad, learning_rate):
    return theta, squares + (grad**2).sum()


def ascend_gradient(theta, squares, grad, learning_rate):
    return theta + learning_rate * grad / np.sqrt(squares + grad**2), squares + grad**2


def omit_square_root(theta, squares, grad, learning_rate):
    return theta - learning_rate * grad / (squares + grad**2), squares + grad**2


def divide_by_old_accumulator(theta, squares, grad, learning_rate):
    return theta - learning_rate * grad / np.sqrt(squares), squares + grad**2


def omit_learning_rate(theta, squares, grad, learning_rate):
    return theta - grad / np.sqrt(squares + grad**2), squares + grad**2


def subtract_bias_correction(W, W_tilde, b_tilde):
    return W - W.mean(axis=0), b_tilde - W_tilde @ W.mean(axis=0)


def correct_bias_with_word_vectors(W, W_tilde, b_tilde):
    return W - W.mean(axis=0), b_tilde + W @ W.mean(axis=0)


WRONG_ANSWERS = [
    ("weighted_errors", lambda f, *args: compute_weighted_errors(1, *args), "plain errors"),
    ("weighted_errors", lambda *args: -compute_weighted_errors(*args), "reversed"),
    ("weighted_errors", add_both_biases_by_column, "it needs b[i]"),
    ("weighted_errors", add_both_biases_by_row, "b_tilde[j], so"),
    ("weighted_errors", lambda *args: compute_weighted_errors(*args) ** 2, "Cell (i, j)"),
    ("tile_gradients", lambda R, W, W_tilde: (R @ W_tilde, R.T @ W), "four arrays"),
    ("tile_gradients", lambda R, W, W_tilde: (R @ W, R.T @ W_tilde, 0, 0), "R and W_tilde"),
    ("tile_gradients", lambda R, W, W_tilde: (R @ W_tilde, R @ W, 0, 0), "transpose"),
    ("tile_gradients", swap_bias_gradients, "each row of R"),
    ("train_glove", lambda f, log_X, dim, epochs: f[:TILE_SIZE] - log_X, "shapes do not match"),
    ("train_glove", lambda *args: create_trainer()(*args)[0], "Return W, W_tilde"),
    ("train_glove", create_trainer([-0.01] * 4), "blow up"),
    ("train_glove", create_trainer([1] * 4), "blow up"),
    ("train_glove", create_trainer([0.01, 0.01, 0.01, 0]), "do not change b_tilde"),
    ("train_glove", train_one_epoch, "do not change W."),
    ("train_glove", create_trainer(updates_b_tilde_by_row=True), "b_tilde[j] must move"),
    ("train_glove", create_trainer(tiles_per_axis=2), "every tile"),
    ("adagrad_update", lambda theta, squares, grad, rate: theta - rate * grad, "two arrays"),
    ("adagrad_update", reset_accumulator, "forget the past"),
    ("adagrad_update", accumulate_squared_norm, "element by element"),
    ("adagrad_update", ascend_gradient, "uphill"),
    ("adagrad_update", omit_square_root, "square root"),
    ("adagrad_update", divide_by_old_accumulator, "old sum"),
    ("adagrad_update", omit_learning_rate, "learning_rate"),
    ("best_word_bias", lambda f, targets, rest: (targets - rest).mean(), "every cell alike"),
    (
        "best_word_bias",
        lambda f, targets, rest: (f * (targets - rest)).mean(),
        "sum of the weights",
    ),
    ("best_word_bias", lambda f, targets, rest: f @ (rest - targets) / f.sum(), "sign"),
    ("best_word_bias", lambda f, targets, rest: targets - rest, "one number"),
    ("centre_words", lambda W, W_tilde, b_tilde: W - W.mean(axis=0), "two arrays"),
    ("centre_words", lambda W, W_tilde, b_tilde: (W - W.mean(), b_tilde), "axis=0"),
    ("centre_words", lambda W, W_tilde, b_tilde: (W - W.mean(axis=0), b_tilde), "make up for it"),
    ("centre_words", subtract_bias_correction, "twice"),
    ("centre_words", correct_bias_with_word_vectors, "went missing"),
]
