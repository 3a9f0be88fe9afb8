"""Every control of the projector, by mouse and keyboard, in JupyterLab."""

from itertools import combinations

import numpy as np
import pytest
from matplotlib.image import imread
from playwright.sync_api import expect

import glove_edu as ge
from tests.browser.lab import KERNEL, NOTEBOOK_PANEL, execute_command

pytestmark = pytest.mark.slow

SPECIAL_WORDS = ["<img src=x onerror=document.title='run'>", "$x^2$", "__proto__", "冰"]
# Each cell displays one projector.
CELLS = {
    "default": """
import numpy as np
import glove_edu as ge
from glove_edu.widgets.projector import Projector
vectors = ge.datasets.load_vectors()
Projector(vectors, words=200, groups={"colors": ["red", "green"]})""",
    "large": "Projector(vectors, words=10_000)",
    "replay": """
final = vectors.subset(500)
noise = np.random.default_rng(0).normal(size=final.matrix.shape)
frames = [ge.WordVectors(final.words, final.unit + scale * noise) for scale in (1, 0.1, 0)]
replay = Projector(frames, words=50, select="two")
replay""",
    "special words": f"""
words = {SPECIAL_WORDS}
special_vectors = ge.WordVectors(words, np.eye(4) + 1)
Projector(special_vectors, groups={{words[0]: words[:1]}}, method="tsne", select=words[0])""",
}


class ProjectorDriver:
    """Operates the projector that the cell ``CELLS[cell_name]`` displays."""

    def __init__(self, page, cell_name):
        self.page = page
        self.root = page.locator(".glove-projector").nth(list(CELLS).index(cell_name))
        self.canvas = self.root.locator("canvas")
        self.result_words = self.root.locator(".gp-lists span")
        self.message = self.root.locator(".gp-message")
        self.canvas.scroll_into_view_if_needed()

    def evaluate(self, expression):
        """Redraw, then return a JavaScript ``expression`` in which ``plot`` is the ScatterPlot."""
        return self.root.evaluate(f"({{plot}}) => (plot.draw(), {expression})")

    def wait_until(self, condition):
        """Wait until a JavaScript ``condition`` on ``plot`` is true."""
        self.page.wait_for_function(f"({{plot}}) => {condition}", arg=self.root.element_handle())

    def click_button(self, name):
        self.root.get_by_role("button", name=name, exact=True).click()

    def submit_form(self, form_name, *words):
        """Type ``words`` key by key into the "search", "analogy" or "axes" form, and submit it."""
        inputs = self.root.locator(f".gp-{form_name} input").all()
        for text_input, word in zip(inputs, words, strict=True):
            text_input.fill("")
            text_input.press_sequentially(word)
        inputs[-1].press("Enter")

    def get_word_position(self, word):
        """Return the pixel [x, y] of the point of ``word``."""
        return self.evaluate(f"plot.getWordPosition({word!r})")

    def get_first_label(self):
        """Return a labeled word, and the center of its label on the canvas."""
        label = self.evaluate("plot.labels[0]")
        return label["word"], {"x": label["x"] + label["width"] / 2, "y": label["y"] + 7}


@pytest.fixture(scope="module")
def page(lab_server):
    path = lab_server.create_notebook(*CELLS.values())
    with lab_server.run_notebook(path, height=1000) as page:
        errors = []
        page.on("pageerror", lambda error: errors.append(error))
        expect(page.locator(".glove-projector")).to_have_count(len(CELLS))
        yield page
        assert not errors
        assert not page.blocked_urls


@pytest.fixture(scope="module")
def vectors():
    return ge.datasets.load_vectors()


@pytest.fixture
def projector(page):
    """The default projector, reset to PCA, with no query and all words visible."""
    projector = ProjectorDriver(page, "default")
    projector.click_button("PCA")
    projector.submit_form("search", "")
    projector.wait_until("plot.scene.method == 'pca' && !plot.getHighlightedIndices().length")
    projector.evaluate("plot.zoomToFit(false)")
    return projector


def test_hover_and_click_select_a_word(projector, vectors):
    word, position = projector.get_first_label()
    projector.canvas.hover(position=position)
    assert projector.evaluate("plot.scene.words[plot.hoveredIndex]") == word
    projector.canvas.click(position=position)
    expect(projector.result_words).to_have_text(list(dict(vectors.most_similar(word))))
    expect(projector.root.get_by_label("Find a word")).to_have_value(word)
    assert projector.evaluate("plot.camera.zoom") == 1

    neighbor = projector.result_words.first.inner_text()
    projector.result_words.first.click()
    expect(projector.result_words).to_have_text(list(dict(vectors.most_similar(neighbor))))
    projector.canvas.press("Escape")
    expect(projector.result_words).to_have_count(0)


