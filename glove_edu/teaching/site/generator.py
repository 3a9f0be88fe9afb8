"""Generating the files of the static site from its Jinja templates."""

from collections.abc import Iterator, Mapping
from functools import cache
from pathlib import Path

import nbformat
from jinja2 import Environment, PackageLoader
from pygments.formatters import HtmlFormatter

from glove_edu.teaching.editions import create_edition, get_built_path, list_reference_sources
from glove_edu.teaching.site.downloads import (
    create_student_archive,
    encode_notebook_url,
    serialize_notebook,
)
from glove_edu.teaching.site.pages import Page
from glove_edu.teaching.site.recordings import Recordings
from glove_edu.teaching.site.slides import LECTURE_LESSONS, create_lecture_deck, create_lesson_deck


def generate_site_files(recordings: Mapping[Path, Recordings]) -> Iterator[tuple[str, bytes]]:
    """Yield the name and content of each file of the site.

    Each HTML file embeds its own styles, scripts and images. No file contains a solution.

    Parameters
    ----------
    recordings : mapping of Path to Recordings
        The widget recordings of every lesson to publish, by its source file.

    Raises
    ------
    ValueError
        If a slide is invalid.
    """
    lesson_sources = sorted(recordings)
    reference_sources = list_reference_sources()
    published_sources = [*lesson_sources, *reference_sources]
    published_names = [source.stem for source in published_sources]

    lesson_pages = {}  # by lesson number
    notebook_urls = {}  # by page name
    for source in lesson_sources:
        built_notebook = nbformat.read(get_built_path(source), as_version=4)
        page = Page(source, built_notebook, published_names, recordings[source])
        notebook_file = serialize_notebook(create_edition(source, "student"), linkable_names=())
        notebook_url = encode_notebook_url(notebook_file)
        lesson_pages[source.name[:2]] = page
        notebook_urls[page.name] = notebook_url
        yield f"{page.name}.ipynb", notebook_file
        yield (
            f"{page.name}.html",
            _render_template("page.html", page=page, notebook_url=notebook_url),
        )
        yield (
            f"{page.name}.slides.html",
            _render_template("deck.html", deck=create_lesson_deck(page)),
        )

    has_lecture = all(number in lesson_pages for number in LECTURE_LESSONS)
    if has_lecture:
        yield (
            "lecture.slides.html",
            _render_template("deck.html", deck=create_lecture_deck(lesson_pages)),
        )

    for source in reference_sources:
        page = Page(source, create_edition(source, "student"), published_names, recordings={})
        yield f"{page.name}.html", _render_template("page.html", page=page)

    yield "lessons.zip", create_student_archive(published_sources)
    index_html = _render_template(
        "index.html",
        lesson_pages=lesson_pages.values(),
        notebook_urls=notebook_urls,
        reference_names=[source.stem for source in reference_sources],
        has_lecture=has_lecture,
    )
    yield "index.html", index_html


def _render_template(template_name: str, **variables: object) -> bytes:
    """Render the file ``template_name`` of templates/ with ``variables``, as UTF-8."""
    return _get_template_environment().get_template(template_name).render(**variables).encode()


@cache
def _get_template_environment() -> Environment:
    """Return the Jinja environment of templates/, with the CSS rules for syntax highlighting."""
    environment = Environment(loader=PackageLoader("glove_edu.teaching.site"), autoescape=True)
    environment.globals["highlight_rules"] = HtmlFormatter().get_token_style_defs(".highlight")
    return environment
