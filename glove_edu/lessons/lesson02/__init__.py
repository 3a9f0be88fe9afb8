"""Figures and widgets for the notebook of lesson 02: ratios of co-occurrence probabilities."""

from glove_edu.lessons.lesson02.figures import (
    plot_distance_weights,
    plot_probabilities_and_ratios,
    plot_ratio_intervals,
)
from glove_edu.lessons.lesson02.widgets import create_ratio_explorer

__all__ = [
    "create_ratio_explorer",
    "plot_distance_weights",
    "plot_probabilities_and_ratios",
    "plot_ratio_intervals",
]
