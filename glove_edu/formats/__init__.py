"""Reading and writing vector files, as a list of words and a matrix."""

import io
import re
import warnings
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO, Any

import numpy as np

from glove_edu.formats import binary, native, projector, text
from glove_edu.formats.validation import RowValidator
from glove_edu.support.errors import Argument, ParameterError
from glove_edu.support.file_types import reject_unsupported_file
from glove_edu.support.files import (
    PathLike,
    atomic_write,
    get_compression_suffix,
    get_content_suffix,
    open_bytes,
    open_compressed_output,
    require_existing_path,
    resolve_codec,
)
from glove_edu.support.validation import check_choice, check_integer

_STREAM_FORMATS = ("glove", "word2vec", "binary")  # read row by row, and may be compressed
_FORMAT_BY_SUFFIX = {".npz": "native", ".bin": "binary", ".tsv": "projector"}
_UNSUPPORTED_ARCHIVE_SUFFIXES = (".tar", ".tgz", ".7z", ".rar", ".zst")
_DIRECTORY_OR_HIDDEN_MEMBER = re.compile(r"/$|(^|/)\.")
_DETECTION_BYTES = 4096


def read_vectors(
    path: PathLike,
    limit: int | None = None,
    *,
    format: str | None = None,
    member: str | None = None,
    encoding: str | None = None,
    errors: str = "strict",
    skip_bad_rows: bool = False,
) -> tuple[list[str], np.ndarray]:
    """Read GloVe text, word2vec text or binary, fastText .vec, or a native .npz file.

    Parameters
    ----------
    path : path-like
        Text and binary files may be compressed as .gz, .bz2, .xz or .zip.
    limit : int, optional
        Read only the first ``limit`` rows.
    format : {"glove", "word2vec", "binary"}, optional
        Detected from the content by default. "word2vec" is text with a header.
    member : str, optional
        The file to read from a .zip that holds several.
    encoding : str, optional
        The encoding of the words. UTF-8 by default.
    errors : {"strict", "replace"}
        Whether undecodable bytes in a word are an error, or are replaced with U+FFFD.
    skip_bad_rows : bool
        Skip invalid rows and those beyond the header's count, with a warning that counts them.

    Returns
    -------
    words : list of str
        A duplicate word keeps its first vector, with a warning.
    matrix : ndarray of shape (len(words), dim)

    Raises
    ------
    ValueError
        If the file is truncated, corrupt or in an unsupported format.
    """
    path = require_existing_path(path)
    codec = resolve_codec(encoding)
    check_choice("errors", errors, ("strict", "replace"))
    if limit is not None:
        check_integer("limit", limit, 1)
    if native.is_native_file(path):
        header, arrays = native.read_archive(path, names=["matrix"])
        return header["words"][:limit], arrays["matrix"][:limit]
    if format is not None:
        check_choice("format", format, _STREAM_FORMATS)
    with _open_input(path, member) as (display_path, file):
        first_bytes = file.peek()[:_DETECTION_BYTES]
        validator = RowValidator(display_path, skip_bad_rows)
        reject_unsupported_file(display_path, first_bytes, "a vector file")
        if format is None and binary.is_binary_format(display_path, first_bytes):
            format = "binary"
        if format == "binary":
            words, matrix = binary.read_vectors(file, limit, codec, errors, validator)
        else:
            _reject_binary_content(display_path, first_bytes, codec)
            # Escaping defers a decoding error to the parser, which knows the line number.
            error_handler = "surrogateescape" if errors == "strict" else errors
            text_file = io.TextIOWrapper(file, codec, error_handler)
            words, matrix = text.read_vectors(text_file, limit, format, validator)
    validator.report_skipped_rows(len(words))
    return _drop_duplicate_words(words, matrix, display_path)


def _reject_binary_content(path: Path, first_bytes: bytes, codec: str) -> None:
    """Raise ParameterError if ``first_bytes`` has a NUL byte, which text in ``codec`` cannot."""
    if b"\0" in first_bytes and not codec.startswith(("utf-16", "utf-32")):
        raise ParameterError(
            path,
            " is not a vector file in a supported format: GloVe or word2vec text, word2vec "
            "binary, or .npz. The binary output of Stanford's glove has no words: load the .txt "
            "that -binary 2 writes. If the file is UTF-16 text, pass ",
            Argument("encoding", "utf-16"),
            ".",
        )


def _drop_duplicate_words(
    words: list[str], matrix: np.ndarray, path: Path
) -> tuple[list[str], np.ndarray]:
    """Return the words and matrix with only the first row of each word. Warn of any other rows."""
    first_row_by_word: dict[str, int] = {}
    duplicates = []
    for row, word in enumerate(words):
        if first_row_by_word.setdefault(word, row) != row:
            duplicates.append(word)
    if not duplicates:
        return words, matrix
    warnings.warn(
        f"{path} has {len(duplicates):,} duplicate word(s), such as {duplicates[0]!r}. "
        "The first vector of each is kept.",
        stacklevel=4,
    )
    return list(first_row_by_word), matrix[list(first_row_by_word.values())]


def _is_zip_path(path: Path) -> bool:
    """Return whether the name of ``path`` ends in .zip."""
    return path.suffix.lower() == ".zip"


