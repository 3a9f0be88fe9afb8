"""Converting a notebook's source file into its three editions.

==========  ========================================================================
learner     starter code, with collapsible hints and solutions. Stored in notebooks/.
student     the learner edition without its solutions
instructor  solution code in every exercise cell
==========  ========================================================================

An edition is the variant for one audience. A revision is one version of a lesson's text, identified
by its fingerprint; messages to learners call a new revision a new edition.

A cell tagged "claim" asserts a result that the prose states. The build and the tests execute it,
and no distributed notebook contains it.
"""

import hashlib
import json
from collections import Counter
from collections.abc import Iterable
from copy import deepcopy
from pathlib import Path

import jupytext
from nbformat import NotebookNode, v4

from glove_edu.course.sources import (
    list_lesson_sources,
    list_notebook_sources,
    parse_exercise_cell,
)

FINGERPRINT_KEY = "glove_edu_edition"  # the notebook metadata key of `compute_fingerprint`'s result
_KERNELSPEC = {"name": "python3", "display_name": "Python 3", "language": "python"}


def list_reference_sources() -> list[Path]:
    """Return the sources that are not numbered lessons, such as the cheat sheet."""
    lesson_sources = list_lesson_sources()
    return [source for source in list_notebook_sources() if source not in lesson_sources]


def get_built_path(source: Path) -> Path:
    """Return the path of the executed learner edition that the build writes for ``source``."""
    return source.parent.parent / f"{source.stem}.ipynb"


def get_tags(cell: NotebookNode) -> list[str]:
    """Return the tags in the metadata of ``cell``, or an empty list."""
    return cell.metadata.get("tags", [])


def is_claim(cell: NotebookNode) -> bool:
    """Return whether ``cell`` is tagged "claim"."""
    return "claim" in get_tags(cell)


def compute_fingerprint(cells: list[NotebookNode]) -> str:
    """Return 16 hexadecimal digits that hash the type, source and tags of ``cells``.

    Outputs and empty cells, which Shift+Enter appends, are ignored. Learners' notebooks store
    the result, so the computation must not change.
    """
    contents = [
        (cell.cell_type, cell.source, get_tags(cell)) for cell in cells if cell.source.strip()
    ]
    return hashlib.sha256(json.dumps(contents).encode()).hexdigest()[:16]


def compute_cell_id(source: str, occurrence: int) -> str:
    """Return a cell's id: 8 hexadecimal digits that depend only on its content.

    Learners' notebooks store the result, so the computation must not change.

    Parameters
    ----------
    source : str
        The text of the cell.
    occurrence : int
        1 for the notebook's first cell with this text, 2 for the second, and so on.
    """
    return hashlib.sha256(f"{occurrence} {source}".encode()).hexdigest()[:8]


def create_edition(source: Path, edition: str = "learner", claims: bool = False) -> NotebookNode:
    """Return one edition of a notebook, without outputs.

    Parameters
    ----------
    source : Path
        A file in jupytext's percent format.
    edition : {"learner", "student", "instructor"}
    claims : bool
        Whether to include the cells tagged "claim".

    Returns
    -------
    NotebookNode
        Its cells keep only their tags as metadata. Every edition stores the learner edition's
        fingerprint under `FINGERPRINT_KEY`.
    """
    source_cells = _read_source_cells(source)
    cells = _convert_cells(source_cells, edition, claims)
    for cell in cells:
        tags = get_tags(cell)
        cell.metadata = NotebookNode({"tags": tags} if tags else {})
    metadata = {
        "kernelspec": _KERNELSPEC,
        "language_info": {"name": "python"},
        FINGERPRINT_KEY: compute_fingerprint(_convert_cells(source_cells, "learner")),
    }
    return v4.new_notebook(cells=cells, metadata=metadata)


def read_cell_metadata(source: Path) -> dict[str, NotebookNode]:
    """Return each cell's metadata as written in ``source``, by its id in the learner edition.

    This includes ``name`` and ``examples``, which `create_edition` removes.
    """
    cells = _convert_cells(_read_source_cells(source), "learner")
    return {cell.id: cell.metadata for cell in cells}


def _read_source_cells(source: Path) -> list[NotebookNode]:
    """Parse the cells of ``source``, a file in jupytext's percent format."""
    return jupytext.read(source, fmt="py:percent").cells


def _convert_cells(
    source_cells: Iterable[NotebookNode], edition: str, claims: bool = False
) -> list[NotebookNode]:
    """Return copies of ``source_cells`` with the text, tags and ids that they have in ``edition``.

    Cells tagged "claim" are omitted unless ``claims`` is true.
    """
    cells = []
    solution_code = ""  # of the preceding exercise, until a "solution" cell displays it
    for cell in map(deepcopy, source_cells):
        tags = get_tags(cell)
        if is_claim(cell) and not claims:
            continue
        if cell.cell_type == "code" and (exercise := parse_exercise_cell(cell.source)):
            solution_code = exercise.solution
            cell.source = exercise.solution if edition == "instructor" else exercise.starter
            cell.metadata.tags = [*tags, "exercise"]
        elif "hint" in tags:
            cell.source = _format_collapsible("Hint", cell.source)
        elif "reveal" in tags:
            cell.source = _format_collapsible("Answer", cell.source)
        elif "solution" in tags and edition == "student":
            continue
        elif "solution" in tags and edition == "learner":
            code_block = f"```python\n{solution_code}\n```\n\n" if solution_code else ""
            cell.source = _format_collapsible("Solution", code_block + cell.source)
            solution_code = ""
        cells.append(cell)
    _assign_cell_ids(cells)
    return cells


def _format_collapsible(summary: str, body: str) -> str:
    """Wrap the Markdown ``body`` in a ``<details>`` element labeled ``summary``."""
    return f"<details><summary><b>{summary}</b></summary>\n\n{body.strip()}\n\n</details>"


def _assign_cell_ids(cells: list[NotebookNode]) -> None:
    """Set the ids of ``cells`` from their text, so that a rebuild changes only edited cells."""
    occurrences: Counter[str] = Counter()
    for cell in cells:
        occurrences[cell.source] += 1
        cell.id = compute_cell_id(cell.source, occurrences[cell.source])
