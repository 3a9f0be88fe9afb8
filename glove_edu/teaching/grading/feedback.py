"""Feedback for students: a directory of text files, or a zip that Moodle or Canvas imports.

The names in a zip follow mod/assign/feedback/file/importziplib.php in Moodle, and
infer_comment_context_from_filename in Canvas's app/models/abstract_assignment.rb.
"""

import io
import unicodedata
import warnings
import zipfile
from itertools import count
from pathlib import Path

import nbformat

from glove_edu.support.files import atomic_write
from glove_edu.teaching.grading.errors import format_names
from glove_edu.teaching.grading.filenames import ParsedName, Student
from glove_edu.teaching.grading.gradebook import Gradebook
from glove_edu.teaching.grading.grades import Grade
from glove_edu.teaching.grading.layouts import Submission, is_notebook
from glove_edu.teaching.grading.reports import replace_control_characters
from glove_edu.teaching.grading.rubric import Rubric

_VERDICTS = {"passed": "Correct.", "failed": "Not correct.", "not attempted": "Not attempted."}
_FOOTER = (
    "These grades are automatic. The grader runs the cells that your answers depend on, from top "
    "to bottom, then tries each answer on examples of its own. An exercise is named after its "
    "function or variable. Cells are counted from the top, text cells included."
)


def format_feedback(student: Student, grade: Grade, rubric: Rubric) -> str:
    """Return one student's feedback as plain text."""
    lessons = ("lessons " if len(rubric.lessons) > 1 else "lesson ") + ", ".join(rubric.lessons)
    passed_count = sum(item.status == "passed" for item in grade.feedback)
    paragraphs = [
        f"Feedback for {student.name}" + (f" on {lessons}" if rubric.lessons else ""),
        f"You passed {passed_count} of {len(grade.feedback)} exercises. "
        f"Points: {sum(grade.get_scores(rubric)):g} of {rubric.max_points:g}.",
    ]
    for item in grade.feedback:
        # The message of a pass introduces the lesson's next cell, which is not in this file.
        remedy = "" if item.status == "passed" else item.message
        paragraphs.append(f"{item.name}: {_VERDICTS[item.status]} {remedy}".strip())
    if grade.notes:
        paragraphs.append(f"About your work: {grade.notes}")
    return "\n\n".join(map(replace_control_characters, [*paragraphs, _FOOTER])) + "\n"


def write_feedback_directory(gradebook: Gradebook, output_directory: Path) -> None:
    """Write a text file for each graded student, replacing any file of the same name."""
    output_directory.mkdir(exist_ok=True)
    used_names: set[str] = set()  # in lower case, because some file systems ignore case
    for submission, grade in gradebook.get_complete_grades():
        student = submission.student
        words = ["feedback", *_split_name(student)]
        stem = "_".join([*words, student.id] if student.id and student.id not in words else words)
        candidates = (stem if number == 1 else f"{stem}-{number}" for number in count(1))
        name = next(name for name in candidates if name.casefold() not in used_names)
        used_names.add(name.casefold())
        with atomic_write(output_directory / f"{name}.txt") as file:
            file.write(format_feedback(student, grade, gradebook.rubric).encode())


def validate_feedback_zip(submissions: list[Submission]) -> None:
    """Raise ValueError if the platform can accept no student's feedback, and warn for some."""
    missing = [item.student.name for item in submissions if not _get_recipient(item)]
    if len(missing) == len(submissions):
        raise ValueError(
            "A feedback zip needs the download of a Moodle or Canvas assignment, whose file names "
            "hold the students' IDs. Pass a directory as --feedback."
        )
    if missing:
        warnings.warn(
            f"The feedback zip will omit {format_names(missing)}: the platform needs an ID, and "
            "Canvas an uploaded file, to return feedback.",
            stacklevel=2,
        )


def write_feedback_zip(gradebook: Gradebook, path: Path) -> None:
    """Write the zip that the platform of the submissions imports."""
    with atomic_write(path) as file, zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as archive:
        for submission, grade in gradebook.get_complete_grades():
            if recipient := _get_recipient(submission):
                text = format_feedback(submission.student, grade, gradebook.rubric)
                archive.writestr(*_build_member(recipient, text))


def _split_name(student: Student) -> list[str]:
    """Return the runs of letters and digits in a name, which are safe in any file name."""
    characters = (c if unicodedata.category(c)[0] in "LMN" else " " for c in student.name[:50])
    return "".join(characters).split()


def _get_recipient(submission: Submission) -> ParsedName | None:
    """Return the upload whose name identifies the student to the platform's importer."""
    if submission.platform == "moodle":
        return submission.parsed_names[0] if submission.student.id else None
    attachments = [name for name in submission.parsed_names if name.attachment_id]
    return max(attachments, key=lambda name: is_notebook(Path(name.filename)), default=None)


def _build_member(recipient: ParsedName, text: str) -> tuple[str, bytes]:
    """Return the name and content of a student's file in the zip."""
    student = recipient.student
    words = _split_name(student)
    if recipient.platform == "moodle":
        return f"{' '.join(words)}_{student.id}_assignsubmission_file_feedback.txt", text.encode()
    # Canvas takes the first two numeric parts for the IDs, so the name must not be numeric.
    prefix = f"for-{'-'.join(words)}_{student.id}" if student.id else student.name
    stem = f"{prefix}_{recipient.attachment_id}_feedback"
    # Canvas shows the file under the name of the student's upload, so it must have that format.
    suffix = Path(recipient.filename).suffix.lower()
    if suffix == ".ipynb":
        notebook = nbformat.v4.new_notebook(cells=[nbformat.v4.new_raw_cell(text)])
        return f"{stem}.ipynb", nbformat.writes(notebook).encode()
    if suffix == ".zip":
        content = io.BytesIO()
        with zipfile.ZipFile(content, "w") as archive:
            archive.writestr("feedback.txt", text)
        return f"{stem}.zip", content.getvalue()
    return f"{stem}.txt", text.encode()
