"""A pytest plugin that adds cells to nbval's run of each lesson, so that a lesson runs only once.

nbval executes the built notebook and compares its outputs. Between and after its cells, the same
kernel executes the lesson's claims, records its widgets for the site's tests, moves every control,
and checks the solutions. kernel_checks.py holds the code that runs there.
"""

import shutil
import tempfile
from collections import defaultdict
from pathlib import Path

import pytest
from nbformat import v4
from nbval.plugin import IPyNbCell, IPyNbFile

from glove_edu.course.registry import list_exercises
from glove_edu.course.sources import list_lesson_sources, read_exercise_cells
from glove_edu.teaching.editions import create_edition, get_built_path, is_claim
from glove_edu.teaching.site.recordings import read_widget_examples
from tests.environment import REPOSITORY_ROOT

_RECORDINGS_KEY = pytest.StashKey[Path]()
_SETUP_CODE = f"""
import sys
sys.path.append({str(REPOSITORY_ROOT)!r})
from tests.lessons import kernel_checks
kernel_checks.start_monitoring()
"""


def pytest_configure(config):
    """Create the directory for recordings, which the xdist workers share."""
    directory = getattr(config, "workerinput", {}).get("recordings_directory")
    if directory is None:
        directory = tempfile.mkdtemp()
        config.add_cleanup(lambda: shutil.rmtree(directory))
    config.stash[_RECORDINGS_KEY] = Path(directory)


def pytest_configure_node(node):
    node.workerinput["recordings_directory"] = str(node.config.stash[_RECORDINGS_KEY])


def get_recording_path(config, source, cell_id):
    """Return the file into which nbval's run of the lesson ``source`` records one widget."""
    return config.stash[_RECORDINGS_KEY] / f"{source.stem}.{cell_id}.json"


@pytest.hookimpl(wrapper=True)
def pytest_collect_file(file_path, parent):
    """Replace nbval's collector for the built lessons."""
    collectors = yield
    if any(isinstance(collector, IPyNbFile) for collector in collectors):
        for source in list_lesson_sources():
            if get_built_path(source) == file_path:
                return [LessonNotebook.from_parent(parent, path=file_path, source=source)]
    return collectors


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """Mark notebook cells as slow, and run them first and the users of their recordings last."""
    for item in items:
        if isinstance(item, IPyNbCell):
            item.add_marker("slow")
    last_paths = {
        item.path for item in items if "handouts_directory" in getattr(item, "fixturenames", ())
    }
    items.sort(key=lambda item: (not isinstance(item, IPyNbCell), item.path in last_paths))


class LessonNotebook(IPyNbFile):
    """nbval's cells of a built lesson, and further cells whose outputs are not compared."""

    def __init__(self, *args, source, **kwargs):
        super().__init__(*args, **kwargs)
        self.source = source

    def collect(self):
        nbval_items = {item.cell.id: item for item in super().collect()}
        widget_examples = read_widget_examples(self.source)
        yield self._create_item("Setup", _SETUP_CODE)
        for cell in create_edition(self.source, claims=True).cells:
            if is_claim(cell):
                yield self._create_item(f"Claim {cell.id}", cell.source)
            elif cell.id in nbval_items:  # test_lessons.py reports a stale notebook
                yield nbval_items[cell.id]
            if cell.id in widget_examples:
                path = str(get_recording_path(self.config, self.source, cell.id))
                examples = widget_examples[cell.id]
                code = f"kernel_checks.save_recording(Out[max(Out)], {examples}, {path!r})"
                yield self._create_item(f"Recording {cell.id}", code)
        yield self._create_item("Controls", "kernel_checks.sweep_explorers()")
        yield self._create_item("Solutions", self._build_solutions_code())
        yield self._create_item("Warnings", "kernel_checks.assert_no_warnings()")

    def _build_solutions_code(self):
        """Return code that executes each exercise's solution, and asserts that all of them pass."""
        lesson = self.source.name[:2]
        solutions = [cell.solution for cell in read_exercise_cells(lesson)]
        checks = [
            f"kernel_checks.assert_passes({name!r}, {name})" for name in list_exercises(lesson)
        ]
        return "\n".join(solutions + checks)

    def _create_item(self, name, code):
        cell = v4.new_code_cell(code)
        options = defaultdict(bool)
        return IPyNbCell.from_parent(self, name=name, cell_num=0, cell=cell, options=options)
