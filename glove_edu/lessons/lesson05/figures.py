"""Figures for lesson 05: gradient descent, tiles, AdaGrad, ALS and loss curves."""

from collections.abc import Mapping, Sequence
from itertools import cycle
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.patches import Rectangle
from matplotlib.ticker import MaxNLocator

from glove_edu.datasets.wikipedia import DenseCooccurrences
from glove_edu.lessons.common.diagrams import LIGHT_GRAY, create_diagram, draw_arrow, draw_text
from glove_edu.lessons.common.matrix_blocks import MatrixBlock, draw_heatmap
from glove_edu.models.glove.objective import Parameters
from glove_edu.plots.canvas import (
    CONTEXT_COLOR,
    COUNT_COLOR,
    GRAY,
    MARKERS,
    WORD_COLOR,
    NotebookFigure,
    figure,
)

_GRADIENT_ARROW_SCALE = 0.3
_CONTOUR_OFFSETS = np.array([0.02, 0.15, 0.5, 1, 2, 4])  # above the minimum loss

# The sample and the layout of `plot_tile`. Lengths are in inches.
_SAMPLE_WORD_COUNT = 16
_SAMPLE_START = 100  # skips the most frequent words
_SAMPLE_DIM = 3
_CELL_SIZE = 0.2
_MATRIX_GAP = 0.15
_X_LEFT = 2.4
_W_TILDE_TOP = 0.3


def plot_gradient_descent(trajectory: np.ndarray, target: float) -> NotebookFigure:
    """Plot the 2-D vectors w and w~ during gradient descent, beside their dot product by step.

    Parameters
    ----------
    trajectory : ndarray of shape (step_count, 2, 2)
        w and w~ at each step so far, for at most 12 steps.
    target : float
        The log count that the dot product should equal.
    """
    margins = {"left": 0.06, "right": 0.98, "bottom": 0.16, "top": 0.95, "wspace": 0.3}
    fig, (vector_ax, curve_ax) = figure(
        "One cell pulls w and w~", 2, size=(8.6, 3.9), margins=margins
    )
    w_history = trajectory[:, 0]
    w_tilde_history = trajectory[:, 1]
    dot_products = np.vecdot(w_history, w_tilde_history)
    error = dot_products[-1] - target
    _draw_vector(vector_ax, w_history, error * w_tilde_history[-1], "w", (0.15, -0.15), WORD_COLOR)
    _draw_vector(vector_ax, w_tilde_history, error * w_history[-1], "w̃", (-0.2, 0.1), CONTEXT_COLOR)
    vector_ax.set(xlim=(-1, 2), ylim=(-1, 2), xticks=[-1, 0, 1, 2], yticks=[-1, 0, 1, 2])
    vector_ax.set(aspect="equal", xlabel="the two vectors")
    _draw_dot_products(curve_ax, dot_products, target)
    return fig


def _draw_vector(
    ax: Axes,
    history: np.ndarray,
    gradient: np.ndarray,
    label: str,
    label_offset: tuple[float, float],
    color: str,
) -> None:
    """Draw a vector's ``history``, (steps, 2), its last value and its negative ``gradient``."""
    vector = history[-1]
    ax.plot(*history.T, ".", color=color, alpha=0.5)
    draw_arrow(ax, (0, 0), vector, color)
    descent_end = vector - _GRADIENT_ARROW_SCALE * gradient
    draw_arrow(ax, vector, descent_end, "black", lw=1.5, mutation_scale=14)
    label_x, label_y = vector + label_offset
    draw_text(ax, label_x, label_y, label, color=color, size=18)


def _draw_dot_products(ax: Axes, dot_products: np.ndarray, target: float) -> None:
    """Draw ``dot_products`` against the step number, with a horizontal line at ``target``."""
    ax.axhline(target, color=COUNT_COLOR, lw=2.5)
    draw_text(ax, 6.5, target + 0.3 * np.sign(target), "target: log X", color=COUNT_COLOR)
    ax.plot(range(1, len(dot_products) + 1), dot_products, "o-", color=GRAY)
    ax.set(xlim=(0.5, 12.5), ylim=(-1.5, 2.8), xticks=[1, 4, 8, 12], yticks=[-1, 0, 1, 2])
    ax.set(xlabel="step", ylabel="w · w̃")


