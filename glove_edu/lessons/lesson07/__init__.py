"""Lesson 07, word2vec: the figures, widgets and library internals that its notebook imports."""

from glove_edu.lessons.common.heatmaps import plot_count_matrices
from glove_edu.lessons.common.queries import create_neighbor_explorer
from glove_edu.lessons.lesson07.figures import plot_huffman_tree, plot_scores_against_pmi
from glove_edu.lessons.lesson07.shifted_pmi import sample_shifted_pmi_and_scores
from glove_edu.lessons.lesson07.widgets import (
    create_forward_pass_stepper,
    create_gradient_descent_stepper,
    create_huffman_path_explorer,
    create_negative_sampling_stepper,
    create_training_pairs_explorer,
)
from glove_edu.models.neural.huffman import HuffmanTree
from glove_edu.models.word2vec.subsampling import compute_keep_probabilities

__all__ = [
    "HuffmanTree",
    "compute_keep_probabilities",
    "create_forward_pass_stepper",
    "create_gradient_descent_stepper",
    "create_huffman_path_explorer",
    "create_negative_sampling_stepper",
    "create_neighbor_explorer",
    "create_training_pairs_explorer",
    "plot_count_matrices",
    "plot_huffman_tree",
    "plot_scores_against_pmi",
    "sample_shifted_pmi_and_scores",
]
