"""Parts of a data flow diagram, whose steps run from left to right. Lengths are in inches."""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.patches import Rectangle

from glove_edu.lessons.common.diagrams import draw_text
from glove_edu.lessons.common.grids import Grid

CELL_WIDTH = 0.52
CELL_HEIGHT = 0.37
MATRIX_TOP = 1.0  # below the headings
SYMBOL_Y = 0.65
_TITLE_Y = 0.25
_MAX_DIAGRAM_SIZE = 11


def draw_number_grid(ax: Axes, values: np.ndarray, left: float, top: float, color: str) -> Grid:
    """Draw the 2-D ``values`` to one decimal in a frame tinted with ``color``; return the grid."""
    grid = Grid(ax, values.shape, left, top, CELL_WIDTH, CELL_HEIGHT)
    grid.draw_rectangle(fc=(color, 0.12), ec=color, lw=2)
    grid.draw_values(values.round(1), "z.1f", show_zeros=True)
    return grid


def draw_heading(ax: Axes, x: float, title: str, symbol: str = "", color: str = "black") -> None:
    """Draw a step's ``title`` centered on ``x``, above its mathtext ``symbol`` in ``color``."""
    draw_text(ax, x, _TITLE_Y, title, size=13, weight="bold")
    if symbol:
        draw_text(ax, x, SYMBOL_Y, f"${symbol}$", is_math=True, size=15, color=color)


def fade_right_of(ax: Axes, x: float) -> None:
    """Cover the diagram to the right of ``x`` with translucent white, to dim the later steps."""
    size = _MAX_DIAGRAM_SIZE
    ax.add_patch(Rectangle((x, 0), size, size, fc=(1, 1, 1, 0.7), zorder=9))
