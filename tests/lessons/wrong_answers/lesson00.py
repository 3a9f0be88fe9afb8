"""Wrong answers for lesson 00, as (exercise, answer, expected phrase of the feedback)."""

import numpy as np


def compute_cosine(u, v):
    return u @ v / (np.linalg.norm(u) * np.linalg.norm(v))


def compute_negative_distance(u, v):
    return -np.linalg.norm(u - v)


def create_neighbor_search(similarity, select=max):
    """Return a closest_word that applies ``select`` to the other words' ``similarity``."""

    def find_word(word, table):
        others = [other for other in table if other != word]
        return select(others, key=lambda other: similarity(table[word], table[other]))

    return find_word


def create_outlier_search(similarity, aggregate=np.mean, select=min):
    """Return an odd_word_out that applies ``select`` to each word's aggregated ``similarity``."""

    def find_word(table):
        def compute_score(word):
            others = [other for other in table if other != word]
            return aggregate([similarity(table[word], table[other]) for other in others])

        return select(table, key=compute_score)

    return find_word


def search_positive_cosines(word, table):
    best_word = None
    best_cosine = 0
    for other in table:
        cosine = compute_cosine(table[word], table[other])
        if other != word and cosine > best_cosine:
            best_word = other
            best_cosine = cosine
    return best_word


def search_including_query(word, table):
    return max(table, key=lambda other: compute_cosine(table[word], table[other]))


def compute_absolute_cosine(u, v):
    return abs(compute_cosine(u, v))


WRONG_ANSWERS = [
    ("one_hot_vector", lambda word, words: np.eye(3)[words.index(word)], "len(words)"),
    ("one_hot_vector", lambda word, words: np.zeros(len(words)), "a single 1"),
    ("one_hot_vector", lambda word, words: np.eye(len(words))[words.index(word) - 1], "from 0"),
    ("closest_word", search_positive_cosines, "negative"),
    ("closest_word", lambda word, table: (word, 1.0), "just the word"),
    ("closest_word", search_including_query, "the word itself"),
    ("closest_word", create_neighbor_search(np.dot), "divide by the lengths"),
    ("closest_word", create_neighbor_search(compute_negative_distance), "smallest distance"),
    ("closest_word", create_neighbor_search(compute_cosine, select=min), "lowest cosine"),
    ("closest_word", create_neighbor_search(compute_absolute_cosine), "can be negative"),
    ("hot_and_cold", "a", "More text"),
    ("hot_and_cold", "C", "spelling"),
    ("hot_and_cold", "d", "length"),
    ("hot_and_cold", 2, "one letter"),
    ("odd_word_out", create_outlier_search(compute_cosine, select=max), "lowest average"),
    ("odd_word_out", create_outlier_search(np.dot), "long or short"),
    ("odd_word_out", create_outlier_search(compute_negative_distance), "long or short"),
    ("odd_word_out", create_outlier_search(compute_cosine, aggregate=max), "not just one"),
]
