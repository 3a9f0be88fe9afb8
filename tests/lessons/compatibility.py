"""Each solved lesson in a real kernel, for environments other than that of the main test suite.

.ci/check-environment runs this file by name. Outputs are not compared as nbval does, because their
last digits depend on package versions. The exercise checks verify the results.
"""

from pathlib import Path

import nbformat
import pytest
from nbformat import v4

from glove_edu.course.registry import list_exercises
from glove_edu.course.sources import list_lesson_sources
from glove_edu.support.outputs import WIDGET_VIEW, is_widget_output
from glove_edu.teaching.editions import create_edition, get_built_path
from glove_edu.teaching.kernels import execute_notebook

SHOW_WARNINGS = """
import warnings
warnings.filterwarnings("always", module="glove_edu|__main__")
"""
# The checkout stays out of the kernel's sys.path, so that the installed package is under test.
MOVE_CONTROLS = f"""
import runpy
from glove_edu.widgets import Explorer

sweep = runpy.run_path({str(Path(__file__).with_name("sweep.py"))!r})
for result in list(Out.values()):
    if isinstance(result, Explorer):
        sweep["move_each_control_once"](result)
"""


def collect_outputs(notebook):
    return [output for cell in notebook.cells for output in cell.get("outputs", [])]


@pytest.mark.parametrize("source", list_lesson_sources(), ids=lambda path: f"lesson{path.name[:2]}")
def test_solved_lesson_runs_without_warnings(source):
    lesson = create_edition(source, "instructor")
    lesson.cells = [v4.new_code_cell(SHOW_WARNINGS), *lesson.cells, v4.new_code_cell(MOVE_CONTROLS)]
    execute_notebook(lesson)

    outputs = collect_outputs(lesson)
    assert [output.text for output in outputs if output.get("name") == "stderr"] == []
    assert [output for output in outputs if output.output_type == "error"] == []
    exercise_count = len(list_exercises(source.name[:2]))
    assert f"{exercise_count} of {exercise_count} passed" in nbformat.writes(lesson)

    stored_widgets = filter(
        is_widget_output, collect_outputs(nbformat.read(get_built_path(source), 4))
    )
    expected_mime_types = [{WIDGET_VIEW, *output.data} for output in stored_widgets]
    assert [set(output.data) for output in filter(is_widget_output, outputs)] == expected_mime_types
