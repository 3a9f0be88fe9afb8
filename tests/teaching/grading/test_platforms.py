"""Worksheets and feedback zips satisfy the rules of Moodle's and Canvas's importers."""

import csv
import io
import zipfile
from pathlib import Path

import nbformat
import pytest

from glove_edu.course.exercises import Feedback
from glove_edu.teaching.grading import feedback
from glove_edu.teaching.grading.filenames import Student, parse_name
from glove_edu.teaching.grading.gradebook import Gradebook
from glove_edu.teaching.grading.grades import Grade, Settings
from glove_edu.teaching.grading.layouts import Submission, Upload
from glove_edu.teaching.grading.rubric import Rubric
from glove_edu.teaching.grading.worksheets import read_worksheet
from tests.teaching.grading import importers
from tests.teaching.grading.support import CAPITAL, DOUBLE, build_notebook, write_files

MOODLE_SHEET = """\ufeffIdentifier,"Full name","Email address",Status,Group,Grade,"Maximum grade",\
"Grade can be changed","Online text","Last modified (grade)","Feedback comments"
"Participant 1","Zoë O'Neil",z@example.org,Submitted,"Team 1",,100.00,Yes,"=1+1
second line",-,
"Participant 2","Sam Lee",s@example.org,Submitted,"Team 1",50.00,100.00,Yes,,"1 May 2026",Good
"Participant 3","Sam Lee",l@example.org,Submitted,"Team 2",,100.00,Yes,,-,
"Participant 4",王芳,w@example.org,"No submission","Default group",,100.00,Yes,,-,
"""
CANVAS_SHEET = """\
Student,ID,SIS User ID,SIS Login ID,Section,Notes,Quiz (7),Vectors (8),Assignments Current Score
,,,,,,,Manual Posting,
    Points Possible,,,,,,5.00,10.00,(read only)
"O'Neil, Zoë",11,007,zoe,A,,4.00,,80
"Lee, Sam",12,008,sam,A,,3.00,2.00,50
"Lee, Sam",13,009,lee,B,,,EX,
王芳,14,010,wang,B,,1.00,6.00,20
"""


def build_gradebook(scores, layout="canvas"):
    """Return a gradebook with the given number of three exercises passed, by file name."""
    parsed_names = [parse_name(name, layout) for name in scores]
    submissions = [Submission(n.student, [Upload(Path(), Path(), n)]) for n in parsed_names]
    rubric = Rubric([], None, dict.fromkeys("abc", 1), None)
    gradebook = Gradebook(submissions, Settings(rubric))
    for index, score in enumerate(scores.values()):
        if score is not None:
            statuses = ["passed"] * score + ["failed"] * (3 - score)
            items = map(Feedback, "abc", statuses, ["<b>Advice</b>"] * 3)
            gradebook.grades[index] = Grade(list(items), "")
    return gradebook


@pytest.fixture
def fill_worksheet(tmp_path):
    def fill_worksheet(sheet, scores, column=None, layout="canvas"):
        write_files(tmp_path, {"export.csv": sheet})
        gradebook = build_gradebook(scores, layout)
        worksheet = read_worksheet(tmp_path / "export.csv", gradebook.submissions, column)
        worksheet.write_grades(gradebook, tmp_path / "filled.csv")
        return (tmp_path / "filled.csv").read_bytes()

    return fill_worksheet


def name_moodle_files(scores):
    return {f"{prefix}_assignsubmission_file": score for prefix, score in scores.items()}


def test_moodle_worksheet_changes_only_the_grades(fill_worksheet):
    scores = name_moodle_files({"Zoë ONeil_1": 3, "Sam Lee_2": None, "Sam Lee_3": 1})
    content = fill_worksheet(MOODLE_SHEET, scores)
    assert importers.import_moodle_worksheet(content, 100) == {1: 100, 2: 50, 3: 33.33}
    before, after = (csv.reader(io.StringIO(text)) for text in (MOODLE_SHEET, content.decode()))
    assert [row[:5] + row[6:] for row in before] == [row[:5] + row[6:] for row in after]


