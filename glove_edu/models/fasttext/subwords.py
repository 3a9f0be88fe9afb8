"""fastText's subword embeddings (Bojanowski et al. 2017).

Each character n-gram g has a vector z_g, and the whole word is one more n-gram. If G_i is the set
of these for word i, then

    w_i = the mean of z_g over the g in G_i.

For all words, that is W = subword_matrix @ Z. The rest of the model is word2vec.
"""

from dataclasses import KW_ONLY, dataclass, field
from functools import partial
from typing import Any, Self

import numpy as np
from scipy.sparse import csr_array

from glove_edu.counts.matrix import check_corpus
from glove_edu.models.fasttext.features import FeatureExtractor
from glove_edu.models.fasttext.subword_vectors import SubwordVectors
from glove_edu.models.neural.gradients import BatchGradients, Minibatch, compute_batch_gradients
from glove_edu.models.neural.scatter import find_unique_ids, scatter_add_gradients
from glove_edu.models.word2vec.model import Word2Vec
from glove_edu.models.word2vec.tuning import create_subword_config
from glove_edu.support.validation import MAX_NGRAM, check_integer
from glove_edu.text.corpus import Corpus
from glove_edu.text.encoder import encode_texts


def compute_subword_gradients(
    subword_matrix: csr_array, Z: np.ndarray, W_tilde: np.ndarray, batch: Minibatch
) -> BatchGradients:
    """Run `compute_batch_gradients` on W = subword_matrix @ Z, and backpropagate to Z.

    Only the rows of W that ``batch`` uses are computed.

    Parameters
    ----------
    subword_matrix : csr_array of shape (V, len(Z))
        Averages the n-grams of each word.
    Z : ndarray of shape (V + used bucket count, dim)
    W_tilde : ndarray of shape (output_count, dim)
    batch : Minibatch
    """
    inputs = batch.input_matrix
    word_ids, local_ids = find_unique_ids(inputs.indices, subword_matrix.shape[0])
    local_subwords = subword_matrix[word_ids]
    local_W = local_subwords @ Z
    local_shape = (inputs.shape[0], len(word_ids))
    local_inputs = csr_array((inputs.data, local_ids, inputs.indptr), local_shape)
    result = compute_batch_gradients(local_W, W_tilde, batch._replace(input_matrix=local_inputs))
    Z_gradient = scatter_add_gradients(local_subwords, result.input_gradient.values)
    return result._replace(input_gradient=Z_gradient)


@dataclass(eq=False, repr=False)
class FastText(Word2Vec):
    """`Word2Vec` in which a word's vector is the mean of its character n-gram vectors.

    It takes all parameters of `Word2Vec`. The default ``sample`` is 1e-4 and ``learning_rate`` 1.

    Parameters
    ----------
    min_n, max_n : int
        The minimum and maximum length of the character n-grams of ``<word>``.
    buckets : int
        The number of hash buckets for n-grams. Only the buckets in use take memory.

    Attributes
    ----------
    vectors_ : SubwordVectors
        Supports out-of-vocabulary words. To preserve that, save the model, not only its vectors.
    buckets_ : ndarray
        The sorted buckets in use.
    W_ : ndarray of shape (V + len(buckets_), dim)
        Z: a row for each word, and then one for each of ``buckets_``.

    Examples
    --------
    >>> import glove_edu as ge
    >>> FastText(dim=2).fit(ge.datasets.load_corpus("toy")).vectors_["enjoying"].shape
    (2,)
    """

    _: KW_ONLY
    min_n: int = 3
    max_n: int = 6
    buckets: int = 2_000_000
    sample: float = 1e-4
    learning_rate: float = 1.0

    vectors_: SubwordVectors = field(init=False)
    _saved_arrays = (*Word2Vec._saved_arrays, "buckets_")
    _samples_per_chunk = 24

    def fit(self, X: Corpus, y: None = None) -> Self:
        """Train on the corpus ``X``, and return the model. ``y`` is ignored.

        Raises
        ------
        ValueError
            If a hyperparameter or ``X`` is invalid, or if training diverges.
        """
        self._validate_hyperparameters()
        check_corpus("X", X)
        check_integer("max_n", self.max_n, self.min_n, MAX_NGRAM)
        extractor = FeatureExtractor(1, (self.min_n, self.max_n), self.buckets)
        one_word_texts = encode_texts([word] for word in X.vocabulary)
        subword_matrix, used_buckets = extractor.create_feature_matrix(one_word_texts, X.vocabulary)
        total_tokens = len(X) * self._resolve_epochs(X)
        config = create_subword_config(len(X.vocabulary), len(used_buckets), total_tokens)
        self._fit_embeddings(X, config, partial(compute_subword_gradients, subword_matrix))
        self.buckets_ = used_buckets
        self.vectors_ = self._create_vectors(subword_matrix @ self.W_)
        self._record_settings()
        return self

    def _restore_state(self, header: dict[str, Any], matrix: np.ndarray) -> None:
        """Also attach the n-gram vectors to ``vectors_``."""
        super()._restore_state(header, matrix)
        self.vectors_ = self._create_vectors(matrix)

    def _create_vectors(self, matrix: np.ndarray) -> SubwordVectors:
        """Combine the word vectors ``matrix``, (V, dim), with the n-gram rows of ``W_``."""
        ngram_lengths = self.min_n, self.max_n
        ngram_vectors = self.W_[len(matrix) :]
        return SubwordVectors(
            self.vocabulary_, matrix, ngram_lengths, self.buckets, self.buckets_, ngram_vectors
        )
