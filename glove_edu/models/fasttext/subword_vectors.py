"""Word vectors that compose out-of-vocabulary words from their character n-grams."""

from itertools import chain

import numpy as np
from scipy.sparse import csr_array

from glove_edu.models.fasttext.hashing import (
    extract_character_ngrams,
    find_bucket_indices,
    hash_strings,
)
from glove_edu.support.validation import check_word_length
from glove_edu.text.vocabulary import Vocabulary
from glove_edu.vectors import WordVectors


class SubwordVectors(WordVectors):
    """WordVectors in which an out-of-vocabulary word has the mean vector of its known n-grams.

    Parameters
    ----------
    vocabulary : Vocabulary
    matrix : ndarray of shape (V, dim)
        The vectors of the words in ``vocabulary``.
    ngram_lengths : (min_n, max_n)
    bucket_count : int
        The modulus of the n-gram hashes.
    used_buckets : ndarray
        The sorted buckets that have a vector.
    ngram_vectors : ndarray of shape (len(used_buckets), dim)
    """

    def __init__(
        self,
        vocabulary: Vocabulary,
        matrix: np.ndarray,
        ngram_lengths: tuple[int, int],
        bucket_count: int,
        used_buckets: np.ndarray,
        ngram_vectors: np.ndarray,
    ) -> None:
        super().__init__(vocabulary, matrix)
        self._ngram_lengths = ngram_lengths
        self._bucket_count = bucket_count
        self._used_buckets = used_buckets
        self._ngram_vectors = ngram_vectors

    def pieces(self, word: str) -> list[tuple[str, np.ndarray]]:
        """Return (n-gram, vector) for each character n-gram of ``word`` that has a vector."""
        check_word_length(word, "word")
        ngrams = extract_character_ngrams(word, *self._ngram_lengths)
        matches = zip(ngrams, self._find_ngram_rows(ngrams), strict=True)
        return [(ngram, self._ngram_vectors[row].copy()) for ngram, row in matches if row >= 0]

    def __getitem__(self, word: str) -> np.ndarray:
        """Return the vector of ``word``. Raise KeyError if it and all its n-grams are unknown."""
        if isinstance(word, str) and self.vocabulary.find_spelling_index(word) is None:
            oov_vector = self._compute_oov_vector(word)
            if oov_vector is not None:
                return oov_vector
        return super().__getitem__(word)

    def _compute_oov_vector(self, word: str) -> np.ndarray | None:
        """Return the mean of an out-of-vocabulary word's known n-gram vectors, or None."""
        ngram_vectors = [vector for _, vector in self.pieces(word)]
        return np.mean(ngram_vectors, axis=0) if ngram_vectors else None

    def _find_ngram_rows(self, ngrams: list[str]) -> np.ndarray:
        """Return each n-gram's row in ``_ngram_vectors``, or -1."""
        return find_bucket_indices(self._used_buckets, hash_strings(ngrams) % self._bucket_count)

    def _look_up_vectors(self, words: list[str]) -> tuple[np.ndarray, np.ndarray]:
        """Return the vectors of ``words``, (n, dim), and a mask of those with a vector, (n,)."""
        matrix, is_known = super()._look_up_vectors(words)
        unknown_indices = np.flatnonzero(~is_known)
        ngrams = [extract_character_ngrams(words[i], *self._ngram_lengths) for i in unknown_indices]
        rows = self._find_ngram_rows(list(chain.from_iterable(ngrams)))
        word_indices = unknown_indices.repeat(list(map(len, ngrams)))[rows >= 0]
        ngram_counts = np.bincount(word_indices, minlength=len(words))
        weights = (1 / ngram_counts[word_indices]).astype(np.float32)
        shape = (len(words), len(self._used_buckets))
        averaging_matrix = csr_array((weights, (word_indices, rows[rows >= 0])), shape)
        return matrix + averaging_matrix @ self._ngram_vectors, is_known | (ngram_counts > 0)

    def _apply_rotation(self, rotation: np.ndarray) -> "SubwordVectors":
        """Return a copy whose word and n-gram vectors are multiplied by ``rotation``."""
        return SubwordVectors(
            self.vocabulary,
            self.matrix @ rotation,
            self._ngram_lengths,
            self._bucket_count,
            self._used_buckets,
            self._ngram_vectors @ rotation.astype(np.float32),
        )
