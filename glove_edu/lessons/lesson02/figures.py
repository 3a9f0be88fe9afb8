"""Figures for lesson 02: distance weighting, and probability ratios with confidence intervals."""

import math
from collections.abc import Mapping, Sequence

import numpy as np
from matplotlib.axes import Axes

from glove_edu.counts.ratios import Ratio
from glove_edu.lessons.common.context_windows import draw_sentence_window
from glove_edu.lessons.common.diagrams import create_diagram, draw_text
from glove_edu.plots.canvas import (
    CONTEXT_COLOR,
    COUNT_COLOR,
    GRAY,
    MARKERS,
    WORD_COLOR,
    NotebookFigure,
    figure,
    word_style,
)

# A ratio axis holds log10(ratio), with finite positions for the ratios 0 and infinity.
_INFINITY_POSITION = 3.9
_MIN_FINITE_RATIO = 3e-4
_MAX_FINITE_RATIO = 3e3
_RATIO_TICKS: dict[float, str] = {
    -_INFINITY_POSITION: "0",
    **{exponent: f"{10.0**exponent:g}" for exponent in range(-3, 4)},
    _INFINITY_POSITION: "∞",
}
_SERIES_COLORS = (COUNT_COLOR, GRAY)


def _compute_axis_position(ratio: float) -> float:
    """Return the clipped log10 of ``ratio``. 0 and infinity map to the axis ends; NaN is kept."""
    if ratio == 0:
        return -_INFINITY_POSITION
    if ratio == math.inf:
        return _INFINITY_POSITION
    return math.log10(min(max(ratio, _MIN_FINITE_RATIO), _MAX_FINITE_RATIO))


def plot_distance_weights(tokens: Sequence[str], center_index: int, window: int) -> NotebookFigure:
    """Plot a bar of height 1 / distance over each context of ``tokens[center_index]``.

    ``window`` is the number of context tokens on each side.
    """
    fig, ax = create_diagram("A context adds 1 / distance", 8.6, 2.4)
    x_centers = draw_sentence_window(ax, tokens, 2.05, center_index, window)
    baseline_y = 1.72
    for index, x in enumerate(x_centers):
        distance = abs(index - center_index)
        if 0 < distance <= window:
            height = 1.25 / distance
            ax.bar(x, -height, width=0.4, bottom=baseline_y, color=COUNT_COLOR)  # y points down
            draw_text(ax, x, baseline_y - 0.2 - height, f"+1/{distance}" if distance > 1 else "+1")
    return fig


def plot_probabilities_and_ratios(a: str, b: str, table: Sequence[Ratio]) -> NotebookFigure:
    """Plot three bar charts over the probes j in ``table``: P(j | a), P(j | b) and their ratio."""
    description = f"Two rows, and {a} divided by {b}"
    fig, (ax_a, ax_b, ratio_ax) = figure(description, 3, size=(9.6, 3.4), sharey=True)
    max_probability = max(max(row.p_a, row.p_b) for row in table)
    _draw_probability_bars(ax_a, a, [row.p_a for row in table], max_probability)
    _draw_probability_bars(ax_b, b, [row.p_b for row in table], max_probability)
    _draw_ratio_bars(ratio_ax, table)
    probes = [row.probe for row in table]
    ax_a.set_yticks(range(len(probes)), probes, size=14, color=CONTEXT_COLOR, **word_style())
    ax_a.invert_yaxis()
    return fig


def _draw_probability_bars(
    ax: Axes, word: str, probabilities: Sequence[float], max_probability: float
) -> None:
    """Draw a bar for each P(j | word), per 1,000, on an axis that fits ``max_probability``."""
    per_thousand = 1000 * np.array(probabilities)
    bars = ax.barh(range(len(per_thousand)), per_thousand, color=COUNT_COLOR)
    ax.bar_label(bars, fmt="%.3g", size=12, padding=3)
    ax.set(xlim=(0, 1.3 * 1000 * max_probability), xlabel="per 1,000 contexts")
    ax.set_title(f"1,000 × P(j | {word})", size=15, color=WORD_COLOR, **word_style())


