"""Annotated heatmaps of small word-by-context matrices."""

from collections.abc import Mapping, Sequence

import numpy as np
from matplotlib.axes import Axes

from glove_edu.lessons.common.grids import Grid
from glove_edu.plots.canvas import CONTEXT_COLOR, WORD_COLOR, NotebookFigure, figure

_LABEL_GAP = 0.015  # as a fraction of the heatmap's width or height


def plot_count_matrices(
    panels: Mapping[str, np.ndarray],
    rows: Sequence[str],
    columns: Sequence[str],
    axis_labels: tuple[str, str] = ("context", "word"),
) -> NotebookFigure:
    """Plot one or two annotated heatmaps side by side, on a shared color scale.

    Parameters
    ----------
    panels : mapping of str to ndarray of shape (len(rows), len(columns))
        The matrices, by title.
    rows, columns : sequence of str
        The labels of the rows and of the columns.
    axis_labels : tuple of str
        The titles of the x axis and of the y axis.
    """
    width = 1 + 4 * len(panels)
    margins = {"left": 1.35 / width, "right": 0.99, "bottom": 0.24, "top": 0.92, "wspace": 0.06}
    fig, _ = figure("; ".join(panels), len(panels), size=(width, 4.2), margins=margins)
    max_magnitude = max(float(np.abs(matrix).max()) for matrix in panels.values())
    x_label, y_label = axis_labels
    x_label_padding = min(10 + 6 * max(map(len, columns)), 50)  # points, to clear `columns`

    # Grid labels draw faster than tick labels.
    for ax, (title, matrix) in zip(fig.axes, panels.items(), strict=True):
        grid = _draw_diverging_heatmap(ax, matrix, max_magnitude)
        ax.set_title(title, y=1, size=14)
        ax.set_xlabel(x_label, labelpad=x_label_padding)
        grid.draw_column_labels(
            columns,
            gap=_LABEL_GAP * len(rows),
            ha="right",
            rotation=45,
            rotation_mode="anchor",
            color=CONTEXT_COLOR,
        )
        if ax is fig.axes[0]:
            ax.set_ylabel(y_label, labelpad=72)
            grid.draw_row_labels(rows, gap=_LABEL_GAP * len(columns), size=12, color=WORD_COLOR)
    return fig


def _draw_diverging_heatmap(ax: Axes, matrix: np.ndarray, max_magnitude: float) -> Grid:
    """Fill ``ax`` with ``matrix``, green if positive and purple if negative; return the grid.

    ``max_magnitude`` sets the color scale. Values that do not round to 0.0 are annotated.
    """
    color_limit = 1.3 * max_magnitude
    ax.imshow(matrix, cmap="PRGn", vmin=-color_limit, vmax=color_limit, aspect="auto")
    ax.set(xticks=[], yticks=[], frame_on=False)
    rounded = matrix.round(4).round(1)  # so that 0.25 and 0.2500001 get the same label
    text_colors = np.where(np.abs(rounded) > 0.75 * max_magnitude, "white", "black")
    grid = Grid(ax, matrix.shape, left=-0.5, top=-0.5, cell_width=1, cell_height=1)
    grid.draw_values(rounded, colors=text_colors)
    return grid
