"""File I/O with transparent compression, text validation and atomic writes."""

import codecs
import io
import os
import re
import uuid
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from itertools import chain
from pathlib import Path
from typing import IO

from glove_edu.support.compression import COMPRESSIONS, DECOMPRESSION_ERRORS
from glove_edu.support.errors import Argument, ParameterError
from glove_edu.support.file_types import reject_unsupported_file
from glove_edu.support.validation import MAX_RECORD_LENGTH

PathLike = str | os.PathLike[str]
_CHECKSUM_LOOKAHEAD_BYTES = 1 << 24
_WRITE_BUFFER_BYTES = 1 << 20


def get_resource_path(directory_name: str) -> Path:
    """Return the path of the bundled directory ``directory_name``: "data" or "notebooks".

    It is inside the package in a wheel, and next to the package in a source checkout.
    """
    package_directory = Path(__file__).parents[1]
    installed_path = package_directory / directory_name
    return installed_path if installed_path.is_dir() else package_directory.parent / directory_name


def require_existing_path(path: PathLike) -> Path:
    """Return ``path`` with ``~`` expanded, or raise FileNotFoundError if it does not exist."""
    expanded_path = Path(path).expanduser()
    if not expanded_path.exists():
        raise FileNotFoundError(
            f"{path}: no such file or directory. Check the path; the working directory is "
            f"{Path.cwd()}."
        )
    return expanded_path


def get_compression_suffix(path: PathLike) -> str:
    """Return the lowercase suffix of ``path`` if it is ".gz", ".bz2" or ".xz", and otherwise ""."""
    suffix = Path(path).suffix.lower()
    return suffix if suffix in COMPRESSIONS else ""


def get_content_suffix(path: PathLike) -> str:
    """Return the lowercase suffix of ``path``, ignoring a compression suffix.

    >>> get_content_suffix("Novel.TXT.gz")
    '.txt'
    """
    name = Path(path).name.lower()
    return Path(name.removesuffix(get_compression_suffix(path))).suffix


def resolve_codec(encoding: str | None) -> str:
    """Return the canonical name of the codec with which to read text in ``encoding``.

    None and UTF-8 give "utf-8-sig", which skips a byte order mark.

    Raises
    ------
    ParameterError
        If ``encoding`` is not a text encoding.
    """
    try:
        codec = codecs.lookup(encoding or "utf-8").name
        "".encode(codec)  # raises LookupError for a bytes-to-bytes codec, such as base64
    except LookupError:
        raise ParameterError(
            f"Unknown encoding {encoding!r}. Pass the name of a text encoding, such as ",
            Argument("encoding", "cp1252"),
            ".",
        ) from None
    return "utf-8-sig" if codec == "utf-8" else codec


@contextmanager
def open_bytes(path: PathLike) -> Iterator[io.BufferedReader]:
    """Open a file or pipe for binary reading, and decompress it if its suffix says so.

    Yields
    ------
    io.BufferedReader
        Its ``peek()`` returns the first bytes without consuming them.

    Raises
    ------
    ParameterError
        If ``path`` is a directory, or its compressed data is truncated or invalid.
    """
    path = require_existing_path(path)
    if path.is_dir():
        raise ParameterError(path, " is a directory. Pass the path of a file.")
    suffix = get_compression_suffix(path)
    with path.open("rb") as file:
        if not suffix:
            # With a second buffer, peek() blocks until a slow pipe has filled it.
            yield io.BufferedReader(file)
            return
        compression = COMPRESSIONS[suffix]
        try:
            with compression.open_reader(file) as decompressed:
                reader = io.BufferedReader(decompressed)
                try:
                    yield reader
                except ValueError:
                    # Corrupt data decompresses to garbage before its checksum reports the cause.
                    reader.read(_CHECKSUM_LOOKAHEAD_BYTES)
                    raise
        except DECOMPRESSION_ERRORS as error:
            raise ParameterError(
                "Cannot decompress ",
                path,
                f": truncated or invalid {compression.name} stream ({error}). Download it again, "
                f"or if it is not compressed, remove {suffix} from its name.",
            ) from None


@contextmanager
def open_text(
    path: PathLike, encoding: str | None = None, *, is_one_of_many: bool = False
) -> Iterator[IO[str]]:
    """Open a plain or compressed text file for reading.

    Parameters
    ----------
    path : path-like
    encoding : str, optional
        UTF-8 by default.
    is_one_of_many : bool
        Whether ``encoding`` applies to other files too. A decoding error then recommends
        converting this file, rather than changing ``encoding``.

    Raises
    ------
    ParameterError
        If the file has an unsupported type, or cannot be decompressed or decoded.
    """
    path = require_existing_path(path)
    codec = resolve_codec(encoding)
    try:
        with open_bytes(path) as file:
            reject_unsupported_file(path, file.peek(), "plain text", get_content_suffix(path))
            # The reference keeps `file` open until open_bytes has verified the checksum.
            text_file = io.TextIOWrapper(file, codec)
            yield text_file
    except UnicodeError as error:
        raise _create_decoding_error(path, encoding, error, is_one_of_many) from None


