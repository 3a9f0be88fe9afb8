"""Dimensionality reduction of word vectors to 2-D: PCA, t-SNE, or axes defined by word pairs.

Every method first normalizes the vectors to unit length, so the result reflects cosine similarity.
"""

from collections.abc import Callable, Sequence

import numpy as np

from glove_edu.support.validation import check_choice
from glove_edu.vectors import WordVectors, normalize_rows

METHODS = ("pca", "tsne", "axes")
AxisPairs = Sequence[Sequence[str]]
ProgressCallback = Callable[[float], None]

_TSNE_ITERATIONS = 750
_TSNE_WARM_START_ITERATIONS = 300


def project(vectors: WordVectors, method: str = "pca", axes: AxisPairs | None = None) -> np.ndarray:
    """Project every word to two dimensions. The result is deterministic.

    Parameters
    ----------
    vectors : WordVectors
    method : {"pca", "tsne", "axes"}
        "pca" keeps the first two principal components. "tsne" preserves neighborhoods and distorts
        long distances. "axes" projects onto the differences of the word pairs in ``axes``.
    axes : two pairs of words, optional
        ((left, right), (bottom, top)), such as ``(("he", "she"), ("small", "large"))``.

    Returns
    -------
    ndarray of shape (n_words, 2)

    Examples
    --------
    >>> vectors = WordVectors(["left", "right", "up", "down"], [[-3, 0], [2, 0], [0, 1], [0, -1]])
    >>> project(vectors, "axes", [("left", "right"), ("down", "up")]).tolist()
    [[-1.0, 0.0], [1.0, 0.0], [0.0, 1.0], [0.0, -1.0]]
    """
    return Projection([vectors], vectors.words, method, axes).points[0]


class Projection:
    """A 2-D projection of ``words`` whose axes are shared by all snapshots of a training run.

    Parameters
    ----------
    frames : sequence of WordVectors
        Snapshots with the same vocabulary, oldest first. The axes are fitted to the last one.
    words : sequence of str
    method, axes
        As for `project`.
    on_progress : callable
        Called with the completed fraction of a t-SNE run, at its start and after each frame.

    Attributes
    ----------
    points : float32 ndarray of shape (n_frames, n_words, 2)
    axis_labels : (str, str)
        Descriptions of the x and y axes.
    """

    def __init__(
        self,
        frames: Sequence[WordVectors],
        words: Sequence[str],
        method: str = "pca",
        axes: AxisPairs | None = None,
        on_progress: ProgressCallback = lambda fraction: None,
    ) -> None:
        check_choice("method", method, METHODS)
        self.frames = frames
        self.words = words
        self.method = method
        unit_vectors = self._get_unit_vectors(words)
        if method == "axes":
            self._means = np.zeros_like(unit_vectors[:, :1])
            self._components, self.axis_labels = _compute_word_pair_axes(frames[-1], axes)
        else:
            # Each frame is centered separately, because the mean vector drifts during training.
            self._means = unit_vectors.mean(axis=1, keepdims=True)
            self._components, self.axis_labels = _fit_pca(unit_vectors[-1])
        self.points = (unit_vectors - self._means) @ self._components
        if method == "tsne":
            self.axis_labels = (
                "t-SNE: trust what is close, not how far apart the clusters are",
                "",
            )
            if self.points[-1].any() and len(words) > 2:  # otherwise PCA is already exact
                self.points = _fit_tsne(unit_vectors, self.points[-1], on_progress)

    @property
    def is_linear(self) -> bool:
        """Whether `transform` can project further words. t-SNE has no out-of-sample mapping."""
        return self.method != "tsne"

    def transform(self, words: Sequence[str]) -> np.ndarray:
        """Project further ``words`` onto the fitted axes.

        Returns
        -------
        ndarray of shape (n_frames, len(words), 2)

        Raises
        ------
        ValueError
            If the method is t-SNE and ``words`` is not empty.
        """
        if words and not self.is_linear:
            raise ValueError(
                f"method='tsne' cannot project words after fitting; got {len(words)} words. "
                "Create a new Projection that includes them."
            )
        return (self._get_unit_vectors(words) - self._means) @ self._components

    def _get_unit_vectors(self, words: Sequence[str]) -> np.ndarray:
        """Return the normalized vectors of ``words``, of shape (n_frames, n_words, dim)."""
        indices = [self.frames[-1].vocabulary[word] for word in words]
        return np.stack([normalize_rows(frame.matrix[indices]) for frame in self.frames])


