"""Figures for lesson 03: the steps of GloVe's derivation, and observed against predicted ratios."""

from collections.abc import Callable, Mapping, Sequence

import numpy as np
from matplotlib.axes import Axes

from glove_edu.lessons.common.diagrams import (
    LIGHT_GRAY,
    create_diagram,
    draw_arrow,
    draw_box,
    draw_text,
)
from glove_edu.lessons.common.geometry import compute_plane_basis
from glove_edu.plots.canvas import (
    CONTEXT_COLOR,
    GRAY,
    WORD_COLOR,
    NotebookFigure,
    figure,
    word_style,
)
from glove_edu.plots.words import label_points

_LOG_RATIO_LIMIT = 7.5  # natural log: the axes cover ratios from 1/1800 to 1800
_STEP_NAMES = ("ratios", "a score", "F = exp", "logs and biases")
_ROW_TITLE_X = 0.85  # inches, in `plot_sums_and_products`


def plot_derivation_steps(step: int) -> NotebookFigure:
    """Plot the derivation's four steps as a flowchart, and highlight ``step``, from 1 to 4."""
    description = f"Step {step} of {len(_STEP_NAMES)}: {_STEP_NAMES[step - 1]}"
    fig, ax = create_diagram(description, 9.6, 0.95)
    widths = np.array([0.12 * len(name) + 0.9 for name in _STEP_NAMES])
    left_edges = 0.15 + np.cumsum([0, *(widths[:-1] + 0.1)])
    x_centers = left_edges + widths / 2
    y = 0.6
    for index, name in enumerate(_STEP_NAMES):
        color = "black" if index < step else LIGHT_GRAY
        draw_box(ax, x_centers[index], y, name, color, filled=index == step - 1, size=15)
        if index > 0:
            left = left_edges[index]
            draw_arrow(ax, (left - 0.33, y), (left + 0.25, y), color, lw=1.5, mutation_scale=14)
    draw_text(ax, x_centers[step - 1], 0.17, "you are here", size=12)
    return fig


def plot_probe_projections(
    words: Mapping[str, np.ndarray], probes: Mapping[str, np.ndarray]
) -> NotebookFigure:
    """Plot the difference of two word vectors, and each probe's projection onto that difference.

    Both panels show the plane of the two word vectors, which preserves dot products with them.

    Parameters
    ----------
    words : mapping of str to ndarray of shape (dim,)
        Exactly two word vectors.
    probes : mapping of str to ndarray of shape (dim,)
        Context vectors.
    """
    (a, w_a), (b, w_b) = words.items()
    basis = compute_plane_basis(w_a - w_b, w_a + w_b)
    word_points = np.array([w_a, w_b]) @ basis
    probe_points = np.array(list(probes.values())) @ basis
    difference_norm = word_points[0, 0] - word_points[1, 0]

    description = f"The difference {a} - {b}, and probes along it"
    fig, (word_ax, probe_ax) = figure(description, 2, size=(9.6, 3.9), width_ratios=(2, 3))
    _draw_word_difference(word_ax, [a, b], word_points, difference_norm)
    score_label = f"score = ({a} − {b}) · probe"
    _draw_probe_scores(probe_ax, list(probes), probe_points * difference_norm, score_label)
    return fig


def _draw_word_difference(
    ax: Axes, words: Sequence[str], points: np.ndarray, difference_norm: float
) -> None:
    """Draw two words' ``points``, (2, 2), as arrows from the origin, and their difference.

    The difference is horizontal, and its length ``difference_norm`` sets the x limits.
    """
    for point in points:
        draw_arrow(ax, (0, 0), point, WORD_COLOR, shrinkB=6)
    draw_arrow(ax, points[1], points[0], "black")
    for (x, y), word in zip(points, words, strict=True):
        draw_text(ax, x, 1.12 * y, word, color=WORD_COLOR, size=15)
    height = points[0, 1]
    draw_text(ax, points[:, 0].mean(), 0.88 * height, "difference")
    x_limit = 0.8 * difference_norm
    ax.set(xlim=(-x_limit, x_limit), ylim=(0, 1.25 * height), aspect="equal")
    ax.set_title("word vectors", size=15, color=WORD_COLOR)
    ax.set_axis_off()


def _draw_probe_scores(ax: Axes, probes: Sequence[str], points: np.ndarray, x_label: str) -> None:
    """Draw ``probes`` at ``points``, (len(probes), 2), with lines down to their scores, the x."""
    scores, y = points.T
    baseline_y = y.min() - 0.25 * np.ptp(y) - 0.1
    ax.vlines(scores, baseline_y, y, CONTEXT_COLOR, ":", lw=1.5)
    ax.scatter(scores, y, color=CONTEXT_COLOR, s=50)
    ax.margins(0.2)
    ax.set(yticks=[], ylim=(baseline_y, None))
    ax.spines["left"].set_visible(False)
    ax.set_ylabel("another direction,\nwhich the score ignores", color=GRAY, size=12)
    draw_arrow(ax, (scores.min() - 1, baseline_y), (scores.max() + 1, baseline_y), "black")
    ax.set_xlabel(x_label, **word_style())
    ax.set_title("context vectors", size=15, color=CONTEXT_COLOR)
    label_points(ax, probes, points, CONTEXT_COLOR, size=14)


