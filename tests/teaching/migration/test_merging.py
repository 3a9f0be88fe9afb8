"""Merging a learner's cells into a new edition."""

import shutil
from copy import deepcopy

import nbformat
import pytest
from hypothesis import given
from hypothesis import strategies as st
from nbformat import v4

from glove_edu.course.sources import get_lesson_source
from glove_edu.teaching import copies
from glove_edu.teaching.editions import compute_cell_id, create_edition
from glove_edu.teaching.kernels import execute_notebook
from glove_edu.teaching.migration import imports
from glove_edu.teaching.migration.merging import APPENDIX_HEADING, merge_learner_cells
from tests.environment import STORED_DIRECTORY, format_stored_notebook_id, list_stored_notebooks

STARTER = "def double(x):\n    return ..."
ANSWER = "def double(x):\n    return 2 * x"


def create_lesson(*sources):
    """Return cells with a lesson's ids. A source that starts with # is Markdown."""
    cells = []
    for source in sources:
        create_cell = v4.new_markdown_cell if source.startswith("#") else v4.new_code_cell
        metadata = {"tags": ["exercise"]} if "return ..." in source else {}
        cells.append(create_cell(source, id=compute_cell_id(source, 1), metadata=metadata))
    return cells


def merge_sources(earlier, current):
    original = deepcopy(earlier)
    merged = merge_learner_cells(earlier, current)
    assert earlier == original
    assert len({cell.id for cell in merged}) == len(merged)
    nbformat.validate(v4.new_notebook(cells=merged))
    return [cell.source for cell in merged]


def run_code(sources):
    namespace = {}
    exec("\n".join(source for source in sources if source != APPENDIX_HEADING), namespace)
    return namespace


def test_unedited_cells_give_way_to_the_new_edition():
    current = create_lesson("# New", "x = 2")
    assert merge_sources(create_lesson("# Old", "x = 1"), current) == ["# New", "x = 2"]


def test_changed_cell_replaces_its_original_and_added_cells_keep_their_position():
    earlier = create_lesson("# Title", "word = 'ice'", "# Old text", "n = len(word)", "# End")
    earlier[1].source = "word = 'lion'"
    earlier[3:3] = [v4.new_markdown_cell("My note"), v4.new_code_cell("mine = word * 2")]
    current = create_lesson("# Title", "word = 'ice'", "# New text", "n = len(word)", "# End")
    expected = ["# Title", "word = 'lion'", "# New text", "My note", "mine = word * 2"]
    assert merge_sources(earlier, current) == [*expected, "n = len(word)", "# End"]


def test_answer_replaces_a_starter_that_has_moved_and_changed():
    earlier = create_lesson(STARTER, "# Text")
    earlier[0].source = ANSWER
    current = create_lesson("# Text", f"{STARTER}  # your code")
    assert merge_sources(earlier, current) == ["# Text", ANSWER]


def test_answer_follows_an_exercise_cell_that_defines_more_names():
    earlier = create_lesson(STARTER)
    earlier[0].source = ANSWER
    current = create_lesson(f"factor = 2\n{STARTER}", "result = double(factor)")
    assert run_code(merge_sources(earlier, current))["result"] == 4


def test_answer_with_a_syntax_error_is_kept():
    earlier = create_lesson("# Old", STARTER)
    earlier[1].source = "def double(x)\n  return 2x"
    assert merge_sources(earlier, create_lesson("# New", STARTER)) == ["# New", earlier[1].source]


def test_cell_gets_the_earlier_values_without_disturbing_the_new_lesson():
    earlier = create_lesson(
        "import math\nitems = []\nunused = 1 / 0",
        "def scale(x):\n    return factor * x",
        "for item in 1, 2:\n    items.append(item)\nfactor = math.sqrt(4)",
    )
    earlier += [v4.new_code_cell("total = scale(sum(items))"), v4.new_code_cell("mine = total + 1")]
    current = create_lesson("items = [10]\ntotal = 5", "lesson_result = total + sum(items)")
    namespace = run_code(merge_sources(earlier, current))
    assert (namespace["lesson_result"], namespace["mine"]) == (15, 7)


