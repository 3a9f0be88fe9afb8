"""Builders of notebooks, zips and downloads for the grader's tests."""

import csv
import io
import json
import zipfile

from nbformat import v4

from glove_edu.course.sources import get_lesson_source
from glove_edu.teaching.editions import create_edition

CHECKS_SOURCE = """
from glove_edu.course import Mistake, attempt, exercise

@exercise
def double(answer):
    if attempt(answer, 21) != 42:
        raise Mistake("Twice 21 is 42.")
    return "Doubled."

@exercise
def capital(answer):
    if answer != "Paris":
        raise Mistake("Think of the Seine.")
"""
DOUBLE = "double = lambda x: 2 * x"
WRONG_DOUBLE = "double = lambda x: x"
CAPITAL = "capital = 'Paris'"


def build_notebook(*cells):
    """Return a notebook whose stored outputs all claim success."""
    outputs = [v4.new_output("stream", text="✓ Correct (double).")]
    code_cells = [v4.new_code_cell(cell, outputs=outputs) for cell in cells]
    return json.dumps(v4.new_notebook(cells=code_cells)).encode()


def get_lesson_cells(lesson, edition="instructor"):
    cells = create_edition(get_lesson_source(lesson), edition).cells
    return [cell.source for cell in cells if cell.cell_type == "code"]


def build_zip(files):
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, data in files.items():
            archive.writestr(name, data)
    return content.getvalue()


def build_legacy_zip(files, encoding):
    """Return a zip as Windows writes it: names in a code page, and no UTF-8 flag."""
    encoded = [name.encode(encoding) for name in files]
    placeholders = [chr(65 + index) * len(name) for index, name in enumerate(encoded)]
    content = build_zip(dict(zip(placeholders, files.values(), strict=True)))
    for placeholder, name in zip(placeholders, encoded, strict=True):
        content = content.replace(placeholder.encode(), name)
    return content


def write_files(directory, files):
    for name, data in files.items():
        (directory / name).parent.mkdir(parents=True, exist_ok=True)
        (directory / name).write_bytes(data.encode() if isinstance(data, str) else data)
    return directory


def read_table(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def get_statuses(grade):
    """Return a letter for each exercise: P for passed, F for failed and N for not attempted."""
    return "".join(item.status[0].upper() for item in grade.feedback)


def get_messages(grade):
    return " ".join([*(item.message for item in grade.feedback), grade.notes])
