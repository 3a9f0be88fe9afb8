"""Grading a whole class in parallel."""

import multiprocessing
import os
import signal
import tempfile
import threading
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor, as_completed
from contextlib import contextmanager, suppress
from multiprocessing.connection import Connection
from pathlib import Path

import psutil
from threadpoolctl import threadpool_limits

from glove_edu.support.progress import create_progress_bar
from glove_edu.teaching.grading.checkpoint import Checkpoint
from glove_edu.teaching.grading.client import start_worker
from glove_edu.teaching.grading.errors import GraderError
from glove_edu.teaching.grading.grades import Grade, Settings, grade_submission
from glove_edu.teaching.grading.layouts import Submission
from glove_edu.teaching.grading.processes import list_descendants, terminate_processes
from glove_edu.teaching.grading.sandbox import INSTALLATION_REMEDY, Sandbox


class Gradebook:
    """The grades of a class. Every grade is incomplete until `grade_submissions` reaches it.

    Attributes
    ----------
    submissions : list of Submission
    settings : Settings
    grades : list of Grade
        One for each submission.
    """

    def __init__(self, submissions: list[Submission], settings: Settings) -> None:
        self.submissions = submissions
        self.settings = settings
        self.rubric = settings.rubric
        self.grades = [Grade([], "Not graded: the run was interrupted.") for _ in submissions]

    def get_complete_grades(self) -> list[tuple[Submission, Grade]]:
        """Return the students who have a grade, with that grade."""
        pairs = zip(self.submissions, self.grades, strict=True)
        return [(submission, grade) for submission, grade in pairs if grade.is_complete]

    def grade_submissions(self, checkpoint_path: Path, job_count: int) -> None:
        """Fill in `grades`, with ``job_count`` students at a time.

        Each finished grade is appended to ``checkpoint_path``, and grades found there are reused.
        """
        checkpoint = Checkpoint(checkpoint_path, self.settings)
        keys = [checkpoint.compute_key(submission) for submission in self.submissions]
        with _start_checkers(job_count) as executor:
            indices = {}
            for index, submission in enumerate(self.submissions):
                if stored_grade := checkpoint.get_grade(keys[index]):
                    self.grades[index] = stored_grade
                else:
                    indices[executor.submit(grade_submission, submission, self.settings)] = index
            for future in create_progress_bar(as_completed(indices), "Grading", total=len(indices)):
                index = indices[future]
                if error := future.exception():
                    self.grades[index] = Grade([], f"Not graded: the grader failed with {error!r}.")
                else:
                    self.grades[index] = future.result()
                if self.grades[index].is_complete:
                    checkpoint.add_grade(keys[index], self.grades[index])


def verify_sandbox(sandbox: Sandbox) -> None:
    """Start a worker without any submission, or raise OSError with the cause and the remedy."""
    with tempfile.TemporaryDirectory() as scratch_directory:
        input_directory = Path(scratch_directory)
        input_directory.chmod(0o755)
        try:
            with start_worker(sandbox, input_directory, Path()):
                pass
        except GraderError as error:
            if sandbox.enabled:
                raise OSError(f"No sandbox is available. {error} {INSTALLATION_REMEDY}") from None
            raise OSError(error) from None


@contextmanager
def _start_checkers(job_count: int) -> Iterator[ProcessPoolExecutor]:
    """Yield a process pool that exits, with its workers, when this block or this process ends."""
    context = multiprocessing.get_context("spawn")
    shutdown_reader, shutdown_writer = context.Pipe(duplex=False)
    with (
        tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch_directory,
        shutdown_reader,
        ProcessPoolExecutor(
            job_count, context, _initialize_checker, (shutdown_reader, Path(scratch_directory))
        ) as executor,
        shutdown_writer,
    ):
        yield executor


def _initialize_checker(shutdown_reader: Connection, scratch_directory: Path) -> None:
    """Set up a checker process, which exits when ``shutdown_reader`` is closed at its other end."""
    signal.signal(signal.SIGINT, lambda *_: None)  # unlike SIG_IGN, this is not inherited
    os.umask(0o022)  # under root, a worker reads its input files as another user
    threadpool_limits(1)
    tempfile.tempdir = own_directory = tempfile.mkdtemp(dir=scratch_directory)

    def exit_on_shutdown() -> None:
        with suppress(EOFError, OSError):
            shutdown_reader.recv_bytes()
        terminate_processes(list_descendants(psutil.Process()), Path(own_directory))
        os._exit(0)

    threading.Thread(target=exit_on_shutdown, daemon=True).start()
