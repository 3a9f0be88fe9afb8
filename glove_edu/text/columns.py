"""Selecting columns of CSV, TSV or JSON Lines, by header name or by index."""

from collections.abc import Iterator, Sequence
from itertools import chain, islice
from pathlib import Path
from typing import Any, NamedTuple

from glove_edu.support.errors import MessageParts, ParameterError
from glove_edu.support.files import get_content_suffix
from glove_edu.support.validation import check_integer
from glove_edu.text.delimited import (
    DELIMITERS,
    SINGLE_COLUMN_DELIMITER,
    Rows,
    detect_dialect,
    parse_header,
    read_rows,
)
from glove_edu.text.json_lines import JSON_LINES_SUFFIXES, read_json_fields, starts_with_json_object
from glove_edu.text.line_errors import create_line_error

TABLE_SUFFIXES = (".csv", ".tsv", *JSON_LINES_SUFFIXES)
HEADER_SEARCH_LINES = 30  # the header is among this many first lines, below any title

Column = str | int  # a name in the header, or a 0-based index in a table without a header


class _TableLayout(NamedTuple):
    """How to parse a delimited table, and which of its columns to select."""

    header_line_number: int  # 0 if the table has no header
    delimiter: str
    column_count: int
    selected_indices: list[int]


def read_columns(
    path: Path, lines: Iterator[str], columns: Sequence[Any], remedy: MessageParts
) -> Rows:
    """Yield the line number and the selected cells of each non-blank row of a table.

    Parameters
    ----------
    path : Path
        The table's file, for its suffix and for error messages.
    lines : iterator of str
        All the lines of the file.
    columns : sequence of str, or sequence of int
        Case-insensitive names in the header, or 0-based indices if the table has no header.
    remedy : tuple of str or Argument
        The end of the error message if no header contains ``columns``.

    Raises
    ------
    ParameterError
        If the table lacks one of ``columns``, or a row is malformed.
    """
    first_lines = list(islice(lines, HEADER_SEARCH_LINES))
    has_json_suffix = get_content_suffix(path) in JSON_LINES_SUFFIXES
    if has_json_suffix or starts_with_json_object("".join(first_lines)):
        yield from read_json_fields(path, chain(first_lines, lines), list(map(str, columns)))
        return
    if all(isinstance(column, str) for column in columns):
        layout = _detect_header_layout(path, first_lines, columns, remedy)
    else:
        layout = _detect_headerless_layout(path, first_lines, columns)
    body_lines = chain(first_lines[layout.header_line_number :], lines)
    yield from _select_cells(path, body_lines, layout)


def _select_cells(path: Path, body_lines: Iterator[str], layout: _TableLayout) -> Rows:
    """Yield the line number and the selected cells of each row in ``body_lines``.

    Raises ParameterError if a row lacks a selected cell, or has text beyond the last column.
    """
    header_line_number, delimiter, column_count, indices = layout
    rows = read_rows(path, body_lines, delimiter, column_count, header_line_number + 1)
    for line_number, cells in rows:
        if len(cells) <= max(indices) or any(map(str.strip, cells[column_count:])):
            raise create_line_error(
                path,
                line_number,
                f"{len(cells)} cells, but the first row has {column_count}. Complete the row, "
                f"and put double quotes around text that contains {delimiter!r}.",
            )
        yield line_number, [cells[index] for index in indices]


def _detect_headerless_layout(
    path: Path, first_lines: list[str], indices: Sequence[Any]
) -> _TableLayout:
    """Return the layout of a table without a header, after validating the column ``indices``."""
    delimiter, column_count = detect_dialect(first_lines)
    try:
        for index in indices:
            check_integer("a column index", index, 0, column_count - 1)
    except ValueError as error:
        raise ParameterError(
            path, f": row 1 has {column_count} cell(s), so ", *error.args
        ) from None
    return _TableLayout(0, delimiter, column_count, list(indices))


def _detect_header_layout(
    path: Path, first_lines: list[str], columns: Sequence[str], remedy: MessageParts
) -> _TableLayout:
    """Return the layout given by the first of ``first_lines`` that names all ``columns``.

    Raises ParameterError if a name is ambiguous, or, ending in ``remedy``, if no line qualifies.
    """
    names = [column.strip().casefold() for column in columns]
    for line_number, line in enumerate(first_lines, 1):
        for delimiter in DELIMITERS:
            header = parse_header(line, delimiter)
            if not set(names) <= set(header) or _is_title(header, first_lines[line_number:]):
                continue
            indices = [_find_column_index(header, name, path, line_number) for name in names]
            row_delimiter = delimiter if len(header) > 1 else SINGLE_COLUMN_DELIMITER
            return _TableLayout(line_number, row_delimiter, len(header), indices)

    first_line = "".join(first_lines).strip().partition("\n")[0]
    if not first_line:
        raise ParameterError(path, " is empty.")
    raise ParameterError(
        path, f" has no header with {columns}: it starts {first_line[:120]!r}. ", *remedy
    )


def _find_column_index(header: list[str], name: str, path: Path, line_number: int) -> int:
    """Return the index of ``name`` in ``header``, or raise ParameterError if it is duplicated."""
    if header.count(name) > 1:
        raise create_line_error(path, line_number, f"two columns are named {name!r}. Rename one.")
    return header.index(name)


def _is_title(cells: list[str], following_lines: list[str]) -> bool:
    """Return whether ``cells`` is a title, such as "Text", above a header such as "id,text"."""
    if any(cells[1:]):
        return False
    non_blank_lines = filter(str.strip, following_lines)
    header_line = next(non_blank_lines, "")
    first_row = next(non_blank_lines, "")
    delimiter, column_count = detect_dialect([header_line])
    if column_count == 1 or delimiter + " " in header_line:  # a sentence, not a header
        return False
    is_row_complete = first_row.count(delimiter) + 1 >= column_count
    return is_row_complete and cells[0] in parse_header(header_line, delimiter)
