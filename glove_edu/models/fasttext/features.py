"""fastText's features of a text: a bag of words, hashed word n-grams and character n-grams."""

from dataclasses import dataclass
from itertools import chain

import numpy as np
from scipy.sparse import csr_array

from glove_edu.models.fasttext.hashing import (
    extract_character_ngrams,
    find_bucket_indices,
    hash_strings,
    hash_word_ngrams,
)
from glove_edu.text.encoder import EncodedTexts
from glove_edu.text.vocabulary import Vocabulary


@dataclass(frozen=True)
class FeatureExtractor:
    """Maps texts to feature ids: first the words of a vocabulary, then the hash buckets in use.

    Parameters
    ----------
    word_ngrams : int
        The maximum length of word n-grams. 1 means words only.
    char_ngrams : (min_n, max_n) or None
        The lengths of character n-grams.
    bucket_count : int
        The modulus of the n-gram hashes.
    """

    word_ngrams: int
    char_ngrams: tuple[int, int] | None
    bucket_count: int

    def create_feature_matrix(
        self, texts: EncodedTexts, vocabulary: Vocabulary, used_buckets: np.ndarray | None = None
    ) -> tuple[csr_array, np.ndarray]:
        """Return the matrix that averages the feature embeddings of each text.

        An unknown feature counts as a zero vector. So a text of mostly unknown words has a short
        mean vector, and a prediction with low confidence.

        Parameters
        ----------
        texts : EncodedTexts
        vocabulary : Vocabulary
        used_buckets : ndarray, optional
            The sorted buckets that have an embedding. The default, for training, is all buckets
            that occur in ``texts``.

        Returns
        -------
        feature_matrix : csr_array of shape (text_count, len(vocabulary) + len(used_buckets))
            Each feature's count, divided by the text's total number of features.
        used_buckets : ndarray
        """
        char_ngram_words, char_buckets = self._hash_character_ngrams(texts.words)
        word_ngram_texts, word_buckets = self._hash_word_ngrams(texts)
        used_buckets, ngram_features = _map_buckets_to_features(
            np.concatenate([char_buckets, word_buckets]), used_buckets, len(vocabulary)
        )
        char_ngram_features, word_ngram_features = np.split(ngram_features, [len(char_buckets)])
        text_count = len(texts.offsets) - 1
        word_count = len(texts.words)
        feature_count = len(vocabulary) + len(used_buckets)

        # Each distinct word contributes itself and its character n-grams.
        word_ids = np.concatenate([np.arange(word_count), char_ngram_words])
        feature_ids = np.concatenate([vocabulary.get_indices(texts.words), char_ngram_features])
        features_by_word = _count_pairs(word_ids, feature_ids, (word_count, feature_count))
        ones = np.ones(len(texts.ids), np.float32)
        words_by_text = csr_array((ones, texts.ids, texts.offsets), (text_count, word_count))
        matrix = words_by_text @ features_by_word
        matrix += _count_pairs(word_ngram_texts, word_ngram_features, matrix.shape)

        totals = words_by_text @ np.bincount(word_ids, minlength=word_count)
        totals += np.bincount(word_ngram_texts, minlength=text_count)
        matrix.data /= np.repeat(totals, np.diff(matrix.indptr))
        return matrix, used_buckets

    def get_feature_names(
        self, text: EncodedTexts, vocabulary: Vocabulary, used_buckets: np.ndarray
    ) -> dict[int, str]:
        """Return the known features of one ``text`` by id. Character n-grams are in brackets."""
        ngram_names = []
        if self.char_ngrams:
            for word in text.words:
                ngrams = extract_character_ngrams(word, *self.char_ngrams)
                ngram_names += [f"[{ngram}]" for ngram in ngrams]
        tokens = [text.words[word_id] for word_id in text.ids]
        for n in range(2, self.word_ngrams + 1):
            ngram_names += [" ".join(tokens[i : i + n]) for i in range(len(tokens) - n + 1)]

        _, char_buckets = self._hash_character_ngrams(text.words)
        _, word_buckets = self._hash_word_ngrams(text)
        buckets = np.concatenate([char_buckets, word_buckets])
        _, feature_ids = _map_buckets_to_features(buckets, used_buckets, len(vocabulary))
        names = dict(zip(feature_ids.tolist(), ngram_names, strict=True))
        names.pop(-1, None)
        return names | {vocabulary[word]: word for word in text.words if word in vocabulary}

    def _hash_character_ngrams(self, words: list[str]) -> tuple[np.ndarray, np.ndarray]:
        """Return the index in ``words``, and the bucket, of every character n-gram."""
        if not self.char_ngrams:
            return np.empty(0, int), np.empty(0, np.uint32)
        ngrams_by_word = [extract_character_ngrams(word, *self.char_ngrams) for word in words]
        word_indices = np.repeat(np.arange(len(words)), list(map(len, ngrams_by_word)))
        hashes = hash_strings(list(chain.from_iterable(ngrams_by_word)))
        return word_indices, hashes % self.bucket_count

    def _hash_word_ngrams(self, texts: EncodedTexts) -> tuple[np.ndarray, np.ndarray]:
        """Return the text index, and the bucket, of every word n-gram with n > 1, ordered by n."""
        text_indices = [np.empty(0, int)]
        buckets = [np.empty(0, np.uint32)]
        if self.word_ngrams > 1:
            token_hashes = hash_strings(texts.words)[texts.ids]
            token_texts = np.repeat(np.arange(len(texts.offsets) - 1), np.diff(texts.offsets))
            for n in range(2, self.word_ngrams + 1):
                starts = np.flatnonzero(token_texts[: 1 - n] == token_texts[n - 1 :])  # in one text
                text_indices.append(token_texts[starts])
                hashes = hash_word_ngrams(token_hashes, n)[starts]
                buckets.append((hashes % self.bucket_count).astype(np.uint32))
        return np.concatenate(text_indices), np.concatenate(buckets)


def _map_buckets_to_features(
    buckets: np.ndarray, used_buckets: np.ndarray | None, first_feature_id: int
) -> tuple[np.ndarray, np.ndarray]:
    """Return ``used_buckets``, and the feature id of each of ``buckets``, or -1 if it is unused.

    If ``used_buckets`` is None, it becomes the sorted unique ``buckets``.
    """
    if used_buckets is None:
        used_buckets, indices = np.unique(buckets, return_inverse=True)
    else:
        indices = find_bucket_indices(used_buckets, buckets)
    return used_buckets, np.where(indices < 0, -1, indices + first_feature_id)


def _count_pairs(rows: np.ndarray, columns: np.ndarray, shape: tuple[int, int]) -> csr_array:
    """Return a float32 matrix that counts each (row, column) pair. Negative columns are skipped."""
    is_known = columns >= 0
    rows = rows[is_known].astype(np.int32)
    columns = columns[is_known].astype(np.int32)
    return csr_array((np.ones(len(rows), np.float32), (rows, columns)), shape)
