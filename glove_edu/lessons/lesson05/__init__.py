"""Figures and widgets for the notebook of lesson 05: training GloVe."""

from glove_edu.lessons.common.queries import create_analogy_explorer
from glove_edu.lessons.lesson05.figures import plot_step_sizes, plot_tile
from glove_edu.lessons.lesson05.loss import compute_mean_loss
from glove_edu.lessons.lesson05.training_explorer import create_training_explorer
from glove_edu.lessons.lesson05.widgets import create_als_stepper, create_gradient_descent_stepper
from glove_edu.models.glove.objective import compute_weights
from glove_edu.widgets.projector import Projector

__all__ = [
    "Projector",
    "compute_mean_loss",
    "compute_weights",
    "create_als_stepper",
    "create_analogy_explorer",
    "create_gradient_descent_stepper",
    "create_training_explorer",
    "plot_step_sizes",
    "plot_tile",
]
