"""The widget of lesson 05 that trains GloVe with chosen hyperparameters, and compares the runs."""

import time
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import ipywidgets

from glove_edu import evaluate
from glove_edu.counts.matrix import Cooccurrences
from glove_edu.lessons.lesson05.figures import plot_loss_curves
from glove_edu.models.glove.model import GloVe
from glove_edu.plots import NotebookFigure
from glove_edu.support.tables import Table
from glove_edu.vectors import WordVectors
from glove_edu.widgets.explorer import Explorer
from glove_edu.widgets.projector import Projector

MAX_DISPLAYED_RUNS = 5
_SNAPSHOT_WORD_COUNT = 5000  # the most frequent words, which the projector can search for
_SOLVER_OPTIONS: dict[str, dict[str, Any]] = {
    "AdaGrad": {"solver": "adagrad"},
    "ALS": {"solver": "als"},
    "ALS, no ridge": {"solver": "als", "ridge": 0},
}
_COLUMNS = ["run", "solver", "dim", "x_max", "rate", "epochs", "loss", "WordSim", "seconds"]


class _Run(NamedTuple):
    """One training run: its legend label, its table row in _COLUMNS order, and its epoch losses."""

    label: str
    row: tuple[Any, ...]
    losses: list[float]


def create_training_explorer(
    counts: Cooccurrences, groups: Mapping[str, Sequence[str]]
) -> tuple[Explorer, Projector]:
    """Create a widget that trains GloVe on a click, and a map of the latest run. Trains once.

    Parameters
    ----------
    counts : Cooccurrences
        The training data.
    groups : mapping of str to sequence of str
        The words on the map, by group name. Out-of-vocabulary words are ignored.

    Returns
    -------
    explorer : Explorer
        Shows the loss curves and scores of the last `MAX_DISPLAYED_RUNS` runs.
    projector : Projector
        Animates the vectors of the latest run, with one frame for each epoch.
    """
    known_groups = {}
    for name, group in groups.items():
        known_groups[name] = [word for word in group if word in counts.vocabulary]
    group_words = [word for group in known_groups.values() for word in group]
    snapshot_words = [*group_words, *counts.vocabulary.words[:_SNAPSHOT_WORD_COUNT]]
    snapshots: list[WordVectors] = []
    runs: list[_Run] = []
    projector: Projector | None = None  # None during the first run, whose snapshots create it

    def save_snapshot(epoch: int, vectors: WordVectors) -> None:
        snapshots.append(vectors.subset(snapshot_words))

    def train_model(
        solver: str, dim: int, x_max: int, learning_rate: float, epochs: int
    ) -> tuple[NotebookFigure, Table]:
        options = _SOLVER_OPTIONS[solver]
        model = GloVe(dim, x_max=x_max, learning_rate=learning_rate, epochs=epochs, **options)
        snapshots.clear()
        start_time = time.perf_counter()
        model.fit(counts, callback=save_snapshot)
        seconds = time.perf_counter() - start_time
        run = _summarize_run(len(runs) + 1, solver, model, seconds)
        # t-SNE can be slow. If it is interrupted, the run must not be recorded.
        if projector is not None:
            projector.show(list(snapshots))
        runs.append(run)
        return _compare_runs(runs[-MAX_DISPLAYED_RUNS:])

    title = "train GloVe with your own settings"
    explorer = Explorer(title, train_model, button="Train", **_create_controls())
    projector = Projector(list(snapshots), words=group_words, groups=known_groups)
    return explorer, projector


def _create_controls() -> dict[str, ipywidgets.Widget]:
    """Return a control for each hyperparameter, by name."""
    return {
        "solver": ipywidgets.Dropdown(options=list(_SOLVER_OPTIONS), description="solver"),
        "dim": ipywidgets.SelectionSlider(
            options=[2, 10, 25, 50, 100], value=25, description="dim"
        ),
        "x_max": ipywidgets.SelectionSlider(options=[1, 10, 100], value=10, description="x_max"),
        "learning_rate": ipywidgets.SelectionSlider(
            options=[0.01, 0.05, 0.2, 1], value=0.2, description="AdaGrad rate"
        ),
        "epochs": ipywidgets.IntSlider(5, min=1, max=20, description="epochs"),
    }


def _summarize_run(number: int, solver: str, model: GloVe, seconds: float) -> _Run:
    """Score the fitted ``model`` on WordSim. ``solver`` is its key in _SOLVER_OPTIONS."""
    row = (
        number,
        solver,
        model.dim,
        model.x_max,
        model.learning_rate if solver == "AdaGrad" else None,
        model.epochs,
        model.loss_history_[-1],
        evaluate.similarity(model.vectors_).score,
        round(seconds, 1),
    )
    return _Run(f"run {number}: {solver}", row, model.loss_history_)


def _compare_runs(runs: Sequence[_Run]) -> tuple[NotebookFigure, Table]:
    """Return the loss curves of ``runs``, and a table of their settings and scores."""
    fig = plot_loss_curves({run.label: run.losses for run in runs})
    return fig, Table(_COLUMNS, [run.row for run in runs])