def parse_axis_pairs(axes: AxisPairs | None) -> list[list[str]]:
    """Return ``axes`` as a 2 × 2 nested list. Raise ValueError if it has another shape."""
    pairs = np.array(axes, object)
    if pairs.shape != (2, 2):
        raise ValueError(
            "axes must be two pairs of words, such as (('he', 'she'), ('old', 'new')); "
            f"got {axes!r}."
        )
    return pairs.tolist()


def _fit_pca(matrix: np.ndarray) -> tuple[np.ndarray, tuple[str, str]]:
    """Return the first two principal components of the rows, (dim, 2), and their axis labels.

    The second component is zero if ``matrix`` has only one row or one column.
    """
    centered = matrix - matrix.mean(axis=0, dtype=np.float64)
    _, singular_values, right_vectors = np.linalg.svd(centered, full_matrices=False)
    total_variance = singular_values @ singular_values or 1
    components = np.zeros((matrix.shape[1], 2), np.float32)
    variance_ratios = np.zeros(2)
    for index, vector in enumerate(right_vectors[:2]):
        # The sign of a singular vector is arbitrary, so make its largest entry positive.
        components[:, index] = vector * np.sign(vector[abs(vector).argmax()])
        variance_ratios[index] = singular_values[index] ** 2 / total_variance
    return components, (
        f"first principal axis ({variance_ratios[0]:.0%} of the variance)",
        f"second principal axis ({variance_ratios[1]:.0%})",
    )


def _compute_word_pair_axes(
    vectors: WordVectors, axes: AxisPairs | None
) -> tuple[np.ndarray, tuple[str, str]]:
    """Return the normalized difference of each word pair in ``axes``, (dim, 2), and axis labels."""
    pairs = parse_axis_pairs(axes)
    differences = [
        normalize_rows(vectors[end]) - normalize_rows(vectors[start]) for start, end in pairs
    ]
    for (start, end), difference in zip(pairs, differences, strict=True):
        if not difference.any():
            # The projector shows this message to learners.
            raise ValueError(f"{start!r} and {end!r} point the same way, so they make no axis.")
    x_label, y_label = (f"{start}  ←  →  {end}" for start, end in pairs)
    return normalize_rows(np.array(differences)).T, (x_label, y_label)


def _fit_tsne(
    unit_vectors: np.ndarray, initial_points: np.ndarray, on_progress: ProgressCallback
) -> np.ndarray:
    """Run t-SNE on the last frame, then on each earlier frame, warm-started from its successor.

    Parameters
    ----------
    unit_vectors : ndarray of shape (n_frames, n_words, dim)
    initial_points : ndarray of shape (n_words, 2)
        The initialization for the last frame.
    on_progress : callable
        Called with the completed fraction of all iterations.

    Returns
    -------
    float32 ndarray of shape (n_frames, n_words, 2)
        Each frame has zero mean and unit standard deviation.
    """
    from sklearn.manifold import TSNE  # slow to import

    word_count = len(initial_points)
    is_small = word_count <= 50  # then scikit-learn's defaults push a few points far away
    iteration_counts = [_TSNE_ITERATIONS] + [_TSNE_WARM_START_ITERATIONS] * (len(unit_vectors) - 1)
    embeddings: list[np.ndarray] = []
    points = initial_points / initial_points.std() * 1e-4
    on_progress(0)
    for frame, iteration_count in zip(unit_vectors[::-1], iteration_counts, strict=True):
        is_warm_start = bool(embeddings)
        tsne = TSNE(
            perplexity=min(30, max(1.5, (word_count - 1) / 3)),
            early_exaggeration=1 if is_small or is_warm_start else 12,
            learning_rate=word_count / 4 if is_small else "auto",
            method="barnes_hut" if word_count > 150 else "exact",
            max_iter=iteration_count,
            init=points,
            random_state=0,
        )
        points = tsne.fit_transform(frame)
        centered = points - points.mean(axis=0)
        embeddings.append(centered / (centered.std() or 1))
        on_progress(sum(iteration_counts[: len(embeddings)]) / sum(iteration_counts))
    return np.array(embeddings[::-1], np.float32)
