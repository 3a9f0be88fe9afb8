"""Filling in the grade sheet that a lecturer exported from Moodle or Canvas.

The output follows mod/assign/feedback/offline/importgradeslib.php in Moodle, and
lib/gradebook_importer.rb in Canvas.
"""

import codecs
import csv
import io
import re
import unicodedata
import warnings
from dataclasses import dataclass
from pathlib import Path

from glove_edu.support.files import atomic_write
from glove_edu.teaching.grading.errors import format_names
from glove_edu.teaching.grading.filenames import Student
from glove_edu.teaching.grading.gradebook import Gradebook
from glove_edu.teaching.grading.layouts import Submission

_MAX_FIELD_LENGTH = 100_000_000  # Moodle exports each student's online text in one field
_CANVAS_ASSIGNMENT = re.compile(r"(?P<title>.*) \((?P<id>\d+)\)", re.DOTALL)


@dataclass
class Worksheet:
    """An exported sheet, matched with the submissions.

    Attributes
    ----------
    rows : list of list of str
        The header, then the other rows.
    grade_index : int
        The column to fill in.
    max_grade : str
        The assignment's maximum, as the platform formats it.
    row_indices : dict of Student to list of int
        The rows of each student, or of each member of a group.
    delimiter, encoding : str
        Those of the export.
    """

    rows: list[list[str]]
    grade_index: int
    max_grade: str
    row_indices: dict[Student, list[int]]
    delimiter: str = ","
    encoding: str = "utf-8"

    def write_grades(self, gradebook: Gradebook, path: Path) -> None:
        """Write the sheet to ``path``, with each total scaled to the assignment's maximum."""
        rubric = gradebook.rubric
        decimal_separator = "," if re.search(r",\d*$", self.max_grade) else "."
        for submission, grade in gradebook.get_complete_grades():
            fraction = sum(grade.get_scores(rubric)) / (rubric.max_points or 1)
            max_grade = _parse_number(self.max_grade)
            score = min(round(fraction * max_grade, 2), max_grade)
            text = f"{score:.5f}".rstrip("0").rstrip(".").replace(".", decimal_separator)
            for index in self.row_indices.get(submission.student, []):
                if self.rows[index][self.grade_index].upper() != "EX":  # excused, on Canvas
                    self.rows[index][self.grade_index] = text
        content = io.StringIO()
        csv.writer(content, delimiter=self.delimiter).writerows(self.rows)
        with atomic_write(path) as file:
            file.write(content.getvalue().encode(self.encoding))


def read_worksheet(path: Path, submissions: list[Submission], column: str | None) -> Worksheet:
    """Read an exported sheet, and find the rows of ``submissions``.

    Parameters
    ----------
    path : Path
        Moodle's grading worksheet, or Canvas's gradebook, as CSV.
    submissions : list of Submission
    column : str or None
        The header of the column to fill in. The default is "Grade" for Moodle, and the only
        assignment for Canvas.

    Raises
    ------
    ValueError
        If the sheet is not the platform's, or if the column or a student's row is ambiguous.
    """
    platforms = {item.platform.partition("-")[0] for item in submissions if item.platform}
    if len(platforms) != 1:
        raise ValueError(
            "--worksheet needs the download of one Moodle or Canvas assignment, whose file names "
            "hold the students' IDs."
        )
    rows, delimiter, encoding = _read_rows(path)
    match_rows = _match_moodle_rows if platforms == {"moodle"} else _match_canvas_rows
    try:
        worksheet = match_rows(rows, [item.student for item in submissions], column)
        _validate_matches(worksheet)
    except ValueError as error:
        raise ValueError(f"{path}: {error}") from None
    worksheet.delimiter = delimiter
    worksheet.encoding = encoding
    return worksheet


def _read_rows(path: Path) -> tuple[list[list[str]], str, str]:
    """Return the rows, delimiter and encoding. Both platforms use a semicolon in some locales."""
    try:
        content = path.read_bytes()
        text = content.decode("utf-8-sig")
    except UnicodeDecodeError:
        raise ValueError(f"{path} is not a UTF-8 CSV file. Pass the export, unedited.") from None
    csv.field_size_limit(_MAX_FIELD_LENGTH)
    delimiter = match[0] if (match := re.search("[,;\t]", text)) else ","
    reader = csv.reader(io.StringIO(text, newline=""), delimiter=delimiter, strict=True)
    rows: list[list[str]] = []
    try:
        for row in (row for row in reader if "".join(row).strip()):
            if rows and len(row) != len(rows[0]):
                raise csv.Error(f"expected {len(rows[0])} fields, as in the header; got {len(row)}")
            rows.append(row)
    except csv.Error as error:
        raise ValueError(
            f"{path}, line {reader.line_num}: {error}. Pass the export, unedited."
        ) from None
    if len(rows) < 2:
        raise ValueError(f"{path} has no students. Export it again.")
    return rows, delimiter, "utf-8-sig" if content.startswith(codecs.BOM_UTF8) else "utf-8"


