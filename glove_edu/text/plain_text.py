"""Reading plain text files in blocks, and rejecting tables and markup."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import IO

import regex

from glove_edu.support.errors import Argument, MessageParts, ParameterError
from glove_edu.support.files import check_text, get_content_suffix, open_text, read_lines
from glove_edu.support.validation import MAX_RECORD_LENGTH, WORD_SEPARATORS
from glove_edu.text import boilerplate
from glove_edu.text.columns import TABLE_SUFFIXES, Column, read_columns
from glove_edu.text.delimited import mask_quoted_cells
from glove_edu.text.json_lines import parse_json_object, starts_with_json_object
from glove_edu.text.line_errors import check_word_length_at_line

SAMPLE_LENGTH = 200_000  # leading characters from which a file's format is detected
_BLOCK_LENGTH = 64_000  # characters per read; the encoder's arrays for a block fit the CPU cache
_COLUMN_REMEDY: MessageParts = (
    "Select the text by its header, as in ",
    Argument("column", "text"),
    ", or if there is no header, by its 0-based index, as in ",
    Argument("column", 1),
    ".",
)
# (?r) searches from the end. Unlike str.strip, the regex module omits U+001C to U+001F from \s.
_LAST_SEPARATOR = regex.compile(rf"(?r)[{WORD_SEPARATORS}](?=[^\s\x1c-\x1f])")
# A first cell and its comma or semicolon, with no space after it, below up to 3 title lines.
_FIRST_CSV_CELL = re.compile(r'(?:.*\n){0,3}?"?[\w ]*"?([,;])\S', re.ASCII)
_OPENING_TAG = re.compile(r"\s*<[?!a-zA-Z]")
_CLOSING_TAG = re.compile(r"</(?!s>)[a-zA-Z][\w:-]*>|\?>")  # </s> is a token in many corpora


def read_text_blocks(path: Path, file: IO[str]) -> Iterator[str]:
    """Return the text of ``file`` without boilerplate, in blocks that never split a word.

    Raises
    ------
    ParameterError
        If the file, opened from ``path``, is a table, or markup other than WikiExtractor's.
    """
    sample = file.read(SAMPLE_LENGTH)
    if boilerplate.is_wikiextractor_json(sample):
        return _read_wikiextractor_json(path, read_lines(path, file, sample))
    blocks = _read_raw_blocks(path, sample, file)
    if boilerplate.is_wikiextractor_xml(sample):
        return map(boilerplate.strip_wikiextractor_markup, blocks)
    _reject_markup(path, sample)
    _reject_table(path, sample)
    return boilerplate.strip_gutenberg_boilerplate(path, blocks)


def read_text_column(path: Path, lines: Iterator[str], column: Column) -> Iterator[str]:
    """Yield the cells of ``column`` from the ``lines`` of the table at ``path``."""
    for line_number, (text,) in read_columns(path, lines, [column], _COLUMN_REMEDY):
        check_word_length_at_line(text, path, line_number)
        yield text


def read_whole_text(path: Path, encoding: str | None) -> str:
    """Return ``path``, one of a directory's files, as a single string without boilerplate."""
    with open_text(path, encoding, is_one_of_many=True) as file:
        # A read allocates its whole buffer, so the large one is made only for a large file.
        text = file.read(_BLOCK_LENGTH)
        if len(text) == _BLOCK_LENGTH:
            text += file.read(MAX_RECORD_LENGTH)
        check_text(text, path, 1)
    return "".join(boilerplate.strip_gutenberg_boilerplate(path, [text]))


def _read_wikiextractor_json(path: Path, lines: Iterator[str]) -> Iterator[str]:
    """Yield the text of each article in ``lines``, followed by a blank line."""
    for text in read_text_column(path, lines, "text"):
        yield boilerplate.strip_wikiextractor_markup(text) + "\n\n"


def _reject_markup(path: Path, sample: str) -> None:
    """Raise ParameterError if ``sample``, the start of the file, is XML or HTML."""
    if get_content_suffix(path) == ".md":  # Markdown may start with HTML
        return
    if _OPENING_TAG.match(sample) and _CLOSING_TAG.search(sample):
        raise ParameterError(
            path,
            f" is XML or HTML, not plain text: it starts {sample.lstrip()[:40]!r}. "
            "Export its text first; for a Wikipedia dump, use WikiExtractor.",
        )


def _reject_table(path: Path, sample: str) -> None:
    """Raise ParameterError if the file's suffix or its first text, ``sample``, is a table's."""
    has_table_suffix = get_content_suffix(path) in TABLE_SUFFIXES
    if not (has_table_suffix or starts_with_json_object(sample) or _is_delimited_table(sample)):
        return
    first_line = sample.lstrip().partition("\n")[0]
    record = parse_json_object(first_line)
    if record is None:
        description = f"starts {first_line[:120]!r}"
    else:
        description = f"has the fields {list(record)!r:.200}"
    raise ParameterError(path, f" is a table that {description}. ", *_COLUMN_REMEDY)


def _is_delimited_table(sample: str) -> bool:
    """Return whether nearly all lines of ``sample`` have the same number of cells, two or more."""
    first_cell = _FIRST_CSV_CELL.match(sample)
    delimiter = first_cell[1] if first_cell else "\t"
    if delimiter not in sample:
        return False
    rows = list(filter(str.strip, mask_quoted_cells(sample)))
    # A line whose only tabs are indentation has no delimiters.
    delimiter_counts = [row.count(delimiter) if delimiter in row.strip() else 0 for row in rows]
    row_threshold = max(1, len(rows) / 2, 0.9 * len(rows) - 2)
    header_candidates = delimiter_counts[:3]  # a title may precede the header
    return any(
        count and delimiter_counts.count(count) > row_threshold for count in header_candidates
    )


def _read_raw_blocks(path: Path, sample: str, file: IO[str]) -> Iterator[str]:
    """Yield ``sample`` and the rest of ``file`` in validated blocks.

    A block ends at a line break or, inside a very long line, at a word boundary.
    """
    line_number = 1
    block = sample
    while block:
        line_end = file.readline(_BLOCK_LENGTH)
        block += line_end
        check_text(block, path, line_number)
        check_word_length_at_line(block, path, line_number)
        remainder = ""
        if len(line_end) == _BLOCK_LENGTH and not line_end.endswith("\n"):
            block, remainder = _split_last_word(block)
        line_number += block.count("\n")
        yield block
        block = remainder + file.read(_BLOCK_LENGTH)


def _split_last_word(block: str) -> tuple[str, str]:
    """Split ``block`` before its last word, which may be incomplete.

    Runs of spaces in the second part are collapsed, so that they cannot accumulate across blocks.
    """
    separator = _LAST_SEPARATOR.search(block)
    word_start = separator.end() if separator else 0
    return block[:word_start], re.sub(r"[^\S\n]+", " ", block[word_start:])
