"""Program slicing: selecting the code of a notebook that can affect its answers.

A top-level statement is skipped only if all of these hold:

1. It has no data dependency on an answer, or on a selected statement, through a global name.
2. It is one of the lessons' statements, or uses only their identifiers, in any released revision.
   Other code may have side effects that names do not show, such as writing a file.
3. It is an import, or no later statement of its cell is selected. An error would stop the cell.

The analysis ignores the order of cells, so it errs towards executing too much. It parses untrusted
code, and therefore runs in the worker.
"""

import ast
from collections import Counter
from collections.abc import Collection, Iterable, Mapping
from types import EllipsisType
from typing import NamedTuple

from glove_edu.teaching.dataflow import DYNAMIC_NAMES, Statement, parse_cell, parse_cells
from glove_edu.teaching.migration.imports import load_released_identifiers, upgrade_sources

# These change state outside the notebook's variables, even if a lesson uses them.
_SIDE_EFFECT_NAMES = {"save", "write", "write_text", "write_bytes", "open", "seed", "mkdir"}


class CourseCode(NamedTuple):
    """The lessons' identifiers and statements. Statements are normalized with `ast.unparse`."""

    identifiers: set[str]  # those that are safe to skip
    side_effect_statements: set[str]  # the lessons' statements with any other identifier
    starter_statements: set[str]  # the exercises' starter code


class Slice(NamedTuple):
    """The code to execute, and what the analysis found out about the answers."""

    cells: dict[int, str]  # source code by cell number
    ignored_definitions: dict[str, int]  # exercise name -> cell that would have blanked its answer
    unchanged_answers: set[str]  # exercises whose only definitions are blank or the starter code


def analyze_course(lesson_sources: Iterable[str], starter_cells: Iterable[str]) -> CourseCode:
    """Summarize the lessons' Python sources, and their exercises' starter code."""
    unsafe_names = DYNAMIC_NAMES | _SIDE_EFFECT_NAMES
    course = CourseCode(load_released_identifiers() - unsafe_names, set(), set())
    for source in lesson_sources:
        for statement in parse_cell(0, source):
            course.identifiers.update((statement.identifiers | statement.writes) - unsafe_names)
            if statement.identifiers & unsafe_names:
                course.side_effect_statements.add(statement.source)
    for cell in starter_cells:
        course.starter_statements.update(map(ast.unparse, ast.parse(cell).body))
    return course


def slice_notebook(
    cells: Mapping[int, str], answer_names: Collection[str], course: CourseCode
) -> Slice:
    """Select the code that the answers may depend on.

    Parameters
    ----------
    cells : mapping of int to str
        IPython source code by cell number. Imports of an earlier revision are upgraded first.
    answer_names : collection of str
        The global names that the checks will read.
    course : CourseCode
    """
    cells = dict(zip(cells, upgrade_sources(list(cells.values())), strict=True))
    parsed = parse_cells(cells)
    statements = [statement for cell in parsed.values() for statement in cell]
    statements, ignored, unchanged = _remove_blank_redefinitions(statements, answer_names, course)
    selected = _select_statements(statements, answer_names, course)
    sources = {}
    for number, source in cells.items():
        kept = [statement for statement in parsed.get(number, []) if statement in selected]
        if number not in parsed or (kept and kept == parsed[number]):
            sources[number] = source  # executing a cell that does not parse reports its error
        elif kept:
            sources[number] = "\n".join(statement.source for statement in kept)
    return Slice(sources, ignored, unchanged)


def _remove_blank_redefinitions(
    statements: list[Statement], answer_names: Collection[str], course: CourseCode
) -> tuple[list[Statement], dict[str, int], set[str]]:
    """Return the statements to keep, then `Slice.ignored_definitions` and `unchanged_answers`."""
    kept = []
    ignored: dict[str, int] = {}
    blank_names: set[str] = set()
    answered_names: set[str] = set()
    for statement in statements:
        names = statement.writes.intersection(answer_names)
        if (
            not _is_placeholder(statement.node)
            and statement.source not in course.starter_statements
        ):
            answered_names |= names
        elif names and names <= answered_names:
            ignored |= dict.fromkeys(names, statement.cell_number)
            continue
        else:
            blank_names |= names
        kept.append(statement)
    return kept, ignored, blank_names - answered_names


def _is_placeholder(root: ast.stmt) -> bool:
    """Return whether ``root`` is an empty function, or assigns or returns an unreplaced ``...``."""
    if isinstance(root, ast.FunctionDef) and all(map(_is_empty_statement, root.body)):
        return True
    nodes = list(ast.walk(root))
    stored_names = Counter(
        node.id for node in nodes if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store)
    )
    for node in nodes:
        match node:
            case ast.Return(ast.Constant(EllipsisType())):
                if isinstance(root, ast.FunctionDef) and node is _find_first_return(root):
                    return True
            case ast.Assign([ast.Name(name)], ast.Constant(EllipsisType())):
                if stored_names[name] == 1:
                    return True
    return False


def _find_first_return(function: ast.FunctionDef) -> ast.Return | None:
    """An answer may be written above the starter's ``return ...``, which is then unreachable."""
    returns = (node for node in ast.walk(function) if isinstance(node, ast.Return))
    return min(returns, key=lambda node: node.lineno, default=None)


def _is_empty_statement(node: ast.stmt) -> bool:
    """Return whether ``node`` is a literal, such as a docstring, or ``pass`` or ``raise``."""
    is_literal = isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant)
    return is_literal or isinstance(node, ast.Pass | ast.Raise)


def _find_unknown_statements(statements: list[Statement], course: CourseCode) -> set[Statement]:
    """Return the statements that may have side effects that the lessons do not have."""
    known_identifiers = set(course.identifiers)
    unknown = set()
    for statement in statements:
        if statement.identifiers <= known_identifiers:
            known_identifiers |= statement.writes
        elif statement.source not in course.side_effect_statements:
            unknown.add(statement)
    return unknown


def _select_statements(
    statements: list[Statement], answer_names: Collection[str], course: CourseCode
) -> set[Statement]:
    """Return the unknown statements, and all that they or the answers depend on."""
    selected = _find_unknown_statements(statements, course)
    required = set(answer_names)
    # A statement that merely reads a mutable name may modify its value, or create an alias of it.
    mutable = {name for statement in statements for name in statement.variables}
    previous_sizes = None
    while previous_sizes != (sizes := (len(selected), len(required), len(mutable))):
        previous_sizes = sizes
        selected_cell = None  # the last cell in which a statement was selected, going backwards
        for statement in reversed(statements):
            shares_state = (statement.reads | statement.writes) & required & mutable
            if shares_state and not statement.is_import:
                mutable |= statement.writes
                required |= statement.writes
            precedes_selected = statement.cell_number == selected_cell and not statement.is_import
            if shares_state or precedes_selected or statement.writes & required:
                selected.add(statement)
            if statement in selected:
                selected_cell = statement.cell_number
                required |= statement.reads
    return selected
