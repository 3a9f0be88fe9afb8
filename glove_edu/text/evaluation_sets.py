"""Reading analogy questions and word similarity ratings."""

import re
from collections.abc import Iterator, Sequence
from itertools import takewhile
from pathlib import Path

from glove_edu.support.errors import Argument, MessageParts, ParameterError
from glove_edu.support.files import PathLike, open_text, read_lines
from glove_edu.text.columns import HEADER_SEARCH_LINES, Column, read_columns
from glove_edu.text.delimited import detect_dialect, parse_header
from glove_edu.text.line_errors import check_word_length_at_line, create_line_error

_COMMENT_OR_EMPTY_ROW = re.compile(r'[\s"]*#|[\s,;"]*$')
_REPEATED_DELIMITER = re.compile(r"([\t;,]).*\1")
_STANDARD_COLUMN_PATTERNS = (
    "word[ _]?1",
    "word[ _]?2",
    r"score|rating|sim(ilarity|lex999)?|mean|human \(mean\)",
)
_NUMBER = re.compile(r"\s*[-+]?(\d+([.,]\d*)?|[.,]\d+)([eE][-+]?\d\d?)?\s*")
# A valid or invalid rating ("7", "#DIV/0!", "about 7.3", "n/a"), as opposed to a column name.
_RATING_LIKE = re.compile(r"[\W\d]|.*\d[.,]\d|(n/?an?|inf\w*|null|none)$")
_LINE_REMEDY: MessageParts = ("Correct the line, or comment it out with #.",)
_COLUMNS_REMEDY: MessageParts = (
    "Select the columns by their headers, as in ",
    Argument("columns", ["a", "b", "score"]),
    ", or if there is no header, by their 0-based indices, as in ",
    Argument("columns", [0, 1, 2]),
    ".",
)


def read_analogy_questions(
    path: PathLike, encoding: str | None = None
) -> dict[str, list[list[str]]]:
    """Read analogy questions in Mikolov's format.

    Parameters
    ----------
    path : str or Path
        A file in which ": name" starts a section, "#" starts a comment, and every other line has
        four words.
    encoding : str, optional
        UTF-8 by default.

    Returns
    -------
    dict of str to list of list of str
        The questions of each section. Those before the first section are under "questions".

    Raises
    ------
    ValueError
        If a line is malformed, or the file has no questions.
    """
    path = Path(path)
    sections: dict[str, list[list[str]]] = {}
    section_name = "questions"
    lines = map(str.strip, _read_uncommented_lines(path, encoding))
    for line_number, line in enumerate(lines, 1):
        words = line.split()
        if line.startswith(":"):
            section_name = line[1:].strip()
        elif len(words) == 4:
            sections.setdefault(section_name, []).append(words)
        elif words:
            raise create_line_error(
                path,
                line_number,
                "expected four words, as in 'man king woman queen', or ': section'; "
                f"got {line[:60]!r}. ",
                *_LINE_REMEDY,
            )
    if not sections:
        raise ParameterError(path, " contains no questions. Write four words on each line.")
    return sections


def read_similarity_ratings(
    path: PathLike, encoding: str | None = None, columns: Sequence[Column] | None = None
) -> list[tuple[str, str, float]]:
    """Read word pairs and their human similarity ratings.

    Parameters
    ----------
    path : str or Path
        A table delimited by tabs, semicolons, commas or spaces. "#" starts a comment.
    encoding : str, optional
        UTF-8 by default.
    columns : sequence of 3 str, or sequence of 3 int, optional
        The header names or 0-based indices of the two words and the rating. By default they are
        found by standard names such as "word1", "word2" and "score"; without those, the table must
        have three columns, and any header is skipped.

    Returns
    -------
    list of (str, str, float)

    Raises
    ------
    ValueError
        If a row is malformed, the columns are ambiguous, or the file has no ratings.
    """
    path = Path(path)
    raw_lines = list(_read_uncommented_lines(path, encoding))
    lines = list(map(_convert_spaces_to_tabs, raw_lines))
    columns = columns or _find_standard_columns(lines[:HEADER_SEARCH_LINES])
    if not columns:
        header_line_count = _count_header_lines(raw_lines)
        lines[:header_line_count] = ["\n"] * header_line_count  # preserves the line numbers
        _, column_count = detect_dialect(lines[:HEADER_SEARCH_LINES])
        columns = range(column_count)
    rows = read_columns(path, iter(lines), columns, _COLUMNS_REMEDY)
    ratings = [_parse_rating_row(cells, path, line_number) for line_number, cells in rows]
    if not ratings:
        raise ParameterError(path, " contains no ratings in its third column. ", *_COLUMNS_REMEDY)
    return ratings


