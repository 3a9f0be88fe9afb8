"""Reading labeled texts for classification."""

import re
import warnings
from collections.abc import Iterator
from itertools import chain, islice
from pathlib import Path

from glove_edu.support.errors import Argument, MessageParts, ParameterError
from glove_edu.support.files import (
    PathLike,
    get_content_suffix,
    open_text,
    read_lines,
    require_existing_path,
)
from glove_edu.text.columns import HEADER_SEARCH_LINES, TABLE_SUFFIXES, Column, read_columns
from glove_edu.text.delimited import Rows, detect_dialect
from glove_edu.text.directories import list_input_files
from glove_edu.text.examples import Examples, collect_examples
from glove_edu.text.line_errors import create_line_error
from glove_edu.text.plain_text import read_whole_text

_DEFAULT_COLUMNS = ["label", "text"]
_LABEL_PREFIX = "__label__"
_FASTTEXT_LABEL = re.compile(rf"(?<!\S){_LABEL_PREFIX}([^\s,;，；、：。]+)(?!\S)")
_AG_NEWS_COLUMNS = ["class index", "title", "description"]
_AG_NEWS_HEADER = re.compile(r"(?i)\W*class index\W+title\W+description\W*\n")
_CLASS_NUMBER_LIMIT = 20  # exclusive; a larger number is a row identifier
_AG_NEWS_ROW = re.compile(r'\W*1?\d"?\s*[,;\t]')  # the first cell is a number below that limit
_COLUMNS_REMEDY: MessageParts = (
    "Select the columns by their headers, as in ",
    Argument("text", "review"),
    ", ",
    Argument("label", "class"),
    ", or if there is no header, by their 0-based indices, as in ",
    Argument("text", 1),
    ", ",
    Argument("label", 0),
    ".",
)


def read_labelled(
    path: PathLike,
    text: Column | list[Column] = "text",
    label: Column = "label",
    encoding: str | None = None,
) -> tuple[list[str], list[str]]:
    """Read texts and their class labels.

    Parameters
    ----------
    path : str or Path
        A file of fastText lines ("__label__pos good film"), a table, AG News's CSV, or a directory
        with one subdirectory of text files for each class.
    text : str, int, or list of those
        A table's text column: a name in the header, or a 0-based index if there is no header. The
        cells of several columns are joined by spaces.
    label : str or int
        A table's label column, selected in the same way.
    encoding : str, optional
        UTF-8 by default.

    Returns
    -------
    texts, labels : list of str

    Raises
    ------
    ValueError
        If the input is malformed, or the labels are missing, inconsistent or mostly unique.
    """
    path = require_existing_path(path)
    if path.is_dir():
        examples = _read_class_directories(path, encoding)
    else:
        text_columns = text if isinstance(text, list) else [text]
        examples = _read_labeled_file(path, [label, *text_columns], encoding)
    return collect_examples(path, examples, may_include_header=isinstance(label, int))


def _read_labeled_file(path: Path, columns: list[Column], encoding: str | None) -> Examples:
    """Yield the examples of a file. ``columns`` is the label column, then the text columns."""
    with open_text(path, encoding) as file:
        lines = read_lines(path, file)
        if columns == _DEFAULT_COLUMNS:
            rows = _read_detected_format(path, lines)
        else:
            rows = read_columns(path, lines, columns, _COLUMNS_REMEDY)
        for line_number, (label, *text_cells) in rows:
            yield f"{path}, line {line_number}", " ".join(text_cells), label


def _read_detected_format(path: Path, lines: Iterator[str]) -> Rows:
    """Return rows of [label, *texts] from fastText lines, AG News, or columns "label", "text"."""
    first_lines = list(islice(lines, HEADER_SEARCH_LINES))
    sample = "".join(first_lines)
    lines = chain(first_lines, lines)
    if _LABEL_PREFIX in sample and get_content_suffix(path) not in TABLE_SUFFIXES:
        return _read_fasttext_lines(path, lines)
    if _AG_NEWS_ROW.match(sample):
        _, column_count = detect_dialect(first_lines)
        return _read_headerless_ag_news(path, lines, column_count)
    columns = _AG_NEWS_COLUMNS if _AG_NEWS_HEADER.match(sample) else _DEFAULT_COLUMNS
    return read_columns(path, lines, columns, _COLUMNS_REMEDY)


def _read_headerless_ag_news(path: Path, lines: Iterator[str], column_count: int) -> Rows:
    """Yield rows that consist of a class number and one or two cells of text.

    Raises ParameterError for any other row, or if the numbers rarely repeat, like row numbers.
    """
    class_numbers = []
    for line_number, cells in read_columns(path, lines, range(column_count), _COLUMNS_REMEDY):
        is_class_number = cells[0].strip().isdecimal() and int(cells[0]) < _CLASS_NUMBER_LIMIT
        if not is_class_number or any(cells[3:]):
            raise create_line_error(
                path,
                line_number,
                f"without a header, expected a class number under {_CLASS_NUMBER_LIMIT} and one or "
                f"two cells of text; got {cells!r:.80}. ",
                *_COLUMNS_REMEDY,
            )
        class_numbers.append(int(cells[0]))
        yield line_number, cells
    is_mostly_unique = len(set(class_numbers)) > len(class_numbers) / 2 + 1
    if is_mostly_unique or class_numbers == [0, 1]:
        raise ParameterError(
            path, ": the first column contains row numbers, not classes. ", *_COLUMNS_REMEDY
        )


def _read_fasttext_lines(path: Path, lines: Iterator[str]) -> Rows:
    """Yield the line number and [label, text] of each non-blank line, which must have one label."""
    for line_number, line in enumerate(lines, 1):
        match = _FASTTEXT_LABEL.search(line)
        if match and line.count(_LABEL_PREFIX) == 1:
            yield line_number, [match[1], line.replace(match[0], "")]
        elif line.strip():
            raise create_line_error(
                path,
                line_number,
                "expected one label with no comma or semicolon, and a space, as in "
                f"'{_LABEL_PREFIX}pos good film'; got {line.strip()[:60]!r}.",
            )


def _read_class_directories(root: Path, encoding: str | None) -> Examples:
    """Yield one example for each text file, labeled with the name of its subdirectory of ``root``.

    Warns about files of other types.
    """
    for directory in sorted(root.iterdir(), key=Path.as_posix):
        if not directory.is_dir() or directory.name.startswith((".", "__MACOSX")):
            continue
        paths, skipped = list_input_files(directory, select_tables=False)
        if skipped:
            warnings.warn(
                f"{directory}: {len(skipped):,} file(s) not read, such as {skipped[0].name!r}. "
                "Save any that are examples as .txt.",
                stacklevel=3,
            )
        for path in paths:
            yield str(path), read_whole_text(path, encoding), directory.name
