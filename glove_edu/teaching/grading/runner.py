"""Executing one notebook in a worker, and running the checks against it."""

import re
import time
from collections.abc import Mapping
from contextlib import chdir, nullcontext, redirect_stdout
from dataclasses import dataclass, field
from pathlib import Path
from types import ModuleType
from typing import Any

from glove_edu.course.exercises import BLANK_ANSWER_MESSAGE, Feedback, run_check
from glove_edu.course.registry import Check
from glove_edu.teaching.grading.client import WorkerClient, start_worker
from glove_edu.teaching.grading.errors import MAX_MESSAGE_LENGTH, GraderError, WorkerError
from glove_edu.teaching.grading.rubric import CUSTOM_MODULE_NAME, Rubric
from glove_edu.teaching.grading.sandbox import Sandbox
from glove_edu.teaching.grading.timeouts import (
    GRACE_PERIOD,
    TimeoutInterrupt,
    describe_timeout,
    interrupt_after,
)

NOTEBOOK_TIMEOUT_FACTOR = 20  # a notebook's timeout, in multiples of one cell's


@dataclass
class NotebookRun:
    """The state of grading one notebook, which survives restarts of its worker.

    Attributes
    ----------
    cells : dict of int to str
        The notebook's code, by cell number.
    checks : mapping of str to callable
        The checks to run, by exercise name.
    rubric : Rubric
    timeout : float
        Seconds for each cell and each check.
    input_directory : Path
        A copy of the submission's files.
    feedback : dict of str to Feedback
        The results so far.
    """

    cells: dict[int, str]
    checks: Mapping[str, Check]
    rubric: Rubric
    timeout: float
    input_directory: Path
    feedback: dict[str, Feedback] = field(default_factory=dict)
    _cell_errors: dict[int, str] = field(default_factory=dict)
    _fatal_cells: set[int] = field(default_factory=set)
    _slice: Any = None  # a slicing.Slice, computed by the first worker before it runs a cell

    def grade_notebook(self, sandbox: Sandbox, subdirectory: Path) -> None:
        """Fill in `feedback`. After a step that kills the worker, restart without that step."""
        notebook_timeout = NOTEBOOK_TIMEOUT_FACTOR * self.timeout
        deadline = time.monotonic() + notebook_timeout
        while len(self.feedback) < len(self.checks) and time.monotonic() < deadline:
            with start_worker(sandbox, self.input_directory, subdirectory) as client:
                self._slice = self._slice or self._slice_notebook(client)
                if self._run_cells(client, deadline):
                    with chdir(self.input_directory / subdirectory), redirect_stdout(None):
                        self._run_checks(client, deadline)
        message = f"The notebook exceeded its {notebook_timeout:g} seconds before this check."
        for name in self.checks:
            self.feedback.setdefault(name, Feedback(name, "failed", message))

    def get_notes(self) -> list[str]:
        """Return a sentence for each cell that was ignored or failed."""
        notes = [
            f"Cell {number} redefines {name} as the blank exercise; the earlier answer counted."
            for name, number in self._slice.ignored_definitions.items()
        ]
        return notes + [f"Cell {n} {error}." for n, error in sorted(self._cell_errors.items())]

    def _slice_notebook(self, client: WorkerClient) -> Any:
        """Return the `slicing.Slice` of this notebook, which the worker of ``client`` computes."""
        arguments = self.cells, list(self.checks), self.rubric.course_code
        try:
            return client.send_request("slice_notebook", *arguments)
        except (Exception, WorkerError) as error:
            raise GraderError(f"Cannot analyze the notebook's code: {error}.") from None

    def _run_cells(self, client: WorkerClient, deadline: float) -> bool:
        """Return whether the worker survived all of the selected cells."""
        for number, source in self._slice.cells.items():
            if number in self._fatal_cells:
                continue
            if time.monotonic() > deadline:
                return False
            client.process.set_timeout(self.timeout + GRACE_PERIOD, describe_timeout(self.timeout))
            try:
                if error := str(client.send_request("run_cell", source, self.timeout)):
                    self._cell_errors[number] = error[:MAX_MESSAGE_LENGTH]
            except (Exception, WorkerError) as failure:
                self._cell_errors[number] = f"{failure!s:.{MAX_MESSAGE_LENGTH}}, and was skipped"
                self._fatal_cells.add(number)
                return False
        return True

    def _run_checks(self, client: WorkerClient, deadline: float) -> None:
        """Run the checks that lack feedback, until the worker fails or ``deadline`` passes."""
        for name in [name for name in self.checks if name not in self.feedback]:
            if client.process.failure or time.monotonic() > deadline:
                return
            feedback = self._run_check_with_timeout(client, name)
            if feedback.status == "not attempted":
                feedback = self._find_failed_definition(name) or feedback
            feedback.message = str(feedback.message)[:MAX_MESSAGE_LENGTH]
            self.feedback[name] = feedback

    def _run_check_with_timeout(self, client: WorkerClient, name: str) -> Feedback:
        """Return the feedback for the exercise ``name``. A timeout or a crash is a failure."""
        client.process.set_timeout(self.timeout, describe_timeout(self.timeout))
        try:
            with interrupt_after(self.timeout + GRACE_PERIOD):  # if the check itself hangs
                feedback = self._check_answer(client, name)
        except GraderError:
            raise
        except (WorkerError, TimeoutInterrupt):
            client.process.failure = client.process.failure or describe_timeout(self.timeout)
        except BaseException as error:  # such as SystemExit in a check
            feedback = Feedback(
                name, "failed", f"Your answer raised {type(error).__name__}: {error}"
            )
        if client.process.failure:  # even if a bare except in the check hid it
            return Feedback(name, "failed", f"Your answer {client.process.failure}.")
        return feedback

    def _check_answer(self, client: WorkerClient, name: str) -> Feedback:
        """Fetch the answer to the exercise ``name`` from the worker, and run its check."""
        if not client.send_request("is_defined", name):
            return Feedback(name, "not attempted", f"Running the notebook does not define {name}.")
        answer = client.send_request("get_answer", name)

        function = self.checks[name]

        def call_check(answer: Any) -> str | None:
            is_custom = function.__module__ == CUSTOM_MODULE_NAME  # the course's share no state
            with client.share_state(self.input_directory) if is_custom else nullcontext():
                try:
                    return function(answer)
                except Exception as error:
                    if _is_fault_of_check(error):
                        raise GraderError(
                            f"The check {name} raised {type(error).__name__}: {error}."
                        ) from None
                    raise

        feedback = run_check(
            name, call_check, answer, lambda: name in self._slice.unchanged_answers
        )
        if feedback.message == BLANK_ANSWER_MESSAGE:  # it addresses a learner in a notebook
            feedback.message = "The answer is blank: it still has the ... that it came with."
        return feedback

    def _find_failed_definition(self, name: str) -> Feedback | None:
        """Return a failure if a cell that defines ``name`` raised an error or did not parse."""
        definition = re.compile(rf"^\s*(def\s+{name}\b|class\s+{name}\b|{name}\s*=)", re.MULTILINE)
        for number, error in sorted(self._cell_errors.items(), reverse=True):
            if definition.search(self.cells[number]):
                return Feedback(name, "failed", f"Cell {number}, which defines {name}, {error}.")
        return None


def _is_fault_of_check(error: Exception) -> bool:
    """Return whether no value that an answer returns could have caused ``error``."""
    if hasattr(error, "is_remote"):
        return False
    if isinstance(error, AttributeError):
        return type(error.obj) is ModuleType
    if isinstance(error, OSError):  # a relative path is one of the student's files
        return error.filename is None or Path(str(error.filename)).is_absolute()
    return isinstance(error, NameError | ImportError)
