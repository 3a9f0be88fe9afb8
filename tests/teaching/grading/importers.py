"""The rules of Moodle's and Canvas's importers, restated from their sources.

Moodle: mod/assign/feedback/offline/{importgradeslib,locallib}.php and
mod/assign/feedback/file/importziplib.php. Canvas: lib/gradebook_importer.rb, and
infer_comment_context_from_filename in app/models/abstract_assignment.rb.
"""

import csv
import io
import re

MOODLE_ENGLISH = ("Identifier", "Grade", "Last modified (grade)", "Participant ", ".")
MOODLE_GERMAN = ("ID", "Bewertung", "Zuletzt geändert (Bewertung)", "Teilnehmer/in", ",")


def import_moodle_worksheet(content, max_grade, language=MOODLE_ENGLISH, delimiter=","):
    """Return the grades that Moodle would accept, by participant number."""
    id_header, grade_header, modified_header, prefix, decimal_separator = language
    header, *rows = csv.reader(io.StringIO(content.decode("utf-8-sig")), delimiter=delimiter)
    assert {id_header, grade_header, modified_header} <= set(header)
    assert all(len(row) == len(header) for row in rows)
    grades = {}
    for row in (dict(zip(header, row, strict=True)) for row in rows):
        if row[grade_header]:
            grade = float(row[grade_header].replace(decimal_separator, "."))
            assert 0 <= grade <= max_grade
            grades[int(row[id_header][len(prefix) :])] = grade
    return grades


def match_moodle_feedback(path):
    """Return the participant or group number, and the file name that the student sees."""
    parts = path.split("_", 4)
    assert "/" not in path and not path.startswith((".", "~"))
    assert parts[2:4] == ["assignsubmission", "file"]
    return int(parts[1]), parts[4]


def import_canvas_gradebook(content):
    """Return the cells that Canvas would import, by (user ID, assignment ID)."""
    lines = content.decode().splitlines()
    field_counts = {}
    for delimiter in ",;":
        counts = {len(row) for row in csv.reader(lines[:3], delimiter=delimiter)}
        field_counts[delimiter] = counts.pop() if len(counts) == 1 else 0
    header, *rows = csv.reader(lines, delimiter=max(field_counts, key=field_counts.get))
    id_index = 2 if "LastName" in header[0] else 1
    assert len(header) > id_index + 2 and "ID" in header[id_index]
    assert "Student" in header[0] or header[:2] == ["LastName", "FirstName"]
    optional = ("SIS User ID", "SIS Login ID", "Integration ID", "Root Account")
    section_index = id_index + 1 + sum(name in header for name in optional)
    assert "Section" in header[section_index]
    grades = {}
    for row in rows:
        is_posting_row = all(re.fullmatch(r"\s*(Manual Posting.*)?", cell) for cell in row)
        if "Points Possible" in row[0] or is_posting_row:
            continue
        for name, cell in list(zip(header, row, strict=True))[section_index + 1 :]:
            assignment_id = int(re.fullmatch(r".*\s\((\d+)\)", name)[1])
            grades[int(row[id_index]), assignment_id] = cell.replace(",", ".")
    return grades


def match_canvas_feedback(path, group_names=()):
    """Return the user's ID or anonymous ID, and the attachment ID."""
    for name in group_names:
        path = path.removeprefix(f"{name}_")
    parts = [part for part in path.split("_") if part != "LATE"]
    assert not parts[-1].startswith("link") and not path.startswith("._")
    if parts[0] == "anon":
        return parts[1], parts[2]
    return tuple([part for part in parts if re.fullmatch("[0-9]+", part)][:2])
