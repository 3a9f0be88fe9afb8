"""Assigning the files of a class's download to students."""

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from glove_edu.course.sources import list_lesson_numbers, list_lesson_sources
from glove_edu.teaching.grading.archives import (
    ArchiveError,
    FilenameEncodingError,
    is_zip,
    list_members,
)
from glove_edu.teaching.grading.filenames import (
    ParsedName,
    Student,
    find_platform_student,
    parse_name,
    validate_canvas_names,
)

_NOTEBOOK_SUFFIX = re.compile(r"\.ipynb([^.]*\.(json|txt))?$", re.IGNORECASE)  # browsers add one
_HIDDEN = re.compile(r"\.\S|__MACOSX")  # Moodle writes ". Sukarno" for a missing first name


@dataclass(frozen=True)
class Upload:
    """A file or a directory in the download."""

    path: Path
    origin: Path  # relative to the download
    parsed_name: ParsedName | None


@dataclass
class Submission:
    """All that one student or group handed in."""

    student: Student
    uploads: list[Upload]

    @property
    def parsed_names(self) -> list[ParsedName]:
        """The names of those uploads that follow Moodle's or Canvas's pattern."""
        return [upload.parsed_name for upload in self.uploads if upload.parsed_name]

    @property
    def platform(self) -> str:
        """The platform that named the files, or an empty string."""
        return self.parsed_names[0].platform if self.parsed_names else ""


def is_notebook(path: Path) -> bool:
    """Return whether the name of ``path`` is a notebook's."""
    return bool(_NOTEBOOK_SUFFIX.search(path.name))


def may_be_notebook(path: Path) -> bool:
    """Return whether ``path`` is a notebook, or a JSON file that a browser may have renamed."""
    return is_notebook(path) or path.suffix.lower() == ".json"


def list_files(path: Path) -> list[Path]:
    """Return ``[path]`` for a file, and for a directory the files below it that are not hidden.

    A symbolic link that leads out of the directory is omitted, because its target is not the
    student's own.
    """
    if not _is_directory(path):
        return [path]
    root = path.resolve()
    return [file for file in _walk_files(path) if file.is_file() and root in file.resolve().parents]


def find_submissions(root: Path, layout: str) -> tuple[list[Submission], list[Path]]:
    """Group the files below ``root`` by student.

    Parameters
    ----------
    root : Path
        The unpacked download.
    layout : str
        One of `filenames.LAYOUTS`.

    Returns
    -------
    submissions : list of Submission
    unassigned_paths : list of Path
        The files that belong to no student, relative to ``root``.

    Raises
    ------
    ValueError
        If the identity of a student is ambiguous.
    """
    entries = _assign_directories(root) if layout == "directories" else _assign_files(root, layout)
    uploads = defaultdict(list)
    unassigned_paths = []
    for path, owner in entries:
        if owner is None:
            unassigned_paths.append(path.relative_to(root))
        elif isinstance(owner, Student):
            uploads[owner].append(Upload(path, path.relative_to(root), None))
        else:
            uploads[owner.student].append(Upload(path, path.relative_to(root), owner))
    submissions = [Submission(*item) for item in uploads.items()]
    if layout == "auto":
        _validate_canvas_uploads(submissions)
        _validate_plain_uploads(submissions)
    for student in uploads:
        if re.search("[\udc80-\udcff]", student.name):
            raise ValueError(
                f"The name {student.name!r} is not UTF-8, so the zip was unpacked with the wrong "
                "encoding. Pass the zip itself, with --zip-encoding."
            )
    return submissions, unassigned_paths


def _is_directory(path: Path) -> bool:
    """Return whether ``path`` is a directory, and not a symbolic link to one."""
    return path.is_dir() and not path.is_symlink()


def _list_entries(directory: Path) -> list[Path]:
    """Return the sorted entries of ``directory``, without hidden and system files."""
    return sorted(path for path in directory.iterdir() if not _HIDDEN.match(path.name))


def _walk_files(directory: Path) -> Iterator[Path]:
    """Yield the visible files under ``directory``, recursively and in sorted order."""
    for path in _list_entries(directory):
        yield from _walk_files(path) if _is_directory(path) else [path]


def _holds_notebook(path: Path) -> bool:
    """Return whether a file is a notebook or one student's zip, and not data or a download."""
    if not is_zip(path):
        return is_notebook(path)
    try:
        notebooks = [member for member in list_members(path) if is_notebook(member)]
    except (ArchiveError, FilenameEncodingError):
        return True  # its owner gets a row that reports the error
    names = {part for member in notebooks for part in member.parts if find_platform_student(part)}
    is_extracted = any(path.with_name(name).exists() for name in names)
    return bool(notebooks) and not is_extracted and len(set(map(find_platform_student, names))) < 2