def test_moodle_group_id_is_not_a_participant_number(fill_worksheet):
    scores = name_moodle_files({"Team 1_3": 3, "Team 2_1": 0, "Default group": 2})
    grades = importers.import_moodle_worksheet(fill_worksheet(MOODLE_SHEET, scores), 100)
    assert grades == {1: 100, 2: 100, 3: 0, 4: 66.67}


def test_moodle_anonymous_worksheet_in_german(fill_worksheet):
    sheet = (
        "ID;Status;Bewertung;Bestwertung;Zuletzt geändert (Bewertung)\r\n"
        "Teilnehmer/in7;Abgegeben;;10,00;-\r\nTeilnehmer/in8;Abgegeben;;10,00;-\r\n"
    )
    scores = name_moodle_files({"Teilnehmerin_8": 2})
    with pytest.raises(ValueError, match="--worksheet-column.*'Bewertung'"):
        fill_worksheet(sheet, scores)
    content = fill_worksheet(sheet, scores, "Bewertung")
    assert b";6,67;" in content
    assert importers.import_moodle_worksheet(content, 10, importers.MOODLE_GERMAN, ";") == {8: 6.67}


@pytest.mark.parametrize("column", ["Vectors", "Vectors (8)", "8"])
@pytest.mark.parametrize("variant", ["plain", "semicolon", "split names"])
def test_canvas_gradebook_holds_only_this_assignment(fill_worksheet, column, variant):
    rows = list(csv.reader(io.StringIO(CANVAS_SHEET)))
    if variant == "semicolon":
        rows = [[cell.replace(".00", ",00") for cell in row] for row in rows]
    if variant == "split names":
        rows = [["LastName", "FirstName", *rows[0][1:]], *([r[0], "", *r[1:]] for r in rows[1:])]
    sheet = io.StringIO()
    csv.writer(sheet, delimiter=";" if variant == "semicolon" else ",").writerows(rows)
    scores = {"oneilzoë_11_501_a.ipynb": 2, "leesam_12_502_a.ipynb": 0, "leesam_13_503_a.ipynb": 3}
    grades = importers.import_canvas_gradebook(fill_worksheet(sheet.getvalue(), scores, column))
    assert grades == {(11, 8): "6.67", (12, 8): "0", (13, 8): "EX", (14, 8): "6.00"}


def test_canvas_quiz_uses_the_user_id(fill_worksheet):
    content = fill_worksheet(CANVAS_SHEET, {"14_question_12_56_a.ipynb": 3}, "Quiz", "canvas-quiz")
    grades = importers.import_canvas_gradebook(content)
    assert (grades[14, 7], grades[12, 7]) == ("5", "3.00")


def test_submission_without_a_row_is_reported(fill_worksheet):
    with pytest.warns(UserWarning, match="no row for 'Ada'"):
        content = fill_worksheet(MOODLE_SHEET, name_moodle_files({"Ada_1": 3, "王芳_4": 3}))
    assert importers.import_moodle_worksheet(content, 100) == {2: 50, 4: 100}


MOODLE_NAME = "Sam Lee_2_assignsubmission_file"


@pytest.mark.parametrize(
    ("sheet", "names", "column", "phrase"),
    [
        (CANVAS_SHEET, [MOODLE_NAME], None, "Download grading worksheet"),
        (MOODLE_SHEET, ["lee_12_5_a.ipynb"], None, "Points Possible"),
        (CANVAS_SHEET, ["lee_12_5_a.ipynb"], None, "--worksheet-column, one of 'Quiz"),
        (CANVAS_SHEET.replace("10.00", "0.00"), ["lee_12_5_a.ipynb"], "8", "no points possible"),
        (CANVAS_SHEET, ["anon_aB3xZ_5_a.ipynb"], "8", "no row matches"),
        (MOODLE_SHEET, ["Sam Lee_9_assignsubmission_file"], None, "no row matches"),
        (MOODLE_SHEET, [MOODLE_NAME, "Team 1_9_assignsubmission_file"], None, "of both"),
        (MOODLE_SHEET.replace("100.00", "Pass"), [MOODLE_NAME], None, "not by a scale"),
        (MOODLE_SHEET[:-9], [MOODLE_NAME], None, "line 6: expected 11 fields"),
        (MOODLE_SHEET.encode("utf-16"), [MOODLE_NAME], None, "not a UTF-8"),
        ("", [MOODLE_NAME], None, "no students"),
    ],
    ids=lambda value: value if isinstance(value, str) and len(value) < 40 else "",
)
def test_invalid_worksheet_is_rejected(fill_worksheet, sheet, names, column, phrase):
    with pytest.raises(ValueError, match=phrase):
        fill_worksheet(sheet, dict.fromkeys(names, 3), column)