def plot_sums_and_products(
    words: Sequence[str], probe: str, first_ratio: float, second_ratio: float
) -> NotebookFigure:
    """Plot three words on a log axis, with the ratios between them, which multiply, and the scores.

    Parameters
    ----------
    words : sequence of three str
    probe : str
    first_ratio : float
        P(probe | words[0]) / P(probe | words[1]).
    second_ratio : float
        P(probe | words[1]) / P(probe | words[2]).
    """
    fig, ax = create_diagram("Ratios multiply while scores add", 9.6, 3.9)
    total_ratio = first_ratio * second_ratio
    log_ratios = np.log([1, second_ratio, total_ratio])
    x_positions = 2.2 + 6.4 * (log_ratios - log_ratios.min()) / (np.ptp(log_ratios) or 1)
    draw_text(ax, _ROW_TITLE_X, 0.3, f"probe: {probe}", color=CONTEXT_COLOR)
    for x, word in zip(x_positions, words[::-1], strict=True):
        draw_text(ax, x, 0.3, word, color=WORD_COLOR, size=16)
        ax.plot([x, x], [0.55, 3.75], ":", color=LIGHT_GRAY)
    ratio_labels = [f"× {ratio:.2g}" for ratio in (second_ratio, first_ratio, total_ratio)]
    _draw_composition(ax, x_positions, 1.1, "ratios", ratio_labels)
    _draw_composition(ax, x_positions, 2.8, "scores", ["+ s", "+ t", "+ (s + t)"])
    return fig


def _draw_composition(
    ax: Axes, x_positions: np.ndarray, y: float, title: str, labels: Sequence[str]
) -> None:
    """Draw two consecutive arrows through three ``x_positions``, above one arrow that spans both.

    ``labels`` has one label for each of the three arrows, in that order.
    """
    start, middle, end = x_positions
    arrows = [(start, middle, y, GRAY), (middle, end, y, GRAY), (start, end, y + 0.7, "black")]
    draw_text(ax, _ROW_TITLE_X, y + 0.3, title, size=16, weight="bold")
    for (tail_x, head_x, arrow_y, color), label in zip(arrows, labels, strict=True):
        draw_arrow(ax, (tail_x, arrow_y), (head_x, arrow_y), color)
        draw_text(ax, (tail_x + head_x) / 2, arrow_y - 0.22, label, size=16)


def plot_candidate_function(
    F: Callable[[np.ndarray], np.ndarray], observed: np.ndarray, predicted: np.ndarray
) -> NotebookFigure:
    """Plot the graph of ``F``, beside the ratios that it predicts against the observed ones.

    Parameters
    ----------
    F : callable
        Maps scores to ratios, elementwise.
    observed, predicted : ndarray of shape (probe_count,)
        Ratios, not logs. A prediction of 0 or less is plotted as a cross at the bottom.
    """
    margins = {"left": 0.07, "right": 0.98, "bottom": 0.17, "top": 0.97, "wspace": 0.42}
    fig, (function_ax, ratio_ax) = figure(
        "A candidate for F, and the ratios it predicts", 2, size=(7.5, 3.4), margins=margins
    )
    scores = np.linspace(-3, 3, 121)
    function_ax.plot(scores, F(scores), color="black", linewidth=3)
    function_ax.set(xlabel="score s", ylabel="F(s)", xlim=(-3, 3), ylim=(-1, 8))
    function_ax.set(xticks=[-2, 0, 2], yticks=[0, 1, 4, 8])

    is_positive = predicted > 0
    x = np.log(observed)
    y = np.log(predicted[is_positive]).clip(-_LOG_RATIO_LIMIT + 0.2, _LOG_RATIO_LIMIT - 0.2)
    ratio_ax.plot(x[is_positive], y, "o", markersize=3.5, alpha=0.5, color=CONTEXT_COLOR)
    bottom_y = np.full(np.count_nonzero(~is_positive), -_LOG_RATIO_LIMIT + 0.4)
    ratio_ax.plot(x[~is_positive], bottom_y, "x", color="black")
    _configure_ratio_axes(ratio_ax, "ratio that F gives", _LOG_RATIO_LIMIT)
    return fig


def plot_predicted_ratios(
    observed: np.ndarray, predicted: np.ndarray, labels: Sequence[str], title: str
) -> NotebookFigure:
    """Plot each probe's predicted log ratio against its observed log ratio.

    Parameters
    ----------
    observed, predicted : ndarray of shape (probe_count,)
    labels : sequence of str
        The words of the first ``len(labels)`` probes, which are outlined and labeled.
    title : str
    """
    margins = {"left": 0.17, "right": 0.97, "bottom": 0.13, "top": 0.92}
    fig, ax = figure("Predicted against counted ratios", size=(6, 5.2), margins=margins)
    ax.plot(observed, predicted, "o", markersize=4, alpha=0.3, color=CONTEXT_COLOR)
    labeled_points = np.column_stack([observed, predicted])[: len(labels)]
    ax.plot(*labeled_points.T, "o", color=CONTEXT_COLOR, markeredgecolor="black")
    ax.set_title(title, size=15, **word_style())
    limit = 1.1 * np.abs([observed, predicted]).max(initial=4.8)  # includes the tick at log(100)
    _configure_ratio_axes(ax, "ratio that the vectors predict", limit)
    label_points(ax, labels, labeled_points, size=13)
    return fig


def _configure_ratio_axes(ax: Axes, y_label: str, limit: float) -> None:
    """Set both axes to log ratios within ±``limit``, labeled as ratios, and draw the line y = x."""
    diagonal = [-_LOG_RATIO_LIMIT, _LOG_RATIO_LIMIT]
    ax.plot(diagonal, diagonal, color=GRAY, linewidth=1, zorder=0)
    ax.set(xlim=(-limit, limit), ylim=(-limit, limit), xlabel="counted ratio", ylabel=y_label)
    for axis in ax.xaxis, ax.yaxis:
        axis.set_ticks(np.log([0.01, 1, 100]), ["1/100", "1", "100"])
