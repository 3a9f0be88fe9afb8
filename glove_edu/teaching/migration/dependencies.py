"""Backward slicing: the earlier statements of a notebook that one of its cells depends on."""

import ast
from collections.abc import Mapping

from glove_edu.teaching.dataflow import Statement

_OUTPUT_FUNCTIONS = {"print", "display", "check", "progress"}


def find_dependencies(cells: Mapping[int, list[Statement]], cell_number: int) -> list[Statement]:
    """Return the statements before a cell that define or may modify the names that it reads.

    Parameters
    ----------
    cells : mapping of int to list of Statement
        The notebook's statements by cell number, in order.
    cell_number : int

    Returns
    -------
    list of Statement
        The transitive dependencies, in the notebook's order.
    """
    statements = [
        statement for number, cell in cells.items() if number <= cell_number for statement in cell
    ]
    cell_results = {cell[-1] for cell in cells.values() if cell}
    pending = [
        (index, index)
        for index, statement in enumerate(statements)
        if statement.cell_number == cell_number
    ]
    visited = set(pending)  # (a statement's index, the index at which its names are looked up)
    while pending:
        index, lookup_index = pending.pop()
        for name in statements[index].reads:
            for writer in _find_writers(statements[:lookup_index], name, cell_results):
                # A function looks up global names when it is called, not when it is defined.
                is_deferred = isinstance(statements[writer].node, ast.FunctionDef | ast.ClassDef)
                item = writer, lookup_index if is_deferred else writer
                if item not in visited:
                    visited.add(item)
                    pending.append(item)
    selected = [statements[index] for index in sorted({index for index, _ in visited})]
    return [statement for statement in selected if statement.cell_number != cell_number]


def _find_writers(
    statements: list[Statement], name: str, cell_results: set[Statement]
) -> list[int]:
    """Return the indices of the last statement that writes ``name``, and of its later modifiers."""
    modifiers: list[int] = []
    for index, statement in reversed(list(enumerate(statements))):
        if name in statement.writes:
            return [index, *modifiers] if name in statement.variables else [index]
        if name in statement.reads and _may_modify(statement.node, name, statement in cell_results):
            modifiers.append(index)
    return []


def _may_modify(node: ast.stmt, name: str, is_cell_result: bool) -> bool:
    """Return whether a statement that reads ``name`` may change its value in place."""
    match node:
        case ast.For() | ast.While() | ast.With() | ast.If() | ast.Try():
            return True
        case ast.Expr(value) | ast.Assign(value=value) if _is_method_call(value, name):
            return True
        case ast.Expr(ast.Call(function)):
            return not is_cell_result and ast.unparse(function) not in _OUTPUT_FUNCTIONS
    return False


def _is_method_call(node: ast.expr, receiver: str) -> bool:
    """Return whether ``node`` calls a method of the variable ``receiver``."""
    match node:
        case ast.Call(ast.Attribute(ast.Name(name))):
            return name == receiver
    return False
