"""word2vec's binary format: a text header, then for each row a word, a space and float32 values."""

import re
from collections.abc import Iterator
from itertools import compress, islice
from pathlib import Path
from typing import IO

import numpy as np

from glove_edu.formats.text import MAX_LINE_LENGTH, Header, parse_header
from glove_edu.formats.validation import NON_FINITE_VALUE, UNDECODABLE_WORD, RowValidator
from glove_edu.support.files import get_content_suffix

_VALUE_DTYPE = np.dtype("<f4")
_MAX_HEADER_BYTES = 100
_READ_BYTES = 1 << 18
_TEXT_ROW = re.compile(rb"\S+ [-+.\deE ]{16}")
_CONTROL_BYTE = re.compile(rb"[\x00-\x08]")


def _decode_header(line: bytes) -> Header | None:
    """Return the header in a file's first ``line``, or None if that is not a header."""
    return parse_header(line.decode("latin-1").strip())


def is_binary_format(path: Path, first_bytes: bytes) -> bool:
    """Return whether a file is in word2vec's binary format. The text format has the same header.

    The first row decides if it is clearly text. Otherwise .bin or a control byte means binary.
    """
    first_line, _, body = first_bytes.partition(b"\n")
    if _decode_header(first_line) is None or _TEXT_ROW.match(body):
        return False
    return get_content_suffix(path) == ".bin" or bool(_CONTROL_BYTE.search(body))


def _split_rows(file: IO[bytes], vector_bytes: int) -> Iterator[tuple[bytes, bytes]]:
    """Yield each row's word and its vector of ``vector_bytes`` bytes.

    Data after the last complete row is yielded as a word with an empty vector.
    """
    buffer = b""
    offset = 0
    while True:
        space_index = buffer.find(b" ", offset)
        row_end = space_index + 1 + vector_bytes
        if space_index >= 0 and row_end <= len(buffer):
            yield buffer[offset:space_index].lstrip(b"\n"), buffer[space_index + 1 : row_end]
            offset = row_end
            continue
        block = file.read(_READ_BYTES)
        is_word_too_long = space_index < 0 and len(buffer) - offset > MAX_LINE_LENGTH
        if not block or is_word_too_long:
            if trailing_data := buffer[offset:].strip():
                yield trailing_data, b""
            return
        buffer = buffer[offset:] + block
        offset = 0


def read_vectors(
    file: IO[bytes], limit: int | None, codec: str, errors: str, validator: RowValidator
) -> tuple[list[str], np.ndarray]:
    """Read a file in word2vec's binary format.

    Parameters
    ----------
    file : binary file
        Positioned at the header.
    limit : int or None
        The maximum number of rows to read.
    codec, errors : str
        How to decode the words, as in ``bytes.decode``.
    validator : RowValidator
        Handles invalid rows.

    Returns
    -------
    words : list of str
    matrix : float32 ndarray of shape (len(words), dim)
    """
    header = _decode_header(file.readline(_MAX_HEADER_BYTES))
    if header is None or header.row_count == 0 or not 0 < header.dim < MAX_LINE_LENGTH:
        raise ValueError(
            f'{validator.path} is not a vector file: line 1 is not a valid "rows dim" header.'
        )
    codec = codec.removesuffix("-sig")  # a byte order mark at the start of a word is part of it
    words: list[str] = []
    row_numbers = []
    values = bytearray()
    row_number = 1
    rows = islice(_split_rows(file, header.dim * _VALUE_DTYPE.itemsize), limit)
    for row_number, (word, vector) in enumerate(rows, 1):
        if not vector:
            if row_number > header.row_count:
                cause = ("unexpected data after the last row that the header declares",)
                validator.reject_row(f"row {row_number}", cause)
            break
        try:
            words.append(word.decode(codec, errors))
        except UnicodeError:
            validator.reject_row(f"row {row_number}", UNDECODABLE_WORD)
        else:
            row_numbers.append(row_number)
            values += vector
    matrix = np.frombuffer(values, _VALUE_DTYPE).reshape(-1, header.dim)
    words, matrix = _drop_non_finite_rows(words, matrix, row_numbers, validator)
    validator.check_row_count(f"row {row_number}", len(words), header.row_count, limit)
    return words[: header.row_count], matrix[: header.row_count]


def _drop_non_finite_rows(
    words: list[str], matrix: np.ndarray, row_numbers: list[int], validator: RowValidator
) -> tuple[list[str], np.ndarray]:
    """Return the words and matrix without rows that hold NaN or infinity, which are rejected.

    ``row_numbers`` gives each row's position in the file, for the validator's message.
    """
    is_finite = np.isfinite(matrix).all(axis=1)
    if is_finite.all():
        return words, matrix
    location = f"row {row_numbers[is_finite.argmin()]}"
    validator.reject_row(location, NON_FINITE_VALUE, int((~is_finite).sum()))
    return list(compress(words, is_finite)), matrix[is_finite]


def write_rows(file: IO[bytes], words: list[str], matrix: np.ndarray) -> None:
    """Write each of ``words`` and its row of ``matrix`` to ``file``, without a header."""
    for word, vector in zip(words, matrix.astype(_VALUE_DTYPE, copy=False), strict=True):
        file.write(b"%b %b\n" % (word.encode(), vector.tobytes()))