def plot_tile(
    counts: DenseCooccurrences, params: Parameters, rows: slice, columns: slice
) -> NotebookFigure:
    """Plot X, W and W~ for a sample of 16 words, and outline the parts that one tile uses.

    ``rows`` and ``columns`` select the tile, a block of X, as indices into that sample.
    """
    fig, ax = create_diagram("A tile of X, and the vectors that it moves", 7.6, 4.4)
    sample = slice(_SAMPLE_START, None, len(counts.words) // _SAMPLE_WORD_COUNT)
    X = MatrixBlock("", np.log1p(counts.X[sample, sample]), COUNT_COLOR)
    W = MatrixBlock("", params.W[sample, :_SAMPLE_DIM], WORD_COLOR)
    W_tilde = MatrixBlock("", params.W_tilde[sample, :_SAMPLE_DIM].T, CONTEXT_COLOR)
    vector_length = W.values.shape[1] * _CELL_SIZE
    X_top = _W_TILDE_TOP + vector_length + _MATRIX_GAP
    W_left = _X_LEFT - _MATRIX_GAP - vector_length

    X_grid = draw_heatmap(ax, X, _X_LEFT, X_top, _CELL_SIZE)
    W_grid = draw_heatmap(ax, W, W_left, X_top, _CELL_SIZE)
    W_tilde_grid = draw_heatmap(ax, W_tilde, _X_LEFT, _W_TILDE_TOP, _CELL_SIZE)
    outline: dict[str, Any] = {"fill": False, "ec": "black", "lw": 3.5, "zorder": 3}
    tile = X_grid.draw_rectangle(rows, columns, **outline)
    W_grid.draw_rectangle(rows=rows, **outline)
    context_slice = W_tilde_grid.draw_rectangle(columns=columns, **outline)

    _draw_callout(ax, context_slice, "W_tilde[columns].T", CONTEXT_COLOR)
    _draw_callout(ax, tile, "X[rows, columns]", COUNT_COLOR)
    _, tile_center_y = tile.get_center()
    draw_text(ax, W_left - _MATRIX_GAP, tile_center_y, "W[rows]", ha="right", color=WORD_COLOR)
    return fig


def _draw_callout(ax: Axes, rectangle: Rectangle, label: str, color: str) -> None:
    """Draw ``label`` to the right of `plot_tile`'s matrices, with an arrow to ``rectangle``."""
    _, y = rectangle.get_center()
    right_edge = rectangle.get_x() + rectangle.get_width()
    draw_arrow(ax, (_X_LEFT + 3.28, y), (right_edge, y), "black", lw=1.5)
    draw_text(ax, _X_LEFT + 3.3, y, label, ha="left", color=color, size=13)


def plot_step_sizes(gradients: Sequence[float], learning_rate: float) -> NotebookFigure:
    """Plot the first ten step sizes of plain gradient descent, beside those of AdaGrad.

    ``gradients`` holds the constant gradients of one or two parameters. AdaGrad's accumulator
    starts at 1.
    """
    fig, (plain_ax, adagrad_ax) = figure(
        "Steps with and without AdaGrad", 2, size=(9, 3.3), sharey=True
    )
    steps = np.arange(1, 11)
    for gradient, color, marker in zip(gradients, ("black", GRAY), MARKERS, strict=False):
        plain_sizes = np.full(len(steps), learning_rate * gradient)
        accumulator = 1 + steps * gradient**2
        style = {"color": color, "marker": marker, "label": f"gradient {gradient:g}"}
        plain_ax.semilogy(steps, plain_sizes, **style)
        adagrad_ax.semilogy(steps, plain_sizes / np.sqrt(accumulator), **style)
    plain_ax.set_title("one learning rate for all", size=15)
    plain_ax.set(xlabel="step", ylabel="size of the step")
    plain_ax.yaxis.set_major_formatter("{x:g}")
    adagrad_ax.set_title("AdaGrad", size=15)
    adagrad_ax.set_xlabel("step")
    adagrad_ax.legend(fontsize=13, frameon=False)
    return fig


def plot_als_trajectory(
    trajectory: np.ndarray, coordinates: np.ndarray, losses: np.ndarray
) -> NotebookFigure:
    """Plot the iterates of alternating least squares over the contours of the loss.

    Parameters
    ----------
    trajectory : ndarray of shape (step_count + 1, 2)
        The scalars (w, w~), initially and after each update. The first update changes w.
    coordinates : ndarray of shape (n,)
        The grid values of both w and w~.
    losses : ndarray of shape (n, n)
        The loss on that grid, indexed by [w~, w]. A star marks its minimum.
    """
    margins = {"left": 0.14, "right": 0.97, "bottom": 0.14, "top": 0.97}
    fig, ax = figure("ALS takes turns", size=(5.2, 4.4), margins=margins)
    levels = losses.min() + _CONTOUR_OFFSETS
    ax.contour(coordinates, coordinates, losses, levels, colors=LIGHT_GRAY, linewidths=1)
    for index in range(len(trajectory) - 1):
        color = CONTEXT_COLOR if index % 2 else WORD_COLOR
        ax.plot(*trajectory[index : index + 2].T, color=color, lw=3.5)
    ax.plot(*trajectory[-1], "ko")
    minimum_row, minimum_column = np.unravel_index(losses.argmin(), losses.shape)
    ax.plot(coordinates[minimum_column], coordinates[minimum_row], "k*", ms=13)
    limits = coordinates[0], coordinates[-1]
    ax.set(xlabel="word vector w", ylabel="context vector w̃")
    ax.set(xticks=[0, 1, 2, 3], yticks=[0, 1, 2, 3], xlim=limits, ylim=limits)
    return fig


def plot_loss_curves(histories: Mapping[str, Sequence[float]]) -> NotebookFigure:
    """Plot loss against epoch. ``histories`` holds each run's losses, by legend label."""
    fig, ax = figure("The loss after each epoch", size=(7.5, 3.4))
    for (label, losses), marker in zip(histories.items(), cycle(MARKERS)):
        ax.plot(range(1, len(losses) + 1), losses, marker=marker, label=label)
    ax.set(xlabel="epoch", ylabel="loss per non-zero cell", ylim=(0, 1.1 * ax.dataLim.ymax))
    ax.xaxis.set_major_locator(MaxNLocator(integer=True, min_n_ticks=1))
    ax.legend(fontsize=12)
    return fig
