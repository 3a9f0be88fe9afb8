"""Executing a lesson's instructor edition, and recording its widgets in the same kernel."""

import json
import tempfile
from collections.abc import Mapping
from pathlib import Path
from typing import Any, NamedTuple

import nbformat
from nbformat import NotebookNode, v4

from glove_edu.support.outputs import is_widget_output
from glove_edu.teaching.build import execute_and_clean_notebook
from glove_edu.teaching.editions import (
    create_edition,
    get_built_path,
    get_tags,
    read_cell_metadata,
)

Recordings = dict[str, dict[str, Any]]  # {cell id: result of `frames.record_widget`}


class LessonRun(NamedTuple):
    """A lesson's executed instructor edition, and the recordings of its widgets by cell id."""

    notebook: NotebookNode
    recordings: Recordings


def record_lesson(source: Path) -> LessonRun:
    """Execute a lesson's instructor edition in a new kernel, and record the widgets on its page.

    Parameters
    ----------
    source : Path
        The lesson's source file. Its built notebook determines which cells display a widget.

    Returns
    -------
    LessonRun

    Raises
    ------
    nbclient.exceptions.CellExecutionError, nbclient.exceptions.DeadKernelError
        If a cell raises an exception, or the kernel exits.
    ValueError
        If a widget's cell in the built notebook is not in ``source``.
    """
    widget_examples = read_widget_examples(source)
    notebook = create_edition(source, "instructor")
    lesson_cell_ids = {cell.id for cell in notebook.cells}
    with tempfile.TemporaryDirectory() as directory:
        notebook.cells = _insert_recording_cells(notebook.cells, widget_examples, Path(directory))
        added_cell_ids = {cell.id for cell in notebook.cells} - lesson_cell_ids
        execute_and_clean_notebook(notebook, temporary_cell_ids=added_cell_ids)
        recordings = {
            cell_id: json.loads(Path(directory, cell_id).read_bytes())
            for cell_id in widget_examples
        }
    return LessonRun(notebook, recordings)


def read_widget_examples(source: Path) -> dict[str, list[str]]:
    """Return the ``examples`` metadata of each widget cell on a lesson's page, by cell id.

    Raises
    ------
    ValueError
        If a widget's cell in the built notebook is not in ``source``, the lesson's source file.
    """
    cell_metadata = read_cell_metadata(source)
    built_path = get_built_path(source)
    widget_examples = {}
    for cell in nbformat.read(built_path, as_version=4).cells:
        has_widget = any(is_widget_output(output) for output in cell.get("outputs", []))
        if not has_widget or "notebook" in get_tags(cell):
            continue
        if cell.id not in cell_metadata:
            raise ValueError(
                f"{built_path.name} is out of date: its widget cell {cell.id!r} is not in "
                f"{source.name}. Run: glove-edu build {source.name[:2]}"
            )
        widget_examples[cell.id] = cell_metadata[cell.id].get("examples", [])
    return widget_examples


def _insert_recording_cells(
    cells: list[NotebookNode], widget_examples: Mapping[str, list[str]], directory: Path
) -> list[NotebookNode]:
    """Return ``cells``, with a new cell after each one whose id is in ``widget_examples``.

    The new cell records the preceding cell's result to ``directory / <that cell's id>``.
    """
    extended_cells = []
    for cell in cells:
        extended_cells.append(cell)
        if cell.id in widget_examples:
            recording_path = str(directory / cell.id)
            code = (
                "from glove_edu.teaching.site.frames import save_recording\n"
                f"save_recording(Out[max(Out)], {widget_examples[cell.id]!r}, {recording_path!r})"
            )
            extended_cells.append(v4.new_code_cell(code))
    return extended_cells
