"""Counts, parameters and scores from 187 million tokens of Wikipedia. See data/README.md."""

import json
from collections.abc import Iterable, Mapping
from functools import cached_property
from typing import Any

import numpy as np
from scipy.sparse import csr_array

from glove_edu.counts.matrix import Cooccurrences
from glove_edu.counts.ratios import RowStatistics
from glove_edu.models.glove.objective import Parameters
from glove_edu.support.files import PathLike, get_resource_path
from glove_edu.support.validation import check_integer, check_number
from glove_edu.text.vocabulary import Vocabulary

# An entry is stored as its unweighted count and two quantized logarithms, with these step sizes:
COUNT_STEP = 1 / 32  # of log(unweighted count / X_ij)
VARIANCE_STEP = 1 / 4  # of log(variance / X_ij)
_MEAN_WEIGHTS = np.exp(-COUNT_STEP * np.arange(256, dtype=np.float32))  # by quantization level


def _convert_to_csr(X: np.ndarray) -> csr_array:
    """Return ``csr_array(X)`` for a square, non-negative X, with a third of the peak memory."""
    is_nonzero = X > 0
    columns = np.broadcast_to(np.arange(len(X), dtype=np.int32), X.shape)[is_nonzero]
    indptr = np.cumsum([0, *is_nonzero.sum(axis=1)], dtype=np.int32)
    return csr_array((X[is_nonzero], columns, indptr), shape=X.shape)


class _PackedCounts:
    """A symmetric count matrix, stored as its quantized lower triangle in row-major order.

    Parameters
    ----------
    arrays : mapping
        The contents of a file that data/dense_cooccurrences.py wrote.
    size : int
        The number of rows and columns.
    """

    def __init__(self, arrays: Mapping[str, np.ndarray], size: int) -> None:
        self.size = size
        # The file holds four byte planes, which compress better than 32-bit integers.
        self.unweighted_counts = np.ascontiguousarray(arrays["sightings"].T).view("<u4")[:, 0]
        self.count_levels = arrays["count_steps"]
        self.variance_levels = arrays["variance_steps"]

    def get_row_indices(self, row: int) -> np.ndarray:
        """Return the indices in the packed arrays of the entries of ``row``, of shape (size,)."""
        columns = np.arange(self.size)
        lower_rows = np.maximum(row, columns)
        return lower_rows * (lower_rows + 1) // 2 + np.minimum(row, columns)

    def decode_row(self, row: int) -> np.ndarray:
        """Return the weighted counts of ``row``, as float32 of shape (size,)."""
        indices = self.get_row_indices(row)
        mean_weights = _MEAN_WEIGHTS[self.count_levels[indices]]
        return self.unweighted_counts[indices].astype(np.float32) * mean_weights

    def decode_matrix(self, unweighted_counts: np.ndarray) -> np.ndarray:
        """Apply each entry's mean weight to packed ``unweighted_counts``, and unpack them."""
        triangle = unweighted_counts.astype(np.float32) * _MEAN_WEIGHTS[self.count_levels]
        is_lower = np.tri(self.size, dtype=bool)
        X = np.empty(is_lower.shape, np.float32)
        X[is_lower] = triangle
        X.T[is_lower] = triangle
        return X

    @cached_property
    def dense(self) -> np.ndarray:
        """The weighted counts, as float32 of shape (size, size)."""
        return self.decode_matrix(self.unweighted_counts)

    def create_sparse_matrix(self) -> csr_array:
        """Return `dense` as a CSR array."""
        return _convert_to_csr(self.dense)


class DenseCooccurrences(Cooccurrences):
    """The submatrix of X for the most frequent words, without the corpus.

    Probabilities and ratios equal those of the full matrix, because they use its row totals.
    Unweighted counts are exact. Weighted counts have a quantization error of 1.6% at most.
    ``X`` and ``matrix`` are decoded on first use.

    Parameters
    ----------
    path : path-like
        A file that data/dense_cooccurrences.py wrote.

    Attributes
    ----------
    totals : ndarray of shape (V,)
        X_i, each word's row total in the full matrix.
    words : list of str
    tokens : int
        The number of tokens in the corpus.
    """

    def __init__(self, path: PathLike) -> None:
        with np.load(path) as arrays:
            vocabulary = Vocabulary(arrays["words"].tolist(), arrays["word_counts"])
            self._packed = _PackedCounts(arrays, len(vocabulary))
            self.totals = arrays["totals"]
            self.tokens = int(arrays["tokens"])
        super().__init__(self._packed.create_sparse_matrix, vocabulary)
        self.words = vocabulary.words
        self.symmetric = True

    @property
    def X(self) -> np.ndarray:
        """The counts as a dense float32 array of shape (V, V)."""
        return self._packed.dense

    def row(self, word: str) -> np.ndarray:
        """Return the row of X for ``word``, of shape (V,), without decoding the other rows."""
        return self._packed.decode_row(self.vocabulary[word]).astype(np.float64)

    def probabilities(self, word: str) -> np.ndarray:
        """Return P(j | ``word``), of shape (V,). The sum is below 1: rarer contexts are omitted."""
        return self.row(word) / self.totals[self.vocabulary[word]]

    def compute_row_statistics(
        self, word: str, probes: Iterable[str] | None = None
    ) -> RowStatistics:
        """Return the stored statistics of the whole row of ``word``. ``probes`` has no effect."""
        word_id = self.vocabulary[word]
        row = self.row(word)
        indices = self._packed.get_row_indices(word_id)
        variances = row * np.exp(VARIANCE_STEP * self._packed.variance_levels[indices])
        unweighted_counts = self._packed.unweighted_counts[indices]
        return RowStatistics(word, row, unweighted_counts, variances, self.totals[word_id])

    def corner(self, n_words: int) -> Cooccurrences:
        """Return the submatrix for the ``n_words`` most frequent words."""
        check_integer("n_words", n_words, 1, len(self.words))
        return Cooccurrences(_convert_to_csr(self.X[:n_words, :n_words]), self.words[:n_words])

    def thinned(self, share: float, random_state: int = 0) -> Cooccurrences:
        """Simulate a smaller corpus by binomial thinning.

        Parameters
        ----------
        share : float in [1e-6, 1]
            The probability of keeping each co-occurrence.
        random_state : int
        """
        check_number("share", share, 1e-6, 1)
        rng = np.random.default_rng(random_state)
        X = self._packed.decode_matrix(rng.binomial(self._packed.unweighted_counts, share))
        counts = Cooccurrences(_convert_to_csr(X), self.vocabulary)
        counts.symmetric = True
        return counts

    def __repr__(self) -> str:
        return f"Counts for the {len(self.words):,} commonest words of {self.tokens:,} tokens"


def load_counts() -> DenseCooccurrences:
    """Return the co-occurrence counts of the 4,000 most frequent words, with ``window=10``.

    >>> load_counts().words[:3]
    ['the', 'of', 'and']
    """
    return DenseCooccurrences(get_resource_path("data") / "wikipedia-counts.npz")


def load_parameters() -> Parameters:
    """Return W, W~, b and b~ for the words of `load_counts`, in the same order.

    They come from ``GloVe(dim=100, x_max=100)``, trained on the full matrix.
    """
    with np.load(get_resource_path("data") / "wikipedia-parameters.npz") as arrays:
        return Parameters(*(arrays[name].astype(np.float32) for name in Parameters._fields))


def load_scores() -> list[dict[str, Any]]:
    """Return every method's scores on 3, 16 and 187 million tokens, as one dict per run."""
    return json.loads((get_resource_path("data") / "wikipedia-scores.json").read_bytes())
