"""Figures for lesson 04: GloVe's model, the noise in counts, the weighting f(x) and the cost."""

from collections.abc import Sequence

import numpy as np
from matplotlib.axes import Axes

from glove_edu.counts.matrix import Cooccurrences
from glove_edu.lessons.common.diagrams import (
    LIGHT_GRAY,
    create_diagram,
    draw_arrow,
    draw_box,
    draw_text,
)
from glove_edu.lessons.common.matrix_blocks import MatrixBlock, plot_matrix_equation
from glove_edu.models.glove.objective import Parameters, compute_weights
from glove_edu.plots.canvas import (
    CONTEXT_COLOR,
    COUNT_COLOR,
    GRAY,
    WORD_COLOR,
    NotebookFigure,
    figure,
)

_BIN_EDGES = [0, 1, 10, 100, 1000, np.inf]
_BIN_LABELS = ["below\n1", "1 to\n10", "10 to\n100", "100 to\n1,000", "above\n1,000"]

# The layout of `plot_cost_graph`, in inches.
_DOT_PRODUCT_Y = 0.5
_MAIN_ROW_Y = 1.2
_CONTEXT_BIAS_Y = 1.9
_COUNT_ROW_Y = 3.05
_SUMMANDS_X = 1.0
_PREDICTION_X = 3.4
_ERROR_X = 5.9
_COST_X = 8.4
_OPERATION_EDGES = (  # arrow start, arrow end, label, label position
    ((4.1, _MAIN_ROW_Y), (5.25, _MAIN_ROW_Y), "add", (2.45, 0.4)),
    ((_ERROR_X, 2.6), (_ERROR_X, 1.68), "subtract", (5.3, 2.2)),
    ((6.55, _MAIN_ROW_Y), (7.65, _MAIN_ROW_Y), "square", (7.05, 0.9)),
    ((_COST_X, 2.6), (_COST_X, 1.68), "multiply", (7.8, 2.2)),
)
_DERIVATIVE_LABELS = (  # x, y, local derivative
    (-0.6, 0.82, r"$\tilde w_j$"),
    (2.5, 2.15, "1"),
    (4.65, 1.5, "1"),
    (7.1, 1.5, r"$2f\,e_{ij}$"),
)


def plot_model_equation(
    counts: Cooccurrences, params: Parameters, words: Sequence[str], contexts: Sequence[str]
) -> NotebookFigure:
    """Plot the GloVe paper's equation (7) as matrices, for rows ``words`` and columns ``contexts``.

    Only the first three dimensions of the vectors in ``params`` are shown.
    """
    rows = [counts.vocabulary[word] for word in words]
    columns = [counts.vocabulary[context] for context in contexts]
    X = np.array([[counts[word, context] for context in contexts] for word in words])
    word_biases = np.broadcast_to(params.b[rows, None], X.shape)
    context_biases = np.broadcast_to(params.b_tilde[columns], X.shape)
    vector_note = f"3 of {params.W.shape[1]}\nnumbers"
    return plot_matrix_equation(
        "W times W~ transposed, plus the biases, is nearly log X",
        MatrixBlock("W", params.W[rows, :3], WORD_COLOR, vector_note),
        "×",
        MatrixBlock(r"\tilde W^\top", params.W_tilde[columns, :3].T, CONTEXT_COLOR, vector_note),
        "+",
        MatrixBlock("b", word_biases, WORD_COLOR, "one bias\nfor each row"),
        "+",
        MatrixBlock(r"\tilde b", context_biases, CONTEXT_COLOR, "one bias for\neach column"),
        "≈",
        MatrixBlock(r"\log X", np.log(X.clip(0.1)), COUNT_COLOR, columns=contexts),
        row_labels=words,
    )


def plot_replicate_counts(first: np.ndarray, second: np.ndarray) -> NotebookFigure:
    """Plot the counts of the same cells in two samples of a corpus, on log-log axes.

    ``first`` and ``second`` have shape (cell_count,). A cell that is 0 in either is omitted.
    """
    fig, ax = figure("Two counts of the same cells", size=(5.6, 4.8))
    is_nonzero = (first > 0) & (second > 0)
    x = np.log10(first[is_nonzero])
    y = np.log10(second[is_nonzero])
    ax.plot(x, y, ".", color=COUNT_COLOR, alpha=0.25, markersize=4)
    ax.axline((0, 0), slope=1, color=GRAY, linewidth=1)
    exponents = range(-1, 5)
    for axis in ax.xaxis, ax.yaxis:
        axis.set_ticks(exponents, [f"{10**exponent:,}" for exponent in exponents])
    ax.set(xlim=(-1.2, 4), ylim=(-1.2, 4), aspect="equal")
    ax.set(xlabel="count in the first tenth (log scale)", ylabel="count in the second tenth")
    return fig


def plot_weighting_function(
    values: np.ndarray, cell_counts: np.ndarray, x_max: float, alpha: float
) -> NotebookFigure:
    """Plot the weighting f(x), beside histograms of the cells and of their weight, by count.

    Parameters
    ----------
    values : ndarray of shape (value_count,)
        The distinct non-zero values of X.
    cell_counts : ndarray of shape (value_count,)
        The number of cells that hold each value.
    x_max, alpha : float
        The parameters of f(x) = min(1, (x / x_max) ** alpha).
    """
    margins = {"left": 0.08, "right": 0.99, "bottom": 0.22, "top": 0.87, "wspace": 0.25}
    fig, (curve_ax, histogram_ax) = figure(
        "f(x), and who gets it", 2, size=(9, 3.8), margins=margins
    )
    _draw_weighting_curve(curve_ax, x_max, alpha)
    total_weights = cell_counts * compute_weights(values, x_max, alpha)
    _draw_weight_histogram(histogram_ax, values, cell_counts, total_weights)
    return fig


