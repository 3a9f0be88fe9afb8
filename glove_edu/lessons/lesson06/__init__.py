"""Lesson 06, exploring and judging: the figures and widgets that its notebook imports."""

from glove_edu.lessons.common.experiments import plot_bootstrap_samples
from glove_edu.lessons.lesson06.figures import (
    plot_analogy_accuracies,
    plot_bias_scores,
    plot_cosine_distribution,
    plot_projections,
    plot_similarity_ratings,
    plot_tsne_map,
    plot_word_groups,
)
from glove_edu.lessons.lesson06.widgets import create_shared_contexts_explorer
from glove_edu.widgets.projector import Projector

__all__ = [
    "Projector",
    "create_shared_contexts_explorer",
    "plot_analogy_accuracies",
    "plot_bias_scores",
    "plot_bootstrap_samples",
    "plot_cosine_distribution",
    "plot_projections",
    "plot_similarity_ratings",
    "plot_tsne_map",
    "plot_word_groups",
]