def test_dependency_that_the_new_lesson_overwrites_is_repeated():
    earlier = [*create_lesson("items = [1, 2]\nlast = items.pop()", "# End")]
    earlier.append(v4.new_code_cell("mine = sum(items)"))
    current = create_lesson("items = [1, 2]\nlast = items.pop()", "items = [9]", "# End")
    assert run_code(merge_sources(earlier, current))["mine"] == 1


def test_note_after_a_repeated_cell_keeps_its_position():
    sources = ["# Again", "# One", "# Two", "# Again", "# End"]
    earlier = create_lesson(*sources)
    earlier.insert(4, v4.new_markdown_cell("My note"))
    assert merge_sources(earlier, create_lesson(*sources)) == [*sources[:4], "My note", "# End"]


def test_cell_that_uses_a_removed_function_is_quoted(monkeypatch):
    monkeypatch.setattr(imports, "load_moved_names", lambda: {"math.gone": {"name": None}})
    earlier = [*create_lesson("from math import gone"), v4.new_code_cell("gone('mine')")]
    *_, quotation = merge_learner_cells(earlier, create_lesson("# New"))
    assert quotation.cell_type == "markdown"
    assert "removed `gone`" in quotation.source
    assert "    gone('mine')" in quotation.source


def test_second_merge_repeats_nothing():
    earlier = [*create_lesson("x = 1"), v4.new_code_cell("mine = x")]
    first = merge_learner_cells(earlier, create_lesson("x = 2"))
    assert merge_sources(first, create_lesson("x = 3"))[1:] == [cell.source for cell in first[1:]]


SOURCES = ["# Text", "# More", "x = 1", "x = 2", "y = x", "import os", "print(y)", STARTER]
LESSONS = st.lists(st.sampled_from(SOURCES), unique=True)


@given(LESSONS, LESSONS, st.data())
def test_every_added_or_changed_cell_is_kept(earlier_sources, current_sources, data):
    earlier = create_lesson(*earlier_sources)
    learner_sources = []
    for number in range(data.draw(st.integers(0, 5))):
        source = data.draw(st.sampled_from([*SOURCES[2:], ANSWER, "("])) + f"  # mine {number}"
        index = data.draw(st.integers(0, len(earlier)))
        if index < len(earlier) and earlier[index].source in SOURCES and data.draw(st.booleans()):
            earlier[index].source = source
        else:
            earlier.insert(index, v4.new_code_cell(source))
        learner_sources.append(source)
    merged = merge_sources(earlier, create_lesson(*current_sources))
    assert [merged.count(source) for source in learner_sources] == [1] * len(learner_sources)


@pytest.mark.parametrize("path", list_stored_notebooks(), ids=format_stored_notebook_id)
def test_answers_of_a_released_lesson_are_all_kept_and_nothing_else(path):
    earlier = nbformat.read(path, 4).cells
    current = create_edition(get_lesson_source(path.name[:2])).cells
    answers = [cell.source for cell in earlier if "exercise" in cell.metadata.get("tags", [])]
    merged = merge_learner_cells(earlier, current)
    learner_cells = [cell for cell in merged if cell.id != compute_cell_id(cell.source, 1)]
    assert sorted(cell.source for cell in learner_cells if cell not in current) == sorted(answers)


@pytest.mark.slow
@pytest.mark.parametrize("version", ["0.1.0", "0.2.0"])
def test_migrated_notebook_runs_and_the_original_is_unchanged(tmp_path, monkeypatch, version):
    source = get_lesson_source("02")
    monkeypatch.setattr(copies, "list_notebook_sources", lambda: [source])
    path = tmp_path / f"{source.stem}.ipynb"
    shutil.copy(STORED_DIRECTORY / f"notebooks-{version}" / path.name, path)
    notebook = nbformat.read(path, 4)
    figure_cells = [cell for cell in notebook.cells if "ratio_plot(" in cell.source]
    figure_cells[0].source = f"print('changed cell')\n{figure_cells[0].source}"
    notebook.cells.append(v4.new_code_cell("print('added cell', ratio_explorer.__module__)"))
    nbformat.write(notebook, path)
    content = path.read_bytes()

    [result] = copies.update_copies(tmp_path)
    migrated = nbformat.read(result.path, 4)
    execute_notebook(migrated)

    outputs = str([cell.get("outputs") for cell in migrated.cells])
    assert "changed cell" in outputs
    assert "added cell glove_edu.lessons" in outputs
    assert "4 of 4 passed" in outputs
    assert path.read_bytes() == content
