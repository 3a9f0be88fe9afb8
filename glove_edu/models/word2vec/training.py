"""Training of skip-gram and CBOW, for `Word2Vec` and `FastText`.

for each epoch:                                        run_epochs
    subsample the corpus, and shuffle its chunks       ShuffledChunks
    for each minibatch of chunks:
        choose the inputs and the targets              create_skipgram_batch, create_cbow_batch
        compute the loss and the gradients             compute_batch_gradients
        update the rows that were used                 RowwiseAdaGrad
"""

from collections.abc import Callable
from functools import partial

import numpy as np

from glove_edu.models.neural.gradients import BatchGradients, Minibatch
from glove_edu.models.neural.optimizer import RowwiseAdaGrad
from glove_edu.models.neural.training import GradientTask, run_epochs
from glove_edu.models.word2vec.minibatches import (
    OutputLayer,
    create_cbow_batch,
    create_skipgram_batch,
)
from glove_edu.models.word2vec.subsampling import (
    compute_keep_probabilities,
    compute_subsampled_frequencies,
)
from glove_edu.models.word2vec.tuning import TuningConfig
from glove_edu.models.word2vec.windows import ShuffledChunks
from glove_edu.text.corpus import Corpus

GradientFunction = Callable[[np.ndarray, np.ndarray, Minibatch], BatchGradients]


def train_embeddings(
    corpus: Corpus,
    output_layer: OutputLayer,
    config: TuningConfig,
    compute_gradients: GradientFunction,
    *,
    architecture: str,
    dim: int,
    window: int,
    sample: float,
    epochs: int,
    learning_rate: float,
    seed: int,
    n_threads: int | None,
) -> tuple[np.ndarray, np.ndarray, list[float]]:
    """Train input and output embeddings on ``corpus``.

    Parameters
    ----------
    corpus : Corpus
    output_layer : NegativeSampler or HuffmanTree
    config : TuningConfig
    compute_gradients : callable
        `compute_batch_gradients`, or a function with its signature.
    architecture, dim, window, sample, epochs, learning_rate, seed, n_threads
        The hyperparameters of `Word2Vec`, with their defaults resolved.

    Returns
    -------
    W : ndarray of shape (V or len(config.input_accumulator), dim)
    W_tilde : ndarray of shape (V, dim), or (V - 1, dim) for a tree
    loss_history : list of float

    Raises
    ------
    ValueError
        If training diverges.
    """
    rng = np.random.default_rng(seed)
    is_cbow = architecture == "cbow"
    create_batch = create_cbow_batch if is_cbow else create_skipgram_batch
    keep_probabilities = compute_keep_probabilities(corpus.vocabulary.counts, sample)
    frequencies = compute_subsampled_frequencies(corpus.vocabulary.counts, sample)
    batch_size = config.compute_batch_size(len(corpus), dim, window)

    compute_accumulator = partial(
        config.compute_initial_accumulator,
        batch_size=batch_size,
        predictions_per_center=1 if is_cbow else window + 1,
    )
    input_accumulator = config.input_accumulator
    if input_accumulator is None:
        input_accumulator = compute_accumulator(frequencies)
    output_accumulator = compute_accumulator(output_layer.compute_output_frequencies(frequencies))
    # With output vectors near 0, CBOW first moves all words in one direction and converges slowly.
    output_norm = 0.5 if is_cbow else 0.1
    input_table = RowwiseAdaGrad(rng, dim, 0.05, input_accumulator, config.weight_decay)
    output_table = RowwiseAdaGrad(rng, dim, output_norm, output_accumulator, config.weight_decay)

    def run_task(epoch_chunks: ShuffledChunks, start: int, epoch_seed: int) -> BatchGradients:
        """Return the gradients of the minibatch that begins with chunk ``start``."""
        chunks, pair_weights = epoch_chunks[start : start + batch_size]
        if config.fixed_window:
            pair_weights = np.sign(pair_weights)
        batch_rng = np.random.default_rng([epoch_seed, start])  # independent of thread scheduling
        batch = create_batch(chunks, pair_weights, output_layer, batch_rng)
        return compute_gradients(input_table.vectors, output_table.vectors, batch)

    def create_epoch_tasks() -> list[GradientTask]:
        """Subsample and shuffle the corpus, and return a task for each minibatch."""
        epoch_chunks = ShuffledChunks(corpus, keep_probabilities, window, rng)
        epoch_seed = int(rng.integers(2**32))
        starts = range(0, len(epoch_chunks), batch_size)
        return [partial(run_task, epoch_chunks, start, epoch_seed) for start in starts]

    learning_rates = learning_rate * np.linspace(1, 0.25, epochs + 1)
    baseline_loss = compute_baseline_loss(corpus, frequencies, output_layer)
    loss_history = run_epochs(
        input_table, output_table, create_epoch_tasks, learning_rates, baseline_loss, n_threads
    )
    return input_table.vectors, output_table.vectors, loss_history


def compute_baseline_loss(
    corpus: Corpus, frequencies: np.ndarray, output_layer: OutputLayer
) -> float:
    """Return the mean loss per prediction if all scores are 0: log 2 per logistic term.

    ``frequencies``, of shape (V,), are the relative word frequencies after subsampling.
    """
    # The token of a one-token document has no context, so it is never a target.
    isolated_ids = corpus.ids[corpus.offsets[:-1][np.diff(corpus.offsets) == 1]]
    isolated_counts = np.bincount(isolated_ids, minlength=len(frequencies))
    target_frequencies = frequencies * (1 - isolated_counts / corpus.vocabulary.counts)
    target_frequencies /= target_frequencies.sum()
    return float(np.log(2) * output_layer.compute_output_frequencies(target_frequencies).sum())
