"""Wrong answers for lesson 04, as (exercise, answer, expected phrase of the feedback)."""

import numpy as np


def create_loss(ties_vectors=False, target=lambda X: np.log(np.where(X > 0, X, 1)), reduce=np.sum):
    """Return a tutorial_loss that fits ``target(X)`` and applies ``reduce`` to the cells' costs."""

    def compute_loss(X, W, W_tilde, b, b_tilde, f):
        context_vectors = W if ties_vectors else W_tilde
        predictions = W @ context_vectors.T + b[:, None] + b_tilde
        return reduce(f(X) * (predictions - target(X)) ** 2)

    return compute_loss


def compute_gradients(w, w_tilde, b, b_tilde, x, f):
    R = f * (w @ w_tilde + b + b_tilde - np.log(x))
    return R * w_tilde, R * w, R, R


def compute_swapped_gradients(w, w_tilde, b, b_tilde, x, f):
    return compute_gradients(w_tilde, w, b, b_tilde, x, f)


def compute_log1p_gradients(w, w_tilde, b, b_tilde, x, f):
    return compute_gradients(w, w_tilde, b, b_tilde, x + 1, f)


def shift_both_biases(b, b_tilde, x_max, m):
    return b + np.log(m), b_tilde + np.log(m), x_max


def scale_word_bias(b, b_tilde, x_max, m):
    return b * m, b_tilde, x_max * m


def leave_x_max_unscaled(b, b_tilde, x_max, m):
    return b, b_tilde + np.log(m), x_max


WRONG_ANSWERS = [
    ("glove_weight", lambda x, x_max, alpha: min(1, (x / x_max) ** alpha), "Use np.minimum"),
    ("glove_weight", lambda x, x_max, alpha: np.min((x / x_max) ** alpha), "one weight for each"),
    ("glove_weight", lambda x, x_max, alpha: (x / x_max) ** alpha, "Cap them"),
    ("glove_weight", lambda x, x_max, alpha: np.minimum(x / x_max, 1), "straight line"),
    ("glove_weight", lambda x, x_max, alpha: np.minimum(x / 100, 1) ** 0.75, "not fixed numbers"),
    ("glove_weight", lambda x, x_max, alpha: np.minimum(x**alpha / x_max, 1), "Below x_max"),
    ("cell_gradients", lambda *args: compute_gradients(*args)[:2], "two vectors"),
    ("cell_gradients", lambda *args: [2 * g for g in compute_gradients(*args)], "no factor 2"),
    ("cell_gradients", lambda *args: [g / 2 for g in compute_gradients(*args)], "halve twice"),
    ("cell_gradients", lambda *args: [-g for g in compute_gradients(*args)], "reversed"),
    ("cell_gradients", lambda *args: compute_gradients(*args[:5], f=1), "f is missing"),
    ("cell_gradients", compute_swapped_gradients, "the other vector"),
    ("cell_gradients", compute_log1p_gradients, "Start from R"),
    ("tutorial_loss", create_loss(reduce=np.asarray), "one number"),
    ("tutorial_loss", create_loss(target=np.log), "log 0"),
    ("tutorial_loss", create_loss(reduce=lambda costs: costs.sum() / 2), "J / 2"),
    ("tutorial_loss", create_loss(ties_vectors=True), "two sets of vectors"),
    ("tutorial_loss", create_loss(target=np.log1p), "not log(1 + X)"),
    ("tutorial_loss", create_loss(ties_vectors=True, target=np.log1p), "two bugs"),
    ("tutorial_loss", create_loss(reduce=np.mean), "That is not J"),
    ("shared_gradient", lambda R, W: (2 * R @ W, 2 * R.T @ W), "one array"),
    ("shared_gradient", lambda R, W: (R + R.T) @ W, "factor 2"),
    ("shared_gradient", lambda R, W: 2 * R @ W, "two parts"),
    ("shared_gradient", lambda R, W: 4 * R @ W, "not symmetric"),
    ("shared_gradient", lambda R, W: 2 * (R + R.T - np.diag(np.diag(R))) @ W, "i = j"),
    ("shared_gradient", lambda R, W: 2 * R.sum(1)[:, None] * W, "not the gradient"),
    ("for_bigger_corpus", lambda b, b_tilde, x_max, m: b + np.log(m), "three things"),
    ("for_bigger_corpus", shift_both_biases, "twice"),
    ("for_bigger_corpus", scale_word_bias, "errors have changed"),
    ("for_bigger_corpus", leave_x_max_unscaled, "weights moved"),
]
