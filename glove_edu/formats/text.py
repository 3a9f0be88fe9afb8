"""The GloVe and word2vec text formats: a word and its vector per line, after an optional header."""

import re
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from itertools import chain, islice, takewhile
from pathlib import Path
from typing import IO, NamedTuple

import numpy as np

from glove_edu.formats.validation import (
    NON_FINITE_VALUE,
    UNDECODABLE_WORD,
    RowValidator,
)
from glove_edu.support.errors import Argument, MessageParts, ParameterError
from glove_edu.support.progress import create_progress_bar

MAX_LINE_LENGTH = 1_000_000
_SAMPLE_ROW_COUNT = 20  # rows from which the dimension is inferred
_CHUNK_ROW_COUNT = 2000  # rows per call of np.loadtxt
_HEADER = re.compile(r"([0-9]{1,18}) +([0-9]{1,18})")
_NUMBER = re.compile(r"[-+]?(([0-9]+(\.[0-9]*)?|\.[0-9]+)(e[-+]?[0-9]+)?|inf(inity)?|nan)", re.I)
_SPARSE_ROW = re.compile(rf"\S+( +[0-9]+:{_NUMBER.pattern})+", re.I)
# Empty, with a leading byte order mark, an outer space, a control character or a surrogate.
_UNWRITABLE_WORD = re.compile(r"\A\Z|\A[ \ufeff]| \Z|[\x00-\x1f\ud800-\udfff]")
_GLOVE_FORMAT = Argument("format", "glove")

NumberedLine = tuple[int, str]  # a 1-based line number, and the line's text


class Header(NamedTuple):
    """The "rows dim" line that starts a file in one of word2vec's formats."""

    row_count: int
    dim: int


def parse_header(line: str) -> Header | None:
    """Return the header in ``line``, or None unless ``line`` is exactly two integers."""
    match = _HEADER.fullmatch(line)
    return Header(int(match[1]), int(match[2])) if match else None


def read_vectors(
    file: IO[str], limit: int | None, format: str | None, validator: RowValidator
) -> tuple[list[str], np.ndarray]:
    """Read a text file of vectors. Memory is allocated for the actual rows, not the declared ones.

    Parameters
    ----------
    file : text file
    limit : int or None
        The maximum number of rows to read.
    format : {"glove", "word2vec"} or None
        "word2vec" requires a header, "glove" reads line 1 as a row, and None detects a header.
    validator : RowValidator
        Handles invalid rows.

    Returns
    -------
    words : list of str
    matrix : float32 ndarray of shape (len(words), dim)
    """
    path = validator.path
    lines = _iterate_nonblank_lines(file, path)
    sample_size = min(limit or _SAMPLE_ROW_COUNT, _SAMPLE_ROW_COUNT)
    first_lines = list(islice(lines, sample_size + 1))
    header = _detect_header(path, first_lines, format)
    sample_rows = first_lines[1:] if header else first_lines
    _reject_sparse_rows(path, sample_rows)
    if header:
        _check_declared_dim(path, first_lines, header)
        dim = header.dim
    else:
        dim = _infer_dim(sample_rows)
        _check_headerless_layout(path, sample_rows, dim, format)

    rows = islice(chain(sample_rows, lines), limit)
    words, matrix, last_line_number = _parse_rows(rows, dim, validator)

    declared_count = header.row_count if header else len(words)
    if words[declared_count:] == ["<unk>"]:  # Stanford's glove omits this last row from its count
        declared_count += 1
    remedy: MessageParts = ()
    if header and dim == 1 and not format:
        remedy = (" (if line 1 is a word and its vector, pass ", _GLOVE_FORMAT, ")")
    validator.check_row_count(f"line {last_line_number}", len(words), declared_count, limit, remedy)
    return words[:declared_count], matrix[:declared_count]


def _iterate_nonblank_lines(file: IO[str], path: Path) -> Iterator[NumberedLine]:
    """Yield each non-blank line, stripped and with spaces for tabs. Reject an overlong line."""
    for line_number, line in enumerate(iter(lambda: file.readline(MAX_LINE_LENGTH), ""), 1):
        if len(line) == MAX_LINE_LENGTH:
            raise ValueError(
                f"{path} is not a vector file: line {line_number} reaches the limit of "
                f"{MAX_LINE_LENGTH:,} characters. Write one word and its vector per line."
            )
        if line := line.replace("\t", " ").strip(" \n"):
            yield line_number, line


