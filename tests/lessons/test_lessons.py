"""Static properties of every lesson. nbval_plugin.py executes the lessons."""

import ast
import inspect
import re
import warnings
from importlib import import_module

import nbformat
import pytest

from glove_edu.course import Mistake, check
from glove_edu.course.registry import list_exercises, load_lesson_checks
from glove_edu.course.sources import list_lesson_sources
from glove_edu.teaching.dataflow import parse_cell
from glove_edu.teaching.editions import create_edition, get_built_path, is_claim

pytestmark = pytest.mark.parametrize(
    "source", list_lesson_sources(), ids=lambda path: f"lesson{path.name[:2]}"
)


def read_built_notebook(source):
    return nbformat.read(get_built_path(source), 4)


def test_built_notebook_is_not_stale(source):
    def get_content(notebook):
        return [(cell.id, cell.source, cell.metadata) for cell in notebook.cells]

    assert get_content(read_built_notebook(source)) == get_content(create_edition(source)), (
        f"run: glove-edu build {source.name[:2]}"
    )


def test_text_has_no_control_character_or_accidental_list(source):
    for cell in create_edition(source).cells:
        assert not re.search(r"[\x00-\x09\x0b-\x1f]", cell.source)
        if cell.cell_type == "markdown":  # a sentence that ends in "1." can start a list
            assert not re.search(r"\S\n1\. ", cell.source)


def test_built_notebook_is_executed_and_has_no_errors_or_widget_state(source):
    notebook = read_built_notebook(source)
    code_cells = [cell for cell in notebook.cells if cell.cell_type == "code"]
    assert [cell.execution_count for cell in code_cells] == list(range(1, len(code_cells) + 1))
    for output in (output for cell in code_cells for output in cell.outputs):
        assert output.output_type != "error"
        assert output.get("name") != "stderr"
    assert "widget-view" not in nbformat.writes(notebook)
    assert "widgets" not in notebook.metadata


def test_claims_have_assertions_and_are_in_no_edition(source):
    claims = [cell for cell in create_edition(source, claims=True).cells if is_claim(cell)]
    assert all("assert " in cell.source for cell in claims)
    assert len(claims) > 3
    editions = [create_edition(source, name) for name in ("student", "instructor")]
    for notebook in [read_built_notebook(source), *editions]:
        assert not [cell for cell in notebook.cells if "assert" in cell.source]


def test_no_cell_reads_a_name_that_a_claim_wrote(source):
    claim_names = set()
    for cell in create_edition(source, "instructor", claims=True).cells:
        for statement in parse_cell(0, cell.source) if cell.cell_type == "code" else []:
            if is_claim(cell):
                claim_names |= statement.writes
                continue
            is_compound = isinstance(statement.node, ast.For | ast.With | ast.If)
            inputs = statement.reads - statement.writes if is_compound else statement.reads
            assert not inputs & claim_names, statement.source
            claim_names -= statement.writes


def test_notebook_imports_only_its_own_lesson_package_and_public_modules(source):
    allowed_modules = {
        "glove_edu",
        "glove_edu.course",
        "glove_edu.datasets",
        f"glove_edu.lessons.lesson{source.name[:2]}",
    }
    modules = set(re.findall(r"(?m)^ *(?:from|import) (glove_edu\S*)", source.read_text("utf-8")))
    assert modules <= allowed_modules


def test_every_exercise_starts_as_not_attempted(source):
    cells = read_built_notebook(source).cells
    outputs = [output for cell in cells for output in cell.get("outputs", [])]
    text = "\n".join(output.get("data", {}).get("text/plain", "") for output in outputs)
    exercise_names = list_exercises(source.name[:2])
    assert len(exercise_names) >= 4, "a lesson has three exercises, and a quiz or debugging task"
    for name in exercise_names:
        assert f"Waiting for you ({name})" in text
    assert f"Lesson {source.name[:2]}: 0 of" in text


def test_every_mistake_of_a_check_is_raised_by_a_known_wrong_answer(source):
    lesson = source.name[:2]
    checks = load_lesson_checks(lesson)
    module = import_module(f"glove_edu.lessons.lesson{lesson}.checks")
    unreached_lines = {
        node.lineno
        for node in ast.walk(ast.parse(inspect.getsource(module)))
        if isinstance(node, ast.Raise) and ast.unparse(node).startswith("raise Mistake")
    }
    wrong_answers = import_module(f"tests.lessons.wrong_answers.lesson{lesson}").WRONG_ANSWERS
    for name, answer, expected_phrase in wrong_answers:
        feedback = check(name, answer)
        assert feedback.status == "failed", feedback
        assert expected_phrase in feedback.message, feedback
        with warnings.catch_warnings(action="ignore"), pytest.raises(Mistake) as caught:
            checks[name](answer)
        entries = [entry for entry in caught.traceback if str(entry.path) == module.__file__]
        unreached_lines -= {entry.lineno + 1 for entry in entries}
    assert not unreached_lines, f"no wrong answer reaches lines {sorted(unreached_lines)}"
    assert {name for name, _, _ in wrong_answers} == set(checks)
