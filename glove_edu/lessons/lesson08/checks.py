"""Exercise checks for lesson 08, fastText. Each is named after its exercise."""

from typing import Any

import numpy as np
from scipy.special import softmax
from sklearn.metrics import confusion_matrix, precision_recall_fscore_support

from glove_edu.course import Mistake, attempt, exercise, is_close
from glove_edu.models.fasttext.hashing import extract_character_ngrams


def _create_classifier_inputs() -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Return word vectors W (7, 3), label vectors W_tilde (4, 3), and word ids with a repeat."""
    rng = np.random.default_rng(8)
    W = rng.normal(size=(7, 3))
    W_tilde = rng.normal(size=(4, 3))
    ids = np.array([5, 2, 5, 0, 6])
    return W, W_tilde, ids


@exercise
def label_probabilities(answer: Any) -> str:
    """Check ``answer(W, W_tilde, ids)``: the forward pass of the fastText classifier."""
    W, W_tilde, ids = _create_classifier_inputs()
    actual = attempt(answer, W.copy(), W_tilde.copy(), ids.copy())
    scores = W_tilde @ W[ids].mean(axis=0)
    if is_close(actual, scores):
        raise Mistake("Those are the scores. The softmax must still turn them into probabilities.")
    if is_close(actual, softmax(scores * len(ids))):
        raise Mistake("You add the words' vectors. The hidden layer is their mean.")
    if not is_close(actual, softmax(scores)):
        raise Mistake("Average W[ids], take its dot product with each label, and then a softmax.")
    return "Look up, average, score: that is the whole classifier."


@exercise
def spelling_pieces(answer: Any) -> str:
    """Check ``answer(word, n)``: the character n-grams of length n, with boundary markers.

    The starter code has two bugs: it omits the markers, and it stops one n-gram early.
    """
    for word, n in [("banana", 3), ("ox", 4), ("steam", 5)]:
        actual = list(attempt(answer, word, n))
        expected = extract_character_ngrams(word, n, n)
        if actual == expected:
            continue
        if actual == expected[1:-2]:
            raise Mistake(f"It runs, but {word!r} gives only {actual}. Find two bugs.")
        if actual == expected[1:-1]:
            raise Mistake(
                "You reach the end now. But nothing marks where the word starts or stops."
            )
        if actual == expected[:-1]:
            raise Mistake("The marks are there now. But the last n-gram, the ending, is missing.")
        raise Mistake(f"Return every run of {n} characters of <{word}>, in order. Got {actual}.")
    return "Prefixes and endings now have n-grams of their own."


@exercise
def f1_by_class(answer: Any) -> str:
    """Check ``answer(confusion)``: the F1 score of each class, 0 for a class never predicted."""
    y_true, y_random = np.random.default_rng(8).choice(3, size=(2, 60), p=[0.6, 0.25, 0.15])
    y_without_last_class = np.minimum(y_random, 1)
    for y_pred in [y_random, y_without_last_class]:
        actual = attempt(answer, confusion_matrix(y_true, y_pred))
        precision, recall, f1, _ = precision_recall_fscore_support(y_true, y_pred, zero_division=0)
        if is_close(actual, f1):
            continue
        if np.shape(actual) != f1.shape:
            raise Mistake("Return one F1 for each class, without averaging them.")
        if not np.isfinite(actual).all():
            raise Mistake("A class that is never predicted gives you 0 / 0. Its F1 should be 0.")
        if is_close(actual, (precision + recall) / 2):
            raise Mistake("That is the ordinary mean of precision and recall. F1 is the harmonic.")
        raise Mistake(
            "F1 needs both: the diagonal over the column totals, and over the row totals."
        )
    return "A class that the model ignores scores 0, however rare it is."


@exercise
def words_and_bigrams(answer: Any) -> str:
    """Check ``answer(tokens)``: the unigrams and bigrams, in any order, with duplicates."""
    bigrams_by_text = {
        "not at all bad": ["not at", "at all", "all bad"],
        "very very very good": ["very very", "very very", "very good"],
        "cold": [],
    }
    for text, bigrams in bigrams_by_text.items():
        expected = text.split() + bigrams
        actual = list(attempt(answer, text.split()))
        if not all(isinstance(feature, str) for feature in actual):
            raise Mistake('Each feature is a string. Join a pair with a space, as in "dog bites".')
        if sorted(actual) == sorted(expected):
            continue
        if sorted(actual) == sorted(bigrams):
            raise Mistake("Those are the bigrams alone. Keep the single words too.")
        if sorted(actual) == sorted(set(expected)):
            raise Mistake("You dropped the repeats. In a bag, a feature counts each time.")
        raise Mistake(
            f"For {text!r}, expected each word, and each word with the next. Got {actual}."
        )
    return "A text of n words now has 2n - 1 vectors to average."


@exercise
def log_odds_shares(answer: Any) -> str:
    """Check ``answer(W, W_tilde, ids, a, b)``: each token's contribution to log(P_a / P_b)."""
    W, W_tilde, ids = _create_classifier_inputs()
    label_a = 3
    label_b = 1
    actual = attempt(answer, W.copy(), W_tilde.copy(), ids.copy(), label_a, label_b)
    expected = W[ids] @ (W_tilde[label_a] - W_tilde[label_b]) / len(ids)
    if is_close(actual, expected):
        return (
            "The split is exact because nothing non-linear stands between the mean and the scores."
        )
    if np.shape(actual) != ids.shape:
        raise Mistake("Return one number for each entry of ids, repeats included.")
    if is_close(actual, expected * len(ids)):
        raise Mistake("Your shares are too large. The hidden vector is a mean, not a sum.")
    if is_close(actual, -expected):
        raise Mistake("Your signs are reversed. A positive share favours class a.")
    raise Mistake("Write P(a) / P(b) with the softmax. What cancels, and what is left in the log?")
