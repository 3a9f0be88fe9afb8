"""Figures for lesson 09: benchmark scores by method, and GloVe's predictions for zero counts."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.ticker import PercentFormatter

from glove_edu.counts.matrix import Cooccurrences
from glove_edu.lessons.common.diagrams import create_diagram, draw_arrow, draw_box, draw_text
from glove_edu.models.glove.model import GloVe
from glove_edu.models.glove.objective import Parameters, predict_log_counts
from glove_edu.plots.canvas import COLORS, COUNT_COLOR, GRAY, MARKERS, NotebookFigure, figure

# One record of wikipedia.load_scores(): "method", "tokens", and for each benchmark a mapping with
# its "score" and "interval".
BenchmarkRun = Mapping[str, Any]

CORPUS_SIZE_LABELS = ("3 million", "16 million", "187 million")

_METHOD_STYLES: dict[str, dict[str, Any]] = {
    "GloVe": {"color": COLORS[0], "marker": MARKERS[0]},
    "skip-gram": {"color": COLORS[1], "marker": MARKERS[1]},
    "PPMI + SVD": {"color": COLORS[2], "marker": MARKERS[2]},
    "CBOW": {"color": COLORS[3], "marker": MARKERS[3]},
    "fastText": {"color": COLORS[4], "marker": MARKERS[4]},
    "GloVe with zeros": {"color": "black", "marker": MARKERS[5]},
}
_LIGHT_GRAY = "#BBBBBB"
_CANDIDATE_CELL_COUNT = 20_000


def plot_evaluation_protocol() -> NotebookFigure:
    """Plot a diagram of hyperparameter search, selection on a validation set, and the test."""
    stages = [
        (1.6, "1. Try", "every method gets\nthe same text, and\nthree windows"),
        (5.0, "2. Choose", "a practice test\npicks each method's\nbest window"),
        (8.4, "3. Test", "other questions,\nkept aside till now,\ngive the result"),
    ]
    box_y = 1.35
    fig, ax = create_diagram("Try settings, choose one, and then test", 10, 2.3)
    for x, title, text in stages:
        draw_text(ax, x, 0.3, title, size=16, weight="bold")
        draw_box(ax, x, box_y, text, GRAY, size=15)
    for arrow_x in [2.95, 6.35]:
        draw_arrow(ax, (arrow_x, box_y), (arrow_x + 0.7, box_y))
    return fig


def plot_accuracy_by_corpus_size(runs: Sequence[BenchmarkRun]) -> NotebookFigure:
    """Plot each method's accuracy on the held-out analogies against the corpus size.

    Parameters
    ----------
    runs : sequence of BenchmarkRun
        One run for each method and each of the three corpus sizes, in order of increasing size.
    """
    fig, ax = figure("Every method, on more and more text", size=(9, 4.4))
    for method, style in _METHOD_STYLES.items():
        accuracies = [run["odd analogies"]["score"] for run in runs if run["method"] == method]
        ax.plot(accuracies, lw=2.5, markersize=9, label=method, **style)
    ax.set_xticks(range(len(CORPUS_SIZE_LABELS)), CORPUS_SIZE_LABELS)
    ax.set(xlabel="tokens of Wikipedia", ylabel="analogies correct", ylim=(0, 0.6))
    ax.yaxis.set_major_formatter(PercentFormatter(1, decimals=0))
    fig.legend(loc="outside right center", fontsize=13, frameon=False)
    return fig


def plot_ranking(runs: Sequence[BenchmarkRun], benchmark: str, axis_label: str) -> NotebookFigure:
    """Plot the methods' scores on one benchmark, best first, with 95% confidence intervals.

    Parameters
    ----------
    runs : sequence of BenchmarkRun
        One run for each method.
    benchmark : str
        The key of the benchmark in each run, such as "SimLex".
    axis_label : str
        The label of the x-axis.
    """
    margins = {"left": 0.22, "right": 0.97, "bottom": 0.17, "top": 0.98}
    fig, ax = figure("The methods, from best to worst", size=(8.6, 3.5), margins=margins)
    ranked_runs = sorted(runs, key=lambda run: run[benchmark]["score"], reverse=True)
    for row, run in enumerate(ranked_runs):
        style = _METHOD_STYLES[run["method"]]
        low, high = run[benchmark]["interval"]
        ax.hlines(row, low, high, style["color"], lw=18, alpha=0.25)
        ax.plot(run[benchmark]["score"], row, markersize=10, **style)
    ax.set_yticks(range(len(runs)), [run["method"] for run in ranked_runs], size=13)
    ax.set(xlabel=axis_label, xlim=(0, 0.8), ylim=(len(runs) - 0.5, -0.5))
    return fig


def sample_predictions(model: GloVe, counts: Cooccurrences) -> tuple[np.ndarray, np.ndarray]:
    """Return the log counts that ``model`` predicts for random cells of ``counts``.

    Returns
    -------
    zero_predictions : ndarray of shape (n_samples,)
        Predictions for the zero cells among 20,000 cells sampled uniformly with a fixed seed.
    nonzero_predictions : ndarray of shape (n_samples,)
        Predictions for the same number of nonzero cells, sampled with replacement.
    """
    X = counts.matrix
    rng = np.random.default_rng(0)
    rows, columns = rng.integers(X.shape[0], size=(2, _CANDIDATE_CELL_COUNT))
    is_zero = X[rows, columns] == 0
    nonzero_rows, nonzero_columns = rng.choice(X.nonzero(), np.count_nonzero(is_zero), axis=1)
    parameters = Parameters(model.W_, model.W_tilde_, model.b_, model.b_tilde_)
    zero_predictions = predict_log_counts(parameters, rows[is_zero], columns[is_zero])
    nonzero_predictions = predict_log_counts(parameters, nonzero_rows, nonzero_columns)
    return zero_predictions, nonzero_predictions


def plot_prediction_histograms(
    models: Mapping[str, GloVe], counts: Cooccurrences
) -> NotebookFigure:
    """Plot histograms of predicted log counts for zero and nonzero cells, one panel per model.

    Parameters
    ----------
    models : mapping of str to GloVe
        The fitted models, by panel title.
    counts : Cooccurrences
        The counts on which the models were fitted.
    """
    fig, _ = figure("Predictions for empty and non-zero cells", len(models), size=(9, 3.7))
    for ax, (title, model) in zip(fig.axes, models.items(), strict=True):
        _draw_prediction_histograms(ax, *sample_predictions(model, counts))
        ax.set_title(title, size=14)
    handles, labels = fig.axes[-1].get_legend_handles_labels()
    fig.legend(handles, labels, loc="outside lower center", ncols=2, fontsize=12)
    return fig


def _draw_prediction_histograms(
    ax: Axes, zero_predictions: np.ndarray, nonzero_predictions: np.ndarray
) -> None:
    """Draw overlaid histograms of two 1-D samples, on shared bins that exclude the outliers."""
    low, high = np.percentile(np.concatenate([zero_predictions, nonzero_predictions]), [0.1, 99.5])
    bin_edges = np.linspace(low, high, 60).tolist()
    ax.hist(zero_predictions, bin_edges, color=_LIGHT_GRAY, label="empty cells")
    ax.hist(
        nonzero_predictions,
        bin_edges,
        color=COUNT_COLOR,
        histtype="step",
        linewidth=3,
        label="non-zero cells",
    )
    ax.set(xlabel="the model's prediction (a logarithm)", ylabel="cells", yticks=[])
