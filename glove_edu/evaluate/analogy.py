"""The word analogy task (Mikolov et al. 2013), solved by 3CosAdd."""

from collections.abc import Callable, Sequence
from functools import cache, partial
from itertools import chain
from typing import NamedTuple

import numpy as np

from glove_edu.evaluate.bootstrap import bootstrap_clustered_mean, compute_percentile_interval
from glove_edu.evaluate.coverage import explain_low_coverage
from glove_edu.evaluate.result import Result
from glove_edu.support.files import PathLike, get_resource_path
from glove_edu.support.tables import Table
from glove_edu.support.threads import open_thread_pool
from glove_edu.support.validation import check_integer
from glove_edu.text.evaluation_sets import read_analogy_questions
from glove_edu.text.normalization import fold_case_and_spelling
from glove_edu.text.vocabulary import Vocabulary
from glove_edu.vectors import WordVectors

_BATCH_SIZE = 64  # questions per matrix product


class _Predictions(NamedTuple):
    """The questions that the vocabulary covers, and the vectors' answers, as word indices."""

    questions: np.ndarray  # (n_questions, 4): a, b, c and the expected answer
    answers: np.ndarray  # (n_questions,): -1 if there is no candidate
    is_correct: np.ndarray  # (n_questions,)

    def select_range(self, start: int, stop: int) -> "_Predictions":
        """Return the predictions for the questions from ``start`` up to ``stop``."""
        return _Predictions(*(array[start:stop] for array in self))


def analogies(
    vectors: WordVectors,
    path: PathLike | None = None,
    top: int = 30_000,
    *,
    encoding: str | None = None,
) -> Result:
    """Measure the accuracy of 3CosAdd on questions of the form "a is to b as c is to ?".

    Parameters
    ----------
    vectors : WordVectors
    path : path-like, optional
        A file in Mikolov's format. By default, the course's own questions.
    top : int
        Restrict questions and answers to the first ``top`` words, like gensim's restrict_vocab.
    encoding : str, optional
        The file's encoding. UTF-8 by default.

    Returns
    -------
    Result
        Its ``sections`` has a result for each section of the file.
    """
    check_integer("top", top, 1)
    sections = read_analogy_questions(path or get_resource_path("data") / "analogies.txt", encoding)
    vocabulary = Vocabulary(vectors.words[:top]) if top < len(vectors) else vectors.vocabulary
    find_index = cache(vocabulary.find_index)
    encoded = {name: _encode_questions(sections[name], find_index) for name in sections}
    predictions = _predict_answers(
        vectors.unit[:top], vocabulary, np.concatenate([*encoded.values()])
    )

    all_questions = list(chain.from_iterable(sections.values()))
    result = _create_result("analogies", all_questions, predictions, vectors.words)
    start = 0
    for name, questions in sections.items():
        stop = start + len(encoded[name])
        result.sections[name] = _create_result(
            name, questions, predictions.select_range(start, stop), vectors.words, result.reason
        )
        start = stop
    return result


def _encode_questions(
    questions: list[list[str]], find_index: Callable[[str], int | None]
) -> np.ndarray:
    """Return the word indices, of shape (n_covered, 4), of the questions with no unknown word."""
    encoded = (list(map(find_index, question)) for question in questions)
    return np.array([indices for indices in encoded if None not in indices], int).reshape(-1, 4)


def _predict_answers(
    unit_vectors: np.ndarray, vocabulary: Vocabulary, questions: np.ndarray
) -> _Predictions:
    """Answer ``questions``, of shape (n_questions, 4), and compare the answers ignoring case."""
    canonical_indices = np.array(
        [vocabulary.case_insensitive_index[fold_case_and_spelling(word)] for word in vocabulary]
    )
    answers = _solve_3cosadd(unit_vectors, questions[:, :3], canonical_indices)
    is_match = canonical_indices[answers] == canonical_indices[questions[:, 3]]
    return _Predictions(questions, answers, (answers >= 0) & is_match)


