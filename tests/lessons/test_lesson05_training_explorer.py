"""The widget of lesson 05 that trains GloVe and animates the run."""

from unittest.mock import patch

import numpy as np
import pytest

import glove_edu as ge
from glove_edu.lessons.lesson05.training_explorer import (
    MAX_DISPLAYED_RUNS,
    create_training_explorer,
)

GROUPS = {"numbers": ["two", "three", "four"], "colors": ["red", "white", "zzqx"]}
DEFAULT_OPTIONS = {"dim": 25, "solver": "adagrad", "epochs": 5}


@pytest.fixture(scope="module")
def counts(small_counts):
    """The counts among the 300 most frequent words and the words in GROUPS."""
    group_words = [word for group in GROUPS.values() for word in group]
    known_words = [word for word in group_words if word in small_counts.vocabulary]
    words = list(dict.fromkeys([*small_counts.vocabulary.words[:300], *known_words, "water"]))
    indices = [small_counts.vocabulary[word] for word in words]
    return ge.Cooccurrences(small_counts.matrix[indices][:, indices], words)


@pytest.mark.parametrize(
    ("control", "value", "options"),
    [
        ("solver", "ALS", {"solver": "als"}),
        ("solver", "ALS, no ridge", {"solver": "als", "ridge": 0}),
        ("dim", 2, {"dim": 2}),
        ("x_max", 100, {"x_max": 100}),
        ("learning_rate", 0.05, {"learning_rate": 0.05}),
        ("epochs", 1, {"epochs": 1}),
    ],
)
def test_click_trains_and_animates_the_selected_model(counts, control, value, options):
    explorer, projector = create_training_explorer(counts, GROUPS)
    explorer.controls[control].value = value
    _, table = explorer.result_parts
    assert len(table) == 1, "changing a control must not start a run"
    with patch.object(projector, "show", wraps=projector.show) as show:
        explorer.button.click()

    expected = ge.GloVe(**(DEFAULT_OPTIONS | options)).fit(counts)
    fig, _ = explorer.result_parts
    assert fig.axes[0].lines[-1].get_ydata() == pytest.approx(expected.loss_history_)
    snapshots = show.call_args.args[0]
    assert len(snapshots) == expected.epochs + 1
    np.testing.assert_allclose(snapshots[-1]["red"], expected.vectors_["red"])


def test_projector_finds_frequent_words_outside_its_groups(counts):
    _, projector = create_training_explorer(counts, GROUPS)
    projector.select = "Water"
    assert "water" in projector.words
    assert not projector.message


@pytest.mark.slow
def test_only_the_latest_runs_are_displayed(counts):
    explorer, _ = create_training_explorer(counts, GROUPS)
    explorer.controls["epochs"].value = 1
    for _ in range(MAX_DISPLAYED_RUNS):
        explorer.refresh()
    _, table = explorer.result_parts
    assert [row[0] for row in table] == list(range(2, MAX_DISPLAYED_RUNS + 2))
