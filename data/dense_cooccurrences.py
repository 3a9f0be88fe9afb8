"""Write the file that `glove_edu.datasets.wikipedia.DenseCooccurrences` reads.

The matrix is symmetric, so only its lower triangle is stored, packed in row-major order: entry
(i, j) has the index i * (i + 1) // 2 + j.
"""

from pathlib import Path

import numpy as np

import glove_edu as ge
from glove_edu.datasets.wikipedia import COUNT_STEP, VARIANCE_STEP

TOKENS_PER_BATCH = 2_000_000


def _encode_cooccurrences(
    corpus: ge.Corpus, document_indices: np.ndarray, n_words: int, window: int
) -> np.ndarray:
    """Return one integer key for each co-occurrence among the ``n_words`` most frequent words.

    ``document_indices`` is a consecutive range of documents. A key is the mixed-radix number
    ``(entry index * len(document_indices) + document index in the range) * window + distance - 1``,
    so sorting the keys groups them by matrix entry and then by document.
    """
    document_count = len(document_indices)
    offsets = corpus.offsets[document_indices[0] : document_indices[-1] + 2]
    token_ids = corpus.ids[offsets[0] : offsets[-1]].astype(np.int64)
    token_documents = np.repeat(np.arange(document_count), np.diff(offsets))
    keys_by_distance = []
    for distance in range(1, window + 1):
        rows = np.maximum(token_ids[:-distance], token_ids[distance:])
        columns = np.minimum(token_ids[:-distance], token_ids[distance:])
        entry_indices = rows * (rows + 1) // 2 + columns
        keys = (entry_indices * document_count + token_documents[distance:]) * window + distance - 1
        in_same_document = token_documents[:-distance] == token_documents[distance:]
        keys_by_distance.append(keys[(rows < n_words) & in_same_document])
    return np.concatenate(keys_by_distance)


def compute_entry_statistics(
    corpus: ge.Corpus, n_words: int, window: int
) -> tuple[np.ndarray, np.ndarray]:
    """Return the statistics behind the confidence intervals of `glove_edu.counts.ratios`.

    Returns
    -------
    raw_counts : ndarray of shape (n_words * (n_words + 1) // 2,)
        The unweighted co-occurrence count of each entry of the packed lower triangle.
    variances : ndarray of the same shape
        The sum over documents of the square of the document's distance-weighted count.
    """
    entry_count = n_words * (n_words + 1) // 2
    raw_counts = np.zeros(entry_count)
    variances = np.zeros(entry_count)
    batch_count = 1 + len(corpus) // TOKENS_PER_BATCH
    for document_indices in np.array_split(np.arange(corpus.n_documents), batch_count):
        keys = np.sort(_encode_cooccurrences(corpus, document_indices, n_words, window))
        # A group holds the co-occurrences of one matrix entry in one document.
        group_keys = keys // window
        distances = keys % window + 1
        group_starts = np.flatnonzero(np.diff(group_keys, prepend=-1))
        group_sizes = np.diff(group_starts, append=len(keys))
        group_weights = np.add.reduceat(1 / distances, group_starts)
        entry_indices = group_keys[group_starts] // len(document_indices)
        raw_counts += np.bincount(entry_indices, group_sizes, entry_count)
        variances += np.bincount(entry_indices, group_weights**2, entry_count)
    # A word's co-occurrence with itself is counted in both directions.
    diagonal_indices = np.cumsum(np.arange(1, n_words + 1)) - 1
    raw_counts[diagonal_indices] *= 2
    variances[diagonal_indices] *= 4
    return raw_counts, variances


def _quantize_log_ratios(
    numerators: np.ndarray, denominators: np.ndarray, step: float
) -> np.ndarray:
    """Return ``round(log(numerators / denominators) / step)``, or 0 where a denominator is 0."""
    ratios = np.ones(len(denominators))
    np.divide(numerators, denominators, out=ratios, where=denominators > 0)
    return np.round(np.log(ratios) / step)


def save_dense_cooccurrences(path: Path, counts: ge.Cooccurrences, n_words: int) -> None:
    """Save the submatrix of ``counts`` for the ``n_words`` most frequent words to ``path``.

    ``counts`` must have its corpus, a symmetric window and 1 / distance weights.
    """
    window = len(counts.window_weights) // 2
    raw_counts, variances = compute_entry_statistics(counts.corpus, n_words, window)
    weighted_counts = counts.matrix[:n_words, :n_words].toarray()[np.tri(n_words, dtype=bool)]
    # Byte shuffling improves compression: row k holds byte k of every count.
    byte_planes = raw_counts.astype("<u4")[:, None].view("u1").T.copy()
    count_steps = _quantize_log_ratios(raw_counts, weighted_counts, COUNT_STEP)
    variance_steps = _quantize_log_ratios(variances, weighted_counts, VARIANCE_STEP)
    np.savez_compressed(
        path,
        words=counts.vocabulary.words[:n_words],
        word_counts=counts.vocabulary.counts[:n_words],
        totals=counts.column_totals[:n_words],
        tokens=len(counts.corpus),
        sightings=byte_planes,
        count_steps=count_steps.astype(np.uint8),
        variance_steps=variance_steps.astype(np.int8),
    )
