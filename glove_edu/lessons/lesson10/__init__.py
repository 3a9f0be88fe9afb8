"""Lesson 10, your own text: the figures and widgets that its notebook imports."""

from glove_edu.lessons.common.experiments import plot_bootstrap_samples
from glove_edu.lessons.lesson10.figures import (
    plot_aligned_similarities,
    plot_neighbor_stability,
    plot_phrase_scores,
    plot_procrustes_alignment,
    plot_split_half_design,
)
from glove_edu.lessons.lesson10.widgets import create_stable_neighbor_explorer
from glove_edu.widgets.projector import Projector
from glove_edu.widgets.upload import Upload

__all__ = [
    "Projector",
    "Upload",
    "create_stable_neighbor_explorer",
    "plot_aligned_similarities",
    "plot_bootstrap_samples",
    "plot_neighbor_stability",
    "plot_phrase_scores",
    "plot_procrustes_alignment",
    "plot_split_half_design",
]
