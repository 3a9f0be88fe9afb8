"""Widgets in JupyterLab across interrupts, kernel restarts, shutdowns, and saving and reopening."""

import nbformat
import pytest
from playwright.sync_api import expect

from glove_edu.course.sources import get_lesson_source
from glove_edu.teaching.editions import create_edition
from tests.browser.lab import (
    KERNEL,
    NOTEBOOK_PANEL,
    assert_no_errors_or_external_requests,
    execute_command,
    run_cell,
    wait_for_idle_kernel,
)

pytestmark = pytest.mark.slow

DISCONNECTED_WIDGET = ".glove-widget.jupyter-widgets-disconnected"

# Appended to lesson 02: shows a progress bar, passes an exercise, and displays a second widget.
EXTRA_LESSON_CELL = """
import time
import glove_edu as ge
from glove_edu import course
from glove_edu.support.progress import create_progress_bar
from glove_edu.widgets.projector import Projector
for _ in create_progress_bar(range(1), "waiting"):
    time.sleep(1.1)  # a bar appears only after one second
course.check("context_probabilities", lambda X: X / X.sum(1, keepdims=True))
Projector(ge.WordVectors(["a", "b", "c"], [[1, 0], [1, 1], [0, 1]]))"""

# Training for 6 epochs and t-SNE both block forever, so an interrupt cannot arrive too late.
BLOCKING_WIDGETS_CELL = """
import time
import ipywidgets as w
import numpy as np
import glove_edu as ge
from glove_edu import projection
from glove_edu.support.tables import Table
from glove_edu.widgets import Explorer
from glove_edu.widgets.projector import Projector

runs = []

def block_until_interrupted():
    while True:
        time.sleep(0.05)

def fit_tsne(unit_vectors, initial_points, on_progress):
    on_progress(0)
    block_until_interrupted()

def train_model(epochs):
    if epochs == 6:
        explorer.message.value = "Started"
        block_until_interrupted()
    runs.append((len(runs) + 1, epochs))
    return Table(["run", "epochs"], runs)

projection._fit_tsne = fit_tsne
epochs = w.IntSlider(5, 1, 20, description="epochs")
explorer = Explorer("training", train_model, button="Train", epochs=epochs)
display(explorer, Projector(ge.WordVectors(list("abcd"), np.eye(4))))"""


def test_reopened_lesson_shows_static_outputs_and_restores_progress(lab_server):
    notebook = create_edition(get_lesson_source("02"))
    notebook.cells.append(nbformat.v4.new_code_cell(EXTRA_LESSON_CELL))
    path = lab_server.create_directory() / "lesson.ipynb"
    nbformat.write(notebook, path)
    with lab_server.run_notebook(path) as page:
        expect(page.locator(".glove-widget")).to_have_count(2)
        assert_no_errors_or_external_requests(page)
        page.evaluate(f"{NOTEBOOK_PANEL}.context.save()")

    with lab_server.open_notebook(path) as page:
        static_outputs = page.locator(".jp-OutputArea", has_text="This is a still copy")
        expect(static_outputs.locator("img")).to_have_count(2)
        # The last cell shows the image and the note, and nothing of the progress bar.
        expect(static_outputs.last).not_to_contain_text("waiting")
        expect(static_outputs.last.locator(".jp-OutputArea-child:visible")).to_have_count(2)
        expect(page.get_by_text("Error displaying widget")).to_have_count(0)
        expect(page.locator(".jupyter-widgets")).to_have_count(0)
        expect(page.get_by_text("Lesson 02: 0 of")).to_be_attached()
        run_cell(page, "from glove_edu.course import")
        run_cell(page, 'progress("02")')
        expect(page.get_by_text("Lesson 02: 1 of")).to_be_attached()


def test_widgets_stay_consistent_after_double_click_interrupts_and_restart(lab_server):
    with lab_server.run_notebook(lab_server.create_notebook(BLOCKING_WIDGETS_CELL)) as page:
        explorer = page.locator(".glove-widget").first
        train_button = explorer.get_by_role("button", name="Train")
        run_rows = explorer.locator("tbody tr")
        slider = explorer.locator(".widget-slider", has_text="epochs")
        train_button.dblclick()
        expect(run_rows).to_have_count(2)

        slider.locator(".noUi-handle").press("ArrowRight")
        expect(explorer).to_contain_text("The faded result belongs to earlier settings")
        expect(run_rows).to_have_count(2)  # the kernel has processed both clicks by now
        train_button.click()
        expect(explorer).to_contain_text("Started")
        execute_command(page, "notebook:interrupt-kernel")
        expect(explorer).to_contain_text("Stopped")
        expect(slider.locator(".widget-readout")).to_have_text("5")
        expect(explorer.locator(".glove-faded")).to_have_count(0)
        train_button.click()
        expect(run_rows).to_have_count(3)

        projector = page.locator(".glove-projector")
        for _ in range(2):  # the button must work again after an interrupt
            projector.get_by_role("button", name="t-SNE").click()
            expect(projector.locator(".gp-progress")).to_be_visible()
            execute_command(page, "notebook:interrupt-kernel")
            expect(projector.locator(".gp-progress")).to_be_hidden()
            expect(projector).to_contain_text("Stopped")
            expect(projector.locator("[aria-pressed=true]")).to_have_text("PCA")

        page.evaluate(f"{KERNEL}.restart()")
        expect(page.locator(DISCONNECTED_WIDGET)).to_have_count(2)
        expect(train_button).to_have_css("pointer-events", "none")


def test_widgets_stay_disconnected_after_kernel_shutdown(lab_server):
    with lab_server.run_notebook(lab_server.create_notebook(BLOCKING_WIDGETS_CELL)) as page:
        disconnected_widgets = page.locator(DISCONNECTED_WIDGET)
        expect(page.locator(".glove-projector canvas")).to_be_visible()
        expect(page.get_by_role("button", name="Train")).to_be_visible()
        expect(disconnected_widgets).to_have_count(0)

        session = f"{NOTEBOOK_PANEL}.sessionContext"
        page.evaluate(f"{session}.shutdown()")
        expect(disconnected_widgets).to_have_count(2, timeout=20_000)
        page.evaluate(f"{session}.changeKernel({{name: 'python3'}}).then(() => null)")
        wait_for_idle_kernel(page)
        expect(disconnected_widgets).to_have_count(2)
