"""Wrong answers for lesson 06, as (exercise name, answer, expected feedback phrase)."""

import numpy as np


def compute_rank(matrix, i, j):
    """Return the correct cosine rank of word j among the neighbors of word i."""
    similarities = matrix @ matrix[i] / np.linalg.norm(matrix, axis=1)
    return (similarities > similarities[j]).sum()


def create_analogy_solver(compute_scores, exclude_query_words=True):
    """Return a solver that maximizes ``compute_scores`` of all words' cosines with a, b and c."""

    def solve_analogy(unit_vectors, a, b, c):
        cosines = unit_vectors[[a, b, c]] @ unit_vectors.T
        scores = compute_scores(*cosines)
        if exclude_query_words:
            scores[[a, b, c]] = -np.inf
        return scores.argmax()

    return solve_analogy


WRONG_ANSWERS = [
    ("neighbour_rank", lambda W, i, j: compute_rank(W, i, j) + 1, "too high"),
    ("neighbour_rank", lambda W, i, j: compute_rank(W, i, j) - 1, "too low"),
    ("neighbour_rank", lambda W, i, j: compute_rank(W, j, i), "other way round"),
    ("neighbour_rank", lambda W, i, j: (W @ W[i] > W[j] @ W[i]).sum(), "lengths"),
    ("neighbour_rank", lambda W, i, j: len(W) - compute_rank(W, i, j), "Count the other words"),
    ("analogy_by_product", lambda W, a, b, c: W @ W[b], "one row number"),
    (
        "analogy_by_product",
        create_analogy_solver(lambda a, b, c: b * c, exclude_query_words=False),
        "Rule those three",
    ),
    ("analogy_by_product", create_analogy_solver(lambda a, b, c: b - a + c), "adding rule"),
    (
        "analogy_by_product",
        create_analogy_solver(lambda a, b, c: b * c / (a + 0.001)),
        "Negative cosines",
    ),
    (
        "analogy_by_product",
        create_analogy_solver(lambda a, b, c: (a + 1) * (c + 1) / (b + 1)),
        "underneath",
    ),
    ("share_of_whole_test", "B", "two numbers"),
    ("share_of_whole_test", (0.8, 0.5), "skipped"),
    ("share_of_whole_test", (0.25, 0.9), "100 questions"),
    ("remove_direction", lambda W, direction: W @ direction, "same shape"),
    ("remove_direction", lambda W, direction: W - np.outer(W @ direction, direction), "length 1"),
    ("remove_direction", lambda W, direction: W - direction, "direction is left"),
    ("remove_direction", lambda W, direction: 0 * W, "changed the rest"),
]
