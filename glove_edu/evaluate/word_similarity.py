"""The word similarity task: Spearman's correlation between cosines and human ratings."""

from collections.abc import Sequence
from functools import cache, partial
from itertools import chain

import numpy as np

from glove_edu.evaluate.bootstrap import draw_resample_batches
from glove_edu.evaluate.coverage import explain_low_coverage
from glove_edu.evaluate.result import Result
from glove_edu.support.errors import Argument, ParameterError
from glove_edu.support.files import PathLike, get_resource_path
from glove_edu.support.tables import Table
from glove_edu.text.columns import Column
from glove_edu.text.evaluation_sets import read_similarity_ratings
from glove_edu.vectors import WordVectors, normalize_rows


def similarity(
    vectors: WordVectors,
    path: PathLike | None = None,
    *,
    columns: Sequence[Column] | None = None,
    encoding: str | None = None,
) -> Result:
    """Measure Spearman's rank correlation between cosine similarities and human ratings.

    Parameters
    ----------
    vectors : WordVectors
    path : path-like, optional
        A table with two words and a rating in each row. By default, WordSim-353.
    columns : three str or three int, optional
        Those columns' names in the header, or their 0-based indices if there is no header. Not
        needed if the table has only three columns, or the names word1, word2 and score.
    encoding : str, optional
        The file's encoding. UTF-8 by default.

    Returns
    -------
    Result
    """
    if columns is not None and (isinstance(columns, str) or len(columns) != 3):
        raise ParameterError(
            "columns must list a word, a word and a rating; got ", Argument("columns", columns), "."
        )
    path = path or get_resource_path("data") / "wordsim353.tsv"
    pairs = read_similarity_ratings(path, encoding, columns)
    items = _score_pairs(vectors, pairs)
    ratings = np.array([rating for _, _, rating, _ in items])
    cosines = np.array([cosine for _, _, _, cosine in items])

    test_words = (pair[0] for pair in pairs)
    reason = explain_low_coverage(len(items), len(pairs), vectors.words, test_words)
    score = _compute_spearman(ratings, cosines)
    if not reason and np.isnan(score):
        reason = "No score: the ratings, or the cosines, are all the same."
    bootstrap = partial(_bootstrap_spearman, ratings, cosines)
    return Result("similarity", None if reason else score, len(pairs), items, bootstrap, reason)


def _score_pairs(vectors: WordVectors, pairs: Sequence[tuple[str, str, float]]) -> Table:
    """Return (word, word, rating, cosine) for each rated pair whose words are both known."""
    find_index = cache(vectors.vocabulary.find_index)
    covered_pairs = [pair for pair in pairs if None not in map(find_index, pair[:2])]
    indices = np.array([(find_index(a), find_index(b)) for a, b, _ in covered_pairs], int)
    first_vectors, second_vectors = normalize_rows(vectors.matrix[indices.reshape(-1, 2).T])
    cosines = np.vecdot(first_vectors, second_vectors).clip(-1, 1).tolist()
    rows = [(*pair, cosine) for pair, cosine in zip(covered_pairs, cosines, strict=True)]
    return Table(["word 1", "word 2", "rating", "cosine"], rows)


def _bootstrap_spearman(x: np.ndarray, y: np.ndarray) -> np.ndarray:
    """Return Spearman's correlation in each bootstrap resample of the pairs (x[i], y[i])."""
    resamples = chain.from_iterable(draw_resample_batches(len(x)))
    return np.array([_compute_spearman(x[indices], y[indices]) for indices in resamples])


def _compute_spearman(x: np.ndarray, y: np.ndarray) -> float:
    """Return Spearman's rank correlation of ``x`` and ``y``, or NaN if either is constant.

    It equals ``scipy.stats.spearmanr``, but avoids the slow import of ``scipy.stats``.
    """
    if len(x) < 2 or x.min() == x.max() or y.min() == y.max():
        return float("nan")
    return float(np.corrcoef([_compute_scaled_ranks(x), _compute_scaled_ranks(y)])[0, 1])


def _compute_scaled_ranks(values: np.ndarray) -> np.ndarray:
    """Return 2 * rank - 1 for each of ``values``, where tied values get their average rank."""
    sorted_values = np.sort(values)
    return sorted_values.searchsorted(values, "left") + sorted_values.searchsorted(values, "right")
