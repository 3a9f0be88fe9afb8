"""Dynamic context windows, and the chunks of the corpus that word2vec trains on.

The reference implementation draws each window's size uniformly from 1 to ``window``, so

    P(a token is in the window) = (window - distance + 1) / window.

Adjacent center words share most of their contexts. So the corpus is split into chunks of
CHUNK_SIZE centers, with a margin of ``window`` tokens on each side: span = CHUNK_SIZE + 2 * window
tokens in all. A chunk's pair weights are those probabilities. For 3 centers and ``window=2``:

    tokens     the  ice  of   the  lake melts in
    of         0.5  1    0    1    0.5  0     0
    the        0    0.5  1    0    1    0.5   0
    lake       0    0    0.5  1    0    1     0.5
"""

import numpy as np
from numpy.random import Generator

from glove_edu.text.corpus import Corpus

CHUNK_SIZE = 16


def compute_dynamic_window_probabilities(window: int) -> np.ndarray:
    """Return P(token is in the dynamic window of center) for one chunk: (CHUNK_SIZE, span)."""
    distances = np.abs(np.arange(-window, CHUNK_SIZE + window) - np.arange(CHUNK_SIZE)[:, None])
    return (np.maximum(window - distances + 1, 0) * (distances > 0) / window).astype(np.float32)


def get_centers(chunks: np.ndarray) -> np.ndarray:
    """Return ``chunks``, (chunk_count, span), without the margins: (chunk_count, CHUNK_SIZE)."""
    window = (chunks.shape[1] - CHUNK_SIZE) // 2
    return chunks[:, window:-window]


def sample_contexts(pair_weights: np.ndarray, rng: Generator) -> tuple[np.ndarray, np.ndarray]:
    """Draw exactly window + 1 context positions for each center, so that they fill one array.

    A window extends 1 to ``window`` tokens to the left, and the remainder to the right. Each token
    is then included with its usual probability.

    Parameters
    ----------
    pair_weights : ndarray of shape (chunk_count, CHUNK_SIZE, span)
    rng : Generator

    Returns
    -------
    positions : ndarray of shape (chunk_count * CHUNK_SIZE, window + 1)
        Flat indices into the chunks, an array of shape (chunk_count, span).
    weights : ndarray of the same shape
        1 for a position in the center's document, and otherwise 0.
    """
    chunk_count, _, span = pair_weights.shape
    window = (span - CHUNK_SIZE) // 2
    centers = np.arange(chunk_count * CHUNK_SIZE)[:, None]
    offsets = np.arange(window + 1) - rng.integers(1, window + 1, size=centers.shape)
    offsets += offsets >= 0  # skips the center itself
    columns = window + centers % CHUNK_SIZE + offsets
    positions = centers // CHUNK_SIZE * span + columns
    return positions, np.sign(pair_weights.take(centers * span + columns))


class ShuffledChunks:
    """One epoch's corpus: subsampled, split into chunks, and shuffled.

    Parameters
    ----------
    corpus : Corpus
    keep_probabilities : ndarray of shape (V,)
        The result of `compute_keep_probabilities`.
    window : int
    rng : Generator
    """

    def __init__(
        self, corpus: Corpus, keep_probabilities: np.ndarray, window: int, rng: Generator
    ) -> None:
        blocks = np.array_split(corpus.ids, 1 + len(corpus) // 100_000)  # bounds temporary memory
        is_kept = np.concatenate(
            [rng.random(len(ids), np.float32) < keep_probabilities.take(ids) for ids in blocks]
        )
        # Each document offset decreases by the number of tokens that were dropped before it.
        offsets = corpus.offsets - np.searchsorted(np.flatnonzero(~is_kept), corpus.offsets)
        self.ids = corpus.ids[is_kept]
        self.is_document_start = np.zeros(len(self.ids) + 1, bool)
        self.is_document_start[offsets] = True
        self.chunk_starts = rng.permutation(np.arange(0, len(self.ids), CHUNK_SIZE))
        self.window = window
        self.window_probabilities = compute_dynamic_window_probabilities(window)

    def __len__(self) -> int:
        """Return the number of chunks."""
        return len(self.chunk_starts)

    def __getitem__(self, selection: slice) -> tuple[np.ndarray, np.ndarray]:
        """Return a slice of the chunks.

        Returns
        -------
        chunks : ndarray of shape (chunk_count, span)
            Word ids.
        pair_weights : ndarray of shape (chunk_count, CHUNK_SIZE, span)
            The window probabilities, with 0 for tokens outside the center's document.
        """
        offsets = np.arange(-self.window, CHUNK_SIZE + self.window)
        positions = self.chunk_starts[selection, None] + offsets
        # Clipping makes each position outside the corpus a separate document, which has no pairs.
        is_start = self.is_document_start.take(positions, mode="clip")
        document_ids = is_start.cumsum(axis=1, dtype=np.uint8)
        pair_weights = np.tile(self.window_probabilities, (len(positions), 1, 1))
        has_boundary = document_ids[:, 0] != document_ids[:, -1]
        document_ids = document_ids[has_boundary]
        pair_weights[has_boundary] *= get_centers(document_ids)[:, :, None] == document_ids[:, None]
        return self.ids.take(positions, mode="wrap"), pair_weights