def _solve_3cosadd(
    unit_vectors: np.ndarray, queries: np.ndarray, canonical_indices: np.ndarray
) -> np.ndarray:
    """Find the word nearest to b - a + c for each query, excluding a, b and c in any letter case.

    Parameters
    ----------
    unit_vectors : ndarray of shape (V, dim)
        L2-normalized word vectors.
    queries : ndarray of shape (n_questions, 3)
        The indices of a, b and c.
    canonical_indices : ndarray of shape (V,)
        Equal for words that differ only in case.

    Returns
    -------
    ndarray of shape (n_questions,)
        The index of each answer, or -1 if every word is excluded.
    """
    transposed_vectors = np.ascontiguousarray(unit_vectors.T)

    def solve_batch(batch: np.ndarray) -> np.ndarray:
        a, b, c = unit_vectors[batch.T]
        scores = (b - a + c) @ transposed_vectors  # (batch_size, V)
        scores[np.arange(len(batch))[:, None], batch] = -np.inf
        answers = scores.argmax(axis=1)
        # Masking all case variants is slow, so it is done only where one of them has won.
        is_case_variant = (canonical_indices[answers, None] == canonical_indices[batch]).any(axis=1)
        for row in np.flatnonzero(is_case_variant):
            scores[row, np.isin(canonical_indices, canonical_indices[batch[row]])] = -np.inf
            answers[row] = scores[row].argmax() if scores[row].max() > -np.inf else -1
        return answers

    batches = np.array_split(queries, len(queries) // _BATCH_SIZE + 1)
    with open_thread_pool() as parallel_map:
        return np.concatenate(list(parallel_map(solve_batch, batches)))


def _create_result(
    name: str,
    questions: list[list[str]],
    predictions: _Predictions,
    words: list[str],
    parent_reason: str = "",
) -> Result:
    """Summarize the predictions for a whole test set, or for one of its sections.

    Parameters
    ----------
    name : str
    questions : list of list of str
        All its questions, including those with unknown words.
    predictions : _Predictions
        For the questions that the vocabulary covers.
    words : list of str
        The word of each index.
    parent_reason : str
        Why the whole test set has no score, in which case a section has none either.
    """
    items = _tabulate_predictions(predictions, words)
    test_words = chain.from_iterable(questions)
    reason = parent_reason or explain_low_coverage(len(items), len(questions), words, test_words)
    score = None if reason else float(predictions.is_correct.mean())
    # Questions with the same c and expected answer are correlated, so they form a cluster.
    cluster_keys = predictions.questions[:, 2] * len(words) + predictions.questions[:, 3]
    bootstrap = partial(bootstrap_clustered_mean, predictions.is_correct, cluster_keys)
    return Result(name, score, len(questions), items, bootstrap, reason)


def _tabulate_predictions(predictions: _Predictions, words: list[str]) -> Table:
    """Return a row for each question: its four words, the answer, and whether that is correct."""
    rows = []
    columns = [array.tolist() for array in predictions]
    for (a, b, c, expected), answer, is_correct in zip(*columns, strict=True):
        answer_word = words[answer] if answer >= 0 else None
        rows.append((words[a], words[b], words[c], words[expected], answer_word, is_correct))
    return Table(["a", "b", "c", "expected", "answer", "correct"], rows)


def compute_paired_interval(
    first: Sequence[Result], second: Sequence[Result]
) -> tuple[float, float]:
    """Compare the analogy accuracy of two configurations, with a paired cluster bootstrap.

    Questions that share their last two words are correlated, so they are resampled together.

    Parameters
    ----------
    first, second : sequence of Result
        Each configuration's results from `analogies`, one per random seed. All of them must cover
        the same questions.

    Returns
    -------
    tuple of float
        The 95% confidence interval for the mean accuracy of ``first`` minus that of ``second``.
    """
    differences = _compute_question_accuracies(first) - _compute_question_accuracies(second)
    cluster_keys = np.array([f"{c} {expected}" for _, _, c, expected, _, _ in first[0].items])
    return compute_percentile_interval(bootstrap_clustered_mean(differences, cluster_keys))


def _compute_question_accuracies(results: Sequence[Result]) -> np.ndarray:
    """Return, for each question, the fraction of ``results`` that answer it correctly."""
    is_correct = [[item[-1] for item in result.items] for result in results]
    return np.mean(is_correct, axis=0)
