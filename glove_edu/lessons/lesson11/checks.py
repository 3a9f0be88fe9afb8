"""Exercise checks for lesson 11, language models. Each is named after its exercise."""

from typing import Any

import numpy as np
from scipy.special import softmax

from glove_edu.course import Mistake, attempt, exercise, is_close


@exercise
def attention_head(answer: Any) -> str:
    """Check ``answer(queries, keys, values)``: scaled dot-product attention for all tokens."""
    token_count = 5
    key_dim = 4
    rng = np.random.default_rng(11)
    queries = rng.normal(size=(token_count, key_dim))
    keys = rng.normal(size=(token_count, key_dim))
    values = rng.normal(size=(token_count, 3))
    actual = attempt(answer, queries.copy(), keys.copy(), values.copy())
    if np.shape(actual) != values.shape:
        raise Mistake("Return a mix of the values for each token, in the same shape as values.")

    dot_products = queries @ keys.T
    scores = dot_products / key_dim**0.5
    if is_close(actual, softmax(scores, axis=0) @ values):
        raise Mistake("Your columns of shares add up to 1. It is each row that must.")
    if is_close(actual, np.exp(scores) / np.exp(scores).sum(axis=1) @ values):
        raise Mistake("Each row must be divided by its own total. Use keepdims=True in the sum.")
    if is_close(actual, softmax(scores.T, axis=1) @ values):
        raise Mistake("Queries and keys are swapped. Row i must use the query of token i.")
    for wrong_dim in [1, 32, token_count]:  # 1 is no scaling; 32 is MiniLM's key dimension
        if is_close(actual, softmax(dot_products / wrong_dim**0.5, axis=1) @ values):
            raise Mistake("Divide the scores by the square root of the number of columns of keys.")
    if not is_close(actual, softmax(scores, axis=1) @ values):
        raise Mistake("Find the scores, take a softmax of each row, and multiply by the values.")
    return "Try it on the queries, keys and values above."


@exercise
def what_changes(answer: Any) -> str:
    """Check that the string ``answer`` selects the activations (c, d) and no parameter (a, b)."""
    if not isinstance(answer, str):
        raise Mistake('Give the letters in quotes, such as "ab".')
    selected_options = set(answer.lower())
    if selected_options & {"a", "b"}:
        raise Mistake("Reading is not training. Which of the four are learnt parameters?")
    if not selected_options >= {"c", "d"}:
        raise Mistake("One is missing. What is worked out from the other tokens?")
    return "The parameters stay fixed, and what is computed from them follows the sentence."


@exercise
def backward_shares(answer: Any) -> str:
    """Check ``answer(scores)``: the row-wise softmax of the scores under a causal mask."""
    scores = np.random.default_rng(11).normal(size=(4, 4))
    actual = attempt(answer, scores.copy())
    masked_scores = np.where(np.tri(len(scores)), scores, -np.inf)
    if is_close(actual, softmax(np.tril(scores), axis=1)):
        raise Mistake("A score of 0 still gets a share, since exp(0) is 1. Remove them after exp.")
    if is_close(actual, np.tril(softmax(scores, axis=1))):
        raise Mistake("Your rows add up to less than 1. Remove the later tokens before you divide.")
    if not is_close(actual, softmax(masked_scores, axis=1)):
        raise Mistake("Row i should be a softmax of its first i + 1 scores, followed by zeros.")
    return "The first token can look only at itself."


@exercise
def normalise_rows(answer: Any) -> str:
    """Check ``answer(H)``: layer normalization of each row, without the learned scale and shift."""
    H = np.random.default_rng(11).normal(2, 3, size=(4, 6))
    actual = attempt(answer, H.copy())
    expected = (H - H.mean(axis=1, keepdims=True)) / H.std(axis=1, keepdims=True)
    if np.shape(actual) != H.shape or not np.allclose(np.mean(actual, axis=1), 0):
        raise Mistake("Subtract each row's own mean, and keep the shape of H.")
    if not is_close(actual, expected):
        raise Mistake("The means are right. Now divide each row by its own standard deviation.")
    return "This is called layer normalisation."
