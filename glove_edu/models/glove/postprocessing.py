"""Two in-place transformations of W and W~ that improve the word vectors W + W~."""

import numpy as np

from glove_edu.models.glove.objective import Parameters


def center_vectors(
    params: Parameters, word_weights: np.ndarray, context_weights: np.ndarray
) -> None:
    """Subtract the weighted means of W and W~. This changes cosines, but no prediction.

    Subtracting m from every w_i lowers each prediction by m . w~_j, which b~_j absorbs.

    Parameters
    ----------
    params : Parameters
    word_weights, context_weights : ndarray of shape (V,)
        The weight of each row of W, and of W~, in its mean.
    """
    W, W_tilde, b, b_tilde = params
    word_mean = word_weights @ W / word_weights.sum()
    W -= word_mean
    b_tilde += W_tilde @ word_mean

    context_mean = context_weights @ W_tilde / context_weights.sum()
    W_tilde -= context_mean
    b += W @ context_mean


def average_vectors(params: Parameters) -> None:
    """Replace both W and W~ with their average. This changes the predictions.

    In some directions, training makes W~ close to -W. These reduce the loss, but cancel in W + W~.
    Averaging zeroes them, so that the next epoch can reuse them.
    """
    average = (params.W + params.W_tilde) / 2
    params.W[:] = average
    params.W_tilde[:] = average
