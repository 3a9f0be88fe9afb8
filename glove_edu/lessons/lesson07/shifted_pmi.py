"""Data for testing that negative sampling factorizes shifted PMI (Levy and Goldberg, 2014)."""

import numpy as np
from scipy.sparse import coo_array

from glove_edu.counts.windows import compute_cooccurrence_matrix, pad_documents
from glove_edu.models.word2vec.model import Word2Vec
from glove_edu.models.word2vec.negative_sampling import NegativeSampler
from glove_edu.models.word2vec.windows import compute_dynamic_window_probabilities
from glove_edu.text.corpus import Corpus

_SAMPLE_SIZE = 3000


def sample_shifted_pmi_and_scores(
    model: Word2Vec, corpus: Corpus
) -> dict[str, tuple[np.ndarray, np.ndarray]]:
    """Return the shifted PMI and the model's dot product for random (word, context) pairs.

    The shifted PMI is log(X_ij / (X_i Q_j k)), where Q is the noise distribution and k is the
    number of negative samples.

    Parameters
    ----------
    model : Word2Vec
        A skip-gram model fitted with negative sampling and without subsampling.
    corpus : Corpus
        The corpus on which ``model`` was fitted.

    Returns
    -------
    dict of str to (ndarray, ndarray)
        For the keys "counts below 10" and "counts above 100", the shifted PMI and the dot product
        of 3,000 pairs sampled with replacement from that range of co-occurrence counts.
    """
    X = _count_expected_pairs(corpus, model.window)
    noise_distribution = NegativeSampler(corpus.vocabulary.counts).Q
    chance_counts = X.sum(axis=1)[X.row] * noise_distribution[X.col]
    shifted_pmi = np.log(X.data / chance_counts / model.negative)

    masks = {"counts below 10": X.data < 10, "counts above 100": X.data > 100}
    samples = {}
    for name, mask in masks.items():
        indices = np.random.default_rng(0).choice(np.flatnonzero(mask), _SAMPLE_SIZE)
        scores = np.vecdot(model.W_[X.row[indices]], model.W_tilde_[X.col[indices]])
        samples[name] = (shifted_pmi[indices], scores)
    return samples


def _count_expected_pairs(corpus: Corpus, window: int) -> coo_array:
    """Return the (V, V) co-occurrence counts expected under word2vec's dynamic ``window``."""
    word_counts = corpus.vocabulary.counts
    offset_weights = compute_dynamic_window_probabilities(window)[0, : 2 * window + 1].astype(float)
    padded_ids = pad_documents(corpus.ids, corpus.offsets, window, len(word_counts))
    return compute_cooccurrence_matrix(padded_ids, word_counts, offset_weights).tocoo()
