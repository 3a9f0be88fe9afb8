"""The feedback for blank, unchanged and wrong answers."""

import linecache
import subprocess
import sys
import uuid

import numpy as np
import pytest
from scipy.special import expit

from glove_edu.course import Mistake, check, exercise, get_answer_or_solution
from glove_edu.course.registry import collect_checks, list_exercises, load_lesson_checks
from glove_edu.course.sources import get_lesson_source, list_lesson_numbers, read_exercise_cells
from glove_edu.teaching.editions import create_edition


def run_cell(source, namespace):
    """Execute ``source`` as IPython does, with its lines available to tracebacks."""
    filename = f"<cell {uuid.uuid4()}>"
    linecache.cache[filename] = len(source), None, source.splitlines(keepends=True), filename
    exec(compile(source, filename, "exec"), namespace)
    return namespace


@pytest.mark.parametrize("lesson", list_lesson_numbers())
def test_exercise_is_not_attempted_until_its_code_changes(lesson):
    for cell in read_exercise_cells(lesson):
        source = f"# A comment is no attempt.\n{cell.starter}  # Nor is this."
        namespace = run_cell(source, {"np": np, "sigmoid": expit})
        for name in namespace.keys() & list_exercises(lesson):
            starter = namespace[name]
            assert check(name, starter).status == "not attempted"
            if callable(starter) and "..." not in cell.starter:
                rewritten = check(name, lambda *args, starter=starter: starter(*args))
                assert rewritten.status == "failed"


@pytest.mark.parametrize(
    ("body", "status"),
    [
        ("totals = ...\n    return X / totals", "not attempted"),
        ("X /= ...\n    return X", "not attempted"),
        ("return ..., ...", "not attempted"),
        ("return X / np.sum(unfinished(X))", "not attempted"),
        ("return X[..., len(X)]", "failed"),
        ("return X[..., 0, 0, 0]", "failed"),
        ("return X.missing\n    return ...", "failed"),
        ("raise ValueError('an ellipsis')", "failed"),
    ],
)
def test_placeholder_is_distinguished_from_other_errors(body, status):
    namespace = run_cell("def unfinished(X):\n    return ...", {"np": np})
    run_cell(f"def answer(X):\n    {body}", namespace)
    assert check("context_probabilities", namespace["answer"]).status == status


def test_only_unfinished_functions_are_substituted_and_the_namespace_is_unchanged(capsys):
    tiles = slice(0, 100), slice(100, 200), slice(200, 300)
    namespace = {"np": np, "shuffled_tiles": lambda V, rng: [(i, j) for i in tiles for j in tiles]}
    for cell in read_exercise_cells("05"):
        run_cell(cell.solution, namespace)
    run_cell("def tile_gradients(R, W, W_tilde): return ...", namespace)
    feedback = check("train_glove", namespace["train_glove"])
    assert feedback.status == "not attempted"
    assert "earlier function" in feedback.message

    original_namespace = dict(namespace)
    function = get_answer_or_solution("05", "train_glove", namespace)
    assert capsys.readouterr().out.endswith("answer for: tile_gradients.\n")
    assert check("train_glove", function).status == "passed"
    assert namespace == original_namespace


def test_answer_with_a_keyword_only_default_is_not_substituted(capsys):
    source = "def context_probabilities(X, *, axis=1): return X / X.sum(axis, keepdims=True)"
    get_answer_or_solution("02", "context_probabilities", run_cell(source, {}))
    assert "your own code" in capsys.readouterr().out


def test_error_in_an_answer_quotes_its_line():
    def answer(X):
        return X.no_such_thing

    assert "return X.no_such_thing" in check("context_probabilities", answer).message


def test_user_defined_check_is_found_unless_a_collector_took_it():
    @exercise
    def registered_in_a_notebook(answer):
        raise Mistake("No.")

    with collect_checks() as checks:

        @exercise
        def registered_for_the_grader(answer):
            raise Mistake("No.")

    assert check("registered_in_a_notebook", 1).message == "No."
    assert list(checks) == ["registered_for_the_grader"]
    with pytest.raises(ValueError, match="no exercise called"):
        check("registered_for_the_grader", 1)


@pytest.mark.parametrize("lesson", list_lesson_numbers())
def test_static_reading_of_a_lesson_agrees_with_jupytext_and_its_module(lesson):
    cells = create_edition(get_lesson_source(lesson)).cells
    starters = [cell.source for cell in cells if "exercise" in cell.metadata.get("tags", [])]
    assert [cell.starter for cell in read_exercise_cells(lesson)] == starters
    checks = load_lesson_checks(lesson)
    module = sys.modules[f"glove_edu.lessons.lesson{lesson}.checks"]
    functions = filter(callable, vars(module).values())
    assert [item for item in functions if hasattr(item, "points")] == list(checks.values())


@pytest.mark.slow
def test_wrong_answer_loads_no_other_lesson_and_no_teaching_tool():
    code = """
import sys
from glove_edu.course import check
assert check("probe_ratio", lambda X, i, j, k: 1.0).status == "failed"
print(*sys.modules)"""
    modules = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    lessons = {name.split(".")[2] for name in modules if name.startswith("glove_edu.lessons.")}
    assert lessons - {"common"} == {"lesson02"}
    assert not {"glove_edu.teaching", "jupytext", "nbformat", "jsonschema"} & set(modules)
