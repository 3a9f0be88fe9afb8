"""Parsing the file names of Moodle's and Canvas's downloads.

The patterns follow mod/assign/classes/downloader.php in Moodle, and lib/content_zipper.rb and
app/models/quizzes/quiz_submission_zipper.rb in Canvas.
"""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from glove_edu.course.sources import list_lesson_sources
from glove_edu.teaching.grading.errors import format_names

LAYOUTS = ("auto", "canvas", "canvas-groups", "canvas-quiz", "files", "directories")

_MOODLE = re.compile(r"(?P<name>.+?)(_(?P<id>\d+))?_assignsubmission_[a-z]+(_(?P<file>.*))?")
_ATTACHMENT = r"_((?P<attachment>[1-9]\d*)_(?P<file>.+)|text\.html|link\.html)"
_USER = r"(?P<late>_LATE|_late)?_(?P<id>[1-9]\d*)"
_CANVAS = re.compile(r"(?P<name>[^\s.]+?)" + _USER + _ATTACHMENT)
_CANVAS_GROUP = re.compile(r"(?P<name>[^\s.]+?_\d+)" + _USER + _ATTACHMENT)
_CANVAS_ANONYMOUS = re.compile(r"(?P<late>LATE_)?(?P<name>anon_[A-Za-z0-9]+)" + _ATTACHMENT)
_CANVAS_QUIZ = re.compile(r"(?P<name>[-\w]*?)(?P<id>[1-9]\d*)_question_\d+_\d+_(?P<file>.+)")
_DUPLICATE_SUFFIX = re.compile(r"-\d+(?=(\.\w+)+$)")  # Canvas renames a second a.csv to a-1.csv


@dataclass(frozen=True)
class Student:
    """A student or a group. ``id`` is the platform's number, which distinguishes equal names."""

    name: str
    id: str = ""


@dataclass(frozen=True)
class ParsedName:
    """The parts of a file name that a platform generated."""

    text: str
    platform: str  # "moodle", "canvas" or "canvas-quiz"
    student: Student
    filename: str  # as uploaded
    attachment_id: str
    is_late: bool

    @property
    def original_filename(self) -> str:
        """The name before Canvas made it unique."""
        if self.platform == "moodle":
            return self.filename
        return _DUPLICATE_SUFFIX.sub("", self.filename)


def find_platform_student(name: str) -> Student | None:
    """Return the first reading of ``name`` as any platform's file name, without validation."""
    for pattern in _MOODLE, _CANVAS_QUIZ, _CANVAS_ANONYMOUS, _CANVAS:
        if match := pattern.fullmatch(name):
            return _convert_match(match, "").student
    return None


def parse_name(name: str, layout: str) -> ParsedName | None:
    """Parse a platform's file name. Return None for any other name.

    Raises
    ------
    ValueError
        If ``layout`` is "auto" and the name identifies more than one possible student.
    """
    name = unicodedata.normalize("NFC", name)
    if layout in ("files", "directories"):
        return None
    if match := _MOODLE.fullmatch(name):
        return _convert_match(match, "moodle")
    if match := _CANVAS_QUIZ.fullmatch(name):
        if layout != "canvas-quiz":
            raise ValueError(
                f"{name!r} is an upload to a Canvas quiz, whose file names join the student's name "
                f"and ID. If no name ends with a digit, so that this ID is {match['id']}, pass "
                "--layout canvas-quiz."
            )
        return _convert_match(match, "canvas-quiz")
    match = _CANVAS_ANONYMOUS.fullmatch(name) or _CANVAS.fullmatch(name)
    if match is None:
        return None
    group_match = _CANVAS_GROUP.fullmatch(name)
    if group_match and _is_alternative_parse(match, group_match):
        if layout == "auto":
            raise ValueError(
                f"{name!r} is ambiguous. Pass --layout canvas if it is from {match['name']!r} with "
                f"ID {match['id']}, --layout canvas-groups if it is from the group "
                f"{group_match['name']!r} with ID {group_match['id']}, or --layout files if it is "
                "not from Canvas."
            )
        if layout == "canvas-groups":
            match = group_match
    return _convert_match(match, "canvas")


def _is_alternative_parse(match: re.Match[str], group_match: re.Match[str]) -> bool:
    """Return whether the user ID in ``match`` may instead be the end of a group's name."""
    if match.re is not _CANVAS or group_match["name"] != f"{match['name']}_{match['id']}":
        return False
    return not match["file"].startswith(tuple(source.stem for source in list_lesson_sources()))


def _convert_match(match: re.Match[str], platform: str) -> ParsedName:
    """Return the student and file that a ``match`` of a ``platform``'s naming pattern holds."""
    parts = match.groupdict("")
    student_id = parts.get("id", "")
    return ParsedName(
        text=match.string,
        platform=platform,
        student=Student(parts["name"] or student_id, student_id),
        filename=parts["file"] or match.string,
        attachment_id=parts.get("attachment", ""),
        is_late=bool(parts.get("late")),
    )


def validate_canvas_names(names: Sequence[ParsedName]) -> None:
    """Raise ValueError unless the notebooks' ``names`` are clearly from Canvas.

    Students choose names of the same form, such as hw_2_1001_ada.ipynb and hw_2_1002_bob.ipynb.
    Read as Canvas's, those are two files of one student.
    """
    students = {name.student for name in names if name.student.id}
    filenames: dict[Student, list[str]] = defaultdict(list)
    uploaders: dict[str, set[str]] = defaultdict(set)
    for name in names:
        filenames[name.student].append(name.filename)
        uploaders[name.original_filename].add(name.student.name)

    is_consistent = (
        len({name.attachment_id for name in names}) == len(names)
        and len({student.id for student in students}) == len(students)
        and (len(students) < 2 or len({student.name for student in students}) > 1)
        and all(len(set(group)) == len(group) for group in filenames.values())
    )
    merges_notebooks = any(len(group) > 1 for group in filenames.values())
    # In a real class, different students keep the name of the notebook that was handed out.
    has_common_filename = any(len(group) > 1 for group in uploaders.values())
    if not is_consistent or (merges_notebooks and not has_common_filename):
        raise ValueError(
            f"Cannot tell who submitted {format_names(name.text for name in names)}. Pass --layout "
            "canvas if these names are Canvas's (student_ID_attachment_file), --layout files if "
            "each file is one student's, or --layout directories if each directory is."
        )
