"""Ratios of co-occurrence probabilities (the GloVe paper's Table 1), with confidence intervals.

X_ij is a weighted count: a pair at distance 10 adds a tenth of what an adjacent pair adds, and one
document can repeat a pair many times. The intervals therefore treat each document's total
contribution as one independent event. Each entry gets a gamma distribution (Fay and Feuer 1997),
so the ratio of two entries has an F distribution. With equal weights, this is the exact interval
for the ratio of two Poisson counts.

The row totals are treated as constants, so the intervals of very frequent probes are too wide.
Duplicate documents make any interval too narrow.
"""

import math
from collections.abc import Iterable
from typing import NamedTuple

import numpy as np
from scipy.special import fdtri

from glove_edu.support.tables import Table
from glove_edu.text.vocabulary import Vocabulary

_TAIL_PROBABILITY = 0.025  # on each side of a 95% confidence interval


class RowStatistics(NamedTuple):
    """One word's row of X, with the statistics for confidence intervals. Arrays are (V,)."""

    word: str
    counts: np.ndarray  # X_ij
    unweighted_counts: np.ndarray | None = None  # None without the corpus
    variances: np.ndarray | None = None  # see compute_count_variances; None without the corpus
    total: float | None = None  # X_i, if counts is only a part of the row


class Ratio(NamedTuple):
    """P(probe | a) / P(probe | b) for two words a and b. The last four fields need the corpus."""

    probe: str
    p_a: float
    p_b: float
    ratio: float  # p_a / p_b: inf for x/0, nan for 0/0
    seen_a: int | None = None  # the unweighted co-occurrence count of a and the probe
    seen_b: int | None = None
    low: float | None = None  # the bounds of the ratio's 95% confidence interval
    high: float | None = None


def compute_count_variances(
    context_ids: np.ndarray, document_ids: np.ndarray, weights: np.ndarray, word_count: int
) -> np.ndarray:
    """Estimate the variance of each entry of a row: the sum of its squared per-document totals.

    Parameters
    ----------
    context_ids, document_ids, weights : ndarray of shape (pair_count,)
        The context word, the document and the window weight of each co-occurrence in the row.
    word_count : int
        The vocabulary size.

    Returns
    -------
    ndarray of shape (word_count,)

    Examples
    --------
    >>> compute_count_variances(np.array([1, 1, 1]), np.array([0, 0, 7]), np.array([1, 1, 0.5]), 2)
    array([0.  , 4.25])
    """
    keys = document_ids.astype(np.int64) * word_count + context_ids
    unique_keys, key_indices = np.unique(keys, return_inverse=True)
    document_totals = np.bincount(key_indices, weights)
    return np.bincount(unique_keys % word_count, document_totals**2, word_count)


def _compute_lower_bound(x: float, x_variance: float, y: float, y_variance: float) -> float:
    """Return the lower 95% confidence bound of x / y, for two weighted counts.

    As in Fay and Feuer's upper bound, y gets one more event of the maximum weight, 1.
    """
    if not x:
        return 0.0
    y += 1
    y_variance += 1
    f_quantile = fdtri(2 * x**2 / x_variance, 2 * y**2 / y_variance, _TAIL_PROBABILITY)
    return x / y * float(f_quantile)


def _compute_ratio(probe: str, probe_id: int, a: RowStatistics, b: RowStatistics) -> Ratio:
    """Return the `Ratio` of rows ``a`` and ``b`` in column ``probe_id``."""
    total_a = float(a.total or a.counts.sum()) or 1
    total_b = float(b.total or b.counts.sum()) or 1
    count_a = float(a.counts[probe_id])
    count_b = float(b.counts[probe_id])
    p_a = count_a / total_a
    p_b = count_b / total_b
    if p_b:
        ratio = p_a / p_b
    elif p_a:
        ratio = math.inf
    else:
        ratio = math.nan
    if (
        a.unweighted_counts is None
        or b.unweighted_counts is None
        or a.variances is None
        or b.variances is None
    ):
        return Ratio(probe, p_a, p_b, ratio)

    variance_a = float(a.variances[probe_id])
    variance_b = float(b.variances[probe_id])
    scale = total_b / total_a
    low = scale * _compute_lower_bound(count_a, variance_a, count_b, variance_b)
    high = math.inf
    if p_b:
        high = scale / _compute_lower_bound(count_b, variance_b, count_a, variance_a)
    seen_a = int(a.unweighted_counts[probe_id])
    seen_b = int(b.unweighted_counts[probe_id])
    return Ratio(probe, p_a, p_b, ratio, seen_a, seen_b, low, high)


def create_ratio_table(
    a: RowStatistics, b: RowStatistics, probes: Iterable[str], vocabulary: Vocabulary
) -> Table:
    """Return a table with the `Ratio` of rows ``a`` and ``b`` for each word of ``probes``."""
    columns = ["probe j", f"P(j | {a.word})", f"P(j | {b.word})", "ratio"]
    columns += [f"seen with {a.word}", f"seen with {b.word}", "95% from", "to"]
    return Table(columns, [_compute_ratio(probe, vocabulary[probe], a, b) for probe in probes])
