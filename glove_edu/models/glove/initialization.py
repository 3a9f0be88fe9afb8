"""The state in which GloVe training starts: random, resumed, or adapted from pretrained vectors."""

import zlib
from dataclasses import dataclass, field

import numpy as np
from scipy.sparse import csr_array

from glove_edu.counts.matrix import Cooccurrences, ppmi
from glove_edu.formats.migration import list_legacy_fingerprint_inputs
from glove_edu.models.glove.objective import Parameters
from glove_edu.text.vocabulary import Vocabulary
from glove_edu.vectors import WordVectors, normalize_rows


@dataclass
class TrainingState:
    """A checkpoint: everything that is required to continue training.

    Attributes
    ----------
    vocabulary : Vocabulary
        The words of ``params``. After adaptation, a superset of the words of the counts.
    params : Parameters
    loss_history : list of float
        The loss after each completed epoch.
    accumulators : Parameters or None
        AdaGrad's sums of squared gradients.
    anchors : ndarray of shape (2, words of the counts, dim) or None
        W and W~ before adaptation.
    legacy_ridge : bool
        Whether the default ridge is `migration.compute_legacy_ridge`.
    """

    vocabulary: Vocabulary
    params: Parameters
    loss_history: list[float] = field(default_factory=list)
    accumulators: Parameters | None = None
    anchors: np.ndarray | None = None
    legacy_ridge: bool = False

    def create_vectors(self) -> WordVectors:
        """Return the word vectors W + W~."""
        return WordVectors(self.vocabulary, self.params.W + self.params.W_tilde)


def create_random_state(vocabulary: Vocabulary, dim: int, seed: int) -> TrainingState:
    """Return a state with small Gaussian vectors and zero biases."""
    rng = np.random.default_rng(seed)
    W, W_tilde = 0.03 * rng.standard_normal((2, len(vocabulary), dim), np.float32)
    b, b_tilde = np.zeros((2, len(vocabulary)), np.float32)
    return TrainingState(vocabulary, Parameters(W, W_tilde, b, b_tilde))


def split_vectors(vectors: WordVectors) -> Parameters:
    """Return parameters with W = W~ = ``vectors`` / 2 and zero biases. The arrays are shared."""
    halves = vectors.matrix / 2
    biases = np.zeros(len(vectors), np.float32)
    return Parameters(halves, halves, biases, biases)


def create_adapted_state(
    pretrained_vocabulary: Vocabulary, pretrained: Parameters, counts: Cooccurrences
) -> TrainingState:
    """Return a state for fine-tuning a copy of ``pretrained`` on ``counts``, with anchors.

    The words that only ``counts`` has are appended to ``pretrained_vocabulary``.

    Raises
    ------
    ValueError
        If the two vocabularies are disjoint.
    """
    pretrained_rows = pretrained_vocabulary.get_indices(counts.vocabulary)
    shared_ids = np.flatnonzero(pretrained_rows >= 0)
    new_ids = np.flatnonzero(pretrained_rows < 0)
    if not len(shared_ids):
        raise ValueError(
            "init and counts share no word. Check that both use the same case and tokenizer, or "
            "train without init."
        )
    words = pretrained_vocabulary.words + [counts.vocabulary.words[i] for i in new_ids]
    word_counts = np.concatenate([pretrained_vocabulary.counts, counts.vocabulary.counts[new_ids]])
    vocabulary = Vocabulary(words, word_counts)

    associations = ppmi(counts.matrix)[new_ids][:, shared_ids]
    shared_rows = pretrained_rows[shared_ids]
    new_W = _initialize_new_vectors(associations, pretrained.W[shared_rows])
    new_W_tilde = _initialize_new_vectors(associations, pretrained.W_tilde[shared_rows])
    params = Parameters(
        W=np.vstack([pretrained.W, new_W]),
        W_tilde=np.vstack([pretrained.W_tilde, new_W_tilde]),
        b=np.pad(pretrained.b, (0, len(new_ids))),
        b_tilde=np.pad(pretrained.b_tilde, (0, len(new_ids))),
    )
    anchors = np.stack([params.W, params.W_tilde])[:, vocabulary.get_indices(counts.vocabulary)]
    return TrainingState(vocabulary, params, anchors=anchors)


def _initialize_new_vectors(associations: csr_array, known_vectors: np.ndarray) -> np.ndarray:
    """Return PPMI-weighted means of the centered known vectors, scaled to their median norm.

    Parameters
    ----------
    associations : csr_array of shape (new_count, known_count)
        The PPMI of each new word with each known word.
    known_vectors : ndarray of shape (known_count, dim)

    Returns
    -------
    ndarray of shape (new_count, dim)
        The mean of ``known_vectors`` is added back.
    """
    mean = known_vectors.mean(axis=0)
    centered = known_vectors - mean
    median_norm = np.median(np.linalg.norm(centered, axis=1))
    return mean + median_norm * normalize_rows(associations @ centered)


def pack_accumulators(accumulators: Parameters | None) -> np.ndarray:
    """Return AdaGrad's ``accumulators`` in their stored layout, or an empty array for None.

    The shape is (2, V, dim + 2), with rows (w, b, 1) for words and (w~, 1, b~) for contexts.
    """
    if accumulators is None:
        return np.empty(0, np.float32)
    W, W_tilde, b, b_tilde = accumulators
    ones = np.ones_like(b)
    return np.array([np.column_stack([W, b, ones]), np.column_stack([W_tilde, ones, b_tilde])])


def unpack_accumulators(packed: np.ndarray) -> Parameters | None:
    """Invert `pack_accumulators`. The result shares no memory with ``packed``."""
    if not packed.size:
        return None
    words, contexts = packed
    views = words[:, :-2], contexts[:, :-2], words[:, -2], contexts[:, -1]
    return Parameters(*map(np.copy, views))


def compute_fingerprint(counts: Cooccurrences) -> int:
    """Return a checksum of ``counts`` that does not depend on their string or index types."""
    return _compute_crc32(counts.matrix, list(map(str, counts.vocabulary.words)), np.int32)


def matches_fingerprint(counts: Cooccurrences, fingerprint: int) -> bool:
    """Return whether this or an earlier version computed ``fingerprint`` from equal counts."""
    if compute_fingerprint(counts) == fingerprint:
        return True
    return any(
        _compute_crc32(counts.matrix, words, index_dtype) == fingerprint
        for words, index_dtype in list_legacy_fingerprint_inputs(counts.vocabulary.words)
    )


def _compute_crc32(X: csr_array, words: list[str], index_dtype: type) -> int:
    """Return the CRC-32 of ``ascii(words)``, the indices of X as ``index_dtype``, and X.data."""
    checksum = zlib.crc32(ascii(words).encode())
    for indices in X.indptr, X.indices:
        for block in np.array_split(indices, 64):  # bounds the memory of the conversion
            checksum = zlib.crc32(block.astype(index_dtype).data, checksum)
    return zlib.crc32(np.ascontiguousarray(X.data).data, checksum)
