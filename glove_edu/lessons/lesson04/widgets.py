"""The widget for lesson 04: the effect of x_max and alpha on GloVe's weighting function."""

import ipywidgets
import numpy as np

from glove_edu.counts.matrix import Cooccurrences
from glove_edu.lessons.lesson04.figures import plot_weighting_function
from glove_edu.models.glove.objective import compute_weights
from glove_edu.plots import NotebookFigure
from glove_edu.widgets.explorer import Explorer

_X_MAX_OPTIONS = (1, 3, 10, 30, 100, 300, 1_000, 10_000, 100_000)


def create_weighting_explorer(counts: Cooccurrences) -> Explorer:
    """Create a widget that plots f(x), and the distribution of weight over cells of ``counts``."""
    # Millions of cells hold few distinct values, so aggregating by value keeps redraws fast.
    values, cell_counts = np.unique(counts.matrix.data, return_counts=True)
    values = values.astype(np.float64)

    def draw(x_max: float, alpha: float) -> tuple[NotebookFigure, str]:
        total_weights = cell_counts * compute_weights(values, x_max, alpha)
        sentences = []
        for name, mask in ("below 1", values < 1), ("of 100 or more", values >= 100):
            cell_fraction = cell_counts[mask].sum() / cell_counts.sum()
            weight_fraction = total_weights[mask].sum() / total_weights.sum()
            sentences.append(
                f"Counts {name}: {cell_fraction:.1%} of the cells, "
                f"{weight_fraction:.1%} of the weight."
            )
        return plot_weighting_function(values, cell_counts, x_max, alpha), " ".join(sentences)

    x_max_options = [(f"{x_max:,}", x_max) for x_max in _X_MAX_OPTIONS]
    return Explorer(
        "the weighting f(x)",
        draw,
        x_max=ipywidgets.SelectionSlider(options=x_max_options, value=100, description="x_max"),
        alpha=ipywidgets.FloatSlider(0.75, min=0, max=1.5, step=0.05, description="α"),
    )
