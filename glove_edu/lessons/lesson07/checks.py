"""Exercise checks for lesson 07, word2vec. Each is named after its exercise."""

from typing import Any

import numpy as np
from scipy.special import log_expit, softmax

from glove_edu.course import Mistake, attempt, exercise, is_close
from glove_edu.models.neural.huffman import HuffmanTree


@exercise
def softmax_gradients(answer: Any) -> str:
    """Check ``answer(h, W_tilde, true)``: the cross-entropy gradients for h and for W_tilde."""
    rng = np.random.default_rng(7)
    h = rng.normal(size=3)
    W_tilde = rng.normal(size=(5, 3))
    target_id = 2
    actual = attempt(answer, h.copy(), W_tilde.copy(), target_id)
    expected_shapes = [h.shape, W_tilde.shape]
    if not isinstance(actual, tuple | list) or list(map(np.shape, actual)) != expected_shapes:
        raise Mistake("Return two arrays: one with the shape of h, then one with that of W_tilde.")

    h_gradient, W_tilde_gradient = actual
    errors = softmax(W_tilde @ h) - np.eye(len(W_tilde))[target_id]
    if is_close(h_gradient, -errors @ W_tilde):
        raise Mistake("Your signs are reversed. The error is the guess minus the truth.")
    if not is_close(h_gradient, errors @ W_tilde):
        raise Mistake("Take the softmax of the scores, and then subtract 1 at the true word.")
    if not is_close(W_tilde_gradient, np.outer(errors, h)):
        raise Mistake("The gradient for h is right. Row j of the other is error j, times h.")
    return "That is all the calculus that word2vec needs."


@exercise
def noise_contrast_loss(answer: Any) -> str:
    """Check ``answer(h, real, noise)``: the negative-sampling loss of one example.

    The starter code has two bugs: a minus sign outside the sigmoid, and a mean instead of a sum.
    """
    rng = np.random.default_rng(7)
    h = rng.normal(size=3)
    positive_vector = rng.normal(size=3)
    negative_vectors = rng.normal(size=(4, 3))
    actual = attempt(answer, h.copy(), positive_vector.copy(), negative_vectors.copy())

    positive_loss = -log_expit(positive_vector @ h)
    negative_losses = -log_expit(-negative_vectors @ h)
    wrong_sign_losses = log_expit(negative_vectors @ h)
    if is_close(actual, positive_loss + negative_losses.sum()):
        return "Every term is now a positive cost, and each noise word has a full vote."
    if is_close(actual, positive_loss + wrong_sign_losses.mean()):
        raise Mistake("It runs, but this loss can fall below zero. Find two bugs.")
    if is_close(actual, positive_loss + wrong_sign_losses.sum()):
        raise Mistake("The sum is right now. But the probability of a no is sigmoid(-score).")
    if is_close(actual, positive_loss + negative_losses.mean()):
        raise Mistake("The signs are right now. But a mean makes k noise words count as one.")
    raise Mistake("Return -log sigmoid(score) for the real word, plus the cost of each no.")


@exercise
def cbow_hidden(answer: Any) -> str:
    """Check ``answer(W, ids, here, window)``: the mean vector of the context of one position."""
    W = np.random.default_rng(7).normal(size=(9, 3))
    ids = np.array([4, 8, 1, 6, 1, 0, 7, 3])
    for center, window in [(3, 2), (4, 3), (1, 2), (0, 3), (7, 1)]:
        actual = attempt(answer, W.copy(), ids.copy(), center, window)
        offsets = np.arange(len(ids)) - center
        in_window = np.abs(offsets) <= window
        context_vectors = W[ids[in_window & (offsets != 0)]]
        if is_close(actual, context_vectors.mean(axis=0)):
            continue
        if np.shape(actual) != (3,):
            raise Mistake("Return one vector, as long as a row of W. Average with axis=0.")
        if is_close(actual, W[ids[in_window]].mean(axis=0)):
            raise Mistake("Your mean includes the centre word, which is the answer. Leave it out.")
        if is_close(actual, context_vectors.sum(axis=0)):
            raise Mistake("That is the sum. Divide by the number of neighbours.")
        if len(context_vectors) < 2 * window:
            raise Mistake("It fails near an end of the text, where there are fewer neighbours.")
        raise Mistake("Average W[ids[p]] over the places p up to window away, on both sides.")
    return "Any order of the same neighbours gives this vector: hence a bag of words."


@exercise
def undo_the_noise(answer: Any) -> str:
    """Check ``answer(scores, Q)``: P(j | i) recovered from shifted PMI and noise distribution Q."""
    rng = np.random.default_rng(7)
    P = rng.dirichlet(np.ones(5), size=5)
    Q = rng.dirichlet(np.ones(5))
    for negative_count in [2, 15]:
        scores = np.log(P / (negative_count * Q))
        actual = attempt(answer, scores.copy(), Q.copy())
        if is_close(actual, P):
            continue
        if is_close(actual, softmax(scores, axis=1)):
            raise Mistake("A plain softmax favours rare words: each score was divided by Q_j.")
        if np.shape(actual) != P.shape or not np.allclose(np.sum(actual, axis=1), 1):
            raise Mistake("Return a matrix whose rows each add up to 1. That also removes k.")
        raise Mistake("Solve score = log(P / (k Q)) for P. Q belongs to the context: a column.")
    return "Negative sampling learns how a word's contexts differ from the noise."


@exercise
def huffman_depths(answer: Any) -> str:
    """Check ``answer(counts)``: the leaf depths of any optimal prefix code for the counts."""
    fixed_cases = [[5, 40, 6, 7, 20, 8], [3, 9], [2, 1, 64, 8, 4, 16, 32], [4, 4, 4, 4, 4]]
    random_cases = np.random.default_rng(7).integers(1, 20, size=(20, 8)) ** 2
    for counts in fixed_cases + random_cases.tolist():
        depths = np.asarray(attempt(answer, list(counts)))
        if depths.shape != (len(counts),):
            raise Mistake("Return one depth for each count, in the order given.")
        kraft_sum = np.sum(0.5**depths)  # 1 for the leaves of a full binary tree
        if kraft_sum == 0.5:
            raise Mistake("Every depth is one too large. Count decisions: the root has depth 0.")
        if kraft_sum != 1:
            raise Mistake("No tree has these depths. A join pushes down every word in both groups.")
        optimal_depths = HuffmanTree(np.array(counts)).depths
        if depths @ counts == optimal_depths @ counts:
            continue
        if sorted(depths) == sorted(optimal_depths):
            raise Mistake("The depths are right, but on the wrong words. Keep the order given.")
        raise Mistake(
            "That is a tree, but not the best. After each join, find the two rarest anew."
        )
    return "No binary tree over these words has a shorter average path."
