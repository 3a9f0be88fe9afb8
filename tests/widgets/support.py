"""Helpers for the tests of projections and of the projector."""

from scipy.spatial.distance import cdist

AXIS_PAIRS = (("a0", "b0"), ("c0", "d0"))


def find_nearest_indices(points, candidates=None):
    """Return the index of each point's nearest candidate, or by default its nearest other point."""
    if candidates is None:
        return cdist(points, points).argsort(axis=1)[:, 1]
    return cdist(points, candidates).argmin(axis=1)
