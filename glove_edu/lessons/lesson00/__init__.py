"""Figures and widgets for the notebook of lesson 00: an introduction to word vectors."""

from glove_edu.lessons.common.queries import create_analogy_explorer, create_neighbor_explorer
from glove_edu.lessons.lesson00.figures import (
    plot_count_vectors,
    plot_pair_offsets,
    plot_pipeline,
    plot_vector_heatmap,
)
from glove_edu.widgets.projector import Projector

__all__ = [
    "Projector",
    "create_analogy_explorer",
    "create_neighbor_explorer",
    "plot_count_vectors",
    "plot_pair_offsets",
    "plot_pipeline",
    "plot_vector_heatmap",
]
