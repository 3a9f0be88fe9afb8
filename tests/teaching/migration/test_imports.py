"""Upgrading the names in the code of earlier editions."""

import ast
import inspect
import pkgutil

import nbformat
import pytest

from glove_edu.teaching.migration import imports
from glove_edu.teaching.migration.imports import (
    find_removed_names,
    load_moved_names,
    upgrade_sources,
)
from tests.environment import list_stored_notebooks

MOVED_NAMES = {
    "old.draw": {"name": "new.plot", "keywords": {"colour": "color"}},
    "old.SIZE": {"name": "old.FONT_SIZE"},
    "*.table.rows": {"name": "new.Table.get_indices"},
    "old.a.f": {"name": "old.b.g"},
    "*.show()": {"name": "new.Table.to_text"},
    "old.gone": {"name": None},
}


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("from old import draw", "from new import plot as draw"),
        ("from old import draw as plot  # mine", "from new import plot  # mine"),
        (
            "from old import (\n    gone,\n    kept,\n    draw,\n)\nx = 1",
            "from old import kept\nfrom new import plot as draw\nx = 1",
        ),
        ("x.table.rows(y.rows)", "x.table.get_indices(y.rows)"),
        ("import old.a\nold.a.f()", "import old.a\nold.b.g()"),
        ("f().show(); x.show(1); x.show", "f().to_text(); x.show(1); x.show"),
        ("if x: from old import gone", "if x: pass"),
        ("import old as o\nprint('é', o.SIZE)", "import old as o\nprint('é', o.FONT_SIZE)"),
        (
            "%time x\nfrom old import draw\ndraw('冰', colour=1); other(colour=2)",
            "%time x\nfrom new import plot as draw\ndraw('冰', color=1); other(colour=2)",
        ),
        ("from old import draw\ndef broken(:", "from old import draw\ndef broken(:"),
        ("text = 'from old import draw'", "text = 'from old import draw'"),
    ],
)
def test_source_is_upgraded(monkeypatch, source, expected):
    monkeypatch.setattr(imports, "load_moved_names", lambda: MOVED_NAMES)
    assert upgrade_sources([source]) == [expected]
    assert upgrade_sources([expected]) == [expected]


def test_removed_names_are_found_under_their_aliases(monkeypatch):
    monkeypatch.setattr(imports, "load_moved_names", lambda: MOVED_NAMES)
    assert find_removed_names(["from old import gone as g, draw", "g()"]) == {"g"}


def test_every_moved_name_and_keyword_exists():
    for entry in filter(lambda entry: entry["name"], load_moved_names().values()):
        target = pkgutil.resolve_name(entry["name"])
        for keyword in entry.get("keywords", {}).values():
            assert keyword in inspect.signature(target).parameters, entry


def test_every_import_of_a_released_lesson_succeeds_after_the_upgrade():
    for path in list_stored_notebooks():
        cells = nbformat.read(path, 4).cells
        sources = upgrade_sources([cell.source for cell in cells if cell.cell_type == "code"])
        namespace = {}
        for node in ast.walk(ast.parse("\n".join(sources))):
            if isinstance(node, ast.Import | ast.ImportFrom):
                exec(ast.unparse(node), namespace)
        assert {"ge", "check"} <= namespace.keys(), path
