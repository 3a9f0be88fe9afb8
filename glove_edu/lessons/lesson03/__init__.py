"""Figures and widgets for the notebook of lesson 03: the derivation of the GloVe model."""

from glove_edu.lessons.common.heatmaps import plot_count_matrices
from glove_edu.lessons.lesson03.figures import (
    plot_derivation_steps,
    plot_probe_projections,
    plot_sums_and_products,
)
from glove_edu.lessons.lesson03.ratios import (
    CANDIDATE_FUNCTIONS,
    compute_chained_ratios,
    compute_log_ratios,
    compute_rms_factor,
)
from glove_edu.lessons.lesson03.widgets import create_candidate_explorer, create_prediction_explorer

__all__ = [
    "CANDIDATE_FUNCTIONS",
    "compute_chained_ratios",
    "compute_log_ratios",
    "compute_rms_factor",
    "create_candidate_explorer",
    "create_prediction_explorer",
    "plot_count_matrices",
    "plot_derivation_steps",
    "plot_probe_projections",
    "plot_sums_and_products",
]
