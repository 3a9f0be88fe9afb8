"""Recording a widget's output for every combination of settings."""

from itertools import product

import ipywidgets
from bs4 import BeautifulSoup

import glove_edu as ge
from glove_edu.teaching.site.frames import record_widget
from glove_edu.widgets import Explorer, Stepper, WordBox


def test_recording_has_a_frame_for_every_combination_of_options():
    explorer = Explorer(
        "a test",
        lambda step, word, scale: f"{word} {step * scale:g}",
        step=Stepper(3, "turn", value=2),
        word=WordBox("ice", "query", ge.Vocabulary(["ice"])),
        scale=ipywidgets.FloatSlider(0.5, min=0, max=1, step=0.5, description="factor"),
    )
    recording = record_widget(explorer, ["<b>"])

    controls = recording["controls"]
    assert [control["key"] for control in controls] == ["word", "step", "scale"]
    assert [control["label"] for control in controls] == ["query", "turn", "factor"]
    assert [control["kind"] for control in controls] == ["dropdown", "stepper", "slider"]
    assert [control["initial_index"] for control in controls] == [0, 1, 1]
    texts = [BeautifulSoup(frame["html"], "html.parser").text for frame in recording["frames"]]
    combinations = product(["ice", "<b>"], [1, 2, 3], [0, 0.5, 1])
    assert texts == [f"{word} {step * scale:g}" for word, step, scale in combinations]


def test_text_boxes_become_one_dropdown_with_the_first_key():
    explorer = Explorer(
        "a test",
        lambda first, second: f"{first} {second}",
        first=ipywidgets.Text("ice", description="word"),
        second=ipywidgets.Text("steam", description="against"),
    )
    [control] = record_widget(explorer, ["sun|moon"])["controls"]
    assert (control["key"], control["label"]) == ("first", "word · against")
    assert control["options"] == ["ice · steam", "sun · moon"]
