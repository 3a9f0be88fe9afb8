"""Subsampling of frequent words.

With the threshold t = ``sample``, a token of relative frequency p is kept with

    P(keep) = min(1, √(t / p) + t / p).
"""

import numpy as np


def compute_keep_probabilities(counts: np.ndarray, sample: float) -> np.ndarray:
    """Return the probability that subsampling keeps a token of each word.

    Parameters
    ----------
    counts : ndarray of shape (V,)
        The word frequencies.
    sample : float
        The threshold t, or 0 for no subsampling. It is raised to the relative frequency of ten
        tokens, so that a tiny corpus is not emptied.

    Returns
    -------
    float32 ndarray of shape (V,)
    """
    ratio = max(sample * counts.sum(), 10) / counts if sample else np.ones(len(counts))
    return np.minimum(np.sqrt(ratio) + ratio, 1).astype(np.float32)


def compute_subsampled_frequencies(counts: np.ndarray, sample: float) -> np.ndarray:
    """Return each word's expected relative frequency after subsampling, of shape (V,)."""
    kept_counts = counts * compute_keep_probabilities(counts, sample)
    return kept_counts / kept_counts.sum()
