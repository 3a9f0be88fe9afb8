"""Matplotlib figures that work on any data: an empty styled figure and labeled scatter plots."""

from glove_edu.plots.canvas import COLORS, NotebookFigure, figure, word_style
from glove_edu.plots.words import label_points, word_map

__all__ = ["COLORS", "NotebookFigure", "figure", "label_points", "word_map", "word_style"]
