"""Figures for lesson 00: the pipeline from text to a map, and word vectors as rows and arrows."""

from collections.abc import Mapping, Sequence

import numpy as np
from matplotlib.axes import Axes

from glove_edu.counts.matrix import Cooccurrences
from glove_edu.lessons.common.diagrams import create_diagram, draw_arrow, draw_text
from glove_edu.lessons.common.matrix_blocks import MatrixBlock, draw_heatmap
from glove_edu.plots.canvas import COUNT_COLOR, GRAY, WORD_COLOR, NotebookFigure, figure, word_style
from glove_edu.plots.words import label_points
from glove_edu.projection import project
from glove_edu.vectors import WordVectors, normalize_rows

_SAMPLE_TEXT = "… a dog or a\nhorse can carry …\n\n… the red and\nblue flag of …"

# The layout of `plot_pipeline`, in inches.
_MATRIX_TOP = 0.95
_MATRIX_HEIGHT = 1.8
_TEXT_X = 1
_VECTORS_X = 6.2
_STAGE_HEADINGS = (  # x, title, subtitle
    (_TEXT_X, "text", ""),
    (3.85, "counts", "lessons 01, 02"),
    (_VECTORS_X, "vectors", "lessons 03 to 05"),
    (8.75, "map", "lesson 06"),
)
_ARROW_STARTS = (1.95, 4.85, 7.05)
_ARROW_LENGTH = 0.42


def plot_pipeline(
    counts: Cooccurrences, vectors: WordVectors, words: Sequence[str], contexts: Sequence[str]
) -> NotebookFigure:
    """Plot the four stages text, counts, vectors and 2-D map, with the data of a few words.

    Parameters
    ----------
    words : sequence of str
        The rows of both matrices, and the points of the map.
    contexts : sequence of str
        The columns of the count matrix.
    """
    fig, ax = create_diagram("From text to counts, to vectors, to a map", 10, 3.7)
    center_y = _MATRIX_TOP + _MATRIX_HEIGHT / 2
    for x, title, subtitle in _STAGE_HEADINGS:
        draw_text(ax, x, 0.25, title, size=17, weight="bold")
        draw_text(ax, x, 0.6, subtitle, size=12, color=GRAY)
    for x in _ARROW_STARTS:
        draw_arrow(ax, (x, center_y), (x + _ARROW_LENGTH, center_y))

    cell_size = _MATRIX_HEIGHT / len(words)
    subset = vectors.subset(words)
    draw_text(ax, _TEXT_X, center_y, _SAMPLE_TEXT, size=13, style="italic")
    _draw_count_stage(ax, counts, words, contexts, cell_size)
    _draw_vector_stage(ax, subset, cell_size)
    _draw_map_stage(ax, words, project(subset))
    return fig


def _draw_count_stage(
    ax: Axes, counts: Cooccurrences, words: Sequence[str], contexts: Sequence[str], cell_size: float
) -> None:
    """Draw the counts of ``words`` by ``contexts`` as a heatmap, each row scaled by its maximum."""
    X = np.array([[counts[word, context] for context in contexts] for word in words])
    block = MatrixBlock("", X / X.max(axis=1, keepdims=True), COUNT_COLOR)
    grid = draw_heatmap(ax, block, 3.1, _MATRIX_TOP, cell_size)
    grid.draw_column_labels(contexts, gap=0.07)
    grid.draw_row_labels(words, gap=0.07, size=12)


def _draw_vector_stage(ax: Axes, vectors: WordVectors, cell_size: float) -> None:
    """Draw the three highest-variance dimensions of the normalized ``vectors`` as a heatmap."""
    dimensions = np.argsort(-vectors.unit.std(axis=0))[:3]
    block = MatrixBlock("", vectors.unit[:, dimensions], WORD_COLOR)
    draw_heatmap(ax, block, _VECTORS_X - 1.5 * cell_size, _MATRIX_TOP, cell_size)
    caption = f"3 of the\n{vectors.dim} numbers"
    draw_text(ax, _VECTORS_X, _MATRIX_TOP + _MATRIX_HEIGHT + 0.1, caption, va="top", size=12)


