"""The forward pass of word2vec and fastText, as a data flow diagram. Lengths are in inches."""

from collections.abc import Mapping

import numpy as np
from matplotlib.axes import Axes
from matplotlib.patches import Rectangle
from scipy.special import softmax

from glove_edu.lessons.common.diagrams import create_diagram, draw_arrow, draw_text
from glove_edu.lessons.common.flow_diagrams import (
    CELL_HEIGHT,
    MATRIX_TOP,
    SYMBOL_Y,
    draw_heading,
    draw_number_grid,
    fade_right_of,
)
from glove_edu.lessons.common.grids import Grid
from glove_edu.lessons.common.text_paths import draw_text_paths
from glove_edu.plots.canvas import CONTEXT_COLOR, COUNT_COLOR, GRAY, WORD_COLOR, NotebookFigure

_FIGURE_WIDTH = 11
_STEP_RIGHT_EDGES = (2.5, 4.5, 8.25, 10.05, _FIGURE_WIDTH)
_ERROR_STEP = 5


def plot_network(
    inputs: Mapping[str, np.ndarray],
    outputs: Mapping[str, np.ndarray],
    truth: str | None = None,
    step: int = _ERROR_STEP,
) -> NotebookFigure:
    """Plot a forward pass in five steps: lookup, average, dot products, softmax and error.

    Parameters
    ----------
    inputs, outputs : mapping of str to ndarray of shape (3,)
        The input vectors and the output vectors, by word or class label.
    truth : str, optional
        The target, which is a key of ``outputs``. With None, the error step is omitted.
    step : int, default=5
        From 1 to 5. Later steps are dimmed.
    """
    W_tilde = np.array(list(outputs.values()))
    h = np.mean(list(inputs.values()), axis=0)
    scores = W_tilde @ h
    probabilities = softmax(scores)

    height = max(len(inputs), len(outputs)) * CELL_HEIGHT
    center_y = MATRIX_TOP + height / 2
    description = "A network, from its words to its guess"
    fig, ax = create_diagram(description, _FIGURE_WIDTH, MATRIX_TOP + height + 0.15)

    draw_heading(ax, 1.68, "1. look up", "w_i", WORD_COLOR)
    draw_input_vectors(ax, inputs, 0.9, center_y)

    draw_heading(ax, 3.68, "2. average" if len(inputs) > 1 else "2. copy", "h", WORD_COLOR)
    draw_arrow(ax, (2.52, center_y), (2.86, center_y))
    draw_number_grid(ax, h[None], 2.9, center_y - CELL_HEIGHT / 2, WORD_COLOR)

    grid = _draw_score_step(ax, W_tilde, scores, center_y)
    output_labels = grid.draw_row_labels(list(outputs), color=CONTEXT_COLOR)
    _draw_softmax_step(ax, probabilities, grid.y_centers)
    if truth:
        target_index = list(outputs).index(truth)
        output_labels[target_index].set_fontweight("bold")
        _draw_error_step(ax, probabilities, target_index, grid.y_centers, step == _ERROR_STEP)
    fade_right_of(ax, _STEP_RIGHT_EDGES[step - 1])
    return fig


def draw_input_vectors(
    ax: Axes, inputs: Mapping[str, np.ndarray], left: float, center_y: float
) -> None:
    """Draw the vectors in ``inputs`` as the labeled rows of a matrix, centered on ``center_y``."""
    matrix = np.array(list(inputs.values()))
    top = center_y - len(matrix) * CELL_HEIGHT / 2
    grid = draw_number_grid(ax, matrix, left, top, WORD_COLOR)
    grid.draw_row_labels(list(inputs), color=WORD_COLOR)


def _draw_score_step(ax: Axes, W_tilde: np.ndarray, scores: np.ndarray, center_y: float) -> Grid:
    """Draw the output vectors ``W_tilde`` beside their ``scores``, and return the vectors' grid."""
    draw_heading(ax, 7.0, "3. dot products")
    draw_text(ax, 6.68, SYMBOL_Y, r"$\tilde w_j$", is_math=True, size=15, color=CONTEXT_COLOR)
    draw_text(ax, 7.9, SYMBOL_Y, "$s_j$", is_math=True, size=15)
    draw_arrow(ax, (4.52, center_y), (4.86, center_y))
    top = center_y - len(scores) * CELL_HEIGHT / 2
    grid = draw_number_grid(ax, W_tilde, 5.9, top, CONTEXT_COLOR)
    draw_number_grid(ax, scores[:, None], 7.64, top, GRAY)
    return grid


def _draw_softmax_step(ax: Axes, probabilities: np.ndarray, y_centers: np.ndarray) -> None:
    """Draw each output's probability as a number and a bar, on its row in ``y_centers``."""
    bar_left = 8.9
    draw_heading(ax, 9.1, "4. softmax", r"\hat P_j")
    ax.hlines(y_centers, bar_left, bar_left + 1.1 * probabilities, COUNT_COLOR, lw=16)
    labels = [f"{probability:.2f}" for probability in probabilities]
    draw_text_paths(ax, labels, np.full(len(labels), 8.58), y_centers)


def _draw_error_step(
    ax: Axes,
    probabilities: np.ndarray,
    target_index: int,
    y_centers: np.ndarray,
    outline_target: bool,
) -> None:
    """Draw ``probabilities`` minus the one-hot target, and optionally outline the target's row."""
    x = 10.45
    draw_heading(ax, x, "5. error", "e_j")
    errors = probabilities - (np.arange(len(probabilities)) == target_index)
    labels = [f"{error:+.2f}" for error in errors]
    draw_text_paths(ax, labels, np.full(len(labels), x), y_centers)
    if outline_target:
        corner = 4.95, y_centers[target_index] - CELL_HEIGHT / 2
        ax.add_patch(Rectangle(corner, 5.9, CELL_HEIGHT, fill=False, lw=2, zorder=3))
