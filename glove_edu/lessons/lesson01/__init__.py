"""Figures and widgets for the notebook of lesson 01: co-occurrence counts and truncated SVD."""

from glove_edu.evaluate import compute_paired_interval
from glove_edu.lessons.common.heatmaps import plot_count_matrices
from glove_edu.lessons.lesson01.figures import plot_svd_factors
from glove_edu.lessons.lesson01.widgets import (
    create_rank_explorer,
    create_truncation_explorer,
    create_window_stepper,
)

__all__ = [
    "compute_paired_interval",
    "create_rank_explorer",
    "create_truncation_explorer",
    "create_window_stepper",
    "plot_count_matrices",
    "plot_svd_factors",
]
