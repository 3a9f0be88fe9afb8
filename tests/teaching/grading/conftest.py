import tempfile
from pathlib import Path

import pytest

from glove_edu.cli import main
from glove_edu.teaching.grading.downloads import open_download
from glove_edu.teaching.grading.gradebook import verify_sandbox
from glove_edu.teaching.grading.grades import Settings, grade_submission
from glove_edu.teaching.grading.rubric import build_rubric
from glove_edu.teaching.grading.sandbox import Sandbox
from tests.environment import require_dependency
from tests.teaching.grading.support import CHECKS_SOURCE, build_notebook, write_files


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """Mark the tests that start a worker process as slow."""
    for item in items:
        if "has_sandbox" in getattr(item, "fixturenames", ()):
            item.add_marker("slow")


@pytest.fixture(scope="session")
def has_sandbox():
    try:
        verify_sandbox(Sandbox())
    except OSError:
        return False
    return True


@pytest.fixture
def sandbox(has_sandbox):
    """The sandbox itself. A test that requests it is skipped on a machine without one."""
    require_dependency(has_sandbox, "bubblewrap")
    return Sandbox()


@pytest.fixture
def checks_path(tmp_path):
    return write_files(tmp_path, {"checks.py": CHECKS_SOURCE}) / "checks.py"


@pytest.fixture
def grade_files(tmp_path, checks_path, has_sandbox):
    """Grade one student's files in this process, in the sandbox if there is one."""

    def grade_files(files, lessons=(), checks=None, sandbox=None, **settings):
        if checks:
            checks_path.write_text(checks, "utf-8")
        download = Path(tempfile.mkdtemp(dir=tmp_path))
        write_files(download / "Ada_1_assignsubmission_file", files)
        rubric = build_rubric(lessons, checks_path if checks or not lessons else None)
        with open_download(download) as [submission]:
            sandbox = sandbox or Sandbox(enabled=has_sandbox)
            return grade_submission(submission, Settings(rubric, sandbox, **settings))

    return grade_files


@pytest.fixture
def grade_cells(grade_files):
    """Grade one notebook, given as its code cells."""
    return lambda cells, **options: grade_files({"a.ipynb": build_notebook(*cells)}, **options)


@pytest.fixture
def grade_arguments(has_sandbox):
    return ["grade", "-o", "grades.csv", *([] if has_sandbox else ["--no-sandbox"])]


@pytest.fixture
def run_grade(tmp_path, monkeypatch, checks_path, grade_arguments):
    """Run ``glove-edu grade -o grades.csv`` in tmp_path, and return its exit status."""
    monkeypatch.chdir(tmp_path)
    return lambda arguments: main([*grade_arguments, *arguments.split()])
