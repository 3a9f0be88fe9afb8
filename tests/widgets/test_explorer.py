"""The Explorer and its controls."""

import base64
import gc
import weakref

import ipywidgets as w
import pytest

from glove_edu import Vocabulary
from glove_edu.plots import figure
from glove_edu.widgets import Explorer, Stepper, WordBox

VOCABULARY = Vocabulary(["ice", "France", "steam"])


def plot_line(slope):
    fig, ax = figure("A line", size=(3, 2), margins={"left": 0.2})
    ax.plot([0, 1], [0, slope])
    return fig


def create_index_explorer():
    word_box = WordBox("ice", "word", VOCABULARY)
    return Explorer("a word's index", lambda word: f"index {VOCABULARY[word]}", word=word_box)


def get_collector_settings():
    return gc.isenabled(), gc.get_threshold(), gc.get_freeze_count()


def test_control_change_replaces_the_image():
    explorer = Explorer("a line", plot_line, slope=w.IntSlider(1))
    initial_png = bytes(explorer.image.value)
    explorer.controls["slope"].value = 2
    assert bytes(explorer.image.value) == plot_line(2).to_png() != initial_png
    assert explorer.image.width == "288"  # 3 inches at 96 pixels per inch


def test_replaced_figures_are_freed_without_changing_garbage_collector_settings():
    initial_settings = get_collector_settings()
    explorer = Explorer("a line", plot_line, slope=w.IntSlider(1))
    references = [weakref.ref(explorer.result_parts[0])]
    for slope in 2, 3:
        explorer.controls["slope"].value = slope
        references.append(weakref.ref(explorer.result_parts[0]))
    assert get_collector_settings() == initial_settings
    gc.collect()
    assert [reference() for reference in references] == [None, None, explorer.result_parts[0]]


@pytest.mark.parametrize(("text", "expected"), [(" Steam ", "steam"), ("FRANCE", "France")])
def test_word_box_canonicalizes_its_value(text, expected):
    explorer = create_index_explorer()
    explorer.controls["word"].set_state({"value": text})
    assert explorer.controls["word"].value == expected
    assert explorer.result_parts == (f"index {VOCABULARY[expected]}",)
    word_list_box = WordBox(f"Ice,{text} Zz", "words", VOCABULARY, several=True)
    assert word_list_box.value == f"ice {expected} Zz"


@pytest.mark.parametrize(
    ("text", "message"),
    [("zz", "not in the"), (" ", "Type a word"), ("ice steam", "Type only one word")],
)
def test_invalid_input_shows_a_message_and_fades_the_stale_result(text, message):
    explorer = create_index_explorer()
    explorer.controls["word"].value = text
    assert message in explorer.message.value
    assert "glove-faded" in explorer.text._dom_classes
    explorer.controls["word"].value = "ice"
    assert not explorer.message.value
    assert not explorer.text._dom_classes


@pytest.mark.parametrize(
    ("exception_type", "message", "expected_value"),
    [(KeyboardInterrupt, "Stopped", 0), (MemoryError, "failed", 1)],
)
def test_button_defers_draw_and_reports_exceptions(exception_type, message, expected_value):
    def draw(n):
        if n == 1:
            raise exception_type
        return str(n)

    slider = w.IntSlider(0)
    explorer = Explorer("slow work", draw, button="Go", n=slider)
    slider.value = 1
    assert explorer.is_stale
    assert "Press Go" in explorer.message.value

    with pytest.raises(exception_type):
        explorer.button.click()
    assert message in explorer.message.value
    assert not explorer.button.busy
    assert slider.value == expected_value
    assert explorer.is_stale == (expected_value != 0)

    slider.value = 2
    explorer.button.click()
    assert explorer.result_parts == ("2",)
    assert not explorer.is_stale


def test_stepper_is_clamped_to_a_range_that_draw_may_change():
    stepper = Stepper(9)

    def draw(text, step):
        stepper.max = len(text)
        return text[: stepper.value]

    explorer = Explorer("prefixes", draw, text=w.Text("abc"), step=stepper)
    assert stepper.back.disabled
    assert not stepper.next.disabled
    for _ in range(5):
        stepper.next.click()
    assert explorer.result_parts == ("abc",)
    assert stepper.next.disabled

    explorer.controls["text"].value = "xy"
    assert explorer.result_parts == ("xy",)
    assert stepper.slider.value == 2
    assert not explorer.is_stale
    stepper.back.click()
    assert explorer.result_parts == ("x",)


def test_static_fallback_shows_the_last_step_without_changing_the_widget():
    explorer = Explorer("steps", plot_line, slope=Stepper(3))
    data, _ = explorer._repr_mimebundle_()
    assert base64.b64decode(data["image/png"]) == plot_line(3).to_png()
    assert explorer.controls["slope"].value == 1
    assert explorer.image.value == plot_line(1).to_png()
