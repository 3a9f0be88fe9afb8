"""Figures for lesson 08: feature contributions, learning curves and subword vectors."""

from collections.abc import Mapping, Sequence

import numpy as np
from matplotlib.axes import Axes
from matplotlib.ticker import PercentFormatter

from glove_edu.lessons.common.diagrams import create_diagram, draw_arrow, draw_text
from glove_edu.lessons.common.flow_diagrams import (
    CELL_HEIGHT,
    MATRIX_TOP,
    draw_heading,
    draw_number_grid,
)
from glove_edu.lessons.common.networks import draw_input_vectors
from glove_edu.plots.canvas import (
    COLORS,
    GRAY,
    MARKERS,
    WORD_COLOR,
    NotebookFigure,
    figure,
    word_style,
)

LabeledValues = Sequence[tuple[str, float]]

_POSITIVE_COLOR = COLORS[2]
_NEGATIVE_COLOR = COLORS[3]
_CURVE_COLORS = (COLORS[0], COLORS[3], GRAY)
_MAX_LABEL_LENGTH = 20
_DISPLAYED_DIMENSIONS = 3


def plot_prediction(
    probabilities: LabeledValues, contributions: LabeledValues, predicted_label: str
) -> NotebookFigure:
    """Plot the class probabilities of a text, and each feature's contribution to the prediction.

    Parameters
    ----------
    probabilities : sequence of (str, float)
        Each class and its probability.
    contributions : sequence of (str, float)
        Each feature and its signed contribution to ``predicted_label``.
    predicted_label : str
        The most probable class.
    """
    margins = {"left": 0.14, "right": 0.97, "bottom": 0.18, "top": 0.89, "wspace": 0.8}
    fig, (class_ax, feature_ax) = figure(
        "A prediction and its evidence", 2, size=(9, 3.4), margins=margins, width_ratios=(2, 3)
    )
    _draw_signed_bars(class_ax, probabilities, "probability")
    class_ax.set(xlim=(0, 1), xticks=[0, 0.5, 1])
    class_ax.set_title("the labels", size=14, y=1)
    _draw_signed_bars(feature_ax, contributions, f"evidence for {predicted_label}")
    feature_ax.set_title("the words", size=14, y=1)
    return fig


def plot_subword_contributions(percentages: LabeledValues) -> NotebookFigure:
    """Plot ``percentages``: each subword with its contribution to a word's vector, in percent."""
    margins = {"left": 0.25, "right": 0.97, "bottom": 0.19, "top": 0.98}
    fig, ax = figure("The pieces of a word", size=(6, 3), margins=margins)
    _draw_signed_bars(ax, percentages, "the piece's part in the word's direction, %")
    return fig


def _draw_signed_bars(ax: Axes, bars: LabeledValues, axis_label: str) -> None:
    """Draw one horizontal bar per (label, value), from the top down, colored by sign."""
    labels = [_truncate_label(label) for label, _ in bars]
    values = [value for _, value in bars]
    colors = [_NEGATIVE_COLOR if value < 0 else _POSITIVE_COLOR for value in values]
    ax.barh(range(len(bars)), values, height=0.7, color=colors)
    ax.set_yticks(range(len(bars)), labels, **word_style())
    ax.axvline(0, color="black", linewidth=0.8)
    ax.locator_params("x", nbins=4)
    ax.set(ylim=(len(bars) - 0.4, -0.6))
    ax.set_xlabel(axis_label, **word_style())


def _truncate_label(label: str) -> str:
    """Shorten ``label`` to `_MAX_LABEL_LENGTH` characters, ending in an ellipsis if it was cut."""
    if len(label) <= _MAX_LABEL_LENGTH:
        return label
    return label[: _MAX_LABEL_LENGTH - 1] + "…"


def plot_learning_curves(scores: Mapping[str, Mapping[int, Sequence[float]]]) -> NotebookFigure:
    """Plot test accuracy against training set size: a line for the mean, a marker for each run.

    Parameters
    ----------
    scores : mapping
        ``scores[classifier_name][training_size]`` holds the accuracy of each run. All classifiers
        use the same training sizes.
    """
    fig, ax = figure("Accuracy against the number of labelled texts", size=(8, 3.9))
    for index, (name, accuracies_by_size) in enumerate(scores.items()):
        sizes = list(accuracies_by_size)
        accuracies = np.array(list(accuracies_by_size.values()))  # (sizes, runs)
        style = {"color": _CURVE_COLORS[index % len(_CURVE_COLORS)], "marker": MARKERS[index]}
        ax.semilogx(sizes, accuracies.mean(axis=1), lw=2.5, label=name, **style)
        ax.semilogx(sizes, accuracies, linestyle="", alpha=0.35, **style)
    ax.set_xticks(sizes, [f"{size:,}" for size in sizes])
    ax.minorticks_off()
    ax.set(xlabel="labelled texts to learn from", ylabel="test texts correct", ylim=(0.2, 1))
    ax.yaxis.set_major_formatter(PercentFormatter(1, decimals=0))
    ax.legend(fontsize=12, frameon=False, loc="lower right")
    return fig


def plot_subword_average(
    word: str, subword_vectors: Mapping[str, np.ndarray], max_rows: int = 7
) -> NotebookFigure:
    """Plot a diagram of a word's vector as the mean of its subword vectors.

    Parameters
    ----------
    word : str
        The word that is split into subwords.
    subword_vectors : mapping of str to ndarray of shape (dim,)
        The vector of each character n-gram. The first three components are displayed.
    max_rows : int, default=7
        How many evenly spaced subwords to display. The mean includes all of them.
    """
    subwords = list(subword_vectors)
    row_indices = np.unique(np.linspace(0, len(subwords) - 1, max_rows).astype(int))
    displayed_subwords = [subwords[index] for index in row_indices]
    rows = {name: subword_vectors[name][:_DISPLAYED_DIMENSIONS] for name in displayed_subwords}
    mean_vector = np.mean(list(subword_vectors.values()), axis=0)[:_DISPLAYED_DIMENSIONS]

    center_y = MATRIX_TOP + len(rows) * CELL_HEIGHT / 2
    fig, ax = create_diagram("A word's vector is the mean of its pieces'", 10, 2 * center_y - 0.5)

    draw_heading(ax, 1.1, "1. cut")
    draw_text(ax, 1.1, center_y, f"<{word}>", size=15)
    draw_arrow(ax, (2.15, center_y), (2.6, center_y))

    draw_heading(ax, 4.48, "2. look up", "z_g", WORD_COLOR)
    draw_input_vectors(ax, rows, 3.7, center_y)
    draw_text(ax, 4.48, 2 * center_y - 0.75, f"{len(rows)} of the {len(subwords)} pieces", size=12)
    draw_arrow(ax, (5.35, center_y), (5.8, center_y))

    draw_heading(ax, 6.68, "3. average", "w_i", WORD_COLOR)
    draw_number_grid(ax, mean_vector[None], 5.9, center_y - CELL_HEIGHT / 2, WORD_COLOR)
    draw_arrow(ax, (7.55, center_y), (8, center_y))
    draw_text(ax, 8.9, center_y, "skip-gram,\nas in lesson 07", size=13)
    return fig
