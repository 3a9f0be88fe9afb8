"""The co-occurrence matrix X, and its probabilities, ratios and positive PMI."""

from collections.abc import Iterable
from functools import cached_property
from typing import Any

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from scipy.sparse import csr_array

from glove_edu.counts.ratios import RowStatistics, compute_count_variances, create_ratio_table
from glove_edu.counts.windows import (
    compute_cooccurrence_matrix,
    create_window_weights,
    pad_documents,
)
from glove_edu.support.tables import Table
from glove_edu.support.validation import MAX_WINDOW, check_choice, check_integer, check_number
from glove_edu.text.corpus import Corpus
from glove_edu.text.vocabulary import Vocabulary


class Cooccurrences:
    """A sparse matrix whose entry X_ij is the weighted count of word j in the windows of word i.

    `count_cooccurrences` creates one from a corpus. The constructor wraps existing counts.

    Parameters
    ----------
    matrix : array-like or sparse matrix of shape (V, V), or callable
        Finite, non-negative counts. A callable that returns them is called on first use.
    words : Vocabulary or iterable of str
        The V words, in row order.

    Attributes
    ----------
    vocabulary : Vocabulary
    corpus : Corpus or None
        The corpus that was counted, if it was kept.
    window_weights : ndarray of shape (2 * window + 1,)
        The weight of each window position. The center word is in the middle.

    Raises
    ------
    ValueError
        If ``matrix`` has the wrong shape, a negative or non-finite entry, or only zeros.
    """

    def __init__(self, matrix: Any, words: Vocabulary | Iterable[str]) -> None:
        self.vocabulary = words if isinstance(words, Vocabulary) else Vocabulary(words)
        self.corpus: Corpus | None = None
        self.window_weights = np.zeros(1)
        if callable(matrix):
            self._load_matrix = matrix
        else:
            self.matrix = _validate_matrix(matrix, len(self.vocabulary))

    @cached_property
    def matrix(self) -> csr_array:
        """X as a float32 CSR array of shape (V, V), without duplicates or explicit zeros."""
        return _validate_matrix(self._load_matrix(), len(self.vocabulary))

    @cached_property
    def symmetric(self) -> bool:
        """Whether X equals its transpose."""
        return (self.matrix != self.matrix.T).nnz == 0

    @cached_property
    def column_totals(self) -> np.ndarray:
        """The column sums of X, of shape (V,)."""
        return np.ones(len(self.vocabulary)) @ self.matrix

    def __getitem__(self, pair: tuple[str, str]) -> float:
        """Return X_ij for a word and a context word, as in ``counts["ice", "solid"]``."""
        word, context = pair
        return float(self.matrix[self.vocabulary[word], self.vocabulary[context]])

    def row(self, word: str) -> np.ndarray:
        """Return the row of X for ``word`` as a dense float64 array of shape (V,)."""
        return self.matrix[[self.vocabulary[word]]].toarray()[0].astype(np.float64)

    def probabilities(self, word: str) -> np.ndarray:
        """Return P(j | ``word``) = X_ij / X_i for every context word j, of shape (V,)."""
        row = self.row(word)
        return row / (row.sum() or 1)

    def compute_row_statistics(
        self, word: str, probes: Iterable[str] | None = None
    ) -> RowStatistics:
        """Return the row of X for ``word``, with its unweighted counts and variances.

        Parameters
        ----------
        word : str
        probes : str or iterable of str, optional
            Compute unweighted counts and variances only for these context words, which is faster.

        Returns
        -------
        RowStatistics
            Its unweighted counts and variances are None if the corpus was not kept.
        """
        row = self.row(word)
        corpus = self.corpus
        if corpus is None:
            return RowStatistics(word, row)
        word_count = len(self.vocabulary)
        is_probe = np.full(word_count, probes is None)
        if probes is not None:
            is_probe[[self.vocabulary[probe] for probe in _list_probes(probes)]] = True
        centers, contexts = _find_pairs(
            corpus, word, is_probe.take(corpus.ids), self.window_weights
        )
        context_ids = corpus.ids[contexts]
        pair_weights = self.window_weights[contexts - centers + len(self.window_weights) // 2]
        document_ids = corpus.get_document_indices(centers)
        variances = compute_count_variances(context_ids, document_ids, pair_weights, word_count)
        return RowStatistics(word, row, np.bincount(context_ids, minlength=word_count), variances)

    def ratios(self, a: str, b: str, probes: Iterable[str]) -> Table:
        """Return P(j | ``a``) / P(j | ``b``) for each word j of ``probes``.

        Returns
        -------
        Table of Ratio
            One row per probe. Unweighted counts and 95% confidence intervals require the corpus.
        """
        probes = _list_probes(probes)
        row_a = self.compute_row_statistics(a, probes)
        row_b = self.compute_row_statistics(b, probes)
        return create_ratio_table(row_a, row_b, probes, self.vocabulary)

    def find_pair_positions(self, word: str, context: str) -> np.ndarray:
        """Return the corpus positions of every co-occurrence of ``word`` and ``context``.

        Returns
        -------
        ndarray of shape (pair_count, 2)
            The token index of ``word`` and that of ``context``, sorted.

        Raises
        ------
        ValueError
            If the corpus was not kept.
        """
        corpus = self._require_corpus()
        word_id = self.vocabulary[word]
        context_id = self.vocabulary[context]
        if word_id >= context_id:
            centers, contexts = _find_pairs(
                corpus, word, corpus.ids == context_id, self.window_weights
            )
            return np.column_stack([centers, contexts])
        # The context word is rarer, so it is faster to scan its windows, mirrored.
        contexts, centers = _find_pairs(
            corpus, context, corpus.ids == word_id, self.window_weights[::-1]
        )
        return np.column_stack([centers, contexts])[np.lexsort([contexts, centers])]

    def passages(self, word: str, context: str, n: int = 5, width: int = 6) -> Table:
        """Return a concordance of ``word`` and ``context``, with both in brackets.

        Parameters
        ----------
        word, context : str
        n : int
            The maximum number of passages, which are taken in corpus order.
        width : int
            The number of surrounding tokens on each side.

        Returns
        -------
        Table
            The distance between the two words, and the passage.

        Raises
        ------
        ValueError
            If the corpus was not kept.
        """
        corpus = self._require_corpus()
        pairs = self.find_pair_positions(word, context).tolist()
        rows = [(abs(j - i), corpus.passage(i, width, marked=(i, j))) for i, j in pairs[:n]]
        caption = f"{context!r} near {word!r}: {len(rows)} of {len(pairs):,} co-occurrences"
        return Table(["distance", "passage"], rows, caption)

    def _require_corpus(self) -> Corpus:
        """Return the corpus that was counted, or raise ValueError if it was not kept."""
        if self.corpus is None:
            raise ValueError(
                "These counts have no corpus. Use count_cooccurrences with keep_text=True."
            )
        return self.corpus

    def __repr__(self) -> str:
        word_count = len(self.vocabulary)
        density = self.matrix.nnz / word_count**2
        return (
            f"Co-occurrences of {word_count:,} words: "
            f"{self.matrix.nnz:,} non-zero cells ({density:.2%})"
        )


def _validate_matrix(matrix: Any, word_count: int) -> csr_array:
    """Return ``matrix`` as a canonical float32 CSR array. Raise ValueError unless it is counts."""
    X = csr_array(matrix, dtype=np.float32)
    if X.shape != (word_count, word_count):
        raise ValueError(
            f"matrix must have shape {(word_count, word_count)}, a row and a column of counts for "
            f"each word; got {X.shape}."
        )
    if X.nnz and not (X.data.min() >= 0 and np.isfinite(X.data.max())):
        raise ValueError(
            f"matrix must be finite and non-negative; got values from {X.data.min():g} to "
            f"{X.data.max():g}. Pass counts, not their logarithms."
        )
    if not X.has_canonical_format or (X.nnz and X.data.min() == 0):
        X = X.copy()  # X may share its memory with the caller's matrix
        X.sum_duplicates()
        X.eliminate_zeros()
    if not X.nnz:
        raise ValueError("Every count in matrix is zero. Training requires a non-zero count.")
    return X


def _list_probes(probes: Iterable[str]) -> list[str]:
    """Return ``probes`` as a list. A single string is one probe word."""
    return [probes] if isinstance(probes, str) else list(probes)


def _find_pairs(
    corpus: Corpus, word: str, context_mask: np.ndarray, weights: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Find the selected tokens that are in a window of ``word`` and in the same document.

    Parameters
    ----------
    context_mask : bool ndarray of shape (token_count,)
        The tokens to search for.
    weights : ndarray of shape (2 * window + 1,)
        The window weights. Positions with weight 0 are skipped.

    Returns
    -------
    centers, contexts : ndarray of shape (pair_count,)
        For each pair, the token index of ``word`` and that of the selected token.
    """
    positions = corpus.positions(word)
    window = len(weights) // 2
    window_masks = sliding_window_view(np.pad(context_mask, window), len(weights))[positions]
    rows, columns = np.divmod(np.flatnonzero(window_masks & (weights > 0)), len(weights))
    centers = positions[rows]
    contexts = centers + columns - window
    same_document = corpus.get_document_indices(positions)[rows] == corpus.get_document_indices(
        contexts
    )
    return centers[same_document], contexts[same_document]


def check_corpus(name: str, value: Any) -> None:
    """Raise ValueError unless ``value``, the argument called ``name``, is a Corpus."""
    if not isinstance(value, Corpus):
        raise ValueError(
            f"{name} must be a Corpus; got {type(value).__name__}. "
            "Pass Corpus.from_texts(...) or Corpus.from_file(...)."
        )


def count_cooccurrences(
    corpus: Corpus,
    window: int = 10,
    *,
    weighting: str = "harmonic",
    symmetric: bool = True,
    keep_text: bool = True,
    n_threads: int | None = None,
) -> Cooccurrences:
    """Count word co-occurrences in a sliding window that stays within each document.

    Parameters
    ----------
    corpus : Corpus
    window : int
        The maximum distance between two words, in tokens.
    weighting : {"harmonic", "uniform"}
        A pair at distance d adds 1/d, as in the GloVe paper (section 4.2), or adds 1.
    symmetric : bool
        Count contexts on both sides. If False, X_ij counts only j after i.
    keep_text : bool
        Keep the corpus, for passages and confidence intervals. If False, and nothing else
        references the corpus, its memory is released before X is allocated.
    n_threads : int, optional
        The default is the available CPUs, 8 at most. It does not affect the result.

    Returns
    -------
    Cooccurrences

    Raises
    ------
    ValueError
        If an argument is invalid, or if no two words co-occur.

    Examples
    --------
    >>> counts = count_cooccurrences(Corpus.from_texts(["ice is solid"]), window=2)
    >>> counts["ice", "is"], counts["ice", "solid"]
    (1.0, 0.5)
    """
    check_corpus("corpus", corpus)
    check_integer("window", window, 1, MAX_WINDOW)
    check_choice("weighting", weighting, ("harmonic", "uniform"))
    window = int(min(window, np.diff(corpus.offsets).max() - 1))
    weights = create_window_weights(window, weighting, symmetric)
    vocabulary = corpus.vocabulary
    kept_corpus = corpus if keep_text else None
    padded_ids = pad_documents(corpus.ids, corpus.offsets, window, len(vocabulary))
    del corpus
    X = compute_cooccurrence_matrix(padded_ids, vocabulary.counts, weights, n_threads)
    counts = Cooccurrences(X, vocabulary)
    counts.corpus = kept_corpus
    counts.window_weights = weights
    counts.symmetric = symmetric
    return counts


def ppmi(X: Any, smoothing: float = 1.0) -> csr_array:
    """Return the positive pointwise mutual information, max(0, log(P(i, j) / (P(i) P(j)))).

    Parameters
    ----------
    X : array-like or sparse matrix of shape (word_count, context_count)
        Counts. They are not modified.
    smoothing : float in [0, 1]
        Context distribution smoothing: the exponent of the column sums. Values below 1 reduce the
        bias of PMI toward rare contexts (Levy, Goldberg and Dagan 2015 use 0.75).

    Returns
    -------
    float32 csr_array of the shape of X

    Examples
    --------
    >>> print(ppmi([[2, 0], [0, 2]]).toarray().round(2))
    [[0.69 0.  ]
     [0.   0.69]]
    """
    check_number("smoothing", smoothing, 0, 1)
    X = csr_array(X, dtype=np.float32, copy=True)
    X.sum_duplicates()
    row_totals = X.sum(axis=1)
    smoothed_totals = np.bincount(X.indices, X.data, X.shape[1]) ** smoothing
    context_probabilities = (smoothed_totals / smoothed_totals.sum()).astype(np.float32)
    expected = np.repeat(row_totals, np.diff(X.indptr)) * context_probabilities[X.indices]
    np.divide(X.data, expected, out=X.data, where=expected > 0)
    np.maximum(X.data, 1, out=X.data)
    np.log(X.data, out=X.data)
    X.eliminate_zeros()
    return X
