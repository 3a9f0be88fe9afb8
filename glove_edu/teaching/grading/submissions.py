"""Reading one submission's notebooks and files. Of a notebook, only the code cells are used."""

import json
import re
import shutil
import tempfile
from collections import ChainMap
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

from glove_edu.teaching.grading.archives import (
    ArchiveError,
    ExtractionBudget,
    FilenameEncodingError,
    extract_archive,
    is_zip,
)
from glove_edu.teaching.grading.errors import GraderError
from glove_edu.teaching.grading.layouts import (
    Submission,
    Upload,
    is_notebook,
    list_files,
    may_be_notebook,
)

MAX_MEGABYTES = 200  # for a notebook, for a student's zips together, and for the copied files


@dataclass
class SubmittedFile:
    """One file of a submission."""

    path: Path
    destination: Path  # relative to the worker's copy of the submission
    name: str  # as the student knows it, such as work.zip/02.ipynb
    origin: str  # its path in the download


@dataclass(eq=False)
class Notebook:
    """A notebook's code, and the files that it runs with."""

    file: SubmittedFile
    cells: dict[int, str]  # code by cell number, which counts Markdown cells too
    input_files: Mapping[Path, Path]  # source path by destination

    @cached_property
    def _identifiers(self) -> set[str]:
        """The words in the notebook's code cells."""
        return set(re.findall(r"\w+", "\n".join(self.cells.values())))

    def count_mentions(self, names: Iterable[str]) -> int:
        """Return how many of ``names`` occur in the code."""
        return len(self._identifiers.intersection(names))


@dataclass
class SubmissionContents:
    """The result of reading a submission. ``notes`` describes what could not be read."""

    files: list[SubmittedFile] = field(default_factory=list)
    notebooks: list[Notebook] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)


def read_code_cells(path: Path) -> dict[int, str]:
    """Return a notebook's code by cell number, or raise ValueError with the cause."""
    if not path.is_file() or path.stat().st_size > MAX_MEGABYTES * 1e6:
        raise ValueError(f"it is not a file of under {MAX_MEGABYTES} MB")
    try:
        cells = enumerate(json.loads(path.read_bytes())["cells"], start=1)
        code = {n: "".join(cell["source"]) for n, cell in cells if cell["cell_type"] == "code"}
        "".join(code.values()).encode()  # JSON can hold a lone surrogate, which does not compile
    except json.JSONDecodeError as error:
        raise ValueError(f"it is not JSON from line {error.lineno}") from None
    except (UnicodeError, LookupError, TypeError, RecursionError):
        raise ValueError("it is invalid, or not in notebook format 4") from None
    return code


def read_submission(
    submission: Submission, scratch_directory: Path, zip_encoding: str | None = None
) -> SubmissionContents:
    """Read a submission, and extract its zips into ``scratch_directory``.

    Raises
    ------
    GraderError
        If the names in a zip are neither UTF-8 nor ``zip_encoding``.
    OSError
        If a file has been removed or cannot be read.
    """
    contents = SubmissionContents()
    if any(name.is_late for name in submission.parsed_names):
        contents.notes.append("Canvas marks this work as late.")
    file_groups = [_list_upload(upload) for upload in submission.uploads]
    budget = ExtractionBudget(MAX_MEGABYTES)
    for archive in [file for files in file_groups for file in files if is_zip(file.path)]:
        try:
            file_groups.append(_extract_upload(archive, scratch_directory, budget, zip_encoding))
        except FilenameEncodingError as error:
            raise GraderError(f"{archive.name!r} {error}.") from None
        except ArchiveError as error:
            contents.notes.append(f"{archive.name!r} {error}.")

    destinations = [{file.destination: file.path for file in files} for files in file_groups]
    original_names = {
        Path(upload.parsed_name.original_filename): upload.path
        for upload in submission.uploads
        if upload.parsed_name and upload.path.is_file()
    }
    for files, own_destinations in zip(file_groups, destinations, strict=True):
        contents.files += files
        # Of two files with one destination, a notebook gets the one from its own zip.
        input_files = ChainMap(own_destinations, *destinations, original_names)
        for file in files:
            if not may_be_notebook(file.path):
                continue
            try:
                contents.notebooks.append(Notebook(file, read_code_cells(file.path), input_files))
            except ValueError as error:
                if is_notebook(file.path):
                    contents.notes.append(f"{file.name!r} is not a readable notebook: {error}.")
    return contents


def copy_input_files(input_files: Mapping[Path, Path], output_directory: Path) -> list[Path]:
    """Copy files up to `MAX_MEGABYTES`, smallest first. Return the destinations left out."""
    sizes = {key: path.stat().st_size for key, path in input_files.items() if path.is_file()}
    omitted = set(input_files)
    total_bytes = 0
    for destination in sorted(sizes, key=sizes.__getitem__):
        total_bytes += sizes[destination]
        if total_bytes > MAX_MEGABYTES * 1e6:
            break
        try:
            (output_directory / destination).parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(input_files[destination], output_directory / destination)
        except (FileExistsError, NotADirectoryError, IsADirectoryError):
            continue  # one name is both a file and a directory
        omitted.remove(destination)
    return sorted(omitted)


def _list_upload(upload: Upload) -> list[SubmittedFile]:
    """Return the files of ``upload``, each with its destination in the working directory."""
    upload.path.lstat()  # a submission that has been deleted is an error, and not an empty one
    files = []
    for path in list_files(upload.path):
        destination = path.relative_to(upload.path)
        origin = (upload.origin / destination).as_posix()
        if path == upload.path:
            destination = Path(upload.parsed_name.filename if upload.parsed_name else path.name)
        files.append(SubmittedFile(path, destination, destination.as_posix(), origin))
    return files


def _extract_upload(
    archive: SubmittedFile, scratch_directory: Path, budget: ExtractionBudget, encoding: str | None
) -> list[SubmittedFile]:
    """Return a zip's files, with destinations beside the zip."""
    directory = Path(tempfile.mkdtemp(dir=scratch_directory))
    try:
        extract_archive(archive.path, directory, budget)
    except FilenameEncodingError:
        if encoding is None:
            raise
        extract_archive(archive.path, directory, budget, encoding)  # classmates' Macs write UTF-8
    files = []
    for path in list_files(directory):
        member = path.relative_to(directory).as_posix()
        destination = archive.destination.parent / member
        files.append(
            SubmittedFile(
                path, destination, f"{archive.name}/{member}", f"{archive.origin}/{member}"
            )
        )
    return files
