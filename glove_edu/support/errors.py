"""Errors that name parameters as data, so that each interface can spell them in its own syntax."""

from collections.abc import Callable
from typing import Any, NamedTuple


class Argument(NamedTuple):
    """A keyword argument that an error message mentions or recommends."""

    parameter: str
    value: Any

    def __str__(self) -> str:
        return f"{self.parameter}={getattr(self.value, '__qualname__', None) or repr(self.value)}"


MessageParts = tuple[str | Argument, ...]  # a fragment of a ParameterError's message


class ParameterError(ValueError):
    """A ValueError whose positional arguments are the parts of its message.

    A part is a string, a path or an `Argument`. The command line formats an `Argument` as a flag,
    and the upload widget formats a path as the name of the uploaded file.

    Examples
    --------
    >>> print(ParameterError("Cannot decode. Set ", Argument("encoding", "cp1252"), "."))
    Cannot decode. Set encoding='cp1252'.
    """

    def format_message(self, format_part: Callable[[Any], str] = str) -> str:
        """Return the message, with each part converted to text by ``format_part``."""
        return "".join(map(format_part, self.args))

    def __str__(self) -> str:
        return self.format_message()
