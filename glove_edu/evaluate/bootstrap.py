"""Percentile bootstrap confidence intervals. The seed is fixed, so they are reproducible."""

from collections.abc import Iterator

import numpy as np

_RESAMPLE_COUNT = 1000
_BATCH_SIZE = 100  # resamples in memory at once


def draw_resample_batches(item_count: int) -> Iterator[np.ndarray]:
    """Yield all resamples of ``item_count`` items, drawn with replacement.

    Each batch is an index array of shape (batch_size, item_count), with one resample per row.
    """
    rng = np.random.default_rng(0)
    for _ in range(_RESAMPLE_COUNT // _BATCH_SIZE):
        yield rng.integers(item_count, size=(_BATCH_SIZE, item_count))


def bootstrap_clustered_mean(values: np.ndarray, cluster_keys: np.ndarray) -> np.ndarray:
    """Run a cluster bootstrap of the mean, which resamples whole clusters of correlated values.

    Parameters
    ----------
    values : ndarray of shape (n_items,)
    cluster_keys : ndarray of shape (n_items,)
        Items with equal keys form a cluster.

    Returns
    -------
    ndarray of shape (n_resamples,)
        The mean of the values in each resample.
    """
    _, cluster_indices = np.unique(cluster_keys, return_inverse=True)
    cluster_sums = np.bincount(cluster_indices, values)
    cluster_sizes = np.bincount(cluster_indices)
    means = [
        cluster_sums[resamples].sum(axis=1) / cluster_sizes[resamples].sum(axis=1)
        for resamples in draw_resample_batches(len(cluster_sizes))
    ]
    return np.concatenate(means)


def compute_percentile_interval(bootstrap_scores: np.ndarray) -> tuple[float, float]:
    """Return the bounds of the central 95% of ``bootstrap_scores``, ignoring NaN."""
    lower, upper = np.nanpercentile(bootstrap_scores, [2.5, 97.5])
    return float(lower), float(upper)
