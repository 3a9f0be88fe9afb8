"""Exercise checks for lesson 06, exploring and judging. Each is named after its exercise."""

from typing import Any

import numpy as np

from glove_edu.course import Mistake, attempt, exercise

_WORD_COUNT = 30


def _create_unit_vectors(seed: int) -> np.ndarray:
    """Return random vectors of length 1, of shape (_WORD_COUNT, 4)."""
    vectors = np.random.default_rng(seed).normal(size=(_WORD_COUNT, 4))
    return vectors / np.linalg.norm(vectors, axis=1, keepdims=True)


@exercise
def neighbour_rank(answer: Any) -> str:
    """Check ``answer(matrix, i, j)``: the 1-based cosine rank of j among the neighbors of i."""
    unit_vectors = _create_unit_vectors(seed=0)
    scaled_vectors = unit_vectors * np.linspace(0.3, 4, _WORD_COUNT)[:, None]
    query_ids = np.arange(10)
    neighbor_ids = _WORD_COUNT - 1 - query_ids
    pairs = list(zip(query_ids, neighbor_ids, strict=True))
    actual = [attempt(answer, scaled_vectors.copy(), i, j) for i, j in pairs]
    actual_for_unit_vectors = [attempt(answer, unit_vectors.copy(), i, j) for i, j in pairs]

    ranks = np.argsort(np.argsort(-unit_vectors @ unit_vectors.T))
    expected = ranks[query_ids, neighbor_ids]
    if np.array_equal(actual, expected):
        return "A rank means the same in any model, which a cosine does not."
    if np.array_equal(actual, expected + 1):
        raise Mistake("Every rank is 1 too high. A word is not its own neighbour.")
    if np.array_equal(actual, expected - 1):
        raise Mistake("Every rank is 1 too low. The nearest other word has rank 1.")
    if np.array_equal(actual, ranks[neighbor_ids, query_ids]):
        raise Mistake("You rank i among the neighbours of j. It is the other way round.")
    if np.ndim(actual) == 1 and not np.array_equal(actual, actual_for_unit_vectors):
        raise Mistake("Your ranks depend on the rows' lengths. Scale each row to length 1 first.")
    raise Mistake("Count the other words whose cosine with word i is at least word j's.")


@exercise
def share_of_whole_test(answer: Any) -> str:
    """Check that ``answer`` holds accuracy times coverage, for model A and for model B."""
    if not isinstance(answer, tuple | list) or len(answer) != 2:
        raise Mistake("Give two numbers, A's share and then B's, such as (0.1, 0.2).")
    if np.allclose(answer, (0.8, 0.5)):
        raise Mistake("Those are shares of the questions tried. Count the skipped ones as wrong.")
    if not np.allclose(answer, (0.2, 0.45)):
        raise Mistake("Take 100 questions. How many does each try, and get right? Give fractions.")
    return "B answers more than twice as many, although A reports the higher score."


@exercise
def analogy_by_product(answer: Any) -> str:
    """Check ``answer(rows, a, b, c)``: the index of the best analogy answer under 3CosMul."""
    unit_vectors = _create_unit_vectors(seed=1)
    word_ids = np.arange(_WORD_COUNT)
    permutations = np.random.default_rng(2).permuted(np.tile(word_ids, (80, 1)), axis=1)
    questions = permutations[:, :3]
    actual = [attempt(answer, unit_vectors.copy(), a, b, c) for a, b, c in questions.tolist()]
    if np.shape(actual) != (len(questions),):
        raise Mistake("Return one row number: that of the word with the highest score.")
    is_query_word = (questions[:, :, None] == word_ids).any(axis=1)

    def matches_argmax(scores: np.ndarray) -> bool:
        """Return whether the answers maximize ``scores`` (questions, words), excluding a, b, c."""
        return np.array_equal(actual, np.where(is_query_word, -np.inf, scores).argmax(axis=1))

    cosines = unit_vectors[questions.T] @ unit_vectors.T  # (3, questions, words)
    similarity_a, similarity_b, similarity_c = (cosines + 1) / 2
    if (questions == np.array(actual)[:, None]).any():
        raise Mistake("You sometimes answer with a, b or c. Rule those three out.")
    if matches_argmax(similarity_b - similarity_a + similarity_c):
        raise Mistake("That is the adding rule. Multiply and divide the similarities instead.")
    if matches_argmax(cosines[1] * cosines[2] / (cosines[0] + 0.001)):
        raise Mistake("Negative cosines flip your product's sign. Use (cosine + 1) / 2.")
    if not matches_argmax(similarity_b * similarity_c / (similarity_a + 0.001)):
        raise Mistake("The score is near b * near c / (near a + 0.001), with a underneath.")
    return "A word must now be near both b and c to win."


@exercise
def remove_direction(answer: Any) -> str:
    """Check ``answer(matrix, direction)``: each row minus its projection onto the direction."""
    rng = np.random.default_rng(3)
    matrix = rng.normal(size=(7, 4))
    direction = 3 * rng.normal(size=4)
    actual = attempt(answer, matrix.copy(), direction.copy())
    if np.shape(actual) != matrix.shape:
        raise Mistake("Return a matrix of the same shape, with one row for each word.")

    squared_norm = direction @ direction
    unnormalized_projections = np.outer(matrix @ direction, direction)
    without_normalization = matrix - unnormalized_projections
    normalized_once = matrix - unnormalized_projections / squared_norm**0.5
    if np.allclose(actual, without_normalization) or np.allclose(actual, normalized_once):
        raise Mistake(
            "You remove too much, because the direction is not of length 1. Scale it first."
        )
    if not np.allclose(actual @ direction, 0):
        raise Mistake(
            "Some of the direction is left. Each row has its own amount of it: a dot product."
        )
    if not np.allclose(actual, matrix - unnormalized_projections / squared_norm):
        raise Mistake("You changed the rest too. Subtract only a multiple of the direction.")
    return "Every word now has a lean of 0. That alone does not make the vectors fair."
