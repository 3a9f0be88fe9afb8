"""Merging the cells that a learner added or changed into the current revision of a lesson.

A lesson's cell has a hash of its source as its id, so a cell that matches no id is the learner's.

==================================================  ===========================================
the learner's cell                                  its position in the merged notebook
==================================================  ===========================================
a changed copy of a cell that the lesson still has  it replaces that cell
an answer to an exercise                            it replaces the starter code
Markdown, or code whose dependencies the lesson     after the cell that it followed
still executes, and that rebinds none of its names
other code                                          in an appendix, after its dependencies
==================================================  ===========================================
"""

from collections import Counter, defaultdict
from copy import deepcopy
from itertools import count
from typing import NamedTuple

from nbformat import NotebookNode, v4

from glove_edu.teaching.dataflow import Statement, parse_cells
from glove_edu.teaching.editions import compute_cell_id, get_tags
from glove_edu.teaching.migration.dependencies import find_dependencies
from glove_edu.teaching.migration.imports import find_removed_names, upgrade_sources

APPENDIX_HEADING = (
    "## Your cells from the earlier edition\n\n"
    "These cells set the lesson's variables, or need code that it has changed. "
    "They run here, each after the code that it needs."
)
_CONTINUE_AFTER_ERROR_TAG = "raises-exception"  # Jupyter's Run All continues after such a cell
_DEPENDENCY_COMMENT = "# From the earlier edition, for your next cell."


def merge_learner_cells(
    earlier_cells: list[NotebookNode], current_cells: list[NotebookNode]
) -> list[NotebookNode]:
    """Return the current revision's cells, together with the learner's work.

    Parameters
    ----------
    earlier_cells : list of NotebookNode
        The cells of the learner's copy of an earlier revision. They are not modified.
    current_cells : list of NotebookNode
        The cells of the current revision.

    Returns
    -------
    list of NotebookNode
        The learner's cells have updated imports, and no outputs.
    """
    earlier = _EarlierNotebook(earlier_cells)
    merged = _MergedNotebook(current_cells)
    for index, cell in enumerate(earlier_cells):
        if not cell.source.strip():
            continue
        if earlier.is_unedited(index) or ("id" not in cell and merged.has_cell(cell)):
            merged.advance_cursor(cell)
        else:
            statements = earlier.statements.get(index, [])
            dependencies = find_dependencies(earlier.statements, index)
            learner_cell = _LearnerCell(earlier.cells[index], statements, dependencies)
            merged.add_learner_cell(learner_cell, earlier.removed_names)
    return _assign_unique_ids(merged.list_cells())


def _get_code_sources(cells: list[NotebookNode]) -> dict[int, str]:
    """Return the source of each code cell, by its index in ``cells``."""
    return {index: cell.source for index, cell in enumerate(cells) if cell.cell_type == "code"}


def _collect_written_names(statements: list[Statement]) -> set[str]:
    """Return the global names that ``statements`` bind, delete or modify, except by imports."""
    return {name for item in statements if not item.is_import for name in item.writes}


class _EarlierNotebook:
    """The learner's copy, with its code upgraded and analyzed."""

    def __init__(self, cells: list[NotebookNode]) -> None:
        self._original_cells = cells
        self._ids = {cell.get("id") for cell in cells}
        self._source_counts = Counter(cell.source for cell in cells)
        sources = _get_code_sources(cells)
        self.removed_names = find_removed_names(list(sources.values()))
        self.cells = deepcopy(cells)
        for index, source in zip(sources, upgrade_sources(list(sources.values())), strict=True):
            self.cells[index].update(source=source, outputs=[], execution_count=None)
        self.statements = parse_cells(_get_code_sources(self.cells))

    def is_unedited(self, index: int) -> bool:
        """Return whether the cell ``index`` has a source whose hash is among the cells' ids."""
        source = self._original_cells[index].source
        occurrences = range(1, self._source_counts[source] + 1)
        return any(compute_cell_id(source, occurrence) in self._ids for occurrence in occurrences)


