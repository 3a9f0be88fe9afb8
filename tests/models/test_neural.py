"""The Huffman tree, the optimizer and the epoch loop."""

import itertools

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.special import expit

from glove_edu.models.neural.gradients import BatchGradients, Minibatch, compute_batch_gradients
from glove_edu.models.neural.huffman import HuffmanTree
from glove_edu.models.neural.optimizer import RowwiseAdaGrad
from glove_edu.models.neural.scatter import RowGradient, create_one_hot_matrix
from glove_edu.models.neural.training import run_epochs
from tests.models.support import convert_to_dense


@pytest.mark.parametrize("inputs_per_target", [1, 3])
def test_grouped_paths_match_naive_tree_traversal(inputs_per_target):
    rng = np.random.default_rng(0)
    leaf_count = 300
    tree = HuffmanTree(10_000 // np.arange(1, leaf_count + 1))
    targets = rng.integers(leaf_count, size=512)
    W = rng.normal(size=(50, 3))
    W_tilde = rng.normal(size=(leaf_count - 1, 3))
    input_ids = rng.integers(len(W), size=(len(targets), inputs_per_target))
    weights = rng.random(input_ids.shape)

    parents = {child: (node, label) for (node, label), child in np.ndenumerate(tree.children)}
    expected_loss = 0
    expected_dW = np.zeros_like(W)
    expected_dW_tilde = np.zeros_like(W_tilde)
    for (n, k), i in np.ndenumerate(input_ids):
        child = targets[n]
        while child in parents:
            node, label = parents[child]
            probability = expit(W[i] @ W_tilde[node])
            expected_loss -= weights[n, k] * np.log(probability if label else 1 - probability)
            expected_dW[i] += weights[n, k] * (probability - label) * W_tilde[node]
            expected_dW_tilde[node] += weights[n, k] * (probability - label) * W[i]
            child = leaf_count + node

    order, target_groups = tree.create_target_groups(targets, weights)
    assert len(target_groups) > 2
    input_matrix = create_one_hot_matrix(input_ids[order].ravel(), len(W))
    batch = Minibatch(input_matrix, target_groups, 1, is_one_hot=True)
    loss, dW, dW_tilde, _ = compute_batch_gradients(W, W_tilde, batch)
    assert loss == pytest.approx(expected_loss)
    np.testing.assert_allclose(convert_to_dense(dW, W), expected_dW, atol=1e-9)
    np.testing.assert_allclose(convert_to_dense(dW_tilde, W_tilde), expected_dW_tilde, atol=1e-9)


@given(st.lists(st.integers(1, 1000), min_size=2, max_size=6))
def test_huffman_tree_is_optimal_and_its_probabilities_sum_to_one(counts):
    rng = np.random.default_rng(0)
    tree = HuffmanTree(np.array(counts))
    V = len(counts)
    probabilities = tree.compute_probabilities(rng.normal(size=(4, 3)), rng.normal(size=(V - 1, 3)))
    np.testing.assert_allclose(probabilities.sum(axis=1), 1)
    optimal_cost = min(
        np.dot(sorted(counts, reverse=True), depths)
        for depths in itertools.combinations_with_replacement(range(1, V), V)
        if sum(2.0**-depth for depth in depths) <= 1  # Kraft's inequality
    )
    assert tree.depths @ counts == optimal_cost


def test_update_is_adagrad_with_weight_decay_scaled_by_the_initial_accumulator():
    rng = np.random.default_rng(0)
    initial_accumulator = np.array([1, 4, 9.0])
    table = RowwiseAdaGrad(rng, 4, 1, initial_accumulator, weight_decay=0.1)
    rows = np.array([0, 2])
    gradients = rng.normal(size=(2, 4)).astype(np.float32)
    expected = table.vectors.copy()
    for row, gradient in zip(rows, gradients, strict=True):
        accumulator = initial_accumulator[row] + gradient @ gradient / 50
        decay = 0.1 * initial_accumulator[row] ** 0.5
        expected[row] -= 0.5 * (gradient + decay * expected[row]) / accumulator**0.5
    table.update_rows(rows, gradients, learning_rate=0.5)
    np.testing.assert_allclose(table.vectors, expected, rtol=1e-5)


def run_two_epochs(tasks, n_threads=1):
    tables = [RowwiseAdaGrad(np.random.default_rng(0), 2, 1, np.ones(1)) for _ in range(2)]
    return run_epochs(*tables, lambda: tasks, np.ones(3), baseline_loss=1, n_threads=n_threads)


def create_task(loss):
    def create_gradient():
        return RowGradient(np.arange(1), np.ones((1, 2), np.float32))

    return lambda: BatchGradients(loss, create_gradient(), create_gradient(), 1)


@pytest.mark.parametrize("error", [MemoryError, KeyboardInterrupt])
@pytest.mark.parametrize("n_threads", [1, 4])
def test_exception_in_a_task_propagates(n_threads, error):
    def raise_error():
        raise error

    with pytest.raises(error):
        run_two_epochs([create_task(1)] * 5 + [raise_error] + [create_task(1)] * 5, n_threads)


@pytest.mark.parametrize(("loss", "epoch"), [(np.nan, 1), (np.inf, 1), (2, 2)])
def test_non_finite_loss_raises_at_once_and_high_loss_at_the_end(loss, epoch):
    with pytest.raises(ValueError, match=f"diverged in epoch {epoch}: the loss is {loss}"):
        run_two_epochs([create_task(loss)])
