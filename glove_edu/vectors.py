"""`WordVectors`: the output of every model, with similarity, analogy and alignment queries."""

from collections.abc import Iterable, Iterator
from functools import cached_property
from typing import Any, Self

import numpy as np
from scipy.sparse import csr_array

from glove_edu import formats
from glove_edu.support.files import PathLike
from glove_edu.support.tables import Table
from glove_edu.support.validation import check_integer
from glove_edu.text.encoder import encode_validated_texts
from glove_edu.text.query import QueryTokenizer
from glove_edu.text.texts import Text, iterate_texts
from glove_edu.text.tokens import Tokenizer, tokenize
from glove_edu.text.vocabulary import Vocabulary


def normalize_rows(vectors: np.ndarray) -> np.ndarray:
    """Return ``vectors`` as float32, with L2 norm 1 along the last axis. Zero vectors stay zero."""
    norms = np.sqrt(np.einsum("...i,...i", vectors, vectors, dtype=np.float64))[..., None]
    normalized = np.zeros(vectors.shape, np.float32)
    return np.divide(vectors, norms, out=normalized, where=norms > 0, casting="same_kind")


def _find_top_k(scores: np.ndarray, k: int) -> np.ndarray:
    """Return the indices of the ``k`` largest ``scores``, best first and with ties by index."""
    # The k-th largest score of a prefix is a lower bound for that of the whole array. Partitioning
    # only a prefix is faster, and leaves few candidates to sort.
    threshold = np.partition(scores[: k + len(scores) // 8], -k)[-k]
    candidates = np.flatnonzero(scores >= threshold)
    return candidates[np.argsort(-scores[candidates], kind="stable")[:k]]


def solve_orthogonal_procrustes(sources: np.ndarray, targets: np.ndarray) -> np.ndarray:
    """Return the R with orthonormal rows that minimizes the norm of ``sources @ R - targets``.

    Unlike in scipy's ``orthogonal_procrustes``, ``targets`` may have more columns than ``sources``.
    """
    U, _, Vt = np.linalg.svd(sources.T @ targets, full_matrices=False)
    return U @ Vt


class WordVectors:
    """An immutable embedding matrix with one row per word, like gensim's ``KeyedVectors``.

    Parameters
    ----------
    words : Vocabulary or iterable of str
        Distinct words, conventionally by descending frequency.
    matrix : array-like of shape (V, dim)
        Finite values. They are copied.

    Attributes
    ----------
    vocabulary : Vocabulary
    words : list of str
    matrix : read-only float32 ndarray of shape (V, dim)

    Examples
    --------
    >>> vectors = WordVectors(["ice", "snow", "steam"], [[1, 0], [4, 3], [0, 2]])
    >>> vectors.most_similar("ice")
    word   cosine
    snow      0.8
    steam       0
    """

    def __init__(self, words: Vocabulary | Iterable[str], matrix: Any) -> None:
        self.vocabulary = words if isinstance(words, Vocabulary) else Vocabulary(words)
        self.words = self.vocabulary.words
        with np.errstate(over="ignore"):
            self.matrix = np.array(matrix, np.float32, order="C")
        if self.matrix.ndim != 2 or len(self.matrix) != len(self.words) or not self.matrix.size:
            raise ValueError(
                f"matrix must be non-empty, with one row for each of the {len(self.words):,} "
                f"words; got shape {self.matrix.shape}."
            )
        is_finite = np.isfinite(self.matrix).all(axis=1)
        if not is_finite.all():
            raise ValueError(f"The vector of {self.words[is_finite.argmin()]!r} is not finite.")
        self.matrix.flags.writeable = False  # a write would invalidate the cached `unit`

    @property
    def dim(self) -> int:
        """The number of dimensions of each vector."""
        return self.matrix.shape[1]

    @cached_property
    def unit(self) -> np.ndarray:
        """The L2-normalized rows, of shape (V, dim). Their dot products are cosine similarities."""
        return normalize_rows(self.matrix)

    @cached_property
    def query_tokenizer(self) -> QueryTokenizer:
        """The tokenizer that splits new text consistently with this vocabulary."""
        return QueryTokenizer(self.vocabulary)

    def __len__(self) -> int:
        return len(self.words)

    def __iter__(self) -> Iterator[str]:
        return iter(self.words)

    def __contains__(self, word: object) -> bool:
        return word in self.vocabulary

    def __getitem__(self, word: str) -> np.ndarray:
        """Return a copy of the vector of ``word``, or raise KeyError with spelling suggestions."""
        index = self.vocabulary.find_spelling_index(word)
        if index is None:
            raise self.vocabulary.create_unknown_word_error(word, "vectors")
        return self.matrix[index].copy()

    def _normalize_query(self, query: str | np.ndarray) -> np.ndarray:
        """Return the L2-normalized vector, of shape (dim,), for a word or a vector."""
        vector = self[query] if isinstance(query, str) else np.asarray(query, np.float64)
        if vector.shape != (self.dim,):
            raise ValueError(
                f"A query must be a word or a vector of shape ({self.dim},); got shape "
                f"{vector.shape}."
            )
        if not np.isfinite(vector).all():
            raise ValueError("A query vector must be finite; got NaN or infinity.")
        return normalize_rows(vector)

    def similarity(self, a: str | np.ndarray, b: str | np.ndarray) -> float:
        """Return the cosine similarity of the words or vectors ``a`` and ``b``; 0 if one is 0."""
        return float(np.clip(self._normalize_query(a) @ self._normalize_query(b), -1, 1))

    def most_similar(
        self, query: str | np.ndarray, n: int = 10, exclude: Iterable[str] = ()
    ) -> Table:
        """Find the nearest neighbors by cosine similarity, with an exact search.

        Parameters
        ----------
        query : str or ndarray of shape (dim,)
            A word, which is excluded from its own neighbors, or a vector.
        n : int
            The maximum number of neighbors.
        exclude : str or iterable of str
            Words to omit from the result.

        Returns
        -------
        Table
            Rows of (word, cosine), most similar first.
        """
        check_integer("n", n, 1)
        cosines = self.unit @ self._normalize_query(query)
        excluded_words = {exclude} if isinstance(exclude, str) else set(exclude)
        if isinstance(query, str):
            excluded_words.add(query)
        excluded_indices = set(map(self.vocabulary.find_spelling_index, excluded_words))
        excluded_indices.discard(None)
        indices = _find_top_k(cosines, min(n + len(excluded_indices), len(self)))
        neighbors = zip(indices.tolist(), cosines[indices].clip(-1, 1).tolist(), strict=True)
        rows = [(self.words[i], cosine) for i, cosine in neighbors if i not in excluded_indices]
        return Table(["word", "cosine"], rows[:n])

    def analogy(self, a: str, b: str, c: str, n: int = 5, exclude_given: bool = True) -> Table:
        """Solve "a is to b as c is to ?" by 3CosAdd: the nearest neighbors of b - a + c.

        Parameters
        ----------
        a, b, c : str
            Their vectors are normalized before they are combined.
        n : int
            The maximum number of answers.
        exclude_given : bool
            Whether to omit ``a``, ``b`` and ``c``, one of which is usually the nearest.

        Returns
        -------
        Table
            Rows of (word, cosine), best answer first.
        """
        target = self._normalize_query(b) - self._normalize_query(a) + self._normalize_query(c)
        return self.most_similar(target, n, exclude=(a, b, c) if exclude_given else ())

    def sentence_vectors(
        self, texts: Iterable[Text], tokenizer: Tokenizer = tokenize
    ) -> np.ndarray:
        """Embed each text as the mean of the vectors of its known words (mean pooling).

        Tokenization follows the vocabulary: "U.S." and 区块链 stay whole, and "Mr. Darcy" becomes
        "mr_darcy", if those are words here. A word is matched by its exact spelling, or else in
        any Unicode form, Chinese script or letter case.

        Parameters
        ----------
        texts : iterable of str, or of lists of tokens
        tokenizer : callable
            Splits a string into tokens.

        Returns
        -------
        ndarray of shape (n_texts, dim)
            A text with no known word gets a zero vector.
        """
        tokenize_text = self.query_tokenizer.create_tokenizer(tokenizer)
        token_lists = map(tokenize_text, iterate_texts(texts, known_words=self.vocabulary))
        words, ids, offsets = encode_validated_texts(token_lists)
        matrix, is_known = self._look_up_vectors(words)
        shape = len(offsets) - 1, len(words)
        word_counts = csr_array((np.ones(len(ids), np.float32), ids, offsets), shape)
        known_counts = word_counts @ is_known.astype(np.float32)
        return (word_counts @ matrix) / np.maximum(known_counts, 1)[:, None]

    def _look_up_vectors(self, words: list[str]) -> tuple[np.ndarray, np.ndarray]:
        """Return a (len(words), dim) matrix, zero for unknown words, and a mask of known words."""
        indices = self.vocabulary.get_indices(words)
        is_known = indices >= 0
        return self.matrix[indices] * is_known[:, None], is_known

    def subset(self, words: int | Iterable[str]) -> "WordVectors":
        """Return the vectors of some of the words.

        Parameters
        ----------
        words : int, str or iterable of str
            The words to keep, in this order, or how many of the first (most frequent) to keep.

        Raises
        ------
        KeyError
            If a word is not in the vocabulary.
        """
        if not isinstance(words, Iterable):
            check_integer("words", words, 1)
            words = self.words[:words]
        unique_words = [words] if isinstance(words, str) else list(dict.fromkeys(words))
        indices = [self.vocabulary[word] for word in unique_words]
        return WordVectors(unique_words, self.matrix[indices])

    def aligned_to(self, other: "WordVectors") -> "WordVectors":
        """Rotate these vectors into the space of ``other``, by orthogonal Procrustes alignment.

        The rotation, which may include a reflection, is fitted to the normalized vectors of the
        shared words (Schönemann 1966). It preserves every cosine within this set.

        Parameters
        ----------
        other : WordVectors
            To fit the rotation to selected words, pass ``other.subset(words)``.

        Returns
        -------
        WordVectors
            This vocabulary, in ``other.dim`` dimensions.

        Raises
        ------
        ValueError
            If ``other.dim`` or the number of shared words is less than ``dim``.

        Examples
        --------
        >>> source = WordVectors(["ice", "steam", "snow"], [[0, 1], [-1, 0], [0, 2]])
        >>> source.aligned_to(WordVectors(["ice", "steam"], [[1, 0], [0, 1]]))["snow"].tolist()
        [2.0, 0.0]
        """
        if not isinstance(other, WordVectors):
            raise ValueError(
                f"other must be WordVectors, such as model.vectors_; got {type(other).__name__}."
            )
        if other.dim < self.dim:
            raise ValueError(
                f"other.dim must be at least dim: {self.dim} dimensions cannot be rotated into "
                f"{other.dim}. Align the vectors with fewer dimensions to those with more."
            )
        matches = map(other.vocabulary.find_spelling_index, self.words)
        other_indices = np.array([-1 if index is None else index for index in matches])
        is_shared = other_indices >= 0
        shared_count = np.count_nonzero(is_shared)
        if shared_count < self.dim:
            raise ValueError(
                f"The two vocabularies share {shared_count} words, but fitting a rotation requires "
                f"at least {self.dim}. Check that both use the same case and tokenizer."
            )
        targets = other.unit[other_indices[is_shared]].astype(np.float64)
        return self._apply_rotation(solve_orthogonal_procrustes(self.unit[is_shared], targets))

    def _apply_rotation(self, rotation: np.ndarray) -> "WordVectors":
        """Return these vectors multiplied by ``rotation``, of shape (dim, new_dim)."""
        return WordVectors(self.vocabulary, self.matrix @ rotation)

    def save(self, path: PathLike, format: str | None = None) -> None:
        """Save to ``path``, by default in the format of its suffix. See `formats.write_vectors`."""
        formats.write_vectors(path, self.words, self.matrix, format)

    @classmethod
    def load(cls, path: PathLike, limit: int | None = None, **options: Any) -> Self:
        """Load all vectors in ``path``, or the first ``limit``. See `formats.read_vectors`."""
        return cls(*formats.read_vectors(path, limit, **options))

    def __repr__(self) -> str:
        return f"WordVectors: {len(self):,} words in {self.dim} dimensions"
