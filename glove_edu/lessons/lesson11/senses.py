"""Measuring how a transformer's contextual embeddings separate two senses of a word."""

from collections.abc import Sequence

import numpy as np

from glove_edu.datasets.minilm import TransformerLike
from glove_edu.vectors import normalize_rows


def compute_contextual_cosines(
    model: TransformerLike, word: str, sentences: Sequence[str], attend: bool = True
) -> np.ndarray:
    """Return the pairwise cosines between a word's hidden states in several sentences.

    Parameters
    ----------
    model : TransformerLike
        The transformer, or its stored results.
    word : str
        A token that occurs in every sentence. Its first occurrence is used.
    sentences : sequence of str
        The contexts to compare.
    attend : bool, default=True
        If False, each token attends only to itself.

    Returns
    -------
    ndarray of shape (n_layers + 1, n_sentences, n_sentences)
        The cosines at the input embeddings (index 0) and after each layer.
    """
    word_states = []
    for sentence in sentences:
        output = model.read(sentence, attend)
        word_states.append(output.states[:, output.tokens.index(word)])
    unit_states = normalize_rows(np.stack(word_states, axis=1))
    return unit_states @ unit_states.mT


def compute_sense_separation(
    model: TransformerLike, word: str, sentences: Sequence[str], layer: int, attend: bool = True
) -> float:
    """Return the mean within-sense cosine of a word minus its mean between-sense cosine.

    Parameters
    ----------
    model, word, attend
        As in `compute_contextual_cosines`.
    sentences : sequence of str
        The first half use one sense of ``word``, and the second half the other.
    layer : int
        The number of layers applied; 0 selects the input embeddings.
    """
    cosines = compute_contextual_cosines(model, word, sentences, attend)[layer]
    has_first_sense = np.arange(len(sentences)) < len(sentences) / 2
    same_sense = np.equal.outer(has_first_sense, has_first_sense)
    off_diagonal = ~np.eye(len(sentences), dtype=bool)
    return float(cosines[same_sense & off_diagonal].mean() - cosines[~same_sense].mean())
