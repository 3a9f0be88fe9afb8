"""Recording a learner's progress."""

import os
import shutil
import subprocess
import sys

import pytest

from glove_edu.course import progress_store
from glove_edu.course.progress_store import ProgressStore, open_progress_store
from tests.environment import STORED_DIRECTORY

CORRECT_ATTEMPT = "check('context_probabilities', lambda X: X / X.sum(1, keepdims=True))"


def run_in_new_process(directory, code, **variables):
    """Run ``code`` as after a kernel restart, and return lesson 02's progress table as text."""
    code = f"from glove_edu.course import check, progress\n{code}\nprint(progress('02'))"
    env = os.environ | {"GLOVE_EDU_NO_RECORD": ""} | variables
    return subprocess.check_output([sys.executable, "-c", code], cwd=directory, env=env, text=True)


@pytest.mark.slow
def test_progress_persists_in_the_notebooks_directory(tmp_path):
    (tmp_path / "other").mkdir()
    assert ": 1 of" in run_in_new_process(
        tmp_path, f"import os; os.chdir('other'); {CORRECT_ATTEMPT}"
    )
    assert ": 1 of" in run_in_new_process(tmp_path, "check('context_probabilities', ...)")
    assert ": 0 of" in run_in_new_process(tmp_path, "", GLOVE_EDU_NO_RECORD="1")
    assert not list((tmp_path / "other").iterdir())


def test_progress_of_version_0_2_is_read(tmp_path, monkeypatch):
    shutil.copytree(STORED_DIRECTORY / "progress-0.2.0", tmp_path / ".glove-edu-progress")
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("GLOVE_EDU_NO_RECORD")
    store = open_progress_store()
    assert store.get_status("context_probabilities") == "passed"
    assert store.get_status("probe_ratio") == "failed"


def test_last_attempt_counts_and_two_kernels_share_a_directory(tmp_path):
    first = ProgressStore(tmp_path / "progress")
    second = ProgressStore(tmp_path / "progress")
    first.set_status("a", "passed")
    second.set_status("b", "passed")
    second.set_status("a", "failed")
    assert [first.get_status(name) for name in "abc"] == ["failed", "passed", "not attempted"]


def test_read_only_or_corrupt_files_raise_no_error(tmp_path, monkeypatch):
    def raise_permission_error(_):
        raise PermissionError

    (tmp_path / "a").write_text("failed")
    (tmp_path / "b").write_bytes(b"\xff")
    monkeypatch.setattr(progress_store, "atomic_write", raise_permission_error)
    store = ProgressStore(tmp_path)
    store.set_status("a", "passed")
    assert [store.get_status(name) for name in "ab"] == ["passed", "not attempted"]
