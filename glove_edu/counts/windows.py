"""Sliding-window co-occurrence counting, row by row.

    X_ij = the sum of the window weights over all occurrences of word j in a window of word i

Row i depends only on the windows centered on word i. So the token positions are grouped by word,
the rows are computed independently on several threads, and they are appended in CSR order. A
frequent word's row is accumulated densely. Rare words are processed in blocks of sparse rows.
"""

from collections.abc import Iterator
from functools import partial
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from scipy.sparse import csr_array

from glove_edu.support.progress import create_progress_bar
from glove_edu.support.threads import ParallelMap, open_thread_pool

BLOCK_SIZE = 1 << 18  # window positions per block, chosen to fit in the CPU cache
_POSITION_BITS = 36  # the low bits of a (word id, position) sort key


class SparseRows(NamedTuple):
    """Consecutive rows of X in CSR order."""

    lengths: np.ndarray  # (row_count,): the number of non-zero entries in each row
    columns: np.ndarray  # (sum of lengths,)
    values: np.ndarray  # (sum of lengths,)


def create_window_weights(window: int, weighting: str, symmetric: bool) -> np.ndarray:
    """Return the weights of the 2 * ``window`` + 1 positions. See `count_cooccurrences`.

    >>> create_window_weights(2, "harmonic", symmetric=True).tolist()
    [0.5, 1.0, 0.0, 1.0, 0.5]
    """
    right = 1 / np.arange(1, window + 1) if weighting == "harmonic" else np.ones(window)
    left = right[::-1] * symmetric
    return np.concatenate([left, [0], right])


def pad_documents(ids: np.ndarray, offsets: np.ndarray, gap: int, padding_id: int) -> np.ndarray:
    """Insert padding around every document, so that no window spans two documents.

    Parameters
    ----------
    ids : ndarray of shape (token_count,)
    offsets : ndarray of shape (document_count + 1,)
        The document boundaries in ``ids``.
    gap : int
        The number of padding tokens at each boundary.
    padding_id : int
        The vocabulary size, which is no word's id.

    Examples
    --------
    >>> pad_documents(np.array([0, 1, 2]), np.array([0, 2, 3]), gap=1, padding_id=9).tolist()
    [9, 0, 1, 9, 2, 9]
    """
    segment_lengths = np.full(2 * len(offsets) - 1, gap)  # padding and documents alternate
    segment_lengths[1::2] = np.diff(offsets)
    is_token = np.repeat(np.arange(len(segment_lengths)) % 2 == 1, segment_lengths)
    padded_ids = np.full(len(is_token), padding_id, np.min_scalar_type(padding_id))
    padded_ids[is_token] = ids
    return padded_ids


def compute_cooccurrence_matrix(
    padded_ids: np.ndarray,
    word_counts: np.ndarray,
    weights: np.ndarray,
    n_threads: int | None = None,
) -> csr_array:
    """Return the co-occurrence matrix X of a padded token sequence.

    Parameters
    ----------
    padded_ids : ndarray
        The result of `pad_documents`, with ``gap=window``.
    word_counts : ndarray of shape (V,)
        The exact number of occurrences of each word in ``padded_ids``.
    weights : ndarray of shape (2 * window + 1,)
        The weight of each window position.
    n_threads : int, optional

    Returns
    -------
    float32 csr_array of shape (V, V)
    """
    V = len(word_counts)
    # An upper bound on the entries. Pages that are never written take no physical memory.
    capacity = np.minimum(word_counts * np.count_nonzero(weights), V).sum()
    columns = np.empty(capacity, np.int32)
    values = np.empty(capacity, np.float32)
    row_lengths = [np.zeros(1, int)]
    entry_count = 0
    with (
        open_thread_pool(n_threads) as parallel,
        create_progress_bar(None, "counting", total=V) as progress_bar,
    ):
        for rows in _iterate_rows(padded_ids, word_counts, weights, parallel):
            end = entry_count + len(rows.columns)
            columns[entry_count:end] = rows.columns
            values[entry_count:end] = rows.values
            entry_count = end
            row_lengths.append(rows.lengths)
            progress_bar.update(len(rows.lengths))
    # scipy copies a slice of a much larger array, unless a memoryview hides the base array.
    columns = np.frombuffer(columns.data[:entry_count], columns.dtype)
    values = np.frombuffer(values.data[:entry_count], values.dtype)
    index_dtype = np.int32 if entry_count < 2**31 else np.int64
    indptr = np.cumsum(np.concatenate(row_lengths), dtype=index_dtype)
    return csr_array((values, columns, indptr), shape=(V, V))


