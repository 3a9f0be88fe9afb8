"""Exercise checks for lesson 09, which is best. Each is named after its exercise."""

from typing import Any

import numpy as np

from glove_edu.course import Mistake, attempt, exercise

# For each claim of the quiz: whether the lesson supports it, and the hint for a wrong answer.
_CLAIMS = [
    (True, "Does the interval for their difference include 0?"),
    (False, "Look at how the order changes with the amount of text."),
    (False, "Seeds show only the luck of training, not that of the questions."),
    (True, "Look again at the table of windows."),
]
_FIRST_RELEASE_SOLUTION = (True, False, False, True, False)  # so that its notebooks keep the point


@exercise
def sound_conclusions(answer: Any) -> str:
    """Check that ``answer`` lists the truth value of each claim in `_CLAIMS`."""
    if np.array_equal(answer, _FIRST_RELEASE_SOLUTION):
        return "This is the answer to the five claims of an earlier edition."
    if np.shape(answer) != (len(_CLAIMS),) or not set(answer) <= {True, False}:
        raise Mistake("Give a list of four values, each True or False.")
    for number, (actual, (expected, hint)) in enumerate(zip(answer, _CLAIMS, strict=True), start=1):
        if actual != expected:
            raise Mistake(f"Think again about claim {number}. {hint}")
    return "The other two claim more than we measured."


@exercise
def paired_interval(answer: Any) -> str:
    """Check ``answer(right_a, right_b, draws)``: the 95% paired bootstrap interval of A minus B."""
    question_count = 200
    rng = np.random.default_rng(0)
    correct_b = rng.random(question_count) < 0.4
    flip_probabilities = np.where(correct_b, 0.05, 0.2)  # A is correlated with B, and better
    correct_a = correct_b ^ (rng.random(question_count) < flip_probabilities)
    resamples = rng.integers(question_count, size=(400, question_count))
    actual = attempt(answer, correct_a.astype(float), correct_b.astype(float), resamples.copy())
    if np.shape(actual) != (2,):
        raise Mistake("Return two numbers: the low end and the high end.")

    def matches_interval(interval: np.ndarray) -> bool:
        """Return whether the answer equals ``interval`` within a tolerance of 0.002."""
        return np.allclose(actual, interval, atol=0.002)

    accuracies_a = correct_a[resamples].mean(axis=1)
    accuracies_b = correct_b[resamples].mean(axis=1)
    differences = accuracies_a - accuracies_b
    percentiles = [2.5, 97.5]
    if matches_interval(np.percentile(differences, percentiles)):
        return "If this interval leaves out 0, the gap is unlikely to be luck of the questions."
    if matches_interval(np.percentile(-differences, percentiles)):
        raise Mistake("That is B minus A. Turn it round.")
    if matches_interval(np.percentile(differences, [5, 95])):
        raise Mistake("That holds 90% of the draws. Leave out only 2.5% at each end.")
    interval_a = np.percentile(accuracies_a, percentiles)
    interval_b = np.percentile(accuracies_b, percentiles)
    if matches_interval(interval_a - interval_b) or matches_interval(interval_a - interval_b[::-1]):
        raise Mistake("You subtract two intervals. Subtract within each draw, before percentiles.")
    raise Mistake("For each row of draws, take A's mean minus B's mean on those same questions.")


@exercise
def tipping_share(answer: Any) -> str:
    """Check ``answer(a, b)``: the fraction of syntactic questions at which two methods tie.

    Each argument is one method's (semantic accuracy, syntactic accuracy).
    """
    cases = [((0.5, 0.2), (0.3, 0.8)), ((0.1, 0.45), (0.4, 0.25))]
    expected = np.array([0.25, 0.6])
    actual = [attempt(answer, scores_a, scores_b) for scores_a, scores_b in cases]
    if np.shape(actual) != expected.shape:
        raise Mistake("Return one number between 0 and 1.")
    if np.allclose(actual, 1 - expected):
        raise Mistake("That is the share of meaning questions. Return the share about word form.")
    if not np.allclose(actual, expected):
        raise Mistake("The two do not tie there. Each total is (1 - p) * meaning + p * form.")
    return "Whoever chooses the mix of questions can choose the winner."


@exercise
def all_cells_term(answer: Any) -> str:
    """Check ``answer(words, contexts, a)``: the sum of a_i a_j (u_i · ũ_j)², via Gram matrices."""
    V = 7
    rng = np.random.default_rng(1)
    U = rng.normal(size=(V, 3))
    U_tilde = rng.normal(size=(V, 3))
    weights = rng.uniform(0.2, 2, V)

    class SizeLimitedArray(np.ndarray):
        """An array whose derived arrays must not be V × V, too large for a real vocabulary."""

        def __array_finalize__(self, source: Any) -> None:
            """Raise `Mistake` if this new array has more than one axis of length V."""
            if self.shape.count(V) > 1:
                raise Mistake("You build a V × V table. Go through two small matrices.")

    arguments = [array.copy().view(SizeLimitedArray) for array in (U, U_tilde, weights)]
    actual = attempt(answer, *arguments)
    squared_scores = (U @ U_tilde.T) ** 2
    if np.ndim(actual) != 0:
        raise Mistake("Return one number: the sum over all the cells.")
    if np.isclose(actual, squared_scores.sum()):
        raise Mistake("The shares are missing. Weight each row's part of a bracket by a.")
    if np.isclose(actual, weights**2 @ squared_scores @ weights**2):
        raise Mistake("Your shares are squared. In each bracket, scale only one factor by a.")
    if not np.isclose(actual, weights @ squared_scores @ weights):
        raise Mistake("Weight both small matrices, multiply them entry by entry, and add up.")
    return "The time that this takes grows with V and not V²."