def _draw_ratio_bars(ax: Axes, table: Sequence[Ratio]) -> None:
    """Draw a log-scale bar from 1 to each ratio in ``table``. The ratio 0/0 has length 0."""
    positions = [_compute_axis_position(row.ratio) if row.p_a or row.p_b else 0 for row in table]
    bars = ax.barh(range(len(table)), positions, color=GRAY)
    ax.bar_label(bars, [f"{row.ratio:.2g}" for row in table], size=13, padding=3)
    ax.axvline(0, color="black", linewidth=1)
    ax.set_xticks([-1, 0, 1], ["1/10", "1", "10"])
    limit = max(1.6, 1.9 * max(map(abs, positions)))
    ax.set(xlim=(-limit, limit), xlabel="log scale")
    ax.set_title("the first ÷ the second", size=15)


def plot_ratio_intervals(
    a: str, b: str, tables: Mapping[str, Sequence[Ratio]], paper_ratios: Sequence[float] = ()
) -> NotebookFigure:
    """Plot P(j | a) / P(j | b) with its 95% confidence interval, for each probe j and corpus.

    Parameters
    ----------
    a, b : str
        The two words, for the labels.
    tables : mapping of str to sequence of Ratio
        By corpus name. All tables have the same probes in the same order.
    paper_ratios : sequence of float, optional
        The GloVe paper's ratio for each probe.
    """
    probes = [row.probe for row in next(iter(tables.values()))]
    height = 1.2 + (0.2 + 0.2 * len(tables)) * max(len(probes), 3)
    margins = {
        "left": 0.04 + 0.016 * max(map(len, probes), default=0),
        "right": 0.98,
        "bottom": 0.65 / height,
        "top": 1 - 0.45 / height,
    }
    description = f"Ratios for {a} and {b}, with 95% intervals"
    fig, ax = figure(description, size=(7.5, height), margins=margins)

    ax.axvline(0, color="#999999", linewidth=1, linestyle="--")
    for series_index, (name, table) in enumerate(tables.items()):
        y_offset = 0.3 * (series_index - (len(tables) - 1) / 2)
        _draw_interval_series(ax, table, name, series_index, y_offset)
    if paper_ratios:
        positions = [_compute_axis_position(ratio) for ratio in paper_ratios]
        ax.plot(positions, range(len(positions)), "kD", label="the paper", markersize=6)

    limit = _INFINITY_POSITION + 0.2
    ax.set_xticks(list(_RATIO_TICKS), list(_RATIO_TICKS.values()))
    ax.set_yticks(range(len(probes)), probes, size=13, color=CONTEXT_COLOR, **word_style())
    ax.set(xlim=(-limit, limit), ylim=(len(probes) - 0.5, -0.5))
    ax.set_xlabel(f"P(j | {a}) / P(j | {b}), with its 95% interval", **word_style())
    ax.legend(loc="lower center", bbox_to_anchor=(0.5, 1), ncols=3, frameon=False, fontsize=12)
    return fig


def _draw_interval_series(
    ax: Axes, table: Sequence[Ratio], label: str, series_index: int, y_offset: float
) -> None:
    """Draw each ratio in ``table`` and its interval, at y = row index + ``y_offset``.

    ``series_index`` selects the color and the marker. A missing bound extends to the axis end.
    """
    color = _SERIES_COLORS[series_index % len(_SERIES_COLORS)]
    y = np.arange(len(table)) + y_offset
    lower_bounds = [_compute_axis_position(row.low or 0) for row in table]
    upper_bounds = [_compute_axis_position(row.high or math.inf) for row in table]
    estimates = [_compute_axis_position(row.ratio) for row in table]
    ax.hlines(y, lower_bounds, upper_bounds, color, linewidth=5, alpha=0.45)
    ax.plot(estimates, y, MARKERS[series_index], color=color, label=label)
