"""Opening a class's download, and detecting the lesson that it answers."""

import tempfile
import warnings
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from glove_edu.course.registry import list_exercises
from glove_edu.course.sources import list_lesson_numbers
from glove_edu.teaching.grading.archives import (
    ArchiveError,
    ExtractionBudget,
    FilenameEncodingError,
    extract_archive,
    is_zip,
)
from glove_edu.teaching.grading.errors import GraderError, format_names
from glove_edu.teaching.grading.layouts import (
    Submission,
    find_submissions,
    list_files,
    may_be_notebook,
)
from glove_edu.teaching.grading.submissions import read_submission

MAX_DOWNLOAD_MEGABYTES = 2000


@contextmanager
def open_download(
    path: Path, layout: str = "auto", zip_encoding: str | None = None
) -> Iterator[list[Submission]]:
    """Yield the submissions in a directory, or in a zip that is extracted temporarily.

    Parameters
    ----------
    path : Path
    layout : str, default="auto"
        One of `filenames.LAYOUTS`.
    zip_encoding : str, optional
        The encoding of the zip's file names, if it is not UTF-8.
    """
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch_directory:
        root = path.resolve()
        if is_zip(path):
            root = Path(scratch_directory)
            _extract_download(path, root, zip_encoding or "utf-8")
        elif not path.is_dir():
            raise ValueError(
                f"{path} is not a directory or a zip. Pass the one with the notebooks."
            )
        submissions, unassigned_paths = find_submissions(root, layout)
        uploads = (upload for submission in submissions for upload in submission.uploads)
        files = (file for upload in uploads for file in list_files(upload.path))
        if not any(may_be_notebook(file) or is_zip(file) for file in files):
            raise ValueError(
                f"There are no .ipynb files in {path}. Pass the directory or zip that holds them."
            )
        if unassigned_paths:
            names = format_names(path.as_posix() for path in unassigned_paths)
            warnings.warn(
                f"These files belong to no student, so they are not graded: {names}. A notebook "
                "can read one only if you pass it as --include.",
                stacklevel=3,
            )
        yield submissions


def _extract_download(path: Path, output_directory: Path, encoding: str) -> None:
    """Extract the class's zip at ``path``, or raise ValueError with the cause and the remedy."""
    try:
        extract_archive(path, output_directory, ExtractionBudget(MAX_DOWNLOAD_MEGABYTES), encoding)
    except FilenameEncodingError as error:
        raise ValueError(f"{path} {error}.") from None
    except ArchiveError as error:
        raise ValueError(
            f"{path} {error}. Download it again, or unzip it yourself and pass the directory."
        ) from None


def detect_lesson(submissions: list[Submission], zip_encoding: str | None = None) -> str:
    """Return the lesson that the most students answer.

    Raises
    ------
    ValueError
        If there is a tie, or if a majority of the students also answers another lesson.
    """
    votes: Counter[str] = Counter()
    for submission in submissions:
        with suppress(GraderError, OSError):  # grading reports these
            votes.update(_find_answered_lessons(submission, zip_encoding))
    threshold = min(max(votes.values(), default=0), len(submissions) // 2 + 1)
    candidates = sorted(lesson for lesson, count in votes.items() if count >= threshold)
    if len(candidates) != 1:
        details = f" (found {', '.join(candidates)})" if candidates else ""
        raise ValueError(
            f"Cannot tell which lesson to grade{details}. Pass --lesson once for each lesson, or "
            "pass your own checks as --checks."
        )
    return candidates[0]


def _find_answered_lessons(submission: Submission, zip_encoding: str | None) -> set[str]:
    """Return, for each submitted notebook, the lesson whose exercises it mentions most."""
    exercise_names = {lesson: list_exercises(lesson) for lesson in list_lesson_numbers()}
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch_directory:
        notebooks = read_submission(submission, Path(scratch_directory), zip_encoding).notebooks
    best_matches = [
        max((notebook.count_mentions(names), lesson) for lesson, names in exercise_names.items())
        for notebook in notebooks
    ]
    return {lesson for mention_count, lesson in best_matches if mention_count}