def _read_uncommented_lines(path: Path, encoding: str | None) -> Iterator[str]:
    """Yield every line of ``path``, with a blank line for each comment or row of empty cells."""
    with open_text(path, encoding) as file:
        for line_number, line in enumerate(read_lines(path, file), 1):
            check_word_length_at_line(line, path, line_number)
            yield "\n" if _COMMENT_OR_EMPTY_ROW.match(line) else line


def _convert_spaces_to_tabs(line: str) -> str:
    """Return ``line`` tab-delimited, unless a delimiter already splits it into 3 or more cells."""
    if _REPEATED_DELIMITER.search(line):
        return line
    return "\t".join(line.split()) + "\n"


def _find_standard_columns(lines: list[str]) -> list[str]:
    """Return the names of the two word columns and the rating column, or [] if there are none.

    They come from the first of ``lines`` that has exactly one standard name for each.
    """
    for line in lines:
        delimiter, _ = detect_dialect([line])
        header = parse_header(line, delimiter)
        matches = [
            [name for name in header if re.fullmatch(pattern, name)]
            for pattern in _STANDARD_COLUMN_PATTERNS
        ]
        if all(len(names) == 1 for names in matches):
            return [names[0] for names in matches]
    return []


def _count_header_lines(lines: list[str]) -> int:
    """Return how many of ``lines`` precede the first row of data."""
    line_count = len(list(takewhile(_is_title_or_header, lines)))
    while "".join(lines[:line_count]).count('"') % 2:  # a quoted word of the first row spans lines
        line_count -= 1
    return line_count


def _is_title_or_header(line: str) -> bool:
    """Return whether ``line`` precedes the data of a three-column table of ratings.

    A word pair with a missing or invalid rating counts as data, so that it is reported.
    """
    delimiter, column_count = detect_dialect([line])
    if column_count == 1:
        delimiter = " "
    cells = parse_header(line, delimiter)
    if not cells:  # an unclosed quote, as in a header cell that continues on the next line
        cells = parse_header(line.replace('"', ""), delimiter)
    has_two_cells = any(cells[1:]) and not any(cells[2:])
    if has_two_cells:  # a title, such as "My ratings" or "Source: Smith, 2002", or else a pair
        return column_count == 1 or ":" in line
    return len(cells) < 3 or not _RATING_LIKE.match(cells[2])


def _parse_rating_row(cells: list[str], path: Path, line_number: int) -> tuple[str, str, float]:
    """Return (word, word, rating) from ``cells``. The rating may have a decimal comma.

    Raises ParameterError, with ``path`` and ``line_number``, if the cells hold anything else.
    """
    first_word, second_word, rating, *extra_cells = map(str.strip, [*cells, "", ""])
    if first_word and second_word and _NUMBER.fullmatch(rating) and not any(extra_cells):
        return first_word, second_word, float(rating.replace(",", "."))
    remedy = _COLUMNS_REMEDY if any(extra_cells) else _LINE_REMEDY
    raise create_line_error(
        path, line_number, f"expected two words and a rating; got {cells!r:.80}. ", *remedy
    )
