"""Reading and writing gzip, bzip2 and xz streams."""

import bz2
import gzip
import io
import lzma
import zlib
from collections.abc import Callable
from typing import IO, Any, NamedTuple

DECOMPRESSION_ERRORS = (OSError, EOFError, zlib.error, lzma.LZMAError)
_READ_BYTES = 1 << 16


class _MultiStreamReader(io.RawIOBase):
    """Decompresses concatenated streams, and raises an error if any of them is invalid.

    ``bz2.open`` and ``lzma.open`` discard an invalid later stream as trailing garbage.
    """

    def __init__(self, file: IO[bytes], create_decompressor: Callable[[], Any]) -> None:
        self._file = file
        self._create_decompressor = create_decompressor
        self._decompressor = create_decompressor()

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        """Decompress into ``buffer``, and return the byte count, which is 0 at the end of file."""
        while True:
            compressed = b""
            if self._decompressor.eof:
                compressed = self._skip_padding()
                if not compressed:
                    return 0
                self._decompressor = self._create_decompressor()
            elif self._decompressor.needs_input:
                compressed = self._file.read(_READ_BYTES)
                if not compressed:
                    raise EOFError("the file ends before the end-of-stream marker")
            if data := self._decompressor.decompress(compressed, len(buffer)):
                buffer[: len(data)] = data
                return len(data)

    def _skip_padding(self) -> bytes:
        """Return the start of the next stream, after any NUL padding; b"" at the end of file."""
        data = self._decompressor.unused_data.lstrip(b"\0")
        while not data and (block := self._file.read(_READ_BYTES)):
            data = block.lstrip(b"\0")
        return data


class Compression(NamedTuple):
    """A compression format. ``open_reader`` and ``open_writer`` wrap an open binary file."""

    name: str
    open_reader: Callable[[IO[bytes]], Any]
    open_writer: Callable[[IO[bytes]], Any]


COMPRESSIONS = {
    ".gz": Compression(
        "gzip",
        gzip.open,
        # Without a file name or a timestamp, equal content gives equal bytes.
        lambda file: gzip.GzipFile("", "wb", compresslevel=1, fileobj=file, mtime=0),
    ),
    ".bz2": Compression(
        "bzip2",
        lambda file: _MultiStreamReader(file, bz2.BZ2Decompressor),
        lambda file: bz2.open(file, "wb"),  # noqa: SIM115
    ),
    ".xz": Compression(
        "xz",
        lambda file: _MultiStreamReader(file, lzma.LZMADecompressor),
        lambda file: lzma.open(file, "wb"),  # noqa: SIM115
    ),
}