def _create_decoding_error(
    path: Path, encoding: str | None, cause: UnicodeError, is_one_of_many: bool
) -> ParameterError:
    """Return the error of `open_text` for undecodable text, with its line number and a remedy."""
    encoding_name = encoding or "UTF-8"
    line_number = _find_undecodable_line(path, resolve_codec(encoding))
    location = "" if line_number is None else f"line {line_number}: "
    problem = f" is not {encoding_name} text ({location}{getattr(cause, 'reason', cause)}). "
    if is_one_of_many:
        return ParameterError(
            path,
            problem,
            f"Convert this file to {encoding_name}. Change the encoding only if all the files "
            "need it, since it applies to every one.",
        )
    return ParameterError(
        path,
        problem,
        "Save it as UTF-8, or pass its encoding, such as ",
        Argument("encoding", "cp1252"),
        " or gb18030.",
    )


def _find_undecodable_line(path: Path, codec: str) -> int | None:
    """Return the number of the first line that ``codec`` cannot decode, by rereading the file.

    Return None if the line cannot be determined, as for a pipe.
    """
    if not path.is_file():
        return None
    with (
        suppress(UnicodeError),
        open_bytes(path) as file,
        io.TextIOWrapper(file, codec, "surrogateescape") as text_file,
    ):
        line_number = 1
        while block := text_file.read(1 << 16):
            if escaped_byte := re.search(r"[\udc80-\udcff]", block):
                return line_number + block.count("\n", 0, escaped_byte.start())
            line_number += block.count("\n")
    return None


def check_text(text: str, path: PathLike, line_number: int) -> None:
    """Raise ParameterError if ``text`` contains NUL or is longer than MAX_RECORD_LENGTH.

    ``path`` and ``line_number`` give the start of ``text``, for the error message.
    """
    if "\0" in text:
        line_number += text.count("\n", 0, text.index("\0"))
        raise ParameterError(
            Path(path),
            f", line {line_number}: NUL character, so the file is corrupt, binary or UTF-16. "
            "Save it as UTF-8 text, or pass ",
            Argument("encoding", "utf-16"),
            ".",
        )
    if len(text) > MAX_RECORD_LENGTH:
        raise ParameterError(
            Path(path),
            f", line {line_number}: the text exceeds the limit of {MAX_RECORD_LENGTH:,} "
            "characters. Split it into shorter texts.",
        )


def read_lines(path: PathLike, file: IO[str], start: str = "") -> Iterator[str]:
    """Yield the lines of a file, validated by `check_text`. An overlong line is never fully read.

    Parameters
    ----------
    path : path-like
        Used only in error messages.
    file : text file
    start : str
        Text that was already read from ``file``. It may end in the middle of a line.
    """

    def read_line() -> str:
        return file.readline(MAX_RECORD_LENGTH + 1)

    initial_lines = io.StringIO(start + read_line() if start else "")
    for line_number, line in enumerate(chain(initial_lines, iter(read_line, "")), 1):
        check_text(line, path, line_number)
        yield line


def check_destination(path: PathLike) -> Path:
    """Return the resolved ``path``, after checking that a file can be written there.

    Raises
    ------
    FileNotFoundError
        If the parent directory does not exist.
    ParameterError
        If ``path`` exists and is not a regular file.
    PermissionError
        If the parent directory is not writable.
    """
    destination = Path(path).expanduser().resolve()
    if not destination.parent.is_dir():
        raise FileNotFoundError(
            f"Cannot save {path}: create the directory {destination.parent} first."
        )
    if destination.exists() and not destination.is_file():
        raise ParameterError(
            "Cannot save ", Path(path), ": it is a directory or a device. Pass the path of a file."
        )
    if not os.access(destination.parent, os.W_OK):
        raise PermissionError(
            f"Cannot save {path}: {destination.parent} is not writable. Choose another directory."
        )
    return destination


@contextmanager
def atomic_write(path: PathLike) -> Iterator[IO[bytes]]:
    """Yield a temporary binary file that replaces ``path`` if the block succeeds.

    An exception leaves an existing file unchanged. A replaced file keeps its permissions.
    """
    destination = check_destination(path)
    temporary_path = destination.with_name(f".{uuid.uuid4().hex}.part")
    try:
        with temporary_path.open("xb", buffering=_WRITE_BUFFER_BYTES) as file:
            yield file
            file.flush()
            os.fsync(file.fileno())
        if destination.exists():
            temporary_path.chmod(destination.stat().st_mode)
        temporary_path.replace(destination)
    finally:
        temporary_path.unlink(missing_ok=True)


@contextmanager
def open_compressed_output(path: PathLike) -> Iterator[IO[bytes]]:
    """Write ``path`` with `atomic_write`, compressed if its suffix is .gz, .bz2 or .xz."""
    suffix = get_compression_suffix(path)
    with atomic_write(path) as file:
        if suffix:
            with COMPRESSIONS[suffix].open_writer(file) as compressor:
                yield compressor
        else:
            yield file
