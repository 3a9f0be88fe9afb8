"""Selecting a cell's output and its initial widget settings from a slide."""

import json
import re

import nbformat
import pytest

from glove_edu.teaching.editions import get_built_path
from glove_edu.teaching.site.pages import Page
from glove_edu.teaching.site.slides import (
    create_lecture_deck,
    create_lesson_deck,
    resolve_cell_reference,
)

CONTROLS = [
    {"key": "first", "label": "word · against", "options": ["ice · steam", "sun · moon"]},
    {"key": "step", "label": "turn", "options": ["1", "2", "3"]},
]


@pytest.fixture
def page(lesson_source):
    notebook = nbformat.read(get_built_path(lesson_source), as_version=4)
    recordings = {notebook.cells[2].id: {"controls": CONTROLS, "frames": []}}
    return Page(lesson_source, notebook, [], recordings)


@pytest.fixture
def slides_directory(lesson_source):
    directory = lesson_source.parent / "slides"
    directory.mkdir()
    (directory / "00_sample.md").write_text("## Printing\n\n@ greeting\n\nCaption.\n\n> Notes.\n")
    return directory


def test_settings_become_option_indices_on_a_copy(page):
    element = resolve_cell_reference("word_steps; step=3; first=sun · moon", page)
    assert json.loads(element["data-initial-indices"]) == {"step": 2, "first": 1}
    assert not resolve_cell_reference("word_steps", page).has_attr("data-initial-indices")


@pytest.mark.parametrize(
    ("reference", "message"),
    [
        ("Explorer(", "name must be one of ['imports', 'word_steps', 'greeting']; got 'Explorer('"),
        ("imports", "cell 'imports' has no output"),
        ("word_steps; turn=3", "key must be one of ['first', 'step']; got 'turn'"),
        ("word_steps; step=4", "step must be one of ['1', '2', '3']; got '4'"),
        ("word_steps; step", "step must be one of ['1', '2', '3']; got ''"),
        ("greeting; step=1", "key must be one of []; got 'step'"),
    ],
)
def test_invalid_reference_is_rejected(page, reference, message):
    with pytest.raises(ValueError, match=re.escape(message)) as error:
        resolve_cell_reference(reference, page)
    assert f"'@ {reference}' for 00_sample" in str(error.value)


def test_lesson_deck_has_outputs_captions_and_notes(page, slides_directory):
    deck = create_lesson_deck(page)
    assert (deck.title, deck.subtitle) == ("00 · Sample", "What does the site show?")
    [slide] = deck.slides
    assert slide.heading.text == "Printing"
    assert [element.text for element in slide.elements] == ["hello", "Caption."]
    assert [element.text for element in slide.notes] == ["Notes."]


def test_lecture_copies_only_slides_without_a_body(page, slides_directory):
    lecture_text = "# Title\n\nSubtitle\n\n## 00 Printing\n\n## 00 Summary\n\nNew text.\n"
    (slides_directory / "lecture.md").write_text(lecture_text)
    slides = create_lecture_deck({"00": page}).slides
    assert [slide.heading.text for slide in slides] == ["Printing", "Summary"]
    assert [slide.elements[0].text for slide in slides] == ["hello", "New text."]


def test_lecture_rejects_an_unknown_heading(page, slides_directory):
    (slides_directory / "lecture.md").write_text("# Title\n\nSubtitle\n\n## 00 Missing\n")
    with pytest.raises(ValueError, match="heading from 00_sample.md; got 'Missing'"):
        create_lecture_deck({"00": page})
