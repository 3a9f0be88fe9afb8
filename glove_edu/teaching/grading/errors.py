"""Exceptions that end a check, and helpers for the text of notes and error messages."""

from collections.abc import Iterable

MAX_MESSAGE_LENGTH = 500  # characters; a submission controls the length of its exception messages
_MAX_LISTED_NAMES = 10


class GraderError(BaseException):
    """A fault of the grader or of a check. The student gets no grade, rather than a zero.

    It derives from BaseException, so that ``except Exception`` in a check does not catch it.
    """


class WorkerError(BaseException):
    """The submission's process crashed or exceeded a limit. The message is a verb phrase."""


def format_names(names: Iterable[str]) -> str:
    """Quote and join the first ten names.

    >>> format_names(["a", "b"])
    "'a', 'b'"
    """
    quoted = [repr(name) for name in names]
    omitted_count = len(quoted) - _MAX_LISTED_NAMES
    text = ", ".join(quoted[:_MAX_LISTED_NAMES])
    return f"{text} and {omitted_count} more" if omitted_count > 0 else text
