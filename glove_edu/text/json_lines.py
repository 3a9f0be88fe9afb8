"""Reading fields from JSON Lines, which has one JSON object on each line."""

import json
import re
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any

from glove_edu.text.line_errors import create_line_error

JSON_LINES_SUFFIXES = (".jsonl", ".ndjson")
_FIRST_JSON_KEY = re.compile(r'\s*(\[\s*)?\{\s*"[^"\n]*"\s*:')


def starts_with_json_object(text: str) -> bool:
    """Return whether ``text`` starts like a JSON object, or like an array of objects."""
    return _FIRST_JSON_KEY.match(text) is not None


def parse_json_object(line: str) -> dict[str, Any] | None:
    """Return the JSON object on ``line``, or None for invalid JSON or any other JSON value."""
    try:
        value = json.loads(line)
    except (ValueError, RecursionError):
        return None
    return value if isinstance(value, dict) else None


def read_json_fields(
    path: Path, lines: Iterable[str], field_names: Sequence[str]
) -> Iterator[tuple[int, list[str]]]:
    """Yield the line number and the values of ``field_names`` for each non-blank line.

    Raises
    ------
    ParameterError
        If a line is not one JSON object, or a field is missing or not a scalar. ``path`` is used
        only in the message.
    """
    for line_number, line in enumerate(lines, 1):
        if not line.strip():
            continue
        record = parse_json_object(line)
        if record is None:
            raise create_line_error(
                path,
                line_number,
                f"expected one complete JSON object; got {line.strip()[:60]!r}. "
                'Write one on each line, as in {"text": "Ice is cold."}.',
            )
        cells = [_get_field_text(record, name.strip(), path, line_number) for name in field_names]
        yield line_number, cells


def _get_field_text(record: dict[str, Any], name: str, path: Path, line_number: int) -> str:
    """Return the field ``name`` of ``record`` as a string; null becomes "".

    A key that equals ``name`` takes precedence over a unique case-insensitive match. ``path`` and
    ``line_number`` are used only in error messages.
    """
    if name in record:
        keys = [name]
    else:
        keys = [key for key in record if key.casefold() == name.casefold()]
    if len(keys) != 1:
        raise create_line_error(
            path, line_number, f"no field {name!r}. Add it, or select one of {list(record)!r:.200}."
        )
    value = record[keys[0]]
    if isinstance(value, list | dict):
        raise create_line_error(
            path,
            line_number,
            f"field {name!r} must be a string; got {value!r:.60}. Select another field.",
        )
    return "" if value is None else str(value)
