"""word2vec's internal hyperparameters: batch size and initial accumulators. All are empirical."""

from typing import NamedTuple

import numpy as np

from glove_edu.models.neural.training import BATCHES_PER_STEP
from glove_edu.models.word2vec.windows import CHUNK_SIZE


class TuningConfig(NamedTuple):
    """The internal hyperparameters of one variant of word2vec.

    Attributes
    ----------
    min_batch_count : int
        The minibatches per epoch that a small corpus is split into, so that it gets enough steps.
    min_accumulator : float
        The initial accumulator of the rarest rows, for one prediction per center.
    accumulator_scale : float
        How fast the initial accumulator grows with a row's frequency. Without it, the summed
        gradients of a frequent row would overshoot.
    weight_decay : float
        See `RowwiseAdaGrad`.
    fixed_window : bool
        Use the full window for every center, instead of a dynamic window.
    input_accumulator : ndarray of shape (input_count,) or None
        The initial accumulators of an input table whose rows are not only words.
    """

    min_batch_count: int = 200
    min_accumulator: float = 0.3
    accumulator_scale: float = 0.1
    weight_decay: float = 0
    fixed_window: bool = False
    input_accumulator: np.ndarray | None = None

    def compute_batch_size(self, token_count: int, dim: int, window: int) -> int:
        """Return the chunks per minibatch. A large ``dim * window`` lowers it, to bound memory."""
        max_size = 512 * min(1, 1000 / (dim * window))
        return int(np.clip(token_count // (CHUNK_SIZE * self.min_batch_count), 4, max_size))

    def compute_initial_accumulator(
        self, frequencies: np.ndarray, batch_size: int, predictions_per_center: int
    ) -> np.ndarray:
        """Return AdaGrad's initial accumulator for each row of a table.

        Parameters
        ----------
        frequencies : ndarray of shape (row_count,)
            The expected number of uses of each row, per prediction.
        batch_size : int
            The chunks per minibatch.
        predictions_per_center : int
            1 for CBOW, and the mean context size for skip-gram.
        """
        uses = self.accumulator_scale * BATCHES_PER_STEP * batch_size * CHUNK_SIZE * frequencies
        return predictions_per_center**2 * (self.min_accumulator + uses**2)


def create_word_config(token_count: int, architecture: str, loss: str) -> TuningConfig:
    """Return the configuration of `Word2Vec`. A small corpus gets larger initial steps."""

    def interpolate_by_corpus_size(
        at_zero: float, at_limit: float, token_limit: float = 15e6
    ) -> float:
        """Interpolate linearly in ``token_count``, which is clipped at ``token_limit``."""
        return float(np.interp(token_count, [0, token_limit], [at_zero, at_limit]))

    if architecture == "cbow" and loss == "hierarchical":
        return TuningConfig(
            min_batch_count=100,
            min_accumulator=interpolate_by_corpus_size(0.005, 0.3),
            accumulator_scale=interpolate_by_corpus_size(0.13, 0.2),
            weight_decay=0.008,
            fixed_window=True,
        )
    if loss == "hierarchical":
        return TuningConfig(
            min_batch_count=100,
            min_accumulator=interpolate_by_corpus_size(0.15, 0.3),
            accumulator_scale=interpolate_by_corpus_size(0.07, 0.1),
        )
    if architecture == "cbow":
        return TuningConfig(
            min_accumulator=interpolate_by_corpus_size(0.005, 0.3, token_limit=2.4e6)
        )
    return TuningConfig()


def create_subword_config(word_count: int, bucket_count: int, total_tokens: int) -> TuningConfig:
    """Return the configuration of `FastText`, whose input rows are words and then hash buckets.

    A word's own row gets much smaller steps than an n-gram's, so that it learns only what the
    n-grams cannot explain. A short run, with few ``total_tokens`` in all epochs, gets larger steps.
    """
    scale = np.clip(total_tokens / 80e6, 0.001, 1)
    accumulator = scale * np.repeat([100_000, 200], [word_count, bucket_count])
    return TuningConfig(input_accumulator=accumulator)
