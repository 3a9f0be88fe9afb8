"""The geometry and labels of a matrix that is drawn as a grid of cells."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.patches import Rectangle
from matplotlib.text import Text

from glove_edu.lessons.common.diagrams import draw_text
from glove_edu.lessons.common.text_paths import draw_text_paths


@dataclass(frozen=True)
class Grid:
    """Equal cells on axes whose y increases downward. All lengths are in data coordinates.

    Attributes
    ----------
    ax : Axes
    shape : tuple of int
        The numbers of rows and of columns.
    left, top : float
        The outer corner of cell (0, 0).
    cell_width, cell_height : float
    """

    ax: Axes
    shape: tuple[int, ...]
    left: float
    top: float
    cell_width: float
    cell_height: float

    @property
    def x_edges(self) -> np.ndarray:
        """The x of the column boundaries, shape (columns + 1,)."""
        return self.left + self.cell_width * np.arange(self.shape[1] + 1)

    @property
    def y_edges(self) -> np.ndarray:
        """The y of the row boundaries, shape (rows + 1,)."""
        return self.top + self.cell_height * np.arange(self.shape[0] + 1)

    @property
    def x_centers(self) -> np.ndarray:
        """The x of each column's center."""
        return self.left + self.cell_width * (np.arange(self.shape[1]) + 0.5)

    @property
    def y_centers(self) -> np.ndarray:
        """The y of each row's center."""
        return self.top + self.cell_height * (np.arange(self.shape[0]) + 0.5)

    def draw_rectangle(
        self, rows: slice = slice(None), columns: slice = slice(None), **style: Any
    ) -> Rectangle:
        """Draw and return a rectangle over a range of cells, by default over all of them.

        ``style`` holds properties of `matplotlib.patches.Rectangle`.
        """
        row_range = range(self.shape[0])[rows]
        column_range = range(self.shape[1])[columns]
        corner = self.x_edges[column_range.start], self.y_edges[row_range.start]
        width = len(column_range) * self.cell_width
        height = len(row_range) * self.cell_height
        rectangle = Rectangle(corner, width, height, **style)
        self.ax.add_patch(rectangle)
        return rectangle

    def draw_values(
        self,
        values: np.ndarray,
        format_spec: str = "g",
        show_zeros: bool = False,
        colors: Any = "black",
        size: float = 12,
    ) -> None:
        """Write each cell's value at its center.

        Parameters
        ----------
        values : ndarray of the grid's shape
        format_spec : str, default="g"
            As for the built-in `format`.
        show_zeros : bool, default=False
            Whether to write the values that are exactly 0.
        colors : str, or ndarray of str of the grid's shape
        size : float, default=12
            Font size, in points.
        """
        rows, columns = np.nonzero((values != 0) | show_zeros)
        labels = [format(value, format_spec) for value in values[rows, columns]]
        if not isinstance(colors, str):
            colors = colors[rows, columns].tolist()
        x = self.x_centers[columns]
        y = self.y_centers[rows]
        draw_text_paths(self.ax, labels, x, y, colors, size)

    def draw_row_labels(self, labels: Sequence[str], gap: float = 0.08, **style: Any) -> list[Text]:
        """Draw and return a label for each row, ending ``gap`` to the left of the grid.

        ``labels`` may be empty. ``style`` is passed to `draw_text`.
        """
        style = {"ha": "right", "size": 13, **style}
        return [
            draw_text(self.ax, self.left - gap, y, label, **style)
            for label, y in zip(labels, self.y_centers, strict=False)
        ]

    def draw_column_labels(
        self, labels: Sequence[str], gap: float = 0.08, above: bool = False, **style: Any
    ) -> list[Text]:
        """Draw and return a vertical label for each column, ``gap`` below or ``above`` the grid.

        ``labels`` may be empty. ``style`` is passed to `draw_text`.
        """
        y = self.top - gap if above else self.y_edges[-1] + gap
        style = {"va": "bottom" if above else "top", "rotation": 90, "size": 12, **style}
        return [
            draw_text(self.ax, x, y, label, **style)
            for label, x in zip(labels, self.x_centers, strict=False)
        ]
