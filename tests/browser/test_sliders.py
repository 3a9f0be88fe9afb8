"""An Explorer's sliders in JupyterLab."""

import pytest
from playwright.sync_api import expect

from tests.browser.lab import assert_no_errors_or_external_requests

pytestmark = pytest.mark.slow

EXPLORER_CELL = """
import ipywidgets as w
from glove_edu.plots import figure
from glove_edu.widgets import Explorer

def draw(x, y):
    fig, ax = figure("A point", size=(3, 2), margins={"left": 0.2})
    ax.plot([x], [y], "o")
    ax.set(xlim=(0, 10), ylim=(0, 10))
    return fig, f"The point is at {x}, {y}."

Explorer("a point", draw, x=w.SelectionSlider(options=range(11), value=5), y=w.IntSlider(5, 0, 10))
"""

# Compare pixels, not URLs: the widget creates a new blob URL even for an unchanged image.
READ_PIXELS = """image => image.decode().then(() => {
    const canvas = document.createElement("canvas");
    canvas.width = image.naturalWidth;
    canvas.height = image.naturalHeight;
    canvas.getContext("2d").drawImage(image, 0, 0);
    return canvas.toDataURL();
})"""


def drag_left(handle, distance):
    mouse = handle.page.mouse
    handle.hover()
    box = handle.bounding_box()
    mouse.down()
    mouse.move(box["x"] - distance, box["y"] + box["height"] / 2)
    mouse.up()


def test_dragging_each_slider_updates_image_and_text(lab_server):
    with lab_server.run_notebook(lab_server.create_notebook(EXPLORER_CELL)) as page:
        widget = page.locator(".glove-widget")
        handles = widget.locator(".noUi-handle")
        image = widget.locator("img")
        summary = widget.get_by_text("The point is at")
        expect(handles).to_have_count(2)

        for handle in handles.all():
            previous_pixels = image.evaluate(READ_PIXELS)
            previous_url = image.get_attribute("src")
            previous_summary = summary.inner_text()
            drag_left(handle, 40)
            expect(image).not_to_have_attribute("src", previous_url)
            expect(summary).not_to_have_text(previous_summary)
            assert image.evaluate(READ_PIXELS) != previous_pixels

        assert_no_errors_or_external_requests(page)
