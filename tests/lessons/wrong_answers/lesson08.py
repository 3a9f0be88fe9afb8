"""Wrong answers for lesson 08, as (exercise name, answer, expected feedback phrase)."""

from itertools import pairwise

from scipy.special import softmax


def extract_bigrams(tokens):
    """Return each pair of adjacent ``tokens``, joined by a space."""
    return [" ".join(pair) for pair in pairwise(tokens)]


def create_class_metric(combine_scores):
    """Return a function of a confusion matrix that gives ``combine_scores(precision, recall)``."""

    def compute_metric(confusion):
        precision = confusion.diagonal() / confusion.sum(axis=0)
        recall = confusion.diagonal() / confusion.sum(axis=1)
        return combine_scores(precision, recall)

    return compute_metric


def extract_ngrams(text, n, count_error=0):
    """Return the character n-grams of ``text``, with ``count_error`` more than it really has."""
    ngram_count = len(text) - n + 1 + count_error
    return [text[start : start + n] for start in range(ngram_count)]


WRONG_ANSWERS = [
    ("label_probabilities", lambda W, W_tilde, ids: W_tilde @ W[ids].mean(axis=0), "the scores"),
    (
        "label_probabilities",
        lambda W, W_tilde, ids: softmax(W_tilde @ W[ids].sum(axis=0)),
        "their mean",
    ),
    (
        "label_probabilities",
        lambda W, W_tilde, ids: softmax(W_tilde @ W.mean(axis=0)),
        "Average W[ids]",
    ),
    ("words_and_bigrams", lambda tokens: [*tokens, *pairwise(tokens)], "is a string"),
    ("words_and_bigrams", extract_bigrams, "single words too"),
    ("words_and_bigrams", lambda tokens: {*tokens, *extract_bigrams(tokens)}, "repeats"),
    ("words_and_bigrams", lambda tokens: tokens + extract_bigrams(tokens)[::2], "with the next"),
    ("f1_by_class", lambda confusion: confusion.trace() / confusion.sum(), "one F1 for each"),
    (
        "f1_by_class",
        create_class_metric(
            lambda precision, recall: 2 * precision * recall / (precision + recall)
        ),
        "never predicted",
    ),
    (
        "f1_by_class",
        create_class_metric(lambda precision, recall: (precision + recall) / 2),
        "harmonic",
    ),
    ("f1_by_class", create_class_metric(lambda precision, recall: recall), "needs both"),
    (
        "log_odds_shares",
        lambda W, W_tilde, ids, a, b: W[ids].mean(axis=0) @ (W_tilde[a] - W_tilde[b]),
        "each entry",
    ),
    (
        "log_odds_shares",
        lambda W, W_tilde, ids, a, b: W[ids] @ (W_tilde[a] - W_tilde[b]),
        "not a sum",
    ),
    (
        "log_odds_shares",
        lambda W, W_tilde, ids, a, b: W[ids] @ (W_tilde[b] - W_tilde[a]) / len(ids),
        "reversed",
    ),
    (
        "log_odds_shares",
        lambda W, W_tilde, ids, a, b: W[ids] @ W_tilde[a] / len(ids),
        "What cancels",
    ),
    ("spelling_pieces", lambda word, n: extract_ngrams(word, n, count_error=-1), "two bugs"),
    ("spelling_pieces", extract_ngrams, "nothing marks"),
    (
        "spelling_pieces",
        lambda word, n: extract_ngrams(f"<{word}>", n, count_error=-1),
        "the ending",
    ),
    ("spelling_pieces", lambda word, n: extract_ngrams(f"<{word}>", n, count_error=1), "every run"),
]
