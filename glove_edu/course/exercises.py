"""Running a check on a learner's answer, and converting the outcome to feedback."""

import traceback
import warnings
from collections.abc import Callable
from dataclasses import dataclass
from html import escape
from types import FunctionType
from typing import Any

import numpy as np

from glove_edu.course.progress_store import open_progress_store
from glove_edu.course.registry import Check, find_check, list_exercises
from glove_edu.course.starters import has_placeholder, is_blank, is_starter
from glove_edu.support.tables import Table

BLANK_ANSWER_MESSAGE = "Replace the ... above with your answer, then run both cells again."
PLACEHOLDER_MESSAGE = "A ... is left, here or in an earlier function that this one calls."
_STATUS_STYLES = {  # heading and color
    "passed": ("✓ Correct", "#009E73"),
    "failed": ("✗ Not yet", "#D55E00"),
    "not attempted": ("○ Waiting for you", "#888888"),
}
_progress_store = open_progress_store()  # at import, before a cell changes the working directory


class Mistake(Exception):
    """Raised by a check, with a sentence that names the likely mistake."""


class NotAttempted(Exception):
    """Raised when an answer is still blank."""


@dataclass(repr=False)
class Feedback:
    """The outcome of one check, displayed as text or HTML.

    Attributes
    ----------
    name : str
        The exercise's name.
    status : {"passed", "failed", "not attempted"}
    message : str
    """

    name: str
    status: str
    message: str

    def __repr__(self) -> str:
        heading, _ = _STATUS_STYLES[self.status]
        return f"{heading} ({self.name}). {self.message}"

    def _repr_html_(self) -> str:
        heading, color = _STATUS_STYLES[self.status]
        return (
            f'<div class="tex2jax_ignore mathjax_ignore" style="border-left:4px solid {color};'
            f'padding:.4em .8em"><b>{heading}.</b> {escape(self.message)}</div>'
        )


def attempt(function: Any, *args: Any, **kwargs: Any) -> Any:
    """Call a learner's ``function`` from a check, and return its result.

    Raises
    ------
    Mistake
        If ``function`` is not callable, or returns None.
    NotAttempted
        If it returns the placeholder ``...``.
    """
    if not callable(function):
        raise Mistake("This exercise asks for a function. Pass it by name, without calling it.")
    result = function(*args, **kwargs)
    if is_blank(result):
        raise NotAttempted
    if result is None:
        raise Mistake("Your function returns nothing. Does it end with a return statement?")
    return result


def is_close(result: Any, expected: Any) -> bool:
    """Return whether ``result`` has the shape of ``expected`` and, up to rounding, its values."""
    return np.shape(result) == np.shape(expected) and np.allclose(result, expected)


def check(name: str, answer: Any) -> Feedback:
    """Check an answer, and record the status as the learner's progress.

    Parameters
    ----------
    name : str
        The exercise's name.
    answer : object
        A function or a value. An exception that it raises becomes feedback.

    Returns
    -------
    Feedback
    """
    feedback = evaluate_answer(name, answer)
    _progress_store.set_status(name, feedback.status)
    return feedback


def evaluate_answer(name: str, answer: Any) -> Feedback:
    """Return the feedback of `check`, without recording progress."""
    function, lesson = find_check(name)

    def is_unchanged() -> bool:
        return lesson is not None and is_starter(lesson, name, answer)

    return run_check(name, function, answer, is_unchanged)


def run_check(
    name: str, function: Check, answer: Any, is_unchanged: Callable[[], bool]
) -> Feedback:
    """Call a check on an answer, and convert the outcome to feedback.

    Parameters
    ----------
    name : str
        The exercise's name.
    function : callable
        The check.
    answer : object
    is_unchanged : callable
        Returns whether the answer is still the starter code. In a debugging exercise, the mistake
        is the lesson's own until the learner changes that code.
    """
    try:
        if is_blank(answer):
            raise NotAttempted
        with warnings.catch_warnings(action="ignore"):  # such as log(0), which the check explains
            return Feedback(name, "passed", function(answer) or "")
    except NotAttempted as error:
        return Feedback(name, "not attempted", str(error) or BLANK_ANSWER_MESSAGE)
    except Mistake as mistake:
        return Feedback(name, "not attempted" if is_unchanged() else "failed", str(mistake))
    except Exception as error:
        return _describe_error(name, error, answer)


def _describe_error(name: str, error: Exception, answer: Any) -> Feedback:
    """Return the feedback for an unexpected ``error`` in the check of the exercise ``name``."""
    # The grader's proxies set these two attributes, since the answer is in another process.
    if getattr(error, "has_placeholder", False) or has_placeholder(answer):
        return Feedback(name, "not attempted", PLACEHOLDER_MESSAGE)
    line = getattr(error, "source_line", "") or find_error_line(error, answer)
    location = f". The line was: {line}" if line else ""
    message = f"Trying your answer raised {type(error).__name__}: {error}{location}"
    return Feedback(name, "failed", message)


def find_error_line(error: BaseException, answer: Any) -> str:
    """Return the last line of the answer's file or cell in the traceback, or an empty string."""
    filename = answer.__code__.co_filename if type(answer) is FunctionType else None
    frames = traceback.extract_tb(error.__traceback__)
    lines = [frame.line or "" for frame in frames if frame.filename == filename]
    return lines[-1] if lines else ""


def progress(lesson: str) -> Table:
    """Return the status of the last attempt at each exercise of a lesson, such as "02"."""
    rows = [(name, _progress_store.get_status(name)) for name in list_exercises(lesson)]
    passed_count = sum(status == "passed" for _, status in rows)
    caption = f"Lesson {lesson}: {passed_count} of {len(rows)} passed"
    return Table(["exercise", "status"], rows, caption)
