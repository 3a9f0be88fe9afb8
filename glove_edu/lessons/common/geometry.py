"""Projection of vectors onto a plane, for figures that must preserve distances within it."""

import numpy as np


def compute_plane_basis(first: np.ndarray, second: np.ndarray) -> np.ndarray:
    """Return the Gram-Schmidt orthonormal basis of the plane that two vectors span.

    Parameters
    ----------
    first, second : ndarray of shape (dim,)

    Returns
    -------
    ndarray of shape (dim, 2)
        Column 0 points along ``first``. ``second`` has a non-negative coordinate on column 1.
    """
    Q, R = np.linalg.qr(np.column_stack([first, second]))
    return Q * np.where(R.diagonal() < 0, -1, 1)
