"""Extraction of untrusted zip archives."""

import lzma
import unicodedata
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

MAX_FILE_COUNT = 100_000
MAX_DEPTH = 50
_ARCHIVE_ERRORS = (
    zipfile.BadZipFile,
    zlib.error,
    lzma.LZMAError,
    EOFError,
    RuntimeError,
    ValueError,
    OSError,
)


class ArchiveError(Exception):
    """An archive is invalid or exceeds a limit. The message is a verb phrase."""


class FilenameEncodingError(Exception):
    """The names in an archive do not decode. The message is a verb phrase."""


@dataclass
class ExtractionBudget:
    """The limits that several archives share.

    Attributes
    ----------
    max_megabytes : float
        The limit on the total uncompressed size.
    """

    max_megabytes: float
    byte_count: int = 0
    file_count: int = 0

    def reserve_space(self, members: list[zipfile.ZipInfo]) -> None:
        """Count ``members`` against the limits, or raise `ArchiveError` if they do not fit."""
        byte_count = self.byte_count + sum(member.file_size for member in members)
        file_count = self.file_count + len(members)
        scope = " together with the other zips" if self.file_count else ""
        if byte_count > self.max_megabytes * 1e6:
            raise ArchiveError(f"unpacks to more than {self.max_megabytes:,g} MB{scope}")
        if file_count > MAX_FILE_COUNT:
            raise ArchiveError(f"holds more than {MAX_FILE_COUNT:,} files{scope}")
        self.byte_count = byte_count
        self.file_count = file_count


def is_zip(path: Path) -> bool:
    """Return whether ``path`` is a file with the extension .zip."""
    return path.suffix.lower() == ".zip" and path.is_file()


@contextmanager
def _open_archive(path: Path, encoding: str) -> Iterator[zipfile.ZipFile]:
    """Open a zip whose names are in ``encoding``, and convert its errors to `ArchiveError`."""
    try:
        with zipfile.ZipFile(path, metadata_encoding=encoding) as archive:
            for member in archive.infolist():  # Windows writes backslashes, and macOS writes NFD
                member.filename = unicodedata.normalize("NFC", member.filename.replace("\\", "/"))
            yield archive
    except UnicodeDecodeError as error:
        raise FilenameEncodingError(
            f"has file names that are not {encoding}, such as {error.object!r:.80}. Pass the code "
            "page of the Windows computer that made it as --zip-encoding: gbk (Simplified "
            "Chinese), cp950 (Big5), cp932 (Japanese), cp850 (Western Europe) or cp437 (US)"
        ) from None
    except _ARCHIVE_ERRORS as error:
        reason = getattr(error, "strerror", None) or error
        raise ArchiveError(f"cannot be unzipped ({reason})") from None


def list_members(path: Path) -> list[Path]:
    """Return the paths in an archive. Only their ASCII characters are reliable."""
    with _open_archive(path, "cp437") as archive:
        return [Path(name) for name in archive.namelist()]


def extract_archive(
    path: Path, output_directory: Path, budget: ExtractionBudget, encoding: str = "utf-8"
) -> None:
    """Extract an archive. One that exceeds a limit is rejected before anything is written.

    zipfile removes ".." and roots from names, creates no links, and stops at the declared sizes.

    Parameters
    ----------
    path, output_directory : Path
    budget : ExtractionBudget
    encoding : str, default="utf-8"
        The encoding of names that lack the archive's UTF-8 flag. macOS omits that flag.
    """
    with _open_archive(path, encoding) as archive:
        members = archive.infolist()
        if any(member.filename.count("/") > MAX_DEPTH for member in members):
            raise ArchiveError(f"has directories more than {MAX_DEPTH} deep")
        if any(member.flag_bits & 1 for member in members):
            raise ArchiveError("needs a password")
        budget.reserve_space(members)
        file_ids = set()
        for member in members:
            file_id = Path(archive.extract(member, output_directory)).stat().st_ino
            if file_id in file_ids and not member.is_dir():
                raise ArchiveError(f"holds two files that would both be {member.filename!r}")
            file_ids.add(file_id)
