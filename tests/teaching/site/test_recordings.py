"""Executing a lesson and recording its widgets."""

import pytest

from glove_edu.teaching.editions import create_edition
from glove_edu.teaching.site.recordings import read_widget_examples, record_lesson


def assert_has_only_lesson_cells(notebook, source):
    expected_cells = create_edition(source, "instructor").cells
    assert [cell.id for cell in notebook.cells] == [cell.id for cell in expected_cells]
    assert [cell.execution_count for cell in notebook.cells[1:]] == [1, 2, 3, 4]


def has_executed_claims(notebook):
    [output] = notebook.cells[-1].outputs
    return {"True": True, "False": False}[output.data["text/plain"]]


@pytest.mark.slow
def test_widgets_are_recorded_without_executing_claims(lesson_source):
    notebook, recordings = record_lesson(lesson_source)
    assert_has_only_lesson_cells(notebook, lesson_source)
    assert not has_executed_claims(notebook)
    assert list(recordings) == [notebook.cells[2].id]
    [recording] = recordings.values()
    assert recording["controls"][0]["options"] == ["ice · steam", "sun · moon"]
    assert "sun moon 3" in recording["frames"][-1]["html"]


def test_outdated_built_notebook_is_rejected(lesson_source):
    edited_text = lesson_source.read_text("utf-8").replace("Stepper(3", "Stepper(4")
    lesson_source.write_text(edited_text, "utf-8")
    with pytest.raises(ValueError, match="00_sample.ipynb is out of date.*glove-edu build 00"):
        read_widget_examples(lesson_source)
