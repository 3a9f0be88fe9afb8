"""Figures and widgets for the notebook of lesson 04: GloVe's weighted least-squares loss."""

from glove_edu.evaluate import compute_paired_interval
from glove_edu.lessons.common.experiments import plot_seed_scores
from glove_edu.lessons.lesson04.figures import (
    plot_cost_graph,
    plot_model_equation,
    plot_replicate_counts,
)
from glove_edu.lessons.lesson04.widgets import create_weighting_explorer
from glove_edu.models.glove.objective import compute_weights

__all__ = [
    "compute_paired_interval",
    "compute_weights",
    "create_weighting_explorer",
    "plot_cost_graph",
    "plot_model_equation",
    "plot_replicate_counts",
    "plot_seed_scores",
]
