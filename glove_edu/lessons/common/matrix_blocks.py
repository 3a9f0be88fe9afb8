"""A matrix equation, drawn as a row of heatmaps and operators. Lengths are in inches."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import LinearSegmentedColormap

from glove_edu.lessons.common.diagrams import create_diagram, draw_text
from glove_edu.lessons.common.grids import Grid
from glove_edu.plots.canvas import CONTEXT_COLOR, COUNT_COLOR, WORD_COLOR, NotebookFigure

_FIGURE_WIDTH = 10.2
_OPERATOR_WIDTH = 0.45
_MAX_CELL_SIZE = 0.33
_TOP_MARGIN = 0.55
_BOTTOM_MARGIN = 0.85
_RIGHT_MARGIN = 0.25


class MatrixBlock(NamedTuple):
    """One matrix of an equation, with its labels.

    Attributes
    ----------
    symbol : str
        Mathtext without the dollar signs, drawn above the matrix.
    values : ndarray of shape (rows, columns)
    color : str
    note : str
        A caption, drawn below the matrix.
    columns : sequence of str
        Column labels, drawn below the matrix instead of a ``note``.
    """

    symbol: str
    values: np.ndarray
    color: str = COUNT_COLOR
    note: str = ""
    columns: Sequence[str] = ()


def draw_heatmap(ax: Axes, block: MatrixBlock, left: float, top: float, cell_size: float) -> Grid:
    """Draw ``block.values`` without labels, and return the grid.

    Cells are squares of side ``cell_size``, from white at the minimum to ``block.color`` at the
    maximum. (``left``, ``top``) is the heatmap's corner.
    """
    grid = Grid(ax, block.values.shape, left, top, cell_size, cell_size)
    ax.pcolormesh(
        grid.x_edges,
        grid.y_edges,
        block.values,
        cmap=LinearSegmentedColormap.from_list("", ["white", block.color]),
        alpha=0.7,
        edgecolors="#DDDDDD",
        linewidth=0.5,
    )
    grid.draw_rectangle(fill=False, ec=block.color, lw=2)
    return grid


def plot_matrix_equation(
    description: str,
    *terms: MatrixBlock | str,
    row_labels: Sequence[str] = (),
    show_values: bool = False,
) -> NotebookFigure:
    """Plot matrices and the operators between them in one row, with equal cell sizes.

    Parameters
    ----------
    description : str
        The figure's alternative text.
    *terms : MatrixBlock or str
        From left to right. A string is an operator, such as "×".
    row_labels : sequence of str, optional
        The labels of the first term's rows.
    show_values : bool, default=False
        Whether to annotate the cells that do not round to 0.0.
    """
    shapes = [term.values.shape for term in terms if isinstance(term, MatrixBlock)]
    left = 0.85 if row_labels else 0.3
    operator_count = len(terms) - len(shapes)
    available_width = _FIGURE_WIDTH - left - _RIGHT_MARGIN - _OPERATOR_WIDTH * operator_count
    cell_size = min(available_width / sum(columns for _, columns in shapes), _MAX_CELL_SIZE)
    bottom = _TOP_MARGIN + max(rows for rows, _ in shapes) * cell_size
    center_y = (_TOP_MARGIN + bottom) / 2

    fig, ax = create_diagram(description, _FIGURE_WIDTH, bottom + _BOTTOM_MARGIN)
    for index, term in enumerate(terms):
        if isinstance(term, str):
            draw_text(ax, left + _OPERATOR_WIDTH / 2, center_y, term, size=20)
            left += _OPERATOR_WIDTH
            continue
        top = center_y - len(term.values) * cell_size / 2
        grid = draw_heatmap(ax, term, left, top, cell_size)
        _draw_block_labels(grid, term)
        if index == 0:
            grid.draw_row_labels(row_labels, gap=0.1, color=WORD_COLOR)
        if show_values:
            grid.draw_values(term.values.round(1), size=11)
        left = grid.x_edges[-1]
    return fig


def _draw_block_labels(grid: Grid, block: MatrixBlock) -> None:
    """Draw the symbol of ``block`` above ``grid``, and its note and column labels below."""
    center_x = (grid.left + grid.x_edges[-1]) / 2
    symbol = f"${block.symbol}$"
    draw_text(grid.ax, center_x, grid.top - 0.27, symbol, is_math=True, size=18, color=block.color)
    draw_text(grid.ax, center_x, grid.y_edges[-1] + 0.1, block.note, va="top", size=12)
    grid.draw_column_labels(block.columns, color=CONTEXT_COLOR)
