"""Serializing notebooks for download, without links to notebooks that are not included."""

import base64
import io
import re
import zipfile
from collections.abc import Collection
from copy import deepcopy
from pathlib import Path

import nbformat
from nbformat import NotebookNode

from glove_edu.teaching.editions import create_edition

_NOTEBOOK_LINK = re.compile(r"\[(?P<text>[^\]]*)\]\((?P<name>\w+)\.ipynb\)")


def serialize_notebook(notebook: NotebookNode, linkable_names: Collection[str]) -> bytes:
    """Return the content of a notebook's .ipynb file.

    Parameters
    ----------
    notebook : NotebookNode
        Not modified.
    linkable_names : collection of str
        The file names, without ".ipynb", of the notebooks that are distributed with this one.
        A Markdown link to any other notebook is replaced by its text.
    """

    def replace_link(link: re.Match[str]) -> str:
        return link[0] if link["name"] in linkable_names else link["text"]

    notebook = deepcopy(notebook)
    for cell in notebook.cells:
        if cell.cell_type == "markdown":
            cell.source = _NOTEBOOK_LINK.sub(replace_link, cell.source)
    return nbformat.writes(notebook).encode() + b"\n"


def encode_notebook_url(content: bytes) -> str:
    """Return a data URL that embeds ``content``, the bytes of an .ipynb file.

    On a page opened from disk, browsers display a linked file but download a data URL.
    """
    return f"data:application/x-ipynb+json;base64,{base64.b64encode(content).decode()}"


def create_student_archive(sources: list[Path]) -> bytes:
    """Return a reproducible ZIP archive with the student edition of each of ``sources``."""
    names = [source.stem for source in sources]
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for source in sources:
            member = zipfile.ZipInfo(f"lessons/{source.stem}.ipynb")  # has a fixed timestamp
            member.external_attr = 0o644 << 16  # Unix permissions
            content = serialize_notebook(create_edition(source, "student"), names)
            archive.writestr(member, content, zipfile.ZIP_DEFLATED)
    return buffer.getvalue()
