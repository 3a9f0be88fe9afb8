"""A sentence with one context window highlighted."""

from collections.abc import Sequence

import numpy as np
from matplotlib.axes import Axes

from glove_edu.lessons.common.diagrams import draw_box, draw_text
from glove_edu.plots.canvas import CONTEXT_COLOR, GRAY, WORD_COLOR

# In inches.
_LEFT_MARGIN = 0.15
_CHARACTER_WIDTH = 0.115
_TOKEN_PADDING = 0.33


def draw_sentence_window(
    ax: Axes, tokens: Sequence[str], y: float, center_index: int | None = None, window: int = 0
) -> np.ndarray:
    """Draw ``tokens`` on the line at ``y``, with boxes on the center word and its contexts.

    Parameters
    ----------
    ax : Axes
        From `create_diagram`.
    center_index : int, optional
        The index of the center word in ``tokens``. With None, no token is highlighted.
    window : int, default=0
        The number of context tokens on each side.

    Returns
    -------
    ndarray of shape (len(tokens),)
        The x of each token's center.
    """
    widths = np.array([_CHARACTER_WIDTH * len(token) + _TOKEN_PADDING for token in tokens])
    x_centers = _LEFT_MARGIN + np.cumsum(widths) - widths / 2
    for index, (x, token) in enumerate(zip(x_centers, tokens, strict=True)):
        if center_index is not None and abs(index - center_index) <= window:
            color = WORD_COLOR if index == center_index else CONTEXT_COLOR
            draw_box(ax, x, y, token, color, filled=True)
        else:
            draw_text(ax, x, y, token, color=GRAY)
    return x_centers