def _draw_weighting_curve(ax: Axes, x_max: float, alpha: float) -> None:
    """Draw f(x) = min(1, (x / x_max) ** alpha), for x from 0 to 2 * ``x_max``."""
    x = 2 * x_max * np.linspace(0, 1, 101) ** 2  # denser near 0, where f is steepest
    x = np.union1d(x, x_max)
    ax.plot(x, compute_weights(x, x_max, alpha), color=COUNT_COLOR, linewidth=3)
    ax.set_xticks([0, x_max, 2 * x_max], ["0", f"{x_max:,}", f"{2 * x_max:,}"])
    ax.set(xlim=(-0.03 * x_max, 2 * x_max), ylim=(0, 1.05), yticks=[0, 0.5, 1])
    ax.set(xlabel="the count in a cell, x", ylabel="its weight, f(x)")


def _draw_weight_histogram(
    ax: Axes, values: np.ndarray, cell_counts: np.ndarray, total_weights: np.ndarray
) -> None:
    """Bin ``values`` by decade, and draw each bin's fraction of the cells and of the weight.

    ``cell_counts`` and ``total_weights`` have one entry for each of the ``values``.
    """
    bin_indices = np.digitize(values, _BIN_EDGES) - 1
    positions = np.arange(len(_BIN_LABELS))
    for label, amounts, offset, color in (
        ("of the cells", cell_counts, -0.2, LIGHT_GRAY),
        ("of the weight", total_weights, 0.2, COUNT_COLOR),
    ):
        fractions = np.bincount(bin_indices, amounts, len(_BIN_LABELS)) / amounts.sum()
        ax.bar(positions + offset, fractions, 0.4, color=color, label=label)
    ax.set_xticks(positions, _BIN_LABELS)
    ax.set(ylim=(0, 1), yticks=[0, 0.5, 1], xlabel="the count in a cell", ylabel="share")
    ax.legend(loc="lower center", bbox_to_anchor=(0.5, 1), ncols=2, frameon=False, fontsize=12)


def plot_cost_graph(
    dot_product: float, b: float, b_tilde: float, x: float, f: float
) -> NotebookFigure:
    """Plot the computation graph of one cell's term of the loss, with its local derivatives.

    Parameters
    ----------
    dot_product : float
        Of the word vector and the context vector.
    b, b_tilde : float
        The word bias and the context bias.
    x, f : float
        The cell's count and its weight.
    """
    fig, ax = create_diagram("From the parameters to one cell's cost", 11.6, 3.7)
    ax.set_xlim(-2, 9.6)
    # These inputs are rounded as displayed, so that the displayed sums and products agree.
    dot_product, b, b_tilde, f = (round(float(value), 2) for value in (dot_product, b, b_tilde, f))
    _draw_cost_nodes(ax, dot_product, b, b_tilde, x, f)
    _draw_cost_edges(ax)
    return fig


def _draw_cost_nodes(
    ax: Axes, dot_product: float, b: float, b_tilde: float, x: float, f: float
) -> None:
    """Draw a box for each input and intermediate value of f * (prediction - log x) ** 2."""
    prediction = dot_product + b + b_tilde
    error = prediction - round(np.log(x), 2)
    for node_x, node_y, text, color in (
        (-1.45, _DOT_PRODUCT_Y, "$w_i$", WORD_COLOR),
        (_SUMMANDS_X, _DOT_PRODUCT_Y, rf"$w_i \cdot \tilde w_j$ = {dot_product:.2f}", GRAY),
        (_SUMMANDS_X, _MAIN_ROW_Y, f"$b_i$ = {b:.2f}", WORD_COLOR),
        (_SUMMANDS_X, _CONTEXT_BIAS_Y, rf"$\tilde b_j$ = {b_tilde:.2f}", CONTEXT_COLOR),
        (_PREDICTION_X, _MAIN_ROW_Y, f"prediction\n{prediction:.2f}", GRAY),
        (_ERROR_X, _MAIN_ROW_Y, f"error $e_{{ij}}$\n{error:.2f}", GRAY),
        (_COST_X, _MAIN_ROW_Y, f"cost $f\\,e_{{ij}}^2$\n{f * error**2:.3f}", "black"),
        (_ERROR_X, _COUNT_ROW_Y, f"target\n$\\log\\,${x:.0f} = {np.log(x):.2f}", COUNT_COLOR),
        (_COST_X, _COUNT_ROW_Y, f"weight\n$f$({x:.0f}) = {f:.2f}", COUNT_COLOR),
    ):
        draw_box(ax, node_x, node_y, text, color, is_math=True, size=15)


def _draw_cost_edges(ax: Axes) -> None:
    """Draw the arrows of the computation graph, labeled with operations and local derivatives."""
    draw_arrow(ax, (-1.15, _DOT_PRODUCT_Y), (0.05, _DOT_PRODUCT_Y))
    for y in _DOT_PRODUCT_Y, _MAIN_ROW_Y, _CONTEXT_BIAS_Y:
        draw_arrow(ax, (1.95, y), (2.7, _MAIN_ROW_Y + (y - _MAIN_ROW_Y) / 3))
    for start, end, label, label_position in _OPERATION_EDGES:
        draw_arrow(ax, start, end)
        draw_text(ax, *label_position, label, size=13, color=GRAY)
    for x, y, derivative in _DERIVATIVE_LABELS:
        draw_text(ax, x, y, f"slope {derivative}", is_math=True, size=12, weight="bold")
