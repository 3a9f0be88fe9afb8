"""Negative sampling: logistic regression of the observed word j against k noise words n.

    loss = -log σ(h · w̃_j) - Σ_n log σ(-h · w̃_n)

The noise distribution Q is the unigram distribution to the power 3/4. For speed, skip-gram shares
negative samples within a chunk, and CBOW uses in-batch negatives. Both are weighted so that the
expected loss is the one above.
"""

import numpy as np
from numpy.random import Generator

from glove_edu.models.neural.gradients import TargetGroups
from glove_edu.models.word2vec.subsampling import compute_subsampled_frequencies
from glove_edu.models.word2vec.windows import CHUNK_SIZE

GROUPS_PER_BLOCK = 128  # chosen to fit in the CPU cache


class NegativeSampler:
    """The output layer of negative sampling. Word j has row j of W_tilde.

    Parameters
    ----------
    counts : ndarray of shape (V,)
        The word frequencies.
    negative : int
        k, the total weight of the negative samples of each prediction.
    sample : float
        The subsampling threshold, which determines the distribution of in-batch negatives.
    samples_per_chunk : int
        The number of negative samples that a skip-gram chunk shares.

    Attributes
    ----------
    Q : ndarray of shape (V,)
        The noise distribution.
    unigram_table : ndarray
        Word ids, each repeated in proportion to Q. Indexing it is faster than ``rng.choice``.
    importance_weights : ndarray of shape (V,)
        Q divided by each word's relative frequency after subsampling.
    """

    def __init__(
        self, counts: np.ndarray, negative: int = 5, sample: float = 0, samples_per_chunk: int = 12
    ) -> None:
        self.V = len(counts)
        self.negative = negative
        self.samples_per_chunk = samples_per_chunk
        self.Q = counts**0.75 / np.sum(counts**0.75)
        frequencies = compute_subsampled_frequencies(counts, sample)
        self.importance_weights = (self.Q / frequencies).astype(np.float32)
        table_size = max(1 << 16, 8 * self.V)
        repeats = np.diff(np.round(np.cumsum(self.Q) * table_size).astype(int), prepend=0)
        self.unigram_table = np.repeat(np.arange(self.V, dtype=np.int32), repeats)

    def create_skipgram_groups(
        self, chunks: np.ndarray, pair_weights: np.ndarray, rng: Generator
    ) -> list[TargetGroups]:
        """Return one group per chunk, in which the centers score its tokens and shared negatives.

        Parameters
        ----------
        chunks : ndarray of shape (chunk_count, span)
        pair_weights : ndarray of shape (chunk_count, CHUNK_SIZE, span)
            See `ShuffledChunks`.
        rng : Generator
        """
        chunk_count, span = chunks.shape
        draws = rng.integers(len(self.unigram_table), size=(chunk_count, self.samples_per_chunk))
        output_ids = np.hstack([chunks, self.unigram_table.take(draws)])
        # Each negative has the weight -k / samples_per_chunk × the center's total pair weight.
        # A matrix product is the fastest way to sum and to broadcast that.
        scale = -self.negative / self.samples_per_chunk
        scales = np.full((span, self.samples_per_chunk), scale, pair_weights.dtype)
        return _split_groups(output_ids, np.dstack([pair_weights, pair_weights @ scales]))

    def create_target_groups(
        self, targets: np.ndarray, weights: np.ndarray, rng: Generator
    ) -> tuple[np.ndarray, list[TargetGroups]]:
        """Return random groups of CBOW targets, in which each is a negative for the others.

        These in-batch negatives require no extra lookups. They follow the subsampled frequencies,
        not Q, so they are importance-weighted. For a group of three, with
        c = k / 2 × ``importance_weights``, the signed weights are:

                         target 0   target 1   target 2
            window 0         1        -c_1       -c_2
            window 1       -c_0         1        -c_2
            window 2       -c_0       -c_1         1

        Parameters
        ----------
        targets : ndarray of shape (n,)
            Word ids. n is a multiple of CHUNK_SIZE, which is the group size.
        weights : ndarray of shape (n, 1)
            The loss weight of each prediction.
        rng : Generator

        Returns
        -------
        order : ndarray of shape (n,)
            The permutation of the targets that the hidden vectors must follow.
        target_groups : list of TargetGroups
        """
        groups = rng.permutation(len(targets)).reshape(-1, CHUNK_SIZE)
        output_ids = targets.take(groups)
        positives = np.eye(CHUNK_SIZE, dtype=weights.dtype)
        importance = self.importance_weights.take(output_ids)[:, None, :]
        negatives = -(1 - positives) * self.negative / (CHUNK_SIZE - 1) * importance
        signed_weights = weights.take(groups, 0) * (positives + negatives)
        return groups.ravel(), _split_groups(output_ids, signed_weights)

    def compute_output_frequencies(self, target_frequencies: np.ndarray) -> np.ndarray:
        """Return how often each word is scored, given how often it is the target. Both are (V,)."""
        return target_frequencies + self.negative * self.Q * target_frequencies.sum()


def _split_groups(output_ids: np.ndarray, signed_weights: np.ndarray) -> list[TargetGroups]:
    """Split the fields of a `TargetGroups` into blocks of `GROUPS_PER_BLOCK` groups."""
    blocks = []
    for start in range(0, len(output_ids), GROUPS_PER_BLOCK):
        stop = start + GROUPS_PER_BLOCK
        blocks.append(TargetGroups(output_ids[start:stop], signed_weights[start:stop]))
    return blocks
