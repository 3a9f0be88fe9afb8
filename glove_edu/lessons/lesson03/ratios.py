"""Probability ratios as predicted by a candidate for GloVe's function F, or by trained vectors."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from glove_edu.datasets.wikipedia import DenseCooccurrences
from glove_edu.models.glove.objective import Parameters


class CandidateFunction(NamedTuple):
    """An elementwise function F from scores to probability ratios, and its inverse."""

    forward: Callable[[np.ndarray], np.ndarray]
    inverse: Callable[[np.ndarray], np.ndarray]


# Each F is increasing, has F(0) = 1, and takes every positive value.
CANDIDATE_FUNCTIONS = {
    "1 + s": CandidateFunction(lambda s: 1 + s, lambda r: r - 1),
    "(1 + s/3)³": CandidateFunction(lambda s: (1 + s / 3) ** 3, lambda r: 3 * (np.cbrt(r) - 1)),
    "s + √(1 + s²)": CandidateFunction(lambda s: s + np.hypot(1, s), lambda r: (r - 1 / r) / 2),
    "2ˢ": CandidateFunction(np.exp2, np.log2),
    "exp(s)": CandidateFunction(np.exp, np.log),
}


def compute_chained_ratios(
    function_name: str, first_ratios: np.ndarray, second_ratios: np.ndarray
) -> np.ndarray:
    """Return F(s + t), where F(s) = ``first_ratios`` and F(t) = ``second_ratios``.

    F is ``CANDIDATE_FUNCTIONS[function_name]``. The result is the product of the two ratios only
    if F is exponential.

    >>> compute_chained_ratios("1 + s", np.array([2.0]), np.array([3.0])).tolist()
    [4.0]
    """
    F, inverse = CANDIDATE_FUNCTIONS[function_name]
    return F(inverse(first_ratios) + inverse(second_ratios))


def compute_log_ratios(
    counts: DenseCooccurrences, params: Parameters, a: str, b: str, count_threshold: float = 10
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Compute log(P(j | a) / P(j | b)) from the counts, and from trained GloVe parameters.

    Parameters
    ----------
    a, b : str
        The two words.
    count_threshold : float, default=10
        A probe j is included if its counts with both words exceed this.

    Returns
    -------
    probe_indices : ndarray of shape (probe_count,)
        Vocabulary indices.
    observed, predicted : ndarray of shape (probe_count,)
        The log ratios from ``counts``, and from equation (7) of the GloVe paper.
    """
    index_a = counts.vocabulary[a]
    index_b = counts.vocabulary[b]
    probe_indices = np.flatnonzero(np.minimum(counts.row(a), counts.row(b)) > count_threshold)
    P_a = counts.probabilities(a)[probe_indices]
    P_b = counts.probabilities(b)[probe_indices]
    log_total_ratio = np.log(counts.totals[index_a] / counts.totals[index_b])
    intercept = params.b[index_a] - params.b[index_b] - log_total_ratio
    scores = params.W_tilde[probe_indices] @ (params.W[index_a] - params.W[index_b])
    return probe_indices, np.log(P_a / P_b), scores + intercept


def compute_rms_factor(log_errors: np.ndarray) -> float:
    """Return exp of the root mean square of ``log_errors``: a typical multiplicative error."""
    return float(np.exp(np.sqrt(np.mean(log_errors**2))))