class _LearnerCell(NamedTuple):
    """A cell that the learner added or changed, with the earlier statements that it depends on."""

    node: NotebookNode
    statements: list[Statement]
    dependencies: list[Statement]


class _MergedNotebook:
    """The current revision, to which the learner's cells are added in their original order."""

    def __init__(self, cells: list[NotebookNode]) -> None:
        self._lesson_cells = cells
        self._lesson_statements = parse_cells(_get_code_sources(cells))
        self._replacements: dict[int, NotebookNode] = {}  # by the index of the lesson's cell
        self._insertions: dict[int, list[NotebookNode]] = defaultdict(list)  # before each index
        self._appendix: list[NotebookNode] = []
        self._appendix_statements: set[Statement] = set()
        self._cursor = 0  # the index that corresponds to the position in the earlier notebook

    def list_cells(self) -> list[NotebookNode]:
        """Return all cells in order."""
        cells = self._list_cells_before(len(self._lesson_cells))
        if self._appendix:
            cells += [_create_cell("markdown", APPENDIX_HEADING), *self._appendix]
        return cells

    def has_cell(self, cell: NotebookNode) -> bool:
        """Return whether the lesson has a cell with the type and the source of ``cell``."""
        return bool(self._find_equal_cells(cell))

    def advance_cursor(self, cell: NotebookNode) -> None:
        """Move the cursor past the counterpart of the earlier revision's unedited ``cell``.

        That is the nearest equal cell, or else the next cell if it has the same type.
        """
        following_cells = self._lesson_cells[self._cursor :]
        if indices := self._find_equal_cells(cell):
            self._cursor = min(indices, key=lambda index: abs(index - self._cursor)) + 1
        elif following_cells and following_cells[0].cell_type == cell.cell_type:
            self._cursor += 1

    def add_learner_cell(self, cell: _LearnerCell, removed_names: set[str]) -> None:
        """Add ``cell`` as the module's table says, or quote it if it needs ``removed_names``."""
        read_names = {name for item in cell.dependencies + cell.statements for name in item.reads}
        index = self._find_counterpart(cell)
        if unavailable_names := read_names & removed_names:
            self._appendix.append(_convert_to_markdown(cell.node, unavailable_names))
        elif index is not None:
            self._replace_cell(index, cell)
        elif self._can_insert_at_cursor(cell):
            self._insert_cell(self._cursor, cell)
        else:
            self._extend_appendix(cell)

    def _find_equal_cells(self, cell: NotebookNode) -> list[int]:
        """Return the indices of the lesson's cells with the type and the source of ``cell``."""
        return [
            index
            for index, other in enumerate(self._lesson_cells)
            if (other.cell_type, other.source) == (cell.cell_type, cell.source)
        ]

    def _find_counterpart(self, cell: _LearnerCell) -> int | None:
        """Return the index of the cell with the id of ``cell``, or of the exercise it answers."""
        for index, other in enumerate(self._lesson_cells):
            if other.id == cell.node.get("id"):
                return index
        for index, statements in self._lesson_statements.items():
            is_exercise = "exercise" in get_tags(self._lesson_cells[index])
            answer_names = _collect_written_names(statements[-1:])
            if is_exercise and answer_names & _collect_written_names(cell.statements):
                return index
        return None

    def _replace_cell(self, index: int, cell: _LearnerCell) -> None:
        """Replace the lesson's cell ``index`` by ``cell``, and move the cursor past it.

        If that cell is already replaced, or defines further names, ``cell`` goes after it instead.
        """
        lesson_names = _collect_written_names(self._lesson_statements.get(index, []))
        defines_all_names = lesson_names <= _collect_written_names(cell.statements)
        has_same_id = self._lesson_cells[index].id == cell.node.get("id")
        if (has_same_id or defines_all_names) and index not in self._replacements:
            missing = self._find_missing_dependencies(index, cell)
            self._insertions[index] += _create_dependency_cells(missing)
            self._replacements[index] = cell.node
        else:
            self._insert_cell(index + 1, cell)
        self._cursor = index + 1

    def _insert_cell(self, index: int, cell: _LearnerCell) -> None:
        """Insert ``cell`` and its missing dependencies before the lesson's cell ``index``."""
        missing = self._find_missing_dependencies(index, cell)
        self._insertions[index] += [*_create_dependency_cells(missing), cell.node]

    def _can_insert_at_cursor(self, cell: _LearnerCell) -> bool:
        """Return whether ``cell`` rebinds no name of the lesson, and only imports are missing."""
        statements = [item for items in self._lesson_statements.values() for item in items]
        lesson_names = {name for statement in statements for name in statement.writes}
        if lesson_names & _collect_written_names(cell.statements):
            return False
        missing = self._find_missing_dependencies(self._cursor, cell)
        return all(statement.is_import for statement in missing)

    def _extend_appendix(self, cell: _LearnerCell) -> None:
        """Append ``cell``, after those of its dependencies that the appendix lacks."""
        missing = [item for item in cell.dependencies if item not in self._appendix_statements]
        self._appendix_statements.update(missing, cell.statements)
        for node in [*_create_dependency_cells(missing), cell.node]:
            # The earlier code may call a function whose parameters have changed since.
            node.metadata.tags = sorted({*get_tags(node), _CONTINUE_AFTER_ERROR_TAG})
            self._appendix.append(node)

    def _list_cells_before(self, index: int) -> list[NotebookNode]:
        """Return the merged cells that precede the lesson's cell ``index``."""
        cells = list(self._insertions[0])
        for position, cell in enumerate(self._lesson_cells[:index]):
            cells += [self._replacements.get(position, cell), *self._insertions[position + 1]]
        return cells

    def _find_missing_dependencies(self, index: int, cell: _LearnerCell) -> list[Statement]:
        """Return the dependencies that ``cell`` would lack if it were inserted at ``index``."""
        if not cell.dependencies:
            return []
        cells = [*self._list_cells_before(index), cell.node]
        available = find_dependencies(parse_cells(_get_code_sources(cells)), len(cells) - 1)
        sources = {statement.source for statement in available}
        return [statement for statement in cell.dependencies if statement.source not in sources]


