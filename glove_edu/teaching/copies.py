"""Keeping a learner's copies of the lessons up to date, without changing their work.

A copy's metadata holds the fingerprint of the cells that it began with. If its cells still have
that fingerprint, the learner has not edited it, however often it was executed and saved.
"""

import json
import os
from enum import Enum, auto
from itertools import count
from pathlib import Path
from typing import NamedTuple

import nbformat

from glove_edu.course.sources import list_notebook_sources
from glove_edu.teaching.build import save_notebook
from glove_edu.teaching.editions import FINGERPRINT_KEY, compute_fingerprint, create_edition
from glove_edu.teaching.migration.first_release import FIRST_RELEASE_FINGERPRINTS
from glove_edu.teaching.migration.merging import merge_learner_cells

_MERGED_KEY = "glove_edu_merged"  # in the metadata: it includes the work of all earlier copies


class Action(Enum):
    """The action that `update_copies` took for one notebook."""

    CREATED = auto()
    KEPT = auto()  # the current revision was already there
    REFRESHED = auto()  # an unedited copy was replaced
    MIGRATED = auto()  # the current revision was written beside an edited copy
    FAILED = auto()  # the directory is not writable


class CopyResult(NamedTuple):
    """The path at which to open a notebook, and the action that was taken."""

    path: Path
    action: Action


class _ExistingCopy(NamedTuple):
    """A file in the learner's directory. One that is no readable notebook has no cells."""

    notebook: nbformat.NotebookNode
    fingerprint: str | None  # of the revision that it began as
    is_edited: bool


def update_copies(directory: Path) -> list[CopyResult]:
    """Ensure that ``directory`` has the current revision of every notebook.

    An unedited copy of another revision is replaced. An edited one is left as it is, and the
    current revision with the learner's cells goes beside it as ``NAME_v2.ipynb``, then ``_v3``.

    Returns
    -------
    list of CopyResult
        One for each notebook, in the course's order.
    """
    directory.mkdir(parents=True, exist_ok=True)
    return [_update_copy(source, directory) for source in list_notebook_sources()]


def _update_copy(source: Path, directory: Path) -> CopyResult:
    """Write the notebook of ``source`` under the first name that holds no work of the learner's."""
    notebook = create_edition(source)
    fingerprint = notebook.metadata[FINGERPRINT_KEY]
    edited_notebooks: list[nbformat.NotebookNode] = []
    for version in count(1):
        path = _get_copy_path(source, directory, version)
        if not os.path.lexists(path):
            action = Action.CREATED
            break
        existing = _read_copy(path)
        if existing.fingerprint == fingerprint:
            return CopyResult(path, Action.KEPT)
        notebook.metadata.update(existing.notebook.metadata)  # such as the choice of kernel
        if not existing.is_edited:
            action = Action.REFRESHED
            break
        if existing.notebook.metadata.get(_MERGED_KEY):
            edited_notebooks.clear()
        edited_notebooks.append(existing.notebook)

    notebook.metadata.pop("widgets", None)  # the state of the earlier outputs
    notebook.metadata[FINGERPRINT_KEY] = fingerprint
    for edited_notebook in edited_notebooks:
        notebook.cells = merge_learner_cells(edited_notebook.cells, notebook.cells)
        notebook.metadata[_MERGED_KEY] = True
        action = Action.MIGRATED
    try:
        save_notebook(notebook, path)
    except OSError:
        if action is Action.CREATED:
            raise
        return CopyResult(_get_copy_path(source, directory, 1), Action.FAILED)
    return CopyResult(path, action)


def _get_copy_path(source: Path, directory: Path, version: int) -> Path:
    """Return the path of the learner's copy of ``source``. Versions above 1 get a suffix."""
    suffix = f"_v{version}" if version > 1 else ""
    return directory / f"{source.stem}{suffix}.ipynb"


def _read_copy(path: Path) -> _ExistingCopy:
    """Read a learner's file. A symbolic link or an unreadable file counts as edited."""
    try:
        notebook = nbformat.v4.to_notebook(json.loads(path.read_bytes()))
        default_fingerprint = FIRST_RELEASE_FINGERPRINTS.get(path.stem)
        fingerprint = notebook.metadata.get(FINGERPRINT_KEY, default_fingerprint)
        is_edited = compute_fingerprint(notebook.cells) != fingerprint or path.is_symlink()
    except (OSError, ValueError, LookupError, TypeError, AttributeError, RecursionError):
        return _ExistingCopy(nbformat.v4.new_notebook(), None, is_edited=True)
    return _ExistingCopy(notebook, fingerprint, is_edited)
