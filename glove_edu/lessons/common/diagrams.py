"""Diagram primitives: a figure in inch coordinates, text, boxes and arrows."""

from typing import Any

from matplotlib.axes import Axes
from matplotlib.text import Text

from glove_edu.plots.canvas import GRAY, NotebookFigure, figure, word_style

LIGHT_GRAY = "#BBBBBB"
_NO_MARGINS = {"left": 0.0, "right": 1.0, "bottom": 0.0, "top": 1.0}


def create_diagram(description: str, width: float, height: float) -> tuple[NotebookFigure, Axes]:
    """Create a figure whose data coordinates are inches from its top left corner.

    Parameters
    ----------
    description : str
        The figure's alternative text.
    width, height : float
        In inches.

    Returns
    -------
    fig : NotebookFigure
    ax : Axes
        Fills the figure, and has no ticks or spines. y increases downward.
    """
    fig, ax = figure(description, size=(width, height), margins=_NO_MARGINS)
    ax.set(xlim=(0, width), ylim=(height, 0))
    ax.set_axis_off()
    return fig, ax


def draw_text(ax: Axes, x: float, y: float, text: str, is_math: bool = False, **style: Any) -> Text:
    """Draw ``text`` at (x, y), by default centered and in 14 points, and return its artist.

    Parameters
    ----------
    is_math : bool, default=False
        Whether to parse ``$...$`` as mathtext. Leave it False for text from a user.
    **style
        Properties of `matplotlib.text.Text`, which override the defaults.
    """
    defaults: dict[str, Any] = {"ha": "center", "va": "center", "size": 14}
    if not is_math:
        defaults |= word_style()
    return ax.text(x, y, text, **(defaults | style))


def draw_box(
    ax: Axes, x: float, y: float, text: str, color: str = GRAY, filled: bool = False, **style: Any
) -> None:
    """Draw ``text`` in a rounded box that is centered on (x, y).

    Parameters
    ----------
    color : str
        The box's edge color.
    filled : bool, default=False
        Whether the text is white on ``color``, instead of black on white.
    **style
        Passed to `draw_text`.
    """
    face_color = color if filled else "white"
    bbox = {"boxstyle": "round,pad=0.35", "ec": color, "fc": face_color, "lw": 2}
    draw_text(ax, x, y, text, bbox=bbox, color="white" if filled else "black", **style)


def draw_arrow(ax: Axes, start: Any, end: Any, color: str = GRAY, **style: Any) -> None:
    """Draw an arrow between the (x, y) points ``start`` and ``end``.

    ``style`` holds properties of `matplotlib.patches.FancyArrowPatch`, which override the defaults.
    """
    defaults = {
        "arrowstyle": "-|>",
        "color": color,
        "lw": 2.5,
        "shrinkA": 0,
        "shrinkB": 0,
        "mutation_scale": 20,
    }
    ax.annotate("", end, start, arrowprops=defaults | style)
