"""Executing a slice gives the same answers as executing the whole notebook."""

from contextlib import suppress

import nbformat
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from glove_edu.course.registry import list_exercises
from glove_edu.course.sources import list_lesson_sources
from glove_edu.teaching.grading.rubric import build_rubric
from glove_edu.teaching.grading.slicing import slice_notebook
from tests.environment import format_stored_notebook_id, list_stored_notebooks
from tests.teaching.grading.support import get_lesson_cells, get_statuses

LESSONS = [source.name[:2] for source in list_lesson_sources()]
# Every identifier is one of the course's, so only the dependency analysis selects a statement.
STATEMENTS = [
    "{0} = [{3}]",
    "{0} = {1}",
    "{0} = {1} = [{3}]",
    "{0} = {1} + {2}",
    "{0} += [{3}]",
    "{0}.append({3})",
    "{0}[0] = {3}",
    "print({0}[5])",
    "del {0}",
    "for {0} in [{1}]: {0}.append({3})",
    "def run(): {0}.append({3})",
    "def run():\n    global {0}\n    {0} = [{3}]",
    "def run(x={0}): x.append({3})",
    "def score(x): x.append({3})",
    "run()",
    "score({0})",
    "def answer(): return {0}",
    "def answer(): return [n for n in {0}] + {1}",
]
NAMES = st.sampled_from("abcd")
STATEMENT = st.builds(
    str.format, st.sampled_from(STATEMENTS), NAMES, NAMES, NAMES, st.integers(0, 99)
)
CELLS = st.lists(st.lists(STATEMENT, min_size=1, max_size=3).map("\n".join), max_size=10)


@pytest.fixture(scope="module")
def course_code():
    return build_rubric(LESSONS, None).course_code


def evaluate_answer(cells):
    namespace = {"print": str}
    for cell in cells:
        with suppress(Exception):
            exec(cell, namespace)
    try:
        return namespace["answer"]()
    except Exception as error:
        return type(error)


@pytest.mark.slow
@settings(max_examples=500)
@given(CELLS)
def test_slice_of_a_random_program_gives_the_same_answers(course_code, cells):
    cells = ["a = [0]", "b = [0]", "c = [0]", "d = [0]", "def answer(): return a", *cells]
    selected = slice_notebook(dict(enumerate(cells)), ["answer"], course_code).cells
    assert evaluate_answer(selected.values()) == evaluate_answer(cells)


@pytest.mark.parametrize("lesson", LESSONS)
def test_no_demonstration_is_selected(course_code, lesson):
    cells = dict(enumerate(get_lesson_cells(lesson)))
    selected = slice_notebook(cells, list_exercises(lesson), course_code).cells
    code = "\n".join(selected.values())
    assert all(name in code for name in list_exercises(lesson))
    assert not any(text in code for text in (".fit(", "load_", "plot_", "_explorer", "_stepper"))


@pytest.mark.parametrize("path", list_stored_notebooks(), ids=format_stored_notebook_id)
def test_no_training_is_selected_in_a_released_lesson(course_code, path):
    cells = nbformat.read(path, 4).cells
    sources = dict(enumerate(cell.source for cell in cells if cell.cell_type == "code"))
    selected = slice_notebook(sources, list_exercises(path.name[:2]), course_code).cells
    writes_trained_vectors = format_stored_notebook_id(path) == "notebooks-0.1.0/10_your_own_text"
    assert (".fit(" in "\n".join(selected.values())) == writes_trained_vectors


def test_demonstration_with_other_words_is_skipped(course_code):
    cells = [
        *get_lesson_cells("08"),
        "my_word = 'frost'",
        "fasttext.vectors_.most_similar(my_word)",
    ]
    selected = slice_notebook(dict(enumerate(cells)), list_exercises("08"), course_code).cells
    assert "fasttext" not in "\n".join(selected.values())


def test_answer_that_reads_a_demonstrations_variable(grade_cells):
    cell = "def context_probabilities(X): return X / X.sum(1)[:, None] * len(sentence) / 10"
    assert get_statuses(grade_cells([*get_lesson_cells("02"), cell], lessons=["02"])) == "PPPP"


@pytest.mark.parametrize(
    "cells",
    [
        ["%%writefile helper.py\ndouble = lambda x: 2 * x", "from helper import *"],
        ["x = '2'", "open('n', 'w').write(x)", "double = lambda x: x * int(open('n').read())"],
        ["n = 2", "%%time\nm = n", "double = lambda x: x * m"],
        ["n = 2", "globals()['double'] = lambda x: x * eval('n')"],
        ["import numpy as np", "np.sum = lambda x: 2 * x", "double = lambda x: np.sum(x)"],
        ["import os", "os.environ.update(N='2')", "double = lambda x: x * int(os.getenv('N'))"],
    ],
    ids=["writefile", "file", "cell magic", "globals", "patched module", "environment"],
)
def test_dependency_through_a_side_effect_is_executed(grade_cells, cells):
    assert get_statuses(grade_cells(cells)) == "PN"