def _contains_notebook(path: Path) -> bool:
    """Apply `_holds_notebook` to a file, or to every file below a directory."""
    return any(map(_holds_notebook, list_files(path)))


def _get_student_name(path: Path) -> str:
    """Return the file name of ``path`` without its zip or notebook suffix, in Unicode NFC."""
    name = path.stem if is_zip(path) else _NOTEBOOK_SUFFIX.sub("", path.name)
    return unicodedata.normalize("NFC", name)


def _assign_directories(directory: Path) -> Iterator[tuple[Path, Student | None]]:
    """Treat each subdirectory, and each notebook or zip beside them, as one student."""
    entries = _list_entries(directory)
    candidates = list(filter(_contains_notebook, entries))
    if len(candidates) == 1 and _is_directory(candidates[0]):
        children = _list_entries(candidates[0])
        if any(
            is_zip(path) or (_is_directory(path) and _contains_notebook(path)) for path in children
        ):
            yield from _assign_directories(candidates[0])  # it wraps the whole class
            yield from ((path, None) for path in entries if path not in candidates)
            return
    for path in entries:
        is_submission = _is_directory(path) or _holds_notebook(path)
        yield path, Student(_get_student_name(path)) if is_submission else None


def _assign_files(
    directory: Path, layout: str, prefix: str = ""
) -> Iterator[tuple[Path, ParsedName | Student | None]]:
    """Yield each file or directory of a class's download with its owner, recursively.

    The owner is a `ParsedName` if the entry's name follows Moodle's or Canvas's pattern for
    ``layout``, a `Student` for a notebook or a one-notebook directory, and otherwise None.
    ``prefix`` is the path above ``directory`` that becomes part of a student's name.
    """
    entries = _list_entries(directory)
    parsed_names = {path: parse_name(path.name, layout) for path in entries}
    notebooks = [path for path in entries if not parsed_names[path] and _holds_notebook(path)]
    has_only_directories = not notebooks and not any(parsed_names.values())
    for path in entries:
        name = prefix + _get_student_name(path)
        if parsed_names[path]:
            yield path, parsed_names[path]
        elif not _is_directory(path):
            yield path, Student(name) if path in notebooks else None
        elif layout != "files" and has_only_directories and _is_single_submission(path, layout):
            yield path, Student(name)
        else:  # a directory that wraps the whole class is not part of any name
            yield from _assign_files(path, layout, f"{name}/" if len(entries) > 1 else prefix)


def _is_single_submission(directory: Path, layout: str) -> bool:
    """Return whether ``directory`` has at most one notebook, and no platform's names."""
    notebooks = [path for path in list_files(directory) if _holds_notebook(path)]
    parts = (part for path in notebooks for part in path.relative_to(directory).parts)
    return len(notebooks) <= 1 and not any(parse_name(part, layout) for part in parts)


def _validate_canvas_uploads(submissions: list[Submission]) -> None:
    """Pass the names of Canvas uploads that may hold a notebook to `validate_canvas_names`."""
    uploads = [
        upload for item in submissions for upload in item.uploads if item.platform == "canvas"
    ]
    validate_canvas_names(
        [
            upload.parsed_name
            for upload in uploads
            if upload.parsed_name and (is_zip(upload.path) or _contains_notebook(upload.path))
        ]
    )


def _validate_plain_uploads(submissions: list[Submission]) -> None:
    """Raise ValueError if students are named after files that may be the names of assignments."""
    plain = [submission for submission in submissions if not submission.platform]
    file_named = [item for item in plain if not _is_directory(item.uploads[0].path)]
    stems = Counter(_get_student_name(item.uploads[0].path) for item in file_named)
    lesson_names = {*list_lesson_numbers(), *(source.stem for source in list_lesson_sources())}
    for submission in file_named:
        upload = submission.uploads[0]
        stem = _get_student_name(upload.path)
        is_assignment_name = stems[stem] > 1 or (stem in lesson_names and len(plain) > 1)
        if is_assignment_name or len(file_named) < len(plain):
            raise ValueError(
                f"Cannot tell whether {upload.origin.as_posix()!r} is named after its student. "
                "Pass --layout directories if each directory is one student's, or --layout files "
                "if each file is."
            )
