"""Which global names each top-level statement of a notebook reads and writes."""

import ast
import re
import symtable
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, field

from IPython.core.inputtransformer2 import TransformerManager

PARSING_ERRORS = (SyntaxError, ValueError, RecursionError, MemoryError)
# These reach global names through strings. IPython translates magics to calls of get_ipython.
DYNAMIC_NAMES = {"get_ipython", "exec", "eval", "globals", "locals", "vars"}


@dataclass(eq=False)
class Statement:
    """A top-level statement, and the global names that it uses."""

    cell_number: int
    node: ast.stmt
    source: str
    reads: set[str] = field(default_factory=set)
    writes: set[str] = field(default_factory=set)  # bound, deleted or modified in place
    variables: set[str] = field(default_factory=set)  # the writes that are not imports or functions
    identifiers: set[str] = field(default_factory=set)  # the names and attributes that it looks up

    @property
    def is_import(self) -> bool:
        """Whether this is an ``import`` or ``from ... import`` statement."""
        return isinstance(self.node, ast.Import | ast.ImportFrom)


def parse_cell(cell_number: int, source: str) -> list[Statement]:
    """Return the analyzed top-level statements of one cell's Python ``source``."""
    return [_analyze_statement(cell_number, node) for node in ast.parse(source).body]


def parse_cells(cells: Mapping[int, str]) -> dict[int, list[Statement]]:
    """Return the statements of IPython ``cells`` by cell number, for the cells that parse."""
    parsed = {}
    for number, source in cells.items():
        with suppress(*PARSING_ERRORS):
            parsed[number] = parse_cell(number, TransformerManager().transform_cell(source))
    return parsed


def _analyze_statement(cell_number: int, root: ast.stmt) -> Statement:
    """Return the top-level statement ``root``, with the global names that it reads and writes."""
    statement = Statement(cell_number, root, ast.unparse(root))
    # symtable rejects the top-level await that IPython allows.
    source = re.sub(r"\b(await|async(?= +(for|with)\b)) ", "", statement.source)
    for symbol in _list_global_symbols(symtable.symtable(source, "<cell>", "exec")):
        name = symbol.get_name()
        if symbol.is_referenced() or isinstance(root, ast.AugAssign | ast.Delete):
            statement.reads.add(name)
        if symbol.is_imported() or symbol.is_assigned():
            statement.writes.add(name)
        if symbol.is_assigned() and not (isinstance(root, ast.FunctionDef) and name == root.name):
            statement.variables.add(name)
    statement.identifiers = statement.reads - statement.writes
    for node in ast.walk(root):
        if isinstance(node, ast.Attribute):
            statement.identifiers.add(node.attr)
        elif isinstance(node, ast.alias):
            statement.identifiers.add(node.name)
        elif isinstance(node, ast.ImportFrom):
            statement.identifiers.add(node.module or "")
        if isinstance(node, ast.Attribute | ast.Subscript) and not isinstance(node.ctx, ast.Load):
            targets = {item.id for item in ast.walk(node.value) if isinstance(item, ast.Name)}
            statement.variables |= targets & statement.reads
    statement.writes |= statement.variables
    if statement.reads & DYNAMIC_NAMES:
        constants = (node.value for node in ast.walk(root) if isinstance(node, ast.Constant))
        statement.reads |= set(re.findall(r"\w+", " ".join(map(str, constants))))
    return statement


def _list_global_symbols(scope: symtable.SymbolTable) -> Iterator[symtable.Symbol]:
    """Yield the global symbols of ``scope`` and of its nested scopes."""
    is_module = scope.get_type() == "module"
    yield from (symbol for symbol in scope.get_symbols() if is_module or symbol.is_global())
    for child in scope.get_children():
        yield from _list_global_symbols(child)
