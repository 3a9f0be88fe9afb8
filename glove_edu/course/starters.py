"""Detecting an answer that is still starter code, or that still holds a ``...`` placeholder."""

import ast
import dis
import linecache
from collections.abc import Iterator
from functools import cache
from types import CodeType, FunctionType
from typing import Any

from glove_edu.course.sources import read_exercise_cells


def is_starter(lesson: str, name: str, answer: Any) -> bool:
    """Return whether ``answer`` is the function ``name`` of the starter code of ``lesson``."""
    if not hasattr(answer, "__code__") or name not in _compile_starters(lesson):
        return False
    return _normalize_code(answer.__code__) == _normalize_code(_compile_starters(lesson)[name])


@cache
def _compile_starters(lesson: str) -> dict[str, CodeType]:
    """Return the code of each function that the lesson's starter cells define, by name."""
    cells = [compile(cell.starter, "<starter>", "exec") for cell in read_exercise_cells(lesson)]
    return {code.co_name: code for cell in cells for code in _list_nested_code(cell)}


def _normalize_code(code: Any) -> Any:
    """Return a key for compiled code that ignores its formatting, comments and file name."""
    if not isinstance(code, CodeType):
        return code
    constants = [_normalize_code(constant) for constant in code.co_consts]
    return code.co_code, code.co_names, code.co_varnames, constants


def _list_nested_code(code: CodeType) -> list[CodeType]:
    """Return the code of the functions and classes that ``code`` directly defines."""
    return [constant for constant in code.co_consts if isinstance(constant, CodeType)]


def is_blank(value: Any) -> bool:
    """Return whether ``value`` is ``...``, or a list, tuple or dict that directly contains it."""
    if type(value) is dict:
        value = list(value.values())
    return value is ... or (type(value) in (list, tuple) and any(item is ... for item in value))


def has_placeholder(answer: Any) -> bool:
    """Return whether a function, or one that it calls in the same notebook, evaluates ``...``.

    An ellipsis in a subscript, such as ``X[..., i]``, or in unreachable code is no placeholder.
    """
    if type(answer) is not FunctionType:
        return False
    reachable_code = _iterate_reachable_code(answer.__code__, answer.__globals__, set())
    return any(map(_evaluates_placeholder, reachable_code))


def _iterate_reachable_code(
    code: CodeType, namespace: dict[str, Any], visited: set[CodeType]
) -> Iterator[CodeType]:
    """Yield ``code``, and that of the functions of ``namespace`` that it uses, transitively."""
    if code in visited:
        return
    visited.add(code)
    yield code
    callees = [
        value.__code__
        for value in map(namespace.get, code.co_names)
        if type(value) is FunctionType and value.__globals__ is namespace
    ]
    for other in [*_list_nested_code(code), *callees]:
        yield from _iterate_reachable_code(other, namespace, visited)


def _evaluates_placeholder(code: CodeType) -> bool:
    """Return whether ``code`` has a reachable ``...`` that is outside all subscripts."""
    line_numbers = {
        instruction.positions.lineno
        for instruction in dis.get_instructions(code)
        if instruction.positions and is_blank(instruction.argval)
    }
    if not line_numbers:
        return False
    source = "".join(linecache.getlines(code.co_filename))
    return not line_numbers.isdisjoint(_iterate_placeholder_lines(ast.parse(source)))


def _iterate_placeholder_lines(node: ast.AST) -> Iterator[int]:
    """Yield the line number of each ellipsis that is outside all subscripts."""
    if isinstance(node, ast.Constant) and node.value is ...:
        yield node.lineno
    for child in [node.value] if isinstance(node, ast.Subscript) else ast.iter_child_nodes(node):
        yield from _iterate_placeholder_lines(child)
