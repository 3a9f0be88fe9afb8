"""Errors that refer to a line of a file, with the path as a separate message part."""

from pathlib import Path

from glove_edu.support.errors import Argument, ParameterError
from glove_edu.support.validation import check_word_length


def create_line_error(path: Path, line_number: int, *parts: str | Argument) -> ParameterError:
    """Return an error whose message is "PATH, line N: " followed by ``parts``."""
    return ParameterError(path, f", line {line_number}: ", *parts)


def check_word_length_at_line(text: str, path: Path, line_number: int) -> None:
    """Apply `check_word_length` to ``text``, which starts at ``line_number`` of ``path``."""
    try:
        check_word_length(text, f"line {line_number}")
    except ValueError as error:
        raise ParameterError(path, ", ", *error.args) from None
