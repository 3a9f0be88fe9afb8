"""Converting a notebook to a reading page, without solutions or cells that require a kernel."""

import ast
import re
from collections.abc import Collection
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from bs4 import Tag
from nbformat import NotebookNode

from glove_edu.support.outputs import is_widget_output
from glove_edu.teaching.editions import get_tags, read_cell_metadata
from glove_edu.teaching.site.markup import (
    render_code,
    render_markdown,
    render_output,
    render_widget,
)
from glove_edu.teaching.site.recordings import Recordings

_EXCLUDED_TAGS = {"solution", "notebook"}
_FEEDBACK_FUNCTIONS = {"check", "progress"}


@dataclass
class RenderedCell:
    """A notebook cell as HTML.

    Attributes
    ----------
    code : str
        The cell's source code. Empty for a Markdown cell.
    content : list of Tag
        The rendered Markdown, or the rendered outputs of the code.
    slide_element : Tag or None
        What a slide displays for this cell: its last output, or a Projector's static image.
    controls : list of dict
        The recorded controls of ``slide_element``, if it is an Explorer.
    """

    code: str
    content: list[Tag] = field(default_factory=list)
    slide_element: Tag | None = None
    controls: list[dict[str, Any]] = field(default_factory=list)

    @property
    def elements(self) -> list[Tag]:
        """The cell's elements on the reading page: any highlighted code, then ``content``."""
        return [render_code(self.code), *self.content] if self.code else self.content


class Page:
    """The content of a notebook's reading page.

    Parameters
    ----------
    source : Path
        The notebook's source file.
    notebook : NotebookNode
        An edition of ``source``. Its first cell must have a heading and one more element.
    published_names : collection of str
        The names of the site's pages. A link to any other notebook is replaced by its text.
    recordings : Recordings
        The recording of each widget on the page, by cell id.

    Attributes
    ----------
    name : str
        The source's file name without its suffix, such as "02_ice_and_steam".
    cells : dict of str to RenderedCell
        The cells on the page, in order, by cell id.
    named_cell_ids : dict of str to str
        The id of each cell that has ``name`` metadata in ``source``, by that name.
    title : Tag
        The first heading.
    subtitle : str
        The text of the element after ``title``: a lesson's opening question.
    section_headings : list of Tag
        The ``<h2>`` elements, each with an ``id`` attribute.

    Raises
    ------
    ValueError
        If two cells of ``source`` have the same name.
    """

    def __init__(
        self,
        source: Path,
        notebook: NotebookNode,
        published_names: Collection[str],
        recordings: Recordings,
    ) -> None:
        self.source = source
        self.name = source.stem
        self.named_cell_ids = _read_named_cell_ids(source)
        self.cells = {
            cell.id: _render_cell(cell, recordings) for cell in notebook.cells if _is_on_page(cell)
        }
        markdown_cells = [cell for cell in self.cells.values() if not cell.code]
        prose = [element for cell in markdown_cells for element in cell.content]
        self.title = prose[0]
        self.subtitle = prose[1].text
        self.section_headings = [element for element in prose if element.name == "h2"]
        for heading in self.section_headings:
            heading["id"] = "-".join(re.findall(r"\w+", heading.text.lower()))
        for element in prose:
            _rewrite_notebook_links(element, published_names)


def is_feedback_code(code: str) -> bool:
    """Return whether ``code`` consists only of calls to ``check`` or ``progress``."""
    try:
        statements = ast.parse(code).body
    except SyntaxError:  # IPython syntax, such as a magic command
        return False
    return bool(statements) and all(_is_feedback_call(statement) for statement in statements)


def _is_feedback_call(statement: ast.stmt) -> bool:
    """Return whether ``statement`` is ``check(...)`` or ``progress(...)``."""
    match statement:
        case ast.Expr(value=ast.Call(func=ast.Name(id=function_name))):
            return function_name in _FEEDBACK_FUNCTIONS
    return False


def _is_on_page(cell: NotebookNode) -> bool:
    """Return False if ``cell`` is a solution, is tagged "notebook" or only reports on exercises."""
    if _EXCLUDED_TAGS.intersection(get_tags(cell)):
        return False
    return cell.cell_type == "markdown" or not is_feedback_code(cell.source)


def _read_named_cell_ids(source: Path) -> dict[str, str]:
    """Return the ids of the named cells of ``source``, by name. Raise ValueError on a duplicate."""
    cell_ids: dict[str, str] = {}
    for cell_id, metadata in read_cell_metadata(source).items():
        if "name" not in metadata:
            continue
        name = metadata["name"]
        if name in cell_ids:
            raise ValueError(
                f"Cell names must be unique in {source.name}; got name={name!r} more than once."
            )
        cell_ids[name] = cell_id
    return cell_ids


def _render_cell(cell: NotebookNode, recordings: Recordings) -> RenderedCell:
    """Render ``cell`` and its outputs, using the entry of ``recordings`` for a widget."""
    if cell.cell_type == "markdown":
        return RenderedCell("", render_markdown(cell.source))
    rendered = RenderedCell(cell.source)
    for output in cell.outputs:
        if is_widget_output(output):
            recording = recordings[cell.id]
            widget_element = render_widget(output, recording)
            is_projector = "html" in recording
            rendered.content.append(widget_element)
            rendered.slide_element = render_output(output) if is_projector else widget_element
            rendered.controls = recording.get("controls", [])
        elif (element := render_output(output)) is not None:
            rendered.content.append(element)
            rendered.slide_element = element
            rendered.controls = []
    return rendered


def _rewrite_notebook_links(element: Tag, published_names: Collection[str]) -> None:
    """Point the local .ipynb links in ``element`` to their pages, and unlink unpublished ones."""
    for link in element.select("a[href$='.ipynb']"):
        target = str(link["href"]).removesuffix(".ipynb")
        if target in published_names:
            link["href"] = f"{target}.html"
        elif "://" not in target:
            link.unwrap()