def read_feedback_zip(tmp_path, gradebook):
    feedback.write_feedback_zip(gradebook, tmp_path / "feedback.zip")
    with zipfile.ZipFile(tmp_path / "feedback.zip") as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def test_moodle_feedback_zip(tmp_path):
    scores = {". Ayu_1": 1, "~Bo_2": 2, "王芳_3": 3, "Cy_4": None, "Default group": 0}
    gradebook = build_gradebook(name_moodle_files(scores))
    with pytest.warns(UserWarning, match="omit 'Default group'"):
        feedback.validate_feedback_zip(gradebook.submissions)
    members = read_feedback_zip(tmp_path, gradebook)
    assert len(members) == 3
    for path, content in members.items():
        number, filename = importers.match_moodle_feedback(path)
        assert filename == "feedback.txt" and f"You passed {number} of 3" in content.decode()


def test_canvas_feedback_zip(tmp_path):
    scores = {
        "oneilzoë_LATE_11_501_02.ipynb": 1,
        "team_2_12_502_work.zip": 2,
        "42_13_503_link.pdf": 3,
        "LATE_anon_aB3xZ_504_a.ipynb": 0,
        "lee_14_text.html": 0,
    }
    gradebook = build_gradebook(scores, "canvas-groups")
    with pytest.warns(UserWarning, match="omit 'lee'"):
        feedback.validate_feedback_zip(gradebook.submissions)
    members = {
        importers.match_canvas_feedback(path, ["team_2"]): content
        for path, content in read_feedback_zip(tmp_path, gradebook).items()
    }
    assert set(members) == {("11", "501"), ("12", "502"), ("13", "503"), ("aB3xZ", "504")}
    notebook = nbformat.reads(members["11", "501"].decode(), 4)
    nbformat.validate(notebook)
    assert notebook.cells[0].cell_type == "raw" and "passed 1 of 3" in notebook.cells[0].source
    assert b"passed 2 of 3" in zipfile.ZipFile(io.BytesIO(members["12", "502"])).read(
        "feedback.txt"
    )


def test_every_name_gets_its_own_feedback_file(tmp_path):
    names = ["../up", "Ada", "ada", "CON", "a\0:b\n", "=1+1", "王" * 300, "王" * 301, "", "अर्जुन"]
    gradebook = build_gradebook({f"a_{n + 1}_1_a.ipynb": 0 for n in range(len(names))})
    gradebook.submissions = [Submission(Student(name), []) for name in names]
    feedback.write_feedback_directory(gradebook, tmp_path / "feedback")
    written = {path.name.casefold() for path in tmp_path.rglob("*.txt")}
    assert len(written) == len(names) == len(list((tmp_path / "feedback").iterdir()))
    assert {"feedback_up.txt", "feedback_a_b.txt", "feedback_अर्जुन.txt"} < written


def test_command_writes_both_files_and_keeps_the_export(tmp_path, run_grade):
    files = {
        "class/oneilzoë_11_501_a.ipynb": build_notebook(DOUBLE, CAPITAL),
        "class/leesam_12_502_a.ipynb": build_notebook(DOUBLE),
        "export.csv": CANVAS_SHEET,
    }
    write_files(tmp_path, files)
    options = "--worksheet export.csv --worksheet-column Vectors --feedback feedback.zip"
    assert run_grade(f"class --checks checks.py {options}") == 0
    grades = importers.import_canvas_gradebook((tmp_path / "grades-worksheet.csv").read_bytes())
    assert (grades[11, 8], grades[12, 8]) == ("10", "5")
    assert (tmp_path / "export.csv").read_bytes() == CANVAS_SHEET.encode()
    with zipfile.ZipFile(tmp_path / "feedback.zip") as archive:
        recipients = set(map(importers.match_canvas_feedback, archive.namelist()))
    assert recipients == {("11", "501"), ("12", "502")}
