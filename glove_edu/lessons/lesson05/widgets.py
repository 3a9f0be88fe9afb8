"""Steppers for lesson 05: gradient descent and alternating least squares (ALS) on one cell."""

import ipywidgets
import numpy as np

from glove_edu.lessons.lesson05.figures import plot_als_trajectory, plot_gradient_descent
from glove_edu.plots import NotebookFigure
from glove_edu.widgets.controls import Stepper
from glove_edu.widgets.explorer import Explorer

_LEARNING_RATE = 0.12
_ALS_TARGET = 2
_ALS_RIDGE = 0.25


def create_gradient_descent_stepper() -> Explorer:
    """Create a widget that fits one cell by gradient descent, with no biases and a weight of 1."""

    def draw(step: int, x: float) -> tuple[NotebookFigure, str]:
        target = float(np.log(x))
        trajectory = _run_gradient_descent(target, update_count=step - 1)
        w, w_tilde = trajectory[-1]
        dot_product = w @ w_tilde
        summary = (
            f"w · w̃ = {dot_product:.2f} and log X = {target:.2f}, "
            f"so the error is {dot_product - target:z.2f}."
        )
        return plot_gradient_descent(trajectory, target), summary

    count_slider = ipywidgets.SelectionSlider(options=[0.4, 2, 8], value=8, description="count X")
    return Explorer("one cell pulls its two vectors", draw, step=Stepper(12), x=count_slider)


def _run_gradient_descent(target: float, update_count: int) -> np.ndarray:
    """Minimize (w · w~ - target) ** 2 / 2, and return the iterates, (update_count + 1, 2, 2)."""
    w = np.array([1.1, 0.1])
    w_tilde = np.array([-0.1, 0.9])
    trajectory = [(w, w_tilde)]
    for _ in range(update_count):
        scaled_error = _LEARNING_RATE * (w @ w_tilde - target)
        w, w_tilde = w - scaled_error * w_tilde, w_tilde - scaled_error * w
        trajectory.append((w, w_tilde))
    return np.array(trajectory)


def create_als_stepper() -> Explorer:
    """Create a widget that minimizes (w w~ - 2)^2 + ridge (w^2 + w~^2) by ALS, for scalars."""
    coordinates = np.linspace(0, 3, 61)
    squared_errors = (np.outer(coordinates, coordinates) - _ALS_TARGET) ** 2
    losses = squared_errors + _ALS_RIDGE * np.add.outer(coordinates**2, coordinates**2)

    def draw(step: int) -> tuple[NotebookFigure, str]:
        updated, fixed = ("w", "w̃") if step % 2 else ("w̃", "w")
        summary = f"Turn {step}: {fixed} is held still, and {updated} jumps to its best value."
        return plot_als_trajectory(_run_als(step), coordinates, losses), summary

    return Explorer("ALS takes turns", draw, step=Stepper(10, "turn"))


def _run_als(update_count: int) -> np.ndarray:
    """Solve for w and w~ alternately, and return the iterates (w, w~), (update_count + 1, 2)."""
    w = 0.2
    w_tilde = 2.7
    trajectory = [(w, w_tilde)]
    for index in range(update_count):
        if index % 2 == 0:
            w = _solve_ridge(w_tilde)
        else:
            w_tilde = _solve_ridge(w)
        trajectory.append((w, w_tilde))
    return np.array(trajectory)


def _solve_ridge(fixed: float) -> float:
    """Return the scalar v that minimizes (v * fixed - target) ** 2 + ridge * v ** 2."""
    return _ALS_TARGET * fixed / (fixed**2 + _ALS_RIDGE)
