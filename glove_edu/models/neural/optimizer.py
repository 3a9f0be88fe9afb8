"""Row-wise AdaGrad for embedding tables with sparse gradients.

Each row w has one accumulator G. With gradient g, learning rate η and weight decay λ:

    G ← G + |g|² / 50
    w ← w - η (g + λ w) / √G
"""

from collections.abc import Sequence

import numpy as np
from numpy.random import Generator

from glove_edu.models.neural.scatter import RowGradient

# A typical dim. Dividing by the actual one would make the step norm grow with the dimension.
REFERENCE_DIM = 50


class RowwiseAdaGrad:
    """An embedding table and its optimizer state.

    Parameters
    ----------
    rng : Generator
        Draws the initial vectors, from a uniform distribution.
    dim : int
    initial_norm : float
        The root-mean-square norm of the initial vectors.
    initial_accumulator : ndarray of shape (row_count,)
        The initial G of each row. A larger value makes the row's first steps smaller.
    weight_decay : float
        A row's λ is ``weight_decay * sqrt(initial_accumulator)``, so that all rows decay by the
        same fraction in their first step.

    Attributes
    ----------
    vectors : float32 ndarray of shape (row_count, dim)
    accumulator : float32 ndarray of shape (row_count,)
    """

    def __init__(
        self,
        rng: Generator,
        dim: int,
        initial_norm: float,
        initial_accumulator: np.ndarray,
        weight_decay: float = 0,
    ) -> None:
        self.vectors = rng.random((len(initial_accumulator), dim), np.float32) - 0.5
        self.vectors *= initial_norm * (12 / dim) ** 0.5  # the uniform variance is 1 / 12
        self.accumulator = initial_accumulator.astype(np.float32)
        self.row_decay = weight_decay * np.sqrt(self.accumulator) if weight_decay else None

    def update_rows(self, rows: np.ndarray, gradient: np.ndarray, learning_rate: float) -> None:
        """Update the unique ``rows``. Their ``gradient``, (len(rows), dim), is overwritten."""
        self.accumulator[rows] += np.vecdot(gradient, gradient) / REFERENCE_DIM
        step_sizes = learning_rate / np.sqrt(self.accumulator[rows, None])
        vectors = self.vectors.take(rows, 0)
        if self.row_decay is not None:
            vectors *= 1 - step_sizes * self.row_decay[rows, None]
        gradient *= -step_sizes
        gradient += vectors
        # A faster self.vectors[rows] = gradient, which copies each row as one opaque element.
        row_dtype = f"V{gradient.shape[1] * gradient.itemsize}"
        self.vectors.view(row_dtype).put(rows, gradient.view(row_dtype))

    def update_shard(
        self, gradients: Sequence[RowGradient], learning_rate: float, shard: int
    ) -> None:
        """Apply ``gradients`` in order, to only the lower (``shard=0``) or upper (1) row ids.

        The shards split at the median row of the first gradient. They are disjoint, so two threads
        can update them without locks.
        """
        first_rows = gradients[0].rows
        boundary_row = first_rows[: len(first_rows) // 2].max(initial=0)
        for rows, values in gradients:
            split = rows.searchsorted(boundary_row)
            part = slice(split, None) if shard else slice(split)
            self.update_rows(rows[part], values[part], learning_rate)