def _detect_header(
    path: Path, first_lines: list[NumberedLine], format: str | None
) -> Header | None:
    """Return the header in the first line, or None. Raise an error if ``format`` requires one."""
    header = parse_header(first_lines[0][1]) if first_lines and format != "glove" else None
    if header and header.row_count == 0:  # "0 1" is the column labels of a data frame
        header = None
    if format == "word2vec" and header is None:
        raise ParameterError(path, ', line 1: no "rows dim" header. Pass ', _GLOVE_FORMAT, ".")
    return header


def _count_trailing_numbers(line: str) -> int:
    """Count the numeric fields that end ``line``. The first field is the word, and never counts."""
    fields = [field for field in line.split(" ") if field]
    return len(list(takewhile(_NUMBER.fullmatch, reversed(fields[1:]))))


def _infer_dim(rows: list[NumberedLine]) -> int:
    """Return the most frequent number of values per row: the larger in a tie, 0 for no rows."""
    frequencies = Counter(_count_trailing_numbers(line) for _, line in rows)
    return max(frequencies, key=lambda dim: (frequencies[dim], dim), default=0)


def _reject_sparse_rows(path: Path, rows: list[NumberedLine]) -> None:
    """Raise ValueError if one of ``rows`` is a word followed by index:value pairs."""
    for line_number, line in rows:
        if _SPARSE_ROW.fullmatch(line):
            raise ValueError(
                f"{path}, line {line_number}: sparse vectors (index:value pairs) are not "
                "supported. Use dense vectors, with a word and all its values on each line."
            )


def _check_declared_dim(path: Path, first_lines: list[NumberedLine], header: Header) -> None:
    """Raise ParameterError unless a row in ``first_lines``, after the header, has its dimension."""
    rows = first_lines[1:]
    inferred_dim = _infer_dim(rows)
    if inferred_dim and any(_count_trailing_numbers(line) == header.dim for _, line in rows):
        return
    line_number, _ = (rows or first_lines)[0]
    raise ParameterError(
        path,
        f", line {line_number}: {inferred_dim} values, but the header declares {header.dim:,} in "
        f"each of {header.row_count:,} rows. Download the file again, or if line 1 is a word and "
        "its vector, pass ",
        _GLOVE_FORMAT,
        ".",
    )


def _check_headerless_layout(
    path: Path, rows: list[NumberedLine], dim: int, format: str | None
) -> None:
    """Raise ValueError if the first ``rows`` of a file without a header are not words and vectors.

    An explicit ``format`` disables the heuristics for column labels and for missing words.
    """
    if dim == 0:
        content = f"it starts with {rows[0][1][:60]!r}" if rows else "it is empty"
        raise ValueError(
            f"{path} is not a vector file: {content}, but each line must hold a word and its "
            "values, separated by spaces or tabs. If this is a web page or a Git LFS pointer, "
            "download the file itself."
        )
    if format:
        return
    if _has_column_labels(rows, dim):
        line_number, line = rows[0]
        raise ParameterError(
            path,
            f", line {line_number}: {line[:40]!r} is a row of column names. Delete it, or if it "
            "is a word and its vector, pass ",
            _GLOVE_FORMAT,
            ".",
        )
    if _lacks_word_column(rows):
        raise ParameterError(
            path,
            " has vectors but no words, like an export for the Embedding Projector. Save the "
            "vectors as .txt or .npz. If its words are numbers, pass ",
            _GLOVE_FORMAT,
            ".",
        )


def _has_column_labels(rows: list[NumberedLine], dim: int) -> bool:
    """Return whether the first row numbers the columns, as in "word 0 1 2", above decimal rows."""
    _, first_line = rows[0]
    fields = first_line.split()[-dim:]
    is_zero_based = dim > 1 and fields == [str(index) for index in range(dim)]
    is_one_based = dim > 2 and fields == [str(index + 1) for index in range(dim)]
    return (is_zero_based or is_one_based) and any("." in line for _, line in rows[1:])


def _lacks_word_column(rows: list[NumberedLine]) -> bool:
    """Return whether every row starts with a number, and at least one with a decimal fraction.

    Integers alone are valid words, such as the node IDs of a graph embedding.
    """
    first_fields = [line.partition(" ")[0] for _, line in rows]
    has_fraction = any(re.search(r"\d\.\d", field) for field in first_fields)
    return has_fraction and all(map(_NUMBER.fullmatch, first_fields))


