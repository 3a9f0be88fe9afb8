"""The epoch loop of word2vec and fastText: synchronous, deterministic minibatch training.

In each step, the threads first compute the gradients of several minibatches, which only reads the
tables. Then they update disjoint shards of the rows. Unlike Hogwild, this has no data races, so
the result does not depend on the number of threads.
"""

import math
from collections.abc import Callable
from functools import partial

import numpy as np

from glove_edu.models.divergence import check_divergence
from glove_edu.models.neural.gradients import BatchGradients
from glove_edu.models.neural.optimizer import RowwiseAdaGrad
from glove_edu.support.progress import create_progress_bar
from glove_edu.support.threads import open_thread_pool, run_concurrently

BATCHES_PER_STEP = 2  # minibatches whose gradients are computed from the same parameters

GradientTask = Callable[[], BatchGradients]  # computes the gradients of one minibatch


def run_epochs(
    input_table: RowwiseAdaGrad,
    output_table: RowwiseAdaGrad,
    create_epoch_tasks: Callable[[], list[GradientTask]],
    learning_rates: np.ndarray,
    baseline_loss: float,
    n_threads: int | None,
) -> list[float]:
    """Train both tables in place, and return each epoch's mean loss per prediction.

    Parameters
    ----------
    input_table, output_table : RowwiseAdaGrad
        W and W_tilde.
    create_epoch_tasks : callable
        Called once per epoch. Returns a task for each minibatch.
    learning_rates : ndarray of shape (epochs + 1,)
        The learning rate at each epoch boundary. It is interpolated linearly between them.
    baseline_loss : float
        The mean loss of a model whose scores are all 0.
    n_threads : int or None

    Raises
    ------
    ValueError
        If training diverges.
    """

    def update_shard(results: list[BatchGradients], learning_rate: float, shard: int) -> None:
        """Apply one step's gradients to ``shard`` (0 or 1) of both tables."""
        input_gradients = [result.input_gradient for result in results]
        output_gradients = [result.output_gradient for result in results]
        input_table.update_shard(input_gradients, learning_rate, shard)
        output_table.update_shard(output_gradients, learning_rate, shard)

    epochs = len(learning_rates) - 1
    loss_history = []
    with open_thread_pool(n_threads) as parallel:
        for epoch in create_progress_bar(range(epochs), "training", unit=" epochs"):
            tasks = create_epoch_tasks()
            total_loss = 0.0
            prediction_count = 0.0
            for start in range(0, len(tasks), BATCHES_PER_STEP):
                results = run_concurrently(parallel, tasks[start : start + BATCHES_PER_STEP])
                progress = epoch + start / len(tasks)
                learning_rate = float(np.interp(progress, range(epochs + 1), learning_rates))
                updates = [partial(update_shard, results, learning_rate, shard) for shard in (0, 1)]
                run_concurrently(parallel, updates)
                total_loss += sum(result.loss for result in results)
                prediction_count += sum(result.prediction_count for result in results)
            loss = float(total_loss / max(prediction_count, 1e-9))
            baseline = baseline_loss if epoch + 1 == epochs else math.inf
            check_divergence(loss, epoch + 1, "Lower learning_rate.", baseline)
            loss_history.append(loss)
    return loss_history
