"""Wrong answers for lesson 10, as (exercise name, answer, expected feedback phrase)."""

import re


def create_segmenter(longest_first=True, max_word_length=9, fallback_pattern="."):
    """Return a greedy segmenter that matches ``fallback_pattern`` where no word matches."""

    def segment_text(text, dictionary):
        words = [word for word in dictionary if len(word) <= max_word_length]
        words.sort(key=len, reverse=longest_first)
        return re.findall("|".join([*words, fallback_pattern]), text)

    return segment_text


def compute_drift_by_row(before, after):
    """Return cosine distances between rows with the same index, as the starter code does."""
    distances = 1 - (before.unit * after.unit).sum(axis=1)
    return dict(zip(before, distances, strict=True))


def compute_drift_of_all_words(before, after):
    """Return the cosine distance of each word of ``before``, even if ``after`` lacks it."""
    return {word: 1 - before.similarity(word, after[word]) for word in before}


def compute_shared_word_cosines(before, after):
    """Return the cosine similarity, instead of the distance, of each shared word."""
    return {word: before.similarity(word, after[word]) for word in before if word in after}


WRONG_ANSWERS = [
    ("surviving_words", lambda lists: {"a", "b", "d"}, "exactly half"),
    ("surviving_words", lambda lists: set.intersection(*map(set, lists)), "not in the first"),
    ("surviving_words", lambda lists: set(lists[0]), "Count the lists"),
    (
        "share_of_tokens_kept",
        lambda counts, min_count: counts[counts >= min_count][:1],
        "one number",
    ),
    (
        "share_of_tokens_kept",
        lambda counts, min_count: (counts >= min_count).mean(),
        "distinct words",
    ),
    (
        "share_of_tokens_kept",
        lambda counts, min_count: counts[counts > min_count].sum() / counts.sum(),
        "exactly",
    ),
    ("share_of_tokens_kept", lambda counts, min_count: counts[counts >= min_count].sum(), "divide"),
    ("word_drift", compute_drift_by_row, "still there"),
    ("word_drift", compute_drift_of_all_words, "only one side"),
    ("word_drift", lambda before, after: [0.1, 0.2], "dictionary"),
    ("word_drift", lambda before, after: dict.fromkeys(after, 0), "both sides have"),
    ("word_drift", compute_shared_word_cosines, "1 minus"),
    ("longest_match", lambda text, dictionary: text, "list of words"),
    ("longest_match", create_segmenter(fallback_pattern="(?!)"), "every character"),
    ("longest_match", create_segmenter(longest_first=False), "longer should win"),
    ("longest_match", create_segmenter(max_word_length=3), "four characters"),
    ("longest_match", create_segmenter(fallback_pattern=".+"), "one character"),
]