def _create_cell(cell_type: str, source: str) -> NotebookNode:
    """Return a cell whose id marks it as the lesson's, so that a later merge drops it."""
    create = v4.new_code_cell if cell_type == "code" else v4.new_markdown_cell
    return create(source, id=compute_cell_id(source, 1))


def _create_dependency_cells(statements: list[Statement]) -> list[NotebookNode]:
    """Return one code cell that holds ``statements``, or no cell if there are none."""
    source = "\n".join([_DEPENDENCY_COMMENT, *(statement.source for statement in statements)])
    return [_create_cell("code", source)] if statements else []


def _convert_to_markdown(cell: NotebookNode, removed_names: set[str]) -> NotebookNode:
    """Return a Markdown cell that quotes a code ``cell`` which cannot run."""
    names = ", ".join(f"`{name}`" for name in sorted(removed_names))
    code = "\n".join(f"    {line}" for line in cell.source.splitlines())
    return v4.new_markdown_cell(
        f"This cell of yours cannot run, because the course has removed {names}.\n\n{code}"
    )


def _assign_unique_ids(cells: list[NotebookNode]) -> list[NotebookNode]:
    """Give a new id to each cell whose id is missing or repeated, and return ``cells``."""
    used_ids: set[str] = set()
    for cell in cells:
        if "id" not in cell or cell.id in used_ids:
            cell.id = next(f"learner-{n}" for n in count() if f"learner-{n}" not in used_ids)
        used_ids.add(cell.id)
    return cells
