"""Lesson 05 runs the learner's trainer once it passes, so its check must reject every mutant."""

import re

import numpy as np
import pytest

from glove_edu.course import check
from glove_edu.course.sources import get_lesson_source
from glove_edu.teaching.editions import create_edition

TRAINER_DEFINITIONS = (
    "def weighted_errors",
    "def tile_gradients",
    "def shuffled_tiles",
    "def train_glove",
)
MUTATIONS = [
    ("[i", "[j"),
    ("j]", "i]"),
    ("-=", "+="),
    ("* for_b\n", "* for_b_tilde\n"),
    ("* for_b_tilde", "* for_b"),
    ("* for_W\n", "* for_W_tilde\n"),
    ("* for_W_tilde", "* for_W"),
]


@pytest.fixture(scope="module")
def solution():
    """The source of the lesson's train_glove, after that of the functions that it calls."""
    cells = create_edition(get_lesson_source("05"), "instructor").cells
    return "\n".join(cell.source for cell in cells if cell.source.startswith(TRAINER_DEFINITIONS))


def check_trainer(source):
    """Execute ``source``, and return the status that the check gives its train_glove."""
    namespace = {"np": np}
    exec(source, namespace)
    return check("train_glove", namespace["train_glove"]).status


@pytest.mark.parametrize("learning_rate", [0.008, 0.01, 0.012])
def test_solution_passes_with_any_stable_learning_rate(solution, learning_rate):
    assert "learning_rate=0.01)" in solution
    source = solution.replace("learning_rate=0.01)", f"learning_rate={learning_rate})")
    assert check_trainer(source) == "passed"


@pytest.mark.parametrize(("original", "replacement"), MUTATIONS)
def test_each_single_mutation_of_the_training_loop_fails(solution, original, replacement):
    trainer_start = solution.index("def train_glove")
    matches = list(re.compile(re.escape(original)).finditer(solution, trainer_start))
    assert matches
    for match in matches:
        mutant = solution[: match.start()] + replacement + solution[match.end() :]
        assert check_trainer(mutant) == "failed", mutant[trainer_start:]
