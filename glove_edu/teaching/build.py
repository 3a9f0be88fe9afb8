"""Building the executed notebooks from their sources."""

import os
from collections.abc import Collection, Iterable, Iterator
from pathlib import Path

import nbformat
from nbformat import NotebookNode

from glove_edu.course.sources import get_lesson_source, list_notebook_sources
from glove_edu.support.files import atomic_write
from glove_edu.support.outputs import WIDGET_VIEW
from glove_edu.teaching.editions import create_edition, get_built_path, is_claim
from glove_edu.teaching.kernels import execute_notebook


def execute_and_clean_notebook(
    notebook: NotebookNode, temporary_cell_ids: Collection[str] = ()
) -> NotebookNode:
    """Execute a notebook in a new kernel, and keep only what displays without a kernel.

    Parameters
    ----------
    notebook : NotebookNode
        Modified in place.
    temporary_cell_ids : collection of str
        The ids of cells to remove after execution. Cells tagged "claim" are always removed.

    Returns
    -------
    NotebookNode
        ``notebook``, with consecutive execution counts and only the static output of each widget.

    Raises
    ------
    nbclient.exceptions.CellExecutionError, nbclient.exceptions.DeadKernelError
        If a cell raises an exception, or the kernel exits.
    """
    original_metadata = nbformat.from_dict(notebook.metadata)
    execute_notebook(notebook)
    notebook.metadata = original_metadata  # discards widget state and version numbers
    notebook.cells = [
        cell for cell in notebook.cells if not is_claim(cell) and cell.id not in temporary_cell_ids
    ]
    code_cells = [cell for cell in notebook.cells if cell.cell_type == "code"]
    for execution_count, cell in enumerate(code_cells, start=1):
        cell.execution_count = execution_count
        for output in cell.outputs:
            if "execution_count" in output:
                output.execution_count = execution_count
            output.get("data", {}).pop(WIDGET_VIEW, None)
    return notebook


def save_notebook(notebook: NotebookNode, path: os.PathLike[str]) -> None:
    """Write ``notebook`` to the .ipynb file ``path`` atomically."""
    with atomic_write(path) as file:
        file.write(nbformat.writes(notebook).encode() + b"\n")


def build_notebooks(lessons: Iterable[str] = ()) -> Iterator[Path]:
    """Execute learner editions, including their claim cells, and save them in notebooks/.

    Parameters
    ----------
    lessons : iterable of str
        Lesson numbers, such as "02". By default, every lesson and reference notebook is built.

    Yields
    ------
    Path
        Each notebook's path, once it has been saved.
    """
    sources = [get_lesson_source(lesson) for lesson in lessons] or list_notebook_sources()
    for source in sources:
        notebook = execute_and_clean_notebook(create_edition(source, claims=True))
        built_path = get_built_path(source)
        save_notebook(notebook, built_path)
        yield built_path
