"""Parsing slide decks from notebooks/source/slides. docs/writing-lessons.md gives the format."""

import copy
import json
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from bs4 import Tag

from glove_edu.teaching.site.markup import render_markdown
from glove_edu.teaching.site.pages import Page

LECTURE_LESSONS = ("00", "01", "02", "03", "04", "05")


class Slide(NamedTuple):
    """The HTML elements of one slide: its heading, its content and its speaker notes."""

    heading: Tag
    elements: list[Tag]
    notes: list[Tag]


class Deck(NamedTuple):
    """A slide deck: the text of its title slide, its footer's link and its other slides."""

    title: str
    subtitle: str
    footer_url: str
    slides: list[Slide]


class _SlideSource(NamedTuple):
    """The Markdown of one slide: its heading without "## ", and its body, which may be empty."""

    heading: str
    body: str


def create_lesson_deck(page: Page) -> Deck:
    """Return the deck of the lesson whose reading page is ``page``.

    Raises
    ------
    ValueError
        If a slide has an invalid cell reference. See `resolve_cell_reference`.
    """
    slides = [_render_slide(slide_source, page) for slide_source in _read_lesson_slides(page)]
    return Deck(page.title.text, page.subtitle, f"{page.name}.html", slides)


def create_lecture_deck(pages: Mapping[str, Page]) -> Deck:
    """Return the deck that lecture.md defines.

    Each heading there starts with a lesson's number. A slide without a body is copied from the
    slide with the same heading in that lesson's deck.

    Parameters
    ----------
    pages : mapping of str to Page
        The reading pages by lesson number, including all of `LECTURE_LESSONS`.

    Raises
    ------
    ValueError
        If a slide to be copied does not exist, or a slide has an invalid cell reference.
    """
    lecture_path = _get_deck_path(pages[LECTURE_LESSONS[0]]).with_name("lecture.md")
    preamble, slide_sources = _parse_deck_file(lecture_path)
    slides = []
    for numbered_heading, body in slide_sources:
        lesson_number, heading = numbered_heading.split(" ", maxsplit=1)
        page = pages[lesson_number]
        slide_source = _SlideSource(heading, body) if body else _find_lesson_slide(page, heading)
        slides.append(_render_slide(slide_source, page))
    title, subtitle = preamble.removeprefix("# ").split("\n\n")
    return Deck(title, subtitle, "index.html", slides)


def resolve_cell_reference(reference: str, page: Page) -> Tag:
    """Return a copy of the cell output that a slide's "@" line selects.

    Parameters
    ----------
    reference : str
        A cell's name, then any initial widget settings, as in "gradient_steps; step=3". A
        setting has a key of `Explorer.controls` and the text of one of that control's options.
    page : Page
        The reading page that contains the cell.

    Raises
    ------
    ValueError
        If the name, a key or a value is unknown, or the cell has no output on the page.
    """
    name, *settings = (part.strip() for part in reference.split(";"))
    error_prefix = f"Invalid slide line '@ {reference}' for {page.name}"
    if name not in page.named_cell_ids:
        raise ValueError(
            f"{error_prefix}: the cell name must be one of {list(page.named_cell_ids)}; "
            f"got {name!r}."
        )
    cell = page.cells.get(page.named_cell_ids[name])
    if cell is None or cell.slide_element is None:
        raise ValueError(
            f"{error_prefix}: cell {name!r} has no output on the reading page. "
            f"If the source has changed, run: glove-edu build {page.name[:2]}"
        )
    element = copy.copy(cell.slide_element)
    if settings:
        try:
            initial_indices = _parse_settings(settings, cell.controls)
        except ValueError as error:
            raise ValueError(f"{error_prefix}: {error}") from None
        element["data-initial-indices"] = json.dumps(initial_indices)
    return element


def _parse_settings(settings: Sequence[str], controls: Sequence[dict[str, Any]]) -> dict[str, int]:
    """Convert "key=value" ``settings`` to {key: index of that option} for recorded ``controls``.

    Raise ValueError if a key or a value is unknown.
    """
    options_by_key = {control["key"]: control["options"] for control in controls}
    indices = {}
    for setting in settings:
        key, _, value = setting.partition("=")
        if key not in options_by_key:
            raise ValueError(f"the control key must be one of {list(options_by_key)}; got {key!r}.")
        options = options_by_key[key]
        if value not in options:
            raise ValueError(f"{key} must be one of {options}; got {value!r}.")
        indices[key] = options.index(value)
    return indices


def _get_deck_path(page: Page) -> Path:
    """Return the Markdown file of the slides that accompany the lesson ``page``."""
    return page.source.parent / "slides" / f"{page.name}.md"


def _parse_deck_file(path: Path) -> tuple[str, list[_SlideSource]]:
    """Split the Markdown file ``path`` at its "## " headings into a preamble and slides."""
    preamble, *sections = ("\n" + path.read_text("utf-8")).split("\n## ")
    slide_sources = []
    for section in sections:
        heading, _, body = section.partition("\n")
        slide_sources.append(_SlideSource(heading.strip(), body.strip()))
    return preamble.strip(), slide_sources


def _read_lesson_slides(page: Page) -> list[_SlideSource]:
    """Return the Markdown of each slide that accompanies the lesson ``page``."""
    _, slide_sources = _parse_deck_file(_get_deck_path(page))
    return slide_sources


def _find_lesson_slide(page: Page, heading: str) -> _SlideSource:
    """Return the slide of the lesson ``page`` that has ``heading``, or raise ValueError."""
    for slide_source in _read_lesson_slides(page):
        if slide_source.heading == heading:
            return slide_source
    raise ValueError(
        f"A slide of lecture.md without a body must have a heading from {page.name}.md; "
        f"got {heading!r}."
    )


def _render_slide(slide_source: _SlideSource, page: Page) -> Slide:
    """Render a slide. A "> " block holds speaker notes, and "@ " selects a cell of ``page``."""
    elements: list[Tag] = []
    notes: list[Tag] = []
    for block in slide_source.body.split("\n\n"):
        if block.startswith("> "):
            blockquote = render_markdown(block)[0]
            notes += blockquote.select(":scope > *")
        elif block.startswith("@ "):
            elements.append(resolve_cell_reference(block.removeprefix("@ "), page))
        else:
            elements += render_markdown(block)
    heading = render_markdown(f"## {slide_source.heading}")[0]
    return Slide(heading, elements, notes)