def _parse_number(text: str) -> float:
    """Parse a number whose last point or comma is the decimal separator. Other text gives 0."""
    match = re.fullmatch(r"([\d.,]*?\d)(?:[.,](\d+))?", re.sub(r"\s", "", text))
    return float(f"{re.sub('[.,]', '', match[1])}.{match[2] or 0}") if match else 0


def _normalize_name(name: str) -> str:
    """Keep only letters and digits, since Moodle removes punctuation from file names."""
    return "".join(filter(str.isalnum, unicodedata.normalize("NFC", name).casefold()))


def _match_moodle_rows(
    rows: list[list[str]], students: list[Student], column: str | None
) -> Worksheet:
    """The headers are in the site's language, but their order is fixed."""
    header = rows[0]
    identifiers = [re.fullmatch(r"\D+(\d+)", row[0]) for row in rows[1:]]
    if not all(identifiers):
        raise ValueError(
            'the first column must hold identifiers such as "Participant 12". In the Moodle '
            'assignment, choose "Download grading worksheet".'
        )
    column = column or "Grade"
    if column not in header[:-1]:
        raise ValueError(
            f"there is no column {column!r}. Pass the header of the grade column as "
            f"--worksheet-column, one of {', '.join(map(repr, header))}."
        )
    grade_index = header.index(column)
    max_grades = {row[grade_index + 1] for row in rows[1:]}
    if len(max_grades) > 1 or not _parse_number(rows[1][grade_index + 1]):
        raise ValueError(
            f"the column after {column!r} must hold one maximum grade; got "
            f"{format_names(sorted(max_grades))}. The assignment must be graded in points, "
            "not by a scale."
        )

    # A download names a group by the group's own ID, so an ID alone does not identify a row.
    index_by_id = {match[1]: index for index, match in enumerate(identifiers, 1) if match}
    cells = [[_normalize_name(cell) for cell in row[:grade_index]] for row in rows]
    row_indices = {}
    for student in students:
        name = _normalize_name(student.name)
        index = index_by_id.get(student.id)
        if index and (cells[index][0] == name + student.id or name in cells[index][1:2]):
            row_indices[student] = [index]  # an anonymous student's name is the identifier's prefix
        else:
            row_indices[student] = [i for i in range(1, len(rows)) if name and name in cells[i][2:]]
    return Worksheet(rows, grade_index, max_grades.pop(), row_indices)


def _match_canvas_rows(
    rows: list[list[str]], students: list[Student], column: str | None
) -> Worksheet:
    """Keep one assignment, because importing the others would undo changes since the export."""
    header = rows[0]
    points_row = next((row for row in rows if "Points Possible" in row[0]), None)
    if "ID" not in header[1:3] or "Section" not in header or points_row is None:
        raise ValueError(
            'expected the columns "ID" and "Section", and the row "Points Possible". In the '
            'Canvas gradebook, choose "Export".'
        )
    assignments = [match for name in header if (match := _CANVAS_ASSIGNMENT.fullmatch(name))]
    selected = [match[0] for match in assignments if column in (None, match[0], *match.groups())]
    if len(selected) != 1:
        raise ValueError(
            "pass the assignment to fill in as --worksheet-column, one of "
            f"{', '.join(repr(match[0]) for match in assignments)}."
        )
    source_index = header.index(selected[0])
    if not _parse_number(points_row[source_index]):
        raise ValueError(f"{selected[0]!r} has no points possible. Set them, and export again.")
    grade_index = header.index("Section") + 1
    rows = [[*row[:grade_index], row[source_index]] for row in rows]
    id_index = header.index("ID")
    row_indices = {
        student: [i for i, row in enumerate(rows) if student.id and row[id_index] == student.id]
        for student in students
    }
    return Worksheet(rows, grade_index, points_row[source_index], row_indices)


def _validate_matches(worksheet: Worksheet) -> None:
    """Raise ValueError if no row matches or one has two students. Warn of unmatched students."""
    owners: dict[int, Student] = {}
    for student, indices in worksheet.row_indices.items():
        for index in indices:
            if owners.setdefault(index, student) != student:
                raise ValueError(
                    f"the row of {worksheet.rows[index][0]!r} matches the submissions of both "
                    f"{owners[index].name!r} and {student.name!r}. Grade one download at a time."
                )
    if not owners:
        raise ValueError(
            "no row matches a submission's name and ID. Export the sheet of this assignment. "
            "Canvas cannot import anonymous grades."
        )
    unmatched = [student.name for student, indices in worksheet.row_indices.items() if not indices]
    if unmatched:
        warnings.warn(
            f"The worksheet has no row for {format_names(unmatched)}. Enter their grades by hand.",
            stacklevel=3,
        )
