"""Gradient checking."""

import numpy as np


def compute_numerical_gradient(compute_loss, array, step=1e-6):
    """Return the central-difference gradient of compute_loss() for a float64 array it reads."""
    gradient = np.zeros_like(array)
    for index in np.ndindex(array.shape):
        original = array[index]
        array[index] = original + step
        upper_loss = compute_loss()
        array[index] = original - step
        gradient[index] = (upper_loss - compute_loss()) / (2 * step)
        array[index] = original
    return gradient


def convert_to_dense(row_gradient, table):
    """Return a RowGradient as an array with the shape of its table."""
    dense = np.zeros_like(table)
    dense[row_gradient.rows] = row_gradient.values
    return dense


def assert_gradients_match_finite_differences(compute_gradients, W, W_tilde):
    result = compute_gradients(W, W_tilde)
    for table, gradient in (W, result.input_gradient), (W_tilde, result.output_gradient):
        expected = compute_numerical_gradient(lambda: compute_gradients(W, W_tilde).loss, table)
        np.testing.assert_allclose(convert_to_dense(gradient, table), expected, atol=1e-5)


class FixedWindowGenerator:
    """A stub Generator for window=2 that always draws ``window_size``, and does not shuffle."""

    permutation = staticmethod(np.arange)

    def __init__(self, window_size):
        self.window_size = window_size

    def integers(self, *bounds, size):
        return np.full(size, self.window_size)

    def random(self, size, dtype):
        return np.full(size, 0.75 if self.window_size == 1 else 0.25)
