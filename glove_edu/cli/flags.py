"""Formats the keyword arguments in the library's error messages as command-line flags."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial

from glove_edu.support.errors import Argument, ParameterError

# Parameters whose flag is their name with hyphens, followed by the value.
_VALUE_PARAMETERS = {
    "column",
    "document",
    "errors",
    "format",
    "limit",
    "max_words",
    "member",
    "min_count",
}


def format_as_flag(part: object, encoding_flag: str = "--encoding") -> str:
    """Format one part of a ParameterError's message for the command line.

    Parameters
    ----------
    part : str, Path or Argument
        An `Argument` becomes its flag, if it has one. Anything else is converted with ``str``.
    encoding_flag : str
        The flag for the parameter ``encoding``, which depends on the file that is being read.

    Examples
    --------
    >>> format_as_flag(Argument("min_count", 1)), format_as_flag(Argument("column", 0))
    ('--min-count 1', '--column-index 0')
    """
    match part:
        case Argument("tokenizer", tokenizer) if tokenizer is str.split:
            return "--pretokenized"
        case Argument("skip_bad_rows", True):
            return "--skip-bad-rows"
        case Argument("encoding", encoding):
            return f"{encoding_flag} {encoding}"
        case Argument("column", int(index)):
            return f"--column-index {index}"
        case Argument("columns", [*columns]):
            has_indices = all(isinstance(column, int) for column in columns)
            flag = "--column-indices" if has_indices else "--columns"
            return " ".join([flag, *map(str, columns)])
        case Argument(parameter, value) if parameter in _VALUE_PARAMETERS:
            return f"--{parameter.replace('_', '-')} {value}"
    return str(part)


@contextmanager
def format_errors_with_flags(encoding_flag: str = "--encoding") -> Iterator[None]:
    """Reraise a ParameterError as a ValueError whose message is formatted by `format_as_flag`."""
    try:
        yield
    except ParameterError as error:
        message = error.format_message(partial(format_as_flag, encoding_flag=encoding_flag))
        raise ValueError(message) from None
