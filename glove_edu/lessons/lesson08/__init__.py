"""Lesson 08, fastText: the figures, widgets and library internals that its notebook imports."""

from glove_edu.lessons.common.heatmaps import plot_count_matrices
from glove_edu.lessons.common.networks import plot_network
from glove_edu.lessons.lesson08.baselines import FirstWordClassifier
from glove_edu.lessons.lesson08.figures import plot_learning_curves, plot_subword_average
from glove_edu.lessons.lesson08.widgets import create_classifier_explorer, create_subword_explorer
from glove_edu.models.fasttext.hashing import extract_character_ngrams

__all__ = [
    "FirstWordClassifier",
    "create_classifier_explorer",
    "create_subword_explorer",
    "extract_character_ngrams",
    "plot_count_matrices",
    "plot_learning_curves",
    "plot_network",
    "plot_subword_average",
]
