"""The finished grades of a run, on disk, so that an interrupted run can resume."""

import hashlib
import json
import os
from contextlib import suppress
from dataclasses import asdict
from pathlib import Path

import glove_edu
from glove_edu.course.exercises import Feedback
from glove_edu.teaching.grading.grades import Grade, Settings
from glove_edu.teaching.grading.layouts import Submission, list_files


class Checkpoint:
    """A JSON Lines file of grades, keyed by a digest of all that determines a grade.

    Parameters
    ----------
    path : Path
    settings : Settings
        Grades that were stored under other settings, or by other code, are not reused.
    """

    def __init__(self, path: Path, settings: Settings) -> None:
        self.path = path
        rubric = settings.rubric
        inputs = {str(name): path for name, path in settings.included_files.items()}
        inputs |= {str(path): path for path in Path(glove_edu.__file__).parent.rglob("*.py")}
        if rubric.checks_path:
            inputs[str(rubric.checks_path)] = rubric.checks_path
        parameters = (rubric.points, settings.timeout, settings.sandbox.memory_bytes)
        self._settings_digest = _compute_digest(repr(parameters), inputs)
        self._grades: dict[str, Grade] = {}
        for line in path.read_bytes().splitlines() if path.is_file() else []:
            with suppress(ValueError):  # a crash can truncate the last line
                key, fields = json.loads(line)
                feedback = [Feedback(**item) for item in fields.pop("feedback")]
                self._grades[key] = Grade(feedback, **fields)

    def compute_key(self, submission: Submission) -> str:
        """Return the key of a submission's grade, which changes with any of its files."""
        files = {
            str(upload.origin / path.relative_to(upload.path)): path
            for upload in submission.uploads
            for path in list_files(upload.path)
        }
        return _compute_digest(f"{self._settings_digest} {submission.student}", files)

    def get_grade(self, key: str) -> Grade | None:
        """Return the grade that an earlier run stored under ``key``, if any."""
        return self._grades.get(key)

    def add_grade(self, key: str, grade: Grade) -> None:
        """Append a grade. A failure to write is ignored, because the run can finish without it."""
        with suppress(OSError), self.path.open("a", encoding="ascii") as file:
            file.write("\n" + json.dumps([key, asdict(grade)]))
            file.flush()
            os.fsync(file.fileno())


def _compute_digest(prefix: str, files: dict[str, Path]) -> str:
    """Return the SHA-256 digest of ``prefix`` and of the names and contents of ``files``."""
    digest = hashlib.sha256(ascii(prefix).encode())
    for name, path in sorted(files.items()):
        digest.update(ascii(name).encode())
        if path.is_file() and os.access(path, os.R_OK):  # grading reports an unreadable file
            with path.open("rb") as file:
                digest.update(hashlib.file_digest(file, "sha256").digest())
    return digest.hexdigest()
