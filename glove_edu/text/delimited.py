"""Parsing delimited text (CSV and TSV) into rows of cells."""

import csv
import re
from collections.abc import Iterable, Iterator
from itertools import chain, tee
from pathlib import Path

from glove_edu.support.files import get_content_suffix
from glove_edu.support.validation import MAX_RECORD_LENGTH
from glove_edu.text.line_errors import create_line_error

DELIMITERS = "\t;,"
SINGLE_COLUMN_DELIMITER = "\x1f"  # not used in text, so commas and tabs stay inside the one cell
_QUOTED_CELL = re.compile(r'(?<![^\s;,])"[^"]*(?:""[^"]*)*"(?![^\s;,])')

Rows = Iterator[tuple[int, list[str]]]  # each row's 1-based line number and its cells


def mask_quoted_cells(text: str) -> list[str]:
    r"""Replace each quoted cell of ``text`` by "_", and return one string for each row.

    Every delimiter in the result separates two cells.

    >>> mask_quoted_cells('1,"ice,\nsnow"\n2,steam')
    ['1,_', '2,steam']
    """
    return _QUOTED_CELL.sub("_", text).split("\n")


def detect_dialect(lines: list[str]) -> tuple[str, int]:
    """Return the delimiter that occurs in the most rows, and the first row's number of cells."""
    rows = mask_quoted_cells("".join(lines))
    delimiter = max(DELIMITERS, key=lambda candidate: sum(candidate in row for row in rows))
    first_row = next(filter(str.strip, rows), "")
    return delimiter, first_row.count(delimiter) + 1


def parse_header(line: str, delimiter: str) -> list[str]:
    """Return the stripped, case-folded cells of ``line``, or [] if its quoting is invalid."""
    cells, _ = _parse_first_row([line], delimiter)
    return [cell.strip().casefold() for cell in cells]


def read_rows(
    path: Path, lines: Iterator[str], delimiter: str, column_count: int, first_line_number: int
) -> Rows:
    """Yield the line number and the cells of each non-blank row.

    CSV quoting must be valid. In TSV, pandas quotes cells but most programs do not, so a row that
    does not parse as quoted is split at its tabs, with quotes as ordinary characters.

    Parameters
    ----------
    path : Path
        The table's file, for error messages. A ".csv" suffix disables the TSV fallback.
    lines : iterator of str
        The lines below the header.
    delimiter : str
    column_count : int
        The expected number of cells. A TSV row that parses to another number takes the fallback.
    first_line_number : int
        The line number in the file of the first of ``lines``.
    """
    is_tsv = get_content_suffix(path) != ".csv" and delimiter in ("\t", SINGLE_COLUMN_DELIMITER)
    line_number = first_line_number
    has_multiline_cells = False
    while line := next(lines, ""):
        lookahead = lines
        if is_tsv:  # the fallback needs the lines that an unclosed quote consumes
            lines, lookahead = tee(lines)
        cells, line_count = _parse_first_row(chain([line], lookahead), delimiter)
        if is_tsv and (
            len(cells) != column_count
            or (not has_multiline_cells and _merges_complete_rows(line, cells))
        ):
            cells = line.rstrip("\n").split(delimiter)
            line_count = 1
        if line_count == 0:
            raise create_line_error(
                path,
                line_number,
                "invalid quoting. Close the quote at the end of its cell, "
                'and write "" for a quote inside a cell.',
            )
        if any(map(str.strip, cells)):
            yield line_number, cells
        if line_count > 1:
            lines = lookahead
            has_multiline_cells = True
        line_number += line_count


def _merges_complete_rows(first_line: str, cells: list[str]) -> bool:
    """Return whether a parsed TSV row spans several lines that are each a complete row.

    ``cells`` is the row that starts at ``first_line``. True means that two literal quotes on
    different lines were parsed as one quoted cell.
    """
    tab_count = len(cells) - 1
    later_lines = list(filter(None, "\t".join(cells).split("\n")[1:]))
    if tab_count == 0 or not later_lines:
        return False
    return all(line.count("\t") == tab_count for line in [first_line, *later_lines])


def _parse_first_row(lines: Iterable[str], delimiter: str) -> tuple[list[str], int]:
    """Return the first row's cells and its line count, or ([], 0) if its quoting is invalid."""
    reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=True, strict=True)
    previous_limit = csv.field_size_limit(MAX_RECORD_LENGTH)
    try:
        return next(reader), reader.line_num
    except csv.Error:
        return [], 0
    finally:
        csv.field_size_limit(previous_limit)  # the limit is global to the process
