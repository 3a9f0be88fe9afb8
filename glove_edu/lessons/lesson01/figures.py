"""Figures for lesson 01: counting with a sliding window, and the factors of a truncated SVD."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from matplotlib.axes import Axes

from glove_edu.lessons.common.context_windows import draw_sentence_window
from glove_edu.lessons.common.diagrams import create_diagram
from glove_edu.lessons.common.grids import Grid
from glove_edu.lessons.common.matrix_blocks import MatrixBlock, plot_matrix_equation
from glove_edu.plots.canvas import CONTEXT_COLOR, COUNT_COLOR, GRAY, WORD_COLOR, NotebookFigure

Sentences = Sequence[Sequence[str]]

_GRID_LINE_COLOR = "#CCCCCC"


class _Window(NamedTuple):
    """A context window: its center token's position, and the cells of X that it increments."""

    sentence_index: int
    center_index: int
    row: int
    columns: list[int]


def plot_sliding_window(
    sentences: Sentences, words: Sequence[str], window: int, step: int
) -> NotebookFigure:
    """Plot one position of the context window, beside the counts X accumulated up to it.

    Parameters
    ----------
    sentences : sequence of sequence of str
        The tokenized text.
    words : sequence of str
        The vocabulary, in the order of X's rows and columns.
    window : int
        The number of context tokens on each side.
    step : int
        The center token's position in the whole text, from 1.
    """
    windows = _list_windows(sentences, words, window)[:step]
    X = np.zeros((len(words), len(words)), int)
    for counted in windows:
        np.add.at(X[counted.row], counted.columns, 1)

    current = windows[-1]
    fig, ax = create_diagram("A window slides along the text while X fills", 8.6, 4.5)
    for sentence_index, tokens in enumerate(sentences):
        center_index = current.center_index if sentence_index == current.sentence_index else None
        draw_sentence_window(ax, tokens, 1.4 + 0.7 * sentence_index, center_index, window)
    _draw_count_grid(ax, X, words, current)
    return fig


def _list_windows(sentences: Sentences, words: Sequence[str], window: int) -> list[_Window]:
    """Return the window of each token in text order. Rows and columns index ``words``."""
    windows = []
    for sentence_index, tokens in enumerate(sentences):
        ids = [words.index(token) for token in tokens]
        for center_index, row in enumerate(ids):
            left_ids = ids[max(center_index - window, 0) : center_index]
            right_ids = ids[center_index + 1 : center_index + 1 + window]
            windows.append(_Window(sentence_index, center_index, row, left_ids + right_ids))
    return windows


def _draw_count_grid(ax: Axes, X: np.ndarray, words: Sequence[str], current: _Window) -> None:
    """Draw ``X`` labeled with ``words``, and highlight the cells that ``current`` increments."""
    grid = Grid(ax, X.shape, left=4.9, top=0.9, cell_width=0.38, cell_height=0.38)
    ax.hlines(grid.y_edges, grid.left, grid.x_edges[-1], _GRID_LINE_COLOR, lw=1)
    ax.vlines(grid.x_edges, grid.top, grid.y_edges[-1], _GRID_LINE_COLOR, lw=1)
    row_labels = grid.draw_row_labels(words, color=GRAY)
    column_labels = grid.draw_column_labels(words, above=True, size=13, color=GRAY)

    row = current.row
    row_labels[row].set_color(WORD_COLOR)
    for column in set(current.columns):
        column_labels[column].set_color(CONTEXT_COLOR)
        grid.draw_rectangle(
            slice(row, row + 1), slice(column, column + 1), fc=COUNT_COLOR, alpha=0.4
        )
    grid.draw_values(X)


def plot_svd_factors(X: np.ndarray, words: Sequence[str], d: int) -> NotebookFigure:
    """Plot ``X`` beside the three factors of its truncated SVD.

    Parameters
    ----------
    X : ndarray of shape (len(words), len(words))
    words : sequence of str
        The labels of X's rows and columns.
    d : int
        The rank. Absolute values are plotted, so none of the first ``d`` singular vectors may have
        both positive and negative entries.
    """
    U, S, U_tilde_T = map(np.abs, np.linalg.svd(X))
    return plot_matrix_equation(
        "X is nearly U times S times U~ transposed",
        MatrixBlock("X", X, COUNT_COLOR, columns=words),
        "≈",
        MatrixBlock("U", U[:, :d], WORD_COLOR, "a row for\neach word"),
        "×",
        MatrixBlock("S", np.diag(S[:d]), GRAY, "strengths"),
        "×",
        MatrixBlock(r"\tilde U^\top", U_tilde_T[:d], CONTEXT_COLOR, columns=words),
        row_labels=words,
        show_values=True,
    )
