"""What saving changes in a notebook. A browser test reopens a real one."""

from copy import deepcopy

import nbformat
import pytest
from nbformat import v4

from glove_edu.teaching.build import execute_and_clean_notebook
from glove_edu.teaching.save_hook import remove_widget_views
from tests.teaching.support import create_notebook_with_widgets


def apply_hook(notebook):
    saved = deepcopy(notebook)
    remove_widget_views({"type": "notebook", "content": saved})
    return saved


def test_only_the_courses_widgets_become_static():
    original = create_notebook_with_widgets()
    saved = apply_hook(original)
    nbformat.validate(saved)
    static_output, notice = saved.cells[1].outputs
    assert set(static_output.data) == {"text/plain", "image/png"}
    assert "run the cells" in notice["data"]["text/html"]
    assert saved.cells[2] == original.cells[2]
    assert apply_hook(saved) == saved


def test_notebook_that_is_no_lesson_is_saved_unchanged():
    notebook = create_notebook_with_widgets()
    notebook.cells[0].source = "import glove_edu"
    assert apply_hook(notebook) == notebook


@pytest.mark.slow
def test_progress_bar_is_shown_while_running_and_leaves_no_output():
    code = """
import os, time
from glove_edu.support.progress import create_progress_bar
del os.environ["TQDM_DISABLE"]
for _ in create_progress_bar(range(2), "finished"):
    time.sleep(1.1)
bar = create_progress_bar(None, "running", total=2)
time.sleep(1.1)
bar.update();"""
    outputs = (
        execute_and_clean_notebook(v4.new_notebook(cells=[v4.new_code_cell(code)])).cells[0].outputs
    )
    finished, running = (output.data for output in outputs)
    assert finished == {}
    assert running["text/plain"].startswith("running:  50%")
