"""Figures about the variance of a score: bootstrap resampling, and repeated random seeds."""

from collections.abc import Mapping, Sequence

import numpy as np
from matplotlib.ticker import PercentFormatter

from glove_edu.evaluate import Result
from glove_edu.lessons.common.diagrams import create_diagram, draw_box, draw_text
from glove_edu.plots.canvas import COLORS, COUNT_COLOR, GRAY, WORD_COLOR, NotebookFigure, figure

_ITEM_COLORS = (*COLORS, "black")
_ITEM_COUNT = len(_ITEM_COLORS)
_RESAMPLE_COUNT = 3


def plot_bootstrap_samples(item_name: str, correct_items: Sequence[int] = ()) -> NotebookFigure:
    """Plot eight numbered items, above three bootstrap resamples of them.

    Parameters
    ----------
    item_name : str
        A plural noun for the labels, such as "questions".
    correct_items : sequence of int, optional
        The numbers, from 1 to 8, of the items that were answered correctly. If given, each item
        is marked as correct or incorrect, and each row shows its accuracy.
    """
    width = 10 if correct_items else 8.6
    fig, ax = create_diagram(f"Drawing {item_name} again, with replacement", width, 3)
    rng = np.random.default_rng(0)
    resamples = np.sort(rng.integers(1, _ITEM_COUNT + 1, size=(_RESAMPLE_COUNT, _ITEM_COUNT)))
    samples = {f"our {item_name}": np.arange(1, _ITEM_COUNT + 1)}
    for number, resample in enumerate(resamples, start=1):
        samples[f"resample {number}"] = resample

    for row, (name, sample) in enumerate(samples.items()):
        y = 0.5 + 0.65 * row
        draw_text(ax, 2.1, y, name, ha="right")
        for column, item in enumerate(sample.tolist()):
            label, color = _get_item_style(item, correct_items)
            draw_box(ax, 2.7 + 0.75 * column, y, label, color, filled=True)
        if correct_items:
            draw_text(ax, 8.6, y, f"score {np.isin(sample, correct_items).mean():.0%}", ha="left")
    return fig


def _get_item_style(item: int, correct_items: Sequence[int]) -> tuple[str, str]:
    """Return the label and color of a numbered item: by correctness if known, else by number."""
    if not correct_items:
        return f" {item} ", _ITEM_COLORS[item - 1]
    if item in correct_items:
        return f"{item} ✓", COUNT_COLOR
    return f"{item} ✗", GRAY


def plot_seed_scores(
    results: Mapping[str, Sequence[Result]], max_score: float = 0.65
) -> NotebookFigure:
    """Plot each setting's mean analogy accuracy as a bar, with a dot for each random seed.

    Parameters
    ----------
    results : mapping of str to sequence of Result
        For each setting's name, one evaluation per seed.
    max_score : float, default=0.65
        The upper limit of the accuracy axis.
    """
    fig, ax = figure("Analogies, for each setting", size=(8, 1 + 0.6 * len(results)))
    for row, runs in enumerate(results.values()):
        scores = [run.score or 0 for run in runs]
        y = row + np.linspace(-0.2, 0.2, len(scores))
        ax.barh(row, np.mean(scores), 0.6, color=WORD_COLOR, alpha=0.35)
        ax.plot(scores, y, "o", color=WORD_COLOR, markeredgecolor="white", markersize=8)
    ax.set_yticks(range(len(results)), list(results), size=14)
    ax.set(xlabel="analogies correct", xlim=(0, max_score), ylim=(len(results) - 0.5, -0.5))
    ax.xaxis.set_major_formatter(PercentFormatter(1, decimals=0))
    return fig
