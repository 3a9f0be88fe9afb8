"""Lesson 09, which is best: the figures, widget and library internals that its notebook imports."""

from glove_edu.evaluate import compute_paired_interval
from glove_edu.lessons.common.experiments import plot_seed_scores
from glove_edu.lessons.lesson09.figures import (
    plot_accuracy_by_corpus_size,
    plot_evaluation_protocol,
    plot_prediction_histograms,
    sample_predictions,
)
from glove_edu.lessons.lesson09.widgets import create_ranking_explorer

__all__ = [
    "compute_paired_interval",
    "create_ranking_explorer",
    "plot_accuracy_by_corpus_size",
    "plot_evaluation_protocol",
    "plot_prediction_histograms",
    "plot_seed_scores",
    "sample_predictions",
]
