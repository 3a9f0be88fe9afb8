"""The table of grades, for the lecturer."""

import csv
import io
import re
import tempfile
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from glove_edu.support.files import atomic_write
from glove_edu.teaching.grading.gradebook import Gradebook


def replace_control_characters(text: str) -> str:
    """Replace line breaks, terminal escapes and other unprintable characters with spaces."""
    return "".join(character if character.isprintable() else " " for character in text)


def escape_cell(text: str) -> str:
    """Prevent a spreadsheet from reading ``text`` as a formula, a number or a date.

    >>> print(escape_cell("=1+1"), escape_cell("007"), escape_cell("Ada"))
    '=1+1 '007 Ada
    """
    text = replace_control_characters(text)
    return f"'{text}" if re.match(r"\s*([=+\-@＝＋－＠]|\d[\d\s.,:/%eE+-]*$)", text) else text


def save_grades(gradebook: Gradebook, path: Path) -> Path:
    """Write the table to ``path`` or, if that fails, to a new file. Return the path written."""
    text = io.StringIO()
    csv.writer(text, quoting=csv.QUOTE_NONNUMERIC).writerows(_build_rows(gradebook))
    content = text.getvalue().encode("utf-8-sig")  # Excel needs the byte order mark
    with suppress(OSError, ValueError):  # Windows cannot replace a file that is open in Excel
        with atomic_write(path) as file:
            file.write(content)
        return path
    with suppress(OSError):
        return _write_new_file(content, path.stem, path.parent)
    return _write_new_file(content, path.stem, None)


def _write_new_file(content: bytes, stem: str, directory: Path | None) -> Path:
    """Write ``content`` to a new CSV file with a unique name, and return its path."""
    with tempfile.NamedTemporaryFile(
        prefix=f"{stem}-", suffix=".csv", dir=directory, delete=False
    ) as file:
        file.write(content)
    return Path(file.name)


def _build_rows(gradebook: Gradebook) -> Iterator[list[object]]:
    """Yield the header of grades.csv, then one row for each student."""
    names = list(gradebook.rubric.points)
    feedback_columns = [f"{name} feedback" for name in names]
    yield ["student", *names, "total", *feedback_columns, "notes", "file", "id"]
    name_counts = Counter(submission.student.name for submission in gradebook.submissions)
    for submission, grade in zip(gradebook.submissions, gradebook.grades, strict=True):
        student = submission.student
        label = student.name
        if student.id and name_counts[student.name] > 1:
            label += f" ({student.id})"
        scores: list[object] = [""] * (len(names) + 1)
        messages = [""] * len(names)
        if grade.is_complete:
            points = grade.get_scores(gradebook.rubric)
            scores = [*points, round(sum(points), 6)]
            messages = [f"{f.status}: {f.message}".removesuffix(": ") for f in grade.feedback]
        texts = map(escape_cell, [*messages, grade.notes, grade.file])
        yield [escape_cell(label), *scores, *texts, student.id]