def test_search_adds_a_word_and_typing_triggers_no_notebook_shortcut(projector, vectors):
    page = projector.page
    assert not projector.evaluate("plot.indexByWord.has('badminton')")
    cell_types = f"{NOTEBOOK_PANEL}.content.widgets.map(cell => cell.model.type)"
    expected_cell_types = page.evaluate(cell_types)
    projector.submit_form("search", "badminton")  # b, a and m are JupyterLab shortcuts
    expect(projector.result_words).to_have_text(list(dict(vectors.most_similar("badminton"))))
    projector.wait_until("plot.labels.some(label => label.word == 'badminton')")
    assert page.evaluate(cell_types) == expected_cell_types

    projector.canvas.click()
    page.keyboard.type("bdd", delay=100)
    expect(projector.canvas).to_be_focused()
    assert page.evaluate(cell_types) == expected_cell_types


def test_unknown_word_shows_a_suggestion_and_known_word_is_canonicalized(projector):
    projector.submit_form("search", "watter")
    expect(projector.message).to_contain_text("'water'")
    for query in "Water", "WATER":
        projector.submit_form("search", query)
        expect(projector.root.get_by_label("Find a word")).to_have_value("water")
        expect(projector.message).to_be_hidden()


def test_analogy_draws_two_arrows(projector, vectors):
    projector.submit_form("analogy", "france", "paris", "italy")
    matches = list(dict(vectors.analogy("france", "paris", "italy")))
    expect(projector.result_words).to_have_text(matches)
    expected_arrows = [["france", "paris"], ["italy", matches[0]]]
    assert projector.evaluate("plot.highlight.arrows") == expected_arrows


def test_tsne_shows_progress_moves_words_and_adds_none(projector):
    pca_position = projector.get_word_position("red")
    progress_bar = projector.root.locator(".gp-progress")
    progress_bar.evaluate(
        "e => new MutationObserver(() => e.wasVisible ||= !e.hidden).observe(e, {attributes: true})"
    )
    projector.click_button("t-SNE")
    projector.wait_until("plot.scene.method == 'tsne'")
    expect(progress_bar).to_be_hidden()
    assert progress_bar.evaluate("e => e.wasVisible")
    assert projector.get_word_position("red") != pca_position

    projector.submit_form("search", "volcano")
    expect(projector.message).to_contain_text("not drawn: volcano")
    expect(projector.result_words).to_have_count(10)
    assert not projector.evaluate("plot.indexByWord.has('volcano')")


def test_word_pair_axes_order_their_words(projector):
    projector.click_button("Word axes")
    projector.wait_until("plot.scene.method == 'axes'")
    projector.submit_form("axes", "green", "red", "one", "many")
    projector.wait_until("plot.scene.axisLabels[0].startsWith('green')")
    green, red, one, many = projector.evaluate(
        "['green', 'red', 'one', 'many'].map(word => plot.getWordPosition(word))"
    )
    assert green[0] < red[0]
    assert many[1] < one[1]  # pixel y increases downward


def test_drag_keys_and_buttons_pan_and_zoom(projector):
    mouse = projector.page.mouse
    word, label_center = projector.get_first_label()
    start = np.array(projector.get_word_position(word))
    projector.canvas.hover(position=label_center)
    box = projector.canvas.bounding_box()
    mouse.down()
    mouse.move(box["x"] + label_center["x"] + 40, box["y"] + label_center["y"] + 20, steps=4)
    mouse.up()
    np.testing.assert_allclose(projector.get_word_position(word), start + (40, 20), atol=1.5)
    projector.canvas.press("ArrowRight")
    np.testing.assert_allclose(projector.get_word_position(word), start + (-20, 20), atol=1.5)

    projector.click_button("Zoom in")
    assert projector.evaluate("plot.camera.zoom") > 1
    projector.click_button("Zoom out")
    projector.click_button("Zoom out")
    assert projector.evaluate("plot.camera.zoom") < 1
    projector.click_button("Show everything")
    x_error = f"Math.abs(plot.getWordPosition({word!r})[0] - {start[0]})"
    projector.wait_until(f"{x_error} < 0.01 && plot.camera.zoom > 0.9999")


