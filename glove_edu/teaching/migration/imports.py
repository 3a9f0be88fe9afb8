"""Updating the code of an earlier revision to the current names of this package.

moved_names.json maps each dotted name that a released lesson used to its current ``name``, or to
null if it was removed, and lists its renamed ``keywords``. A moved function is imported under its
earlier name, so the code that calls it stays as the learner wrote it. A key that starts with "*."
is a method, identified by the attribute that holds its object, or else by a call without arguments.
"""

import ast
import json
import re
from collections.abc import Iterator, Sequence
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

from glove_edu.teaching.dataflow import PARSING_ERRORS

_MAGIC_PREFIX = re.compile(r"^( *)[%!]", re.MULTILINE)


class _Edit(NamedTuple):
    """A replacement of a span of source code. Positions are (line number, UTF-8 byte offset)."""

    start: tuple[int, int]
    end: tuple[int, int]
    text: str


@cache
def load_moved_names() -> dict[str, dict[str, Any]]:
    """Return the contents of moved_names.json."""
    return json.loads(Path(__file__).with_name("moved_names.json").read_bytes())


def load_released_identifiers() -> set[str]:
    """Return the names and attributes that the upgraded code of the released lessons uses."""
    return set(Path(__file__).with_name("released_identifiers.txt").read_text("utf-8").split())


def upgrade_sources(sources: Sequence[str]) -> list[str]:
    """Return a notebook's code cells with their imports, attributes and keywords updated.

    A cell that needs no change, or that does not parse, is returned as it is.
    """
    trees = [_parse_source(source) for source in sources]
    bindings = _collect_import_bindings(trees)
    return [
        _apply_edits(source, list(_iterate_edits(tree, bindings)))
        for source, tree in zip(sources, trees, strict=True)
    ]


def find_removed_names(sources: Sequence[str]) -> set[str]:
    """Return the names under which a notebook's code cells import something that was removed."""
    bindings = _collect_import_bindings([_parse_source(source) for source in sources])
    return {name for name, target in bindings.items() if _get_current_name(target) is None}


def _parse_source(source: str) -> ast.Module:
    """Parse a cell, with its IPython magics as comments. An invalid cell gives an empty tree."""
    for candidate in source, _MAGIC_PREFIX.sub(r"\1#", source):
        try:
            return ast.parse(candidate)
        except PARSING_ERRORS:
            continue
    return ast.parse("")


def _get_current_name(dotted_name: str) -> str | None:
    """Return the current dotted name for an earlier one, or None if it was removed."""
    return load_moved_names().get(dotted_name, {"name": dotted_name})["name"]


def _collect_import_bindings(trees: Sequence[ast.Module]) -> dict[str, str]:
    """Map each name that an import statement binds to the dotted name that it stands for."""
    bindings = {}
    for node in (node for tree in trees for node in ast.walk(tree)):
        if isinstance(node, ast.ImportFrom):
            for alias in node.names:
                bindings[alias.asname or alias.name] = f"{node.module}.{alias.name}"
        elif isinstance(node, ast.Import):
            for alias in node.names:
                package = alias.name.partition(".")[0]  # "import a.b" binds a
                bindings[alias.asname or package] = alias.name if alias.asname else package
    return bindings


def _resolve_dotted_name(node: ast.expr, bindings: dict[str, str]) -> str:
    """Return the dotted name of an expression such as ``ge.plots.figure``, or an empty string."""
    attributes: list[str] = []
    while isinstance(node, ast.Attribute):
        attributes.insert(0, node.attr)
        node = node.value
    if isinstance(node, ast.Name) and node.id in bindings:
        return ".".join([bindings[node.id], *attributes])
    return ""


def _iterate_edits(tree: ast.Module, bindings: dict[str, str]) -> Iterator[_Edit]:
    """Yield the edits that update one cell. ``bindings`` holds the whole notebook's imports."""
    moved_names = load_moved_names()
    for node in ast.walk(tree):
        if isinstance(node, ast.ImportFrom):
            if any(f"{node.module}.{alias.name}" in moved_names for alias in node.names):
                yield _Edit(_get_start(node), _get_end(node), _rewrite_import(node))
        elif isinstance(node, ast.Attribute):
            yield from _iterate_attribute_edits(node, bindings)
        elif isinstance(node, ast.Call):
            yield from _iterate_call_edits(node, bindings)


def _iterate_call_edits(node: ast.Call, bindings: dict[str, str]) -> Iterator[_Edit]:
    """Yield the edits for a call's renamed keywords, or for a renamed method without arguments."""
    moved_names = load_moved_names()
    if isinstance(node.func, ast.Attribute) and not (node.args or node.keywords):
        method = moved_names.get(f"*.{node.func.attr}()")
        if method:
            yield _rename_attribute(node.func, method["name"])
    entry = moved_names.get(_resolve_dotted_name(node.func, bindings), {})
    for keyword in node.keywords:
        if current_keyword := entry.get("keywords", {}).get(keyword.arg):
            end = keyword.lineno, keyword.col_offset + len(str(keyword.arg))
            yield _Edit(_get_start(keyword), end, current_keyword)


def _iterate_attribute_edits(node: ast.Attribute, bindings: dict[str, str]) -> Iterator[_Edit]:
    """Yield the edit for an attribute of a module, or a method, if it was renamed or moved."""
    dotted_name = _resolve_dotted_name(node, bindings)
    if not dotted_name and isinstance(node.value, ast.Attribute):
        dotted_name = f"*.{node.value.attr}.{node.attr}"
    current_name = _get_current_name(dotted_name)
    if current_name is None or current_name == dotted_name:
        return
    root = ast.unparse(node).partition(".")[0]
    prefix = f"{bindings.get(root)}."
    if current_name.startswith(prefix):
        text = f"{root}.{current_name.removeprefix(prefix)}"
        yield _Edit(_get_start(node), _get_end(node), text)
    else:
        yield _rename_attribute(node, current_name)


def _rename_attribute(node: ast.Attribute, dotted_name: str) -> _Edit:
    """Return the edit that replaces ``node.attr`` by the last part of ``dotted_name``."""
    line_number, offset = _get_end(node)
    start = line_number, offset - len(node.attr)
    return _Edit(start, _get_end(node), dotted_name.rpartition(".")[2])


def _rewrite_import(node: ast.ImportFrom) -> str:
    """Return import statements that bind the same names as ``node``, except removed ones."""
    statements = []
    for alias in node.names:
        if current_name := _get_current_name(f"{node.module}.{alias.name}"):
            module, _, name = current_name.rpartition(".")
            bound_name = alias.asname or alias.name
            suffix = "" if bound_name == name else f" as {bound_name}"
            statements.append(f"from {module} import {name}{suffix}")
    separator = "; " if node.col_offset else "\n"  # an indented import may follow "try:"
    return separator.join(statements) or "pass"


def _get_start(node: Any) -> tuple[int, int]:
    """Return the line number and byte offset at which an AST ``node`` starts."""
    return node.lineno, node.col_offset


def _get_end(node: Any) -> tuple[int, int]:
    """Return the line number and byte offset at which an AST ``node`` ends."""
    return node.end_lineno, node.end_col_offset


def _apply_edits(source: str, edits: list[_Edit]) -> str:
    """Return ``source`` with ``edits`` applied. They must not overlap."""
    if not edits:
        return source
    lines = source.encode().splitlines(keepends=True)
    for (first_line, start), (last_line, end), text in sorted(edits, reverse=True):
        replacement = lines[first_line - 1][:start] + text.encode() + lines[last_line - 1][end:]
        lines[first_line - 1 : last_line] = [replacement]
    return b"".join(lines).decode()