def _draw_map_stage(ax: Axes, words: Sequence[str], points: np.ndarray) -> None:
    """Draw ``words`` at ``points``, shape (len(words), 2), rescaled to fit the last stage."""
    corner = (8.05, 1.3)
    size = (1.3, 1.7)
    points = (points - points.min(axis=0)) / np.ptp(points, axis=0) * size + corner
    ax.scatter(*points.T, color=WORD_COLOR)
    label_points(ax, words, points, WORD_COLOR, size=12)


def plot_vector_heatmap(vectors: WordVectors, words: Sequence[str]) -> NotebookFigure:
    """Plot the unit vectors of ``words`` as rows, with dimensions sorted by the first word's."""
    fig, ax = figure("Whole vectors, as strips of colour", size=(9, 0.8 + 0.5 * len(words)))
    unit_vectors = vectors.subset(words).unit
    row_indices = np.arange(len(unit_vectors))
    dimension_order = np.argsort(unit_vectors[0])
    ax.imshow(unit_vectors[:, dimension_order], cmap="RdBu", vmin=-0.25, vmax=0.25, aspect="auto")
    ax.hlines(row_indices - 0.5, -0.5, vectors.dim - 0.5, "white", lw=8)
    ax.set_yticks(row_indices, dict.fromkeys(words), size=14, **word_style())
    ax.set(xticks=[], frame_on=False)
    ax.set_xlabel(f"{vectors.dim} numbers: red is negative, and blue is positive")
    return fig


def plot_pair_offsets(vectors: WordVectors, pairs: Sequence[Sequence[str]]) -> NotebookFigure:
    """Plot each of the word ``pairs`` as an arrow, projected onto the first pair's offset."""
    fig, ax = figure("The same step joins several pairs", size=(7.5, 0.9 + 0.45 * len(pairs)))
    unit_vectors = normalize_rows(np.array([[vectors[word] for word in pair] for pair in pairs]))
    direction = normalize_rows(unit_vectors[0, 1] - unit_vectors[0, 0])
    projections = unit_vectors @ direction  # shape (len(pairs), 2)
    for y, (pair, endpoints) in enumerate(zip(pairs, projections, strict=True)):
        draw_arrow(ax, (endpoints[0], y), (endpoints[1], y), GRAY)
        for word, x in zip(pair, endpoints, strict=True):
            outward_sign = np.sign(x - endpoints.mean())
            alignment = "left" if outward_sign > 0 else "right"
            draw_text(ax, x + 0.02 * outward_sign, y, word, ha=alignment, color=WORD_COLOR)
    ax.set_xlim(projections.min() - 0.25, projections.max() + 0.25)
    ax.set(ylim=(len(pairs) - 0.5, -0.5), xticks=[], yticks=[])
    ax.set_xlabel(f"place along the direction from {pairs[0][0]} to {pairs[0][1]}", **word_style())
    ax.spines["left"].set_visible(False)
    return fig


def plot_count_vectors(rows: Mapping[str, np.ndarray], contexts: Sequence[str]) -> NotebookFigure:
    """Plot each word's counts with two contexts as an arrow from the origin.

    Parameters
    ----------
    rows : mapping of str to ndarray of shape (2,)
        The counts, by word.
    contexts : sequence of two str
        The contexts on the x axis and on the y axis.
    """
    fig, ax = figure("Each word's two counts, as an arrow", size=(8.4, 3.2))
    points = np.array(list(rows.values()))
    for point in points:
        draw_arrow(ax, (0, 0), point, WORD_COLOR)
    max_x, max_y = points.max(axis=0)
    ax.set(xlim=(0, 1.25 * max_x), ylim=(0, 1.35 * max_y), aspect="equal")
    ax.set(xlabel=f"count near “{contexts[0]}”", ylabel=f"count near “{contexts[1]}”")
    label_points(ax, list(rows), points, WORD_COLOR, size=14)
    return fig
