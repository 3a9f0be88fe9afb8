"""Phrase (collocation) detection: joining bigrams such as "new york" into one token.

A bigram's score is its normalized pointwise mutual information, or NPMI (Bouma 2009):

    NPMI = log(P(first, second) / (P(first) P(second))) / -log P(first, second)

It is 0 for independent words, and 1 for words that occur only together.
"""

from typing import Any

import numpy as np

from glove_edu.text.encoder import EncodedTexts, count_ids


def compute_npmi(P_first: Any, P_second: Any, P_pair: Any) -> Any:
    """Return the NPMI from two unigram probabilities and the bigram's, as floats or arrays."""
    return np.log(P_pair / (P_first * P_second)) / -np.log(P_pair)


def find_phrase_positions(text: EncodedTexts, threshold: float, min_count: int) -> np.ndarray:
    """Return the sorted positions in ``text.ids`` at which a phrase starts.

    A phrase is a bigram that occurs at least ``min_count`` times, with an NPMI above ``threshold``.
    """
    words, ids, offsets = text
    word_counts = count_ids(ids, len(words))
    is_frequent = (word_counts >= min_count).take(ids)  # a frequent bigram has frequent words
    is_candidate = is_frequent[:-1] & is_frequent[1:]
    is_candidate[offsets[1:-1] - 1] = False  # a bigram does not cross a document boundary

    # The key of a bigram is first_id * len(words) + second_id.
    keys = ids[:-1][is_candidate].astype(np.int64) * len(words) + ids[1:][is_candidate]
    unique_keys, bigram_counts = np.unique(keys, return_counts=True)
    unique_keys = unique_keys[bigram_counts >= min_count]
    bigram_counts = bigram_counts[bigram_counts >= min_count]
    first_ids, second_ids = np.divmod(unique_keys, len(words))
    P = word_counts / len(ids)
    npmi = compute_npmi(P[first_ids], P[second_ids], bigram_counts / len(ids))
    phrase_keys = unique_keys[npmi > threshold]
    if not len(phrase_keys):
        return np.empty(0, int)
    is_phrase = phrase_keys.take(phrase_keys.searchsorted(keys), mode="clip") == keys
    return np.flatnonzero(is_candidate)[is_phrase]


def join_phrases(text: EncodedTexts, threshold: float, min_count: int) -> EncodedTexts:
    """Return ``text`` with each phrase of `find_phrase_positions` as one token, "first_second"."""
    words, ids, offsets = text
    positions = _remove_overlaps(find_phrase_positions(text, threshold, min_count))

    keys = ids[positions].astype(np.int64) * len(words) + ids[positions + 1]
    unique_keys, key_indices = np.unique(keys, return_inverse=True)
    phrases = (f"{words[key // len(words)]}_{words[key % len(words)]}" for key in unique_keys)
    word_ids = {word: index for index, word in enumerate(words)}  # a phrase may be a word already
    phrase_ids = [word_ids.setdefault(phrase, len(word_ids)) for phrase in phrases]

    joined_ids = np.delete(ids, positions + 1)
    joined_ids[positions - np.arange(len(positions))] = np.array(phrase_ids, ids.dtype)[key_indices]
    return EncodedTexts(list(word_ids), joined_ids, offsets - positions.searchsorted(offsets))


def _remove_overlaps(positions: np.ndarray) -> np.ndarray:
    """Select non-overlapping bigrams, greedily from the left, given their sorted ``positions``.

    >>> _remove_overlaps(np.array([0, 1, 2, 5, 6])).tolist()
    [0, 2, 5]
    """
    is_run_start = np.diff(positions, prepend=-2) > 1
    run_starts = np.maximum.accumulate(positions * is_run_start)
    return positions[(positions - run_starts) % 2 == 0]
