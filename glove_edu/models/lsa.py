"""Latent semantic analysis (lesson 01): the truncated SVD of a reweighted count matrix M.

M ≈ U S U~^T        the word vectors are the rows of U S^power
"""

from dataclasses import KW_ONLY, dataclass
from typing import Any, Self

import numpy as np
from scipy.linalg import lu, qr
from scipy.sparse import csr_array
from sklearn.utils.extmath import svd_flip

from glove_edu.counts.matrix import Cooccurrences, ppmi
from glove_edu.models.base import Model
from glove_edu.support.threads import open_thread_pool, resolve_thread_count
from glove_edu.support.validation import check_choice, check_hyperparameters
from glove_edu.text.corpus import Corpus
from glove_edu.vectors import WordVectors

WEIGHTINGS = ("raw", "log", "ppmi")
MAX_EXACT_SVD_SIZE = 250_000  # rows × columns
OVERSAMPLES = 10
POWER_ITERATIONS = 4


def create_term_document_matrix(corpus: Corpus) -> csr_array:
    """Return each word's count in each document, of shape (V, document_count)."""
    shape = (corpus.n_documents, len(corpus.vocabulary))
    ones = np.ones(len(corpus), np.float32)
    matrix = csr_array((ones, corpus.ids, corpus.offsets), shape=shape).T.tocsr()
    matrix.sum_duplicates()
    return matrix


def apply_weighting(X: csr_array, weighting: str) -> csr_array:
    """Return X for ``weighting="raw"``, log(1 + X) for "log", or smoothed PPMI for "ppmi"."""
    check_choice("weighting", weighting, WEIGHTINGS)
    if weighting == "ppmi":
        return ppmi(X, smoothing=0.75)
    return X.log1p() if weighting == "log" else X


def compute_truncated_svd(
    M: csr_array, dim: int, seed: int, n_threads: int | None
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Return the ``dim`` leading singular triplets of M, with deterministic signs.

    A small M gets the exact SVD. A large one gets the randomized SVD (Halko et al. 2011). That is
    scikit-learn's ``randomized_svd(M, dim, n_iter=4)``, except that the sparse products, which
    take most of the time, run on ``n_threads`` threads.

    Returns
    -------
    U : ndarray of shape (M.shape[0], rank)
        ``rank`` is ``min(dim, *M.shape)``.
    singular_values : ndarray of shape (rank,)
    U_tilde_T : ndarray of shape (rank, M.shape[1])
    """
    with open_thread_pool(n_threads) as parallel:

        def multiply_in_parallel(A: Any, Q: np.ndarray) -> np.ndarray:
            """Return A @ Q for a sparse A, with the columns of Q split among the threads."""
            column_blocks = np.array_split(Q, resolve_thread_count(n_threads), axis=1)
            return np.hstack(list(parallel(A.dot, column_blocks)))

        if M.shape[0] * M.shape[1] <= MAX_EXACT_SVD_SIZE:
            dense = M.toarray().astype(np.float64)
            U, singular_values, U_tilde_T = np.linalg.svd(dense, full_matrices=False)
        else:
            rng = np.random.RandomState(seed)
            Q = rng.normal(size=(M.shape[1], dim + OVERSAMPLES)).astype(np.float32)
            for A in [M, M.T] * POWER_ITERATIONS:
                # LU keeps the columns independent.
                Q, _ = lu(multiply_in_parallel(A, Q), permute_l=True)
            # An orthonormal basis for the range of M.
            Q, _ = qr(multiply_in_parallel(M, Q), mode="economic")
            projected = multiply_in_parallel(M.T, Q).T
            U, singular_values, U_tilde_T = np.linalg.svd(projected, full_matrices=False)
            U = Q @ U
    U, U_tilde_T = svd_flip(U[:, :dim], U_tilde_T[:dim])
    return U, singular_values[:dim], U_tilde_T


@dataclass(eq=False, repr=False)
class LSA(Model):
    """Word vectors from the truncated SVD, M ≈ U S U~^T, of word-word or term-document counts.

    Parameters
    ----------
    dim : int
        The number of singular values to keep. If M has fewer, the remaining columns are zero.
    weighting : {"raw", "log", "ppmi"}
        M is X, log(1 + X), or the PPMI of X with ``smoothing=0.75``.
    power : float
        The word vectors are U S ** power. Textbook LSA uses 1; 0.5 gives better nearest neighbors.
    random_state : int, numpy generator or None
        Seeds the randomized SVD.
    n_threads : int, optional
        The default is the available CPUs, 8 at most. It does not affect the result.

    Attributes
    ----------
    vectors_ : WordVectors
    singular_values_ : ndarray of shape (dim,)
    column_vectors_ : ndarray of shape (context_count or document_count, dim)
        U~ S ** power.
    loss_history_ : list of float
        The unexplained fraction of the squared Frobenius norm of M, at ranks 1, 2, ..., dim.

    Examples
    --------
    >>> import glove_edu as ge
    >>> counts = ge.count_cooccurrences(ge.datasets.load_corpus("toy"), window=1)
    >>> print(LSA(dim=3, weighting="raw").fit(counts).singular_values_.round(3))
    [2.757 2.678 1.892]
    """

    dim: int = 50
    _: KW_ONLY
    weighting: str = "ppmi"
    power: float = 0.5
    random_state: Any = 0
    n_threads: int | None = None

    _saved_arrays = ("singular_values_", "column_vectors_")

    def fit(self, data: Cooccurrences | Corpus, y: None = None) -> Self:
        """Factorize a count matrix, and return the model.

        Parameters
        ----------
        data : Cooccurrences or Corpus
            Word-word counts, or a corpus whose term-document matrix is factorized.
        y : None
            Ignored. Present for scikit-learn compatibility.

        Raises
        ------
        ValueError
            If a hyperparameter or ``data`` is invalid, or if the weighted matrix is zero.
        """
        check_hyperparameters(self)
        M = self._create_weighted_matrix(data)
        seed = self._resolve_seed() % 2**32
        U, singular_values, U_tilde_T = compute_truncated_svd(M, self.dim, seed, self.n_threads)
        is_significant = singular_values > 1e-7 * singular_values[0]  # above rounding error
        scale = singular_values**self.power * is_significant
        padding = (0, self.dim - len(singular_values))

        self.vocabulary_ = data.vocabulary
        self.singular_values_ = np.pad(singular_values, padding)
        self.column_vectors_ = np.pad(U_tilde_T.T * scale, [(0, 0), padding])
        explained = np.cumsum(self.singular_values_**2) / np.sum(M.data**2, dtype=np.float64)
        self.loss_history_ = np.maximum(1 - explained, 0).tolist()
        self.vectors_ = WordVectors(data.vocabulary, np.pad(U * scale, [(0, 0), padding]))
        self._record_settings()
        return self

    def _create_weighted_matrix(self, data: Cooccurrences | Corpus) -> csr_array:
        """Return M for ``data``. Raise ValueError if ``data`` has another type or M is zero."""
        if not isinstance(data, Cooccurrences | Corpus):
            raise ValueError(
                f"data must be a Corpus or Cooccurrences; got {type(data).__name__}. "
                "Pass Corpus.from_texts(...) or count_cooccurrences(corpus)."
            )
        X = create_term_document_matrix(data) if isinstance(data, Corpus) else data.matrix
        M = apply_weighting(X, self.weighting)
        if not M.nnz or (self.weighting == "ppmi" and M.data.max() < 1e-6):
            raise ValueError(
                "Every PPMI is zero: no count exceeds its expected value. Split the text into more "
                "documents, or pass weighting='log'."
            )
        return M