@contextmanager
def _open_input(path: Path, member: str | None) -> Iterator[tuple[Path, io.BufferedReader]]:
    """Open a plain or compressed file, or ``member`` of a .zip, for binary reading.

    Yield the path to show in messages, and the file. Read errors in the block become ValueError.
    """
    try:
        if not _is_zip_path(path):
            with open_bytes(path) as file:
                yield path, file
            return
        with zipfile.ZipFile(path) as archive:
            member = _select_member(path, archive, member)
            with archive.open(member) as member_file:
                reader: Any = io.BufferedReader(member_file)  # type: ignore[type-var]
                yield Path(f"{path}/{member}"), reader
    except UnicodeError as error:
        raise ParameterError(
            "Cannot decode ",
            path,
            f" ({error}). Pass its encoding, such as ",
            Argument("encoding", "cp1252"),
            ".",
        ) from None
    except PermissionError:
        raise
    except (OSError, EOFError, RuntimeError, zlib.error, zipfile.BadZipFile) as error:
        raise ValueError(
            f"{path} is not a vector file, or is a corrupt archive ({error}). Download it again."
        ) from None


def _select_member(path: Path, archive: zipfile.ZipFile, member: str | None) -> str:
    """Return ``member`` if the archive holds it, or for None the archive's only visible file."""
    names = [name for name in archive.namelist() if not _DIRECTORY_OR_HIDDEN_MEMBER.search(name)]
    if not names:
        raise ValueError(f"{path} contains no files. Pass an archive that contains a vector file.")
    if member is None and len(names) == 1:
        return names[0]
    if member is None or member not in names:
        raise ParameterError(
            path,
            f" contains {', '.join(names)}. Select the file to read, as in ",
            Argument("member", names[0]),
            ".",
        )
    return member


def resolve_output_format(path: PathLike, format: str | None = None) -> str:
    """Return the validated ``format``, or for None the format that the suffix of ``path`` implies.

    Raises
    ------
    ValueError
        If the suffix names an unsupported archive type, or the format cannot be compressed.

    Examples
    --------
    >>> resolve_output_format("vectors.bin.gz"), resolve_output_format("vectors.txt", "glove")
    ('binary', 'glove')
    """
    path = Path(path)
    compression_suffix = ".zip" if _is_zip_path(path) else get_compression_suffix(path)
    suffix = get_content_suffix(path.stem if compression_suffix else path)
    if suffix in _UNSUPPORTED_ARCHIVE_SUFFIXES:
        raise ValueError(f"Cannot save {path} as {suffix}. Compress it as .gz, .bz2, .xz or .zip.")
    format = format or _FORMAT_BY_SUFFIX.get(suffix, "word2vec")
    check_choice("format", format, (*_STREAM_FORMATS, "native", "projector"))
    if compression_suffix and format not in _STREAM_FORMATS:
        raise ValueError(
            f"Cannot save {path}: the {format} format does not support compression. "
            f"Remove the {compression_suffix} suffix."
        )
    return format


def check_words(words: list[str], format: str) -> None:
    """Raise ValueError if one of ``words`` cannot be written in a text or binary ``format``."""
    if format in _STREAM_FORMATS:
        text.check_words(words, allow_spaces=format != "binary")


def write_vectors(
    path: PathLike, words: list[str], matrix: np.ndarray, format: str | None = None
) -> None:
    """Save vectors atomically.

    Parameters
    ----------
    path : path-like
        A further suffix .gz, .bz2, .xz or .zip compresses a text or binary file.
    words : list of str
    matrix : ndarray of shape (len(words), dim)
    format : str, optional
        By default it follows from the suffix of ``path``:

        ============  ============  ====================================================
        format        suffix        content
        ============  ============  ====================================================
        "word2vec"    any other     text with a header, as gensim and fastText read
        "glove"                     text without a header, as Stanford's programs write
        "binary"      .bin          word2vec's binary format
        "native"      .npz          numpy arrays; supports any word
        "projector"   .tsv          for the Embedding Projector, with NAME.metadata.tsv
        ============  ============  ====================================================

    Raises
    ------
    ValueError
        If the format cannot represent one of the words, or does not fit the suffix.
    """
    path = Path(path)
    format = resolve_output_format(path, format)
    check_words(words, format)
    if format == "native":
        native.write_archive(path, {"kind": "WordVectors", "words": words}, {"matrix": matrix})
    elif format == "projector":
        projector.write_vectors(path, words, matrix)
    else:
        write_rows = binary.write_rows if format == "binary" else text.write_rows
        with _open_output(path) as file:
            if format != "glove":
                file.write(b"%d %d\n" % matrix.shape)
            write_rows(file, words, matrix)


@contextmanager
def _open_output(path: Path) -> Iterator[IO[bytes]]:
    """Yield a binary file that is written atomically: plain, compressed, or a .zip's one member."""
    if not _is_zip_path(path):
        with open_compressed_output(path) as file:
            yield file
        return
    with (
        atomic_write(path) as file,
        zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as archive,
        archive.open(path.stem, "w", force_zip64=True) as member_file,
    ):
        yield member_file
