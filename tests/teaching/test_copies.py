"""Updating a learner's copies of the lessons."""

import nbformat
import pytest
from nbformat import v4

from glove_edu.cli import main
from glove_edu.course.sources import list_lesson_sources
from glove_edu.teaching import copies, lab
from glove_edu.teaching.build import save_notebook
from glove_edu.teaching.copies import Action, update_copies
from glove_edu.teaching.editions import FINGERPRINT_KEY, compute_fingerprint, create_edition


@pytest.fixture
def publish_edition(tmp_path, monkeypatch):
    """Write a numbered edition of a one-lesson course, and update the learner's directory."""
    source = tmp_path / "02_tiny.py"
    monkeypatch.setattr(copies, "list_notebook_sources", lambda: [source])

    def publish_edition(number):
        source.write_text(f"# %% [markdown]\n# Title\n\n# %%\nedition = {number}\n")
        [result] = update_copies(tmp_path / "mine")
        return result

    return publish_edition


def edit_file(path, edit):
    """Apply ``edit`` to the notebook at ``path``, and return the file's new content."""
    notebook = nbformat.read(path, 4)
    edit(notebook)
    nbformat.write(notebook, path)
    return path.read_bytes()


def read_sources(path):
    return [cell.source for cell in nbformat.read(path, 4).cells]


def simulate_execution(notebook):
    notebook.cells[1].update(execution_count=1, outputs=[v4.new_output("stream", text="1")])
    notebook.cells[1].metadata.update(scrolled=True, tags=[])
    notebook.cells.append(v4.new_code_cell())
    notebook.metadata.kernelspec.name = "mine"


def edit_code(notebook):
    notebook.cells[1].source += "  # my answer"


def append_note(text):
    return lambda notebook: notebook.cells.append(v4.new_markdown_cell(text))


def test_executed_copy_is_kept_until_there_is_a_new_edition(publish_edition):
    path, action = publish_edition(1)
    assert action is Action.CREATED
    content = edit_file(path, simulate_execution)
    assert publish_edition(1) == (path, Action.KEPT)
    assert path.read_bytes() == content
    for number in 2, 3:
        assert publish_edition(number) == (path, Action.REFRESHED)
        notebook = nbformat.read(path, 4)
        assert notebook.cells[1].source == f"edition = {number}"
        assert not notebook.cells[1].outputs
        assert notebook.metadata.kernelspec.name == "mine"


@pytest.mark.parametrize(
    "edit",
    [
        edit_code,
        append_note("My notes"),
        lambda notebook: notebook.cells.pop(0),
        lambda notebook: notebook.cells.reverse(),
        lambda notebook: notebook.cells[0].metadata.update(tags=["ask about this"]),
    ],
    ids=["answer", "notes", "deleted cell", "moved cell", "tag"],
)
def test_each_new_edition_is_written_once_beside_edited_copies(publish_edition, edit):
    first, _ = publish_edition(1)
    contents = {first: edit_file(first, edit)}
    assert publish_edition(1) == (first, Action.KEPT)
    second = first.with_stem("02_tiny_v2")
    assert publish_edition(2) == (second, Action.MIGRATED)
    assert publish_edition(2) == (second, Action.KEPT)
    contents[second] = edit_file(second, edit)
    assert publish_edition(2) == (second, Action.KEPT)
    assert publish_edition(3) == (first.with_stem("02_tiny_v3"), Action.MIGRATED)
    assert {path: path.read_bytes() for path in contents} == contents


def test_deleted_note_does_not_return_from_an_earlier_copy(publish_edition):
    first, _ = publish_edition(1)
    edit_file(first, append_note("Deleted later"))
    second, _ = publish_edition(2)
    edit_file(second, lambda notebook: notebook.cells.pop())
    edit_file(second, append_note("Kept"))
    assert read_sources(publish_edition(3).path) == ["Title", "edition = 3", "Kept"]


@pytest.mark.parametrize("second_notes", [[], ["Second note"]])
def test_copies_that_an_earlier_release_did_not_merge_are_combined(publish_edition, second_notes):
    first, _ = publish_edition(1)
    second = first.with_stem("02_tiny_v2")
    second.write_bytes(first.read_bytes())
    edit_file(first, append_note("First note"))
    for note in second_notes:
        edit_file(second, append_note(note))
    path, _ = publish_edition(2)
    assert (path == second) == (not second_notes)
    assert set(read_sources(path)) == {"Title", "edition = 2", "First note", *second_notes}


@pytest.mark.parametrize("is_edited", [False, True])
def test_copy_without_a_fingerprint_is_of_the_first_release(
    publish_edition, monkeypatch, is_edited
):
    path, _ = publish_edition(1)
    fingerprint = compute_fingerprint(nbformat.read(path, 4).cells)
    monkeypatch.setitem(copies.FIRST_RELEASE_FINGERPRINTS, path.stem, fingerprint)
    edit_file(path, lambda notebook: notebook.metadata.pop(FINGERPRINT_KEY))
    content = edit_file(path, edit_code if is_edited else simulate_execution)
    assert publish_edition(1).action is Action.KEPT
    assert publish_edition(2).action is (Action.MIGRATED if is_edited else Action.REFRESHED)
    assert (path.read_bytes() == content) == is_edited


@pytest.mark.parametrize("content", [b"", b"my work", b"[]", b'{"cells": [3]}', b"\xff", b"{}"])
def test_file_that_is_no_notebook_is_not_replaced(publish_edition, content):
    path, _ = publish_edition(1)
    path.write_bytes(content)
    assert publish_edition(2).path == path.with_stem("02_tiny_v2")
    assert path.read_bytes() == content


def test_read_only_directory_still_opens(publish_edition, monkeypatch):
    def raise_permission_error(*_):
        raise PermissionError

    path, _ = publish_edition(1)
    monkeypatch.setattr(copies, "save_notebook", raise_permission_error)
    assert publish_edition(2) == (path, Action.FAILED)


def test_student_edition_gets_no_solutions_beside_it(tmp_path, monkeypatch):
    source = list_lesson_sources()[0]
    monkeypatch.setattr(copies, "list_notebook_sources", lambda: [source])
    path = tmp_path / f"{source.stem}.ipynb"
    save_notebook(create_edition(source, "student"), path)
    assert update_copies(tmp_path) == [(path, Action.KEPT)]


def test_lab_reports_a_new_edition_and_opens_it(publish_edition, monkeypatch, capsys):
    calls = []
    monkeypatch.setattr(lab, "launch_jupyterlab", lambda *arguments: calls.append(arguments))
    path, _ = publish_edition(1)
    edit_file(path, lambda notebook: notebook.metadata.update({FINGERPRINT_KEY: "an older one"}))
    assert main(["lab", "--ip", "127.0.0.1", "-y", str(path.parent), "--port=1"]) == 0
    assert "have your work:\n  02_tiny_v2.ipynb" in capsys.readouterr().out
    assert calls == [(path.with_stem("02_tiny_v2"), ["--ip", "127.0.0.1", "-y", "--port=1"])]
    assert main(["lab", "one", "two"]) == 1
    assert "Expected one directory" in capsys.readouterr().err