def test_wheel_scrolls_the_page_unless_control_is_held(projector):
    page = projector.page
    scroll_top = "document.querySelector('.jp-WindowedPanel-outer').scrollTop"
    projector.canvas.hover()
    initial_scroll_top = page.evaluate(scroll_top)
    page.keyboard.down("Control")
    page.mouse.wheel(0, -100)
    page.keyboard.up("Control")
    projector.wait_until("plot.camera.zoom > 1")
    zoom = projector.evaluate("plot.camera.zoom")
    assert page.evaluate(scroll_top) == initial_scroll_top

    page.mouse.wheel(0, 100)
    page.wait_for_function(f"{scroll_top} > {initial_scroll_top}")
    assert projector.evaluate("plot.camera.zoom") == zoom


def test_save_button_downloads_a_png_at_double_resolution(projector):
    with projector.page.expect_download() as download:
        projector.click_button("Save picture")
    assert download.value.suggested_filename == "word-map.png"
    with download.value.path().open("rb") as file:
        pixels = imread(file)
    assert pixels.shape[1] == 2 * projector.evaluate("plot.width")
    assert pixels[..., :3].std() > 0.02


def test_labels_never_overlap_and_zooming_reveals_more(page):
    projector = ProjectorDriver(page, "large")
    assert projector.evaluate("plot.visibleIndices.length") == 10_000
    labeled_words_by_zoom = []
    for _ in range(3):
        labels = projector.evaluate("plot.labels")
        assert 20 < len(labels) < 500
        for a, b in combinations(labels, 2):
            is_disjoint_in_x = a["x"] + a["width"] <= b["x"] or b["x"] + b["width"] <= a["x"]
            assert is_disjoint_in_x or abs(a["y"] - b["y"]) >= 15, (a, b)
        labeled_words_by_zoom.append({label["word"] for label in labels})
        projector.click_button("Zoom in")
        projector.click_button("Zoom in")
    assert len(labeled_words_by_zoom[2] - labeled_words_by_zoom[0]) > 20


def test_replay_controls_change_the_epoch_and_show_replaces_frames(page):
    projector = ProjectorDriver(page, "replay")
    epoch_label = projector.root.locator("output")
    expect(epoch_label).to_have_text("epoch 2 of 2")
    final_position = projector.get_word_position("two")
    final_neighbors = projector.result_words.all_inner_texts()

    projector.root.get_by_label("Epoch").press("Home")
    expect(epoch_label).to_have_text("epoch 0 of 2")
    assert projector.get_word_position("two") != final_position
    assert projector.result_words.all_inner_texts() != final_neighbors

    projector.click_button("Play")
    projector.wait_until("plot.epoch == 2")
    assert projector.get_word_position("two") == final_position
    assert projector.result_words.all_inner_texts() == final_neighbors

    # Two clicks within one animation frame restart the replay at epoch 0 and pause it there.
    projector.root.locator(".gp-play").evaluate("button => (button.click(), button.click())")
    expect(epoch_label).to_have_text("epoch 0 of 2")
    expect(projector.root.locator(".gp-play")).to_have_text("Play")

    page.evaluate(f"void {KERNEL}.requestExecute({{code: 'replay.show(frames * 2)'}})")
    expect(epoch_label).to_have_text("epoch 5 of 5")


def test_words_are_not_parsed_as_markup(page):
    projector = ProjectorDriver(page, "special words")
    assert sorted(projector.result_words.all_inner_texts()) == sorted(SPECIAL_WORDS[1:])
    expect(projector.root.locator("h4")).to_have_text(f"Nearest to {SPECIAL_WORDS[0]}")
    labels = projector.evaluate("plot.labels")
    assert sorted(label["word"] for label in labels) == sorted(SPECIAL_WORDS)
    projector.submit_form("search", "<img src=y>")
    expect(projector.message).to_contain_text("<img src=y>")
    expect(projector.root.locator("img, mjx-container")).to_have_count(0)


def test_canvas_follows_the_theme(projector):
    corner_red = "plot.renderer.context.getImageData(0, 0, 1, 1).data[0]"
    projector.wait_until(f"{corner_red} > 200")
    execute_command(projector.page, "apputils:change-theme", theme="JupyterLab Dark")
    projector.wait_until(f"{corner_red} < 50")
    # The theme is stored on the shared server, so restore it.
    execute_command(projector.page, "apputils:change-theme", theme="JupyterLab Light")
    projector.wait_until(f"{corner_red} > 200")