def _iterate_rows(
    padded_ids: np.ndarray, word_counts: np.ndarray, weights: np.ndarray, parallel: ParallelMap
) -> Iterator[SparseRows]:
    """Yield all rows of X in order. The arguments are those of `compute_cooccurrence_matrix`.

    To bound memory, each pass over the corpus indexes the positions of one range of word ids.
    """
    V = len(word_counts)
    window = len(weights) // 2
    windows = sliding_window_view(padded_ids, len(weights))  # a view: windows[t] is around ids[t]
    ids = padded_ids[window:-window]
    word_offsets = np.concatenate([[0], np.cumsum(word_counts)])
    windows_per_block = max(BLOCK_SIZE, V) // len(weights)  # a block also costs O(V)
    tiled_weights = np.tile(weights, 2 * windows_per_block)
    first_rare_id = 1 + int(np.flatnonzero(word_counts > windows_per_block // 8).max(initial=-1))

    def count_block(pass_start: int, positions: np.ndarray, block: tuple[int, int]) -> SparseRows:
        """Count a ``block`` of word ids. ``positions`` begins with those of word ``pass_start``."""
        start, stop = block
        base = word_offsets[pass_start]
        centers = positions[word_offsets[start] - base : word_offsets[stop] - base]
        if start < first_rare_id:
            return _count_dense_row(windows, centers, tiled_weights, V)
        return _count_sparse_rows(windows[centers], word_counts[start:stop], tiled_weights, V)

    tokens_per_pass = max(word_offsets[V] // 24, 2_000_000)
    for start, stop in pairwise(_partition_words(word_offsets, 0, V, tokens_per_pass)):
        positions = _find_positions(ids, start, stop, parallel)
        rare_start = min(max(first_rare_id, start), stop)
        rare_bounds = _partition_words(word_offsets, rare_start, stop, windows_per_block)
        bounds = [*range(start, rare_start), *rare_bounds]
        yield from parallel(partial(count_block, start, positions), pairwise(bounds))


def _partition_words(
    word_offsets: np.ndarray, start: int, stop: int, token_count: int
) -> list[int]:
    """Return bounds that split the word ids [start, stop) into ranges of about ``token_count``.

    ``word_offsets[i]`` is the total number of tokens of the words before word i.
    """
    targets = range(word_offsets[start], word_offsets[stop], token_count)
    return sorted({*np.searchsorted(word_offsets, targets).tolist(), stop})


def _find_positions(
    ids: np.ndarray, start: int, stop: int, parallel: ParallelMap = map
) -> np.ndarray:
    """Return the indices in ``ids`` of the word ids [start, stop), sorted by word, then by index.

    >>> _find_positions(np.array([1, 0, 2, 1, 0]), 0, 2).tolist()
    [1, 4, 0, 3]
    """

    def create_sort_keys(offset: int) -> np.ndarray:
        """Pack the word id and the position of each match in the block at ``offset``."""
        block = ids[offset : offset + BLOCK_SIZE]
        matches = np.flatnonzero((block >= start) & (block < stop))
        return block[matches].astype(np.int64) << _POSITION_BITS | (offset + matches)

    keys = np.concatenate(list(parallel(create_sort_keys, range(0, len(ids), BLOCK_SIZE))))
    keys.sort()
    keys &= (1 << _POSITION_BITS) - 1
    return keys


def _create_pair_matrix(
    windows: np.ndarray, window_counts: Any, tiled_weights: np.ndarray, V: int
) -> csr_array:
    """Return a CSR array with one entry per window position. Duplicates are not yet summed.

    Parameters
    ----------
    windows : ndarray of shape (window_count, 2 * window + 1)
        Word ids, with V for padding.
    window_counts : sequence of int
        The number of consecutive windows that belong to each row of the result.
    tiled_weights : ndarray
        The window weights, repeated at least ``window_count`` times.

    Returns
    -------
    csr_array of shape (len(window_counts), V + 1)
        The last column counts the padding.

    Examples
    --------
    >>> weights = np.array([0.5, 1, 0, 1, 0.5])
    >>> _create_pair_matrix(np.array([[2, 1, 0, 2, 3]]), [1], weights, V=3).toarray()
    array([[0. , 1. , 1.5, 0.5]])
    """
    indptr = np.cumsum([0, *window_counts], dtype=np.int32) * windows.shape[1]
    columns = windows.ravel().astype(np.int32)
    values = tiled_weights[: windows.size]
    return csr_array((values, columns, indptr), shape=(len(window_counts), V + 1))


def _count_dense_row(
    windows: np.ndarray, centers: np.ndarray, tiled_weights: np.ndarray, V: int
) -> SparseRows:
    """Return one frequent word's row, by summing ``windows[centers]`` into a dense array."""
    row = np.zeros(V)
    part_count = 1 + len(centers) * windows.shape[1] // len(tiled_weights)
    for part in np.array_split(centers, part_count):  # each part fits in tiled_weights
        row += _create_pair_matrix(windows[part], [len(part)], tiled_weights, V).toarray()[0, :V]
    columns = np.flatnonzero(row > 0)
    return SparseRows(np.array([len(columns)]), columns, row[columns])


def _count_sparse_rows(
    windows: np.ndarray, window_counts: np.ndarray, tiled_weights: np.ndarray, V: int
) -> SparseRows:
    """Return the rows of several rare words. The arguments are those of `_create_pair_matrix`."""
    # Conversion to CSC makes duplicates adjacent in linear time.
    X = _create_pair_matrix(windows, window_counts, tiled_weights, V).tocsc()
    X.resize(len(window_counts), V)  # drops the padding column
    X.sum_duplicates()
    X.eliminate_zeros()
    X = X.tocsr()
    return SparseRows(np.diff(X.indptr), X.indices, X.data)