def _parse_rows(
    rows: Iterator[NumberedLine], dim: int, validator: RowValidator
) -> tuple[list[str], np.ndarray, int]:
    """Parse one or more ``rows`` in chunks. Return the words, matrix and last line number."""
    words: list[str] = []
    matrices = []
    with create_progress_bar(None, "loading", unit=" words") as progress_bar:
        while chunk := list(islice(rows, _CHUNK_ROW_COUNT)):
            chunk_words, chunk_matrix = _parse_chunk(chunk, dim, validator)
            words += chunk_words
            matrices.append(chunk_matrix)
            last_line_number, _ = chunk[-1]
            progress_bar.update(len(chunk))
    return words, np.concatenate(matrices), last_line_number


def _parse_chunk(
    chunk: list[NumberedLine], dim: int, validator: RowValidator
) -> tuple[list[str], np.ndarray]:
    """Return the words and the (rows, dim) matrix of the valid lines in ``chunk``.

    The fast path is one call of ``np.loadtxt``. An irregular line falls back to `_parse_line`.
    """
    with suppress(ValueError):
        first_fields, value_fields = zip(*(line.split(" ", 1) for _, line in chunk), strict=True)
        "".join(first_fields).encode()  # raises UnicodeEncodeError for surrogate-escaped bytes
        matrix = np.loadtxt(value_fields, np.float32, comments=None, delimiter=" ", ndmin=2)
        if matrix.shape == (len(chunk), dim) and np.isfinite(matrix).all():
            return list(first_fields), matrix
    words = []
    vectors = []
    for line_number, line in chunk:
        try:
            word, vector = _parse_line(line, dim)
        except ValueError as error:
            validator.reject_row(f"line {line_number}", error.args)
        else:
            words.append(word)
            vectors.append(vector)
    return words, np.array(vectors, np.float32).reshape(-1, dim)


def _parse_line(line: str, dim: int) -> tuple[str, np.ndarray]:
    """Split ``line`` into a word, which may contain spaces, and a vector of ``dim`` values.

    For an invalid line, raise a ValueError whose ``args`` are the message parts of the cause.
    """
    if re.search(r"[\ud800-\udfff]", line):
        raise ParameterError(*UNDECODABLE_WORD)
    field_matches = list(re.finditer(r"[^ ]+", line))
    fields = [match[0] for match in field_matches]
    number_count = _count_trailing_numbers(line)
    if len(fields) == dim == number_count + 1 and _NUMBER.fullmatch(fields[0]):
        raise ValueError(f"{dim} values, but the word is blank")
    value_fields = fields[-dim:]
    # A word can end in integers, as in "route 66 0.5 0.1", if the vector is not all integers too.
    surplus_numbers = "".join(fields[-number_count:-dim])
    is_surplus_in_word = surplus_numbers.isdigit() and any("." in field for field in value_fields)
    if number_count < dim or (number_count > dim and not is_surplus_in_word):
        raise ValueError(f"expected {dim} values, got {number_count}")
    with np.errstate(over="ignore"):
        vector = np.array([float(field) for field in value_fields], np.float32)
    if not np.isfinite(vector).all():
        raise ValueError(*NON_FINITE_VALUE)
    word_end = field_matches[-dim - 1].end()
    return line[:word_end], vector


def check_words(words: list[str], allow_spaces: bool) -> None:
    """Raise ValueError if one of ``words`` would be read back differently from a line of text.

    With ``allow_spaces``, a word may have inner spaces, unless it ends in a numeric field.
    """
    for word in words:
        has_invalid_space = " " in word and (not allow_spaces or _count_trailing_numbers(word) > 0)
        if has_invalid_space or _UNWRITABLE_WORD.search(word):
            raise ValueError(
                f"The text and binary formats cannot represent the word {word[:60]!r}. Save as "
                ".npz, which supports any word."
            )


def format_vectors(matrix: np.ndarray, separator: str) -> Iterator[str]:
    """Yield each row of ``matrix`` as a line of values that ``separator`` joins.

    Nine significant digits represent every float32 exactly.
    """
    template = separator.join(["%#.9g"] * matrix.shape[1]) + "\n"
    for vector in create_progress_bar(matrix, "saving", unit=" words"):
        yield template % tuple(vector.tolist())


def write_rows(file: IO[bytes], words: list[str], matrix: np.ndarray) -> None:
    """Write each of ``words`` and its row of ``matrix`` to ``file``, in UTF-8 with no header."""
    for word, values in zip(words, format_vectors(matrix, " "), strict=True):
        file.write(f"{word} {values}".encode())
