"""``glove-edu grade``: its arguments, its table, and interruptions."""

import os
import signal
import subprocess
import sys
import time
from pathlib import Path

import psutil
import pytest

from glove_edu.course.registry import list_exercises
from glove_edu.teaching.grading.gradebook import Gradebook
from tests.teaching.grading.support import (
    CAPITAL,
    CHECKS_SOURCE,
    DOUBLE,
    build_notebook,
    build_zip,
    get_lesson_cells,
    read_table,
    write_files,
)


def test_table_and_feedback_files(tmp_path, run_grade, checks_path):
    checks_path.write_text(CHECKS_SOURCE.replace("@exercise\n", "@exercise(points=2.5)\n", 1))
    files = {
        "=SUM(1+1)_1_assignsubmission_file/a.ipynb": build_notebook(DOUBLE, CAPITAL),
        "Bo_2_assignsubmission_file/a (1).ipynb": build_notebook(DOUBLE, "capital = 'Lyon'"),
        "Bo_2_assignsubmission_file/a.ipynb": build_notebook("double = capital = ..."),
        "Bo_3_assignsubmission_onlinetext/onlinetext.html": "Sorry",
        "王芳_4_assignsubmission_file/a.ipynb": b"",
        "王芳_4_assignsubmission_file/a.ipynb.json": build_notebook(CAPITAL),
    }
    write_files(tmp_path, {"class.zip": build_zip(files), "feedback/mine.txt": "Mine"})
    assert run_grade("class.zip --checks checks.py --feedback feedback --force") == 0

    rows = read_table(tmp_path / "grades.csv")
    assert ",".join(rows[0]) == (
        "student,double,capital,total,double feedback,capital feedback,notes,file,id"
    )
    assert [(row["student"], row["id"], row["double"], row["total"]) for row in rows] == [
        ("'=SUM(1+1)", "1", "2.5", "3.5"),
        ("Bo (2)", "2", "2.5", "2.5"),
        ("Bo (3)", "3", "0", "0"),
        ("王芳", "4", "0", "1"),
    ]
    assert [row["notes"] for row in rows] == [
        "",
        "Graded 'a (1).ipynb', and not 'a.ipynb'.",
        "There is no readable notebook. Handed in: 'onlinetext.html'.",
        "Graded 'a.ipynb.json'. 'a.ipynb' is not a readable notebook: it is not JSON from line 1.",
    ]
    assert len(list((tmp_path / "feedback").iterdir())) == 5
    assert (tmp_path / "feedback/mine.txt").read_text() == "Mine"
    text = (tmp_path / "feedback/feedback_Bo_2.txt").read_text("utf-8")
    assert "Points: 2.5 of 3.5.\n\ndouble: Correct.\n\ncapital: Not correct. Think of" in text
    assert not list(tmp_path.glob(".*checkpoint"))


def test_lesson_is_detected(tmp_path, run_grade):
    for edition in "instructor", "student":
        write_files(
            tmp_path, {f"class/{edition}.ipynb": build_notebook(*get_lesson_cells("02", edition))}
        )
    assert run_grade("class --feedback feedback") == 0
    assert [row["total"] for row in read_table(tmp_path / "grades.csv")] == ["4", "0"]
    text = (tmp_path / "feedback/feedback_student.txt").read_text("utf-8")
    assert text.startswith("Feedback for student on lesson 02\n\nYou passed 0 of 4 exercises.")
    assert "context_probabilities: Not attempted. The answer is blank" in text
    assert "above" not in text


def test_notebook_can_import_checks_that_are_included(tmp_path, run_grade):
    cells = [
        f"import checks\nfrom glove_edu.course import check\n{DOUBLE}",
        "check('double', double)",
    ]
    write_files(tmp_path, {"class/ada.ipynb": build_notebook(*cells)})
    assert run_grade("class --checks checks.py --include checks.py") == 0
    [row] = read_table(tmp_path / "grades.csv")
    assert (row["total"], row["notes"]) == ("1", "")


def test_repeated_lesson_option_grades_both(tmp_path, run_grade):
    files = {f"class/ada/{n}.ipynb": build_notebook(*get_lesson_cells(n)) for n in ("04", "05")}
    write_files(tmp_path, files)
    assert run_grade("--lesson 04 --lesson 05 class --layout directories") == 0
    [row] = read_table(tmp_path / "grades.csv")
    assert row["total"] == str(len(list_exercises("04") + list_exercises("05")))


@pytest.mark.parametrize(
    ("arguments", "phrase"),
    [
        ("missing", "no such file"),
        ("empty", "no .ipynb files"),
        ("class/a.ipynb", "not a directory"),
        ("class", "Cannot tell which lesson"),
        ("class --lesson 99", "no lesson '99'"),
        ("class --checks broken.py", "does not run: SyntaxError"),
        ("class --checks edited.csv", "has no checks"),
        ("class --timeout 0", "--timeout must be"),
        ("class --memory 0", "--memory must be"),
        ("class --jobs 0", "--jobs must be"),
        ("class --layout blackboard", "--layout must be"),
        ("class --zip-encoding chinese-ish", "--zip-encoding must be"),
        ("class --lesson 02 -o edited.csv", "--force"),
        ("class --checks edited.csv -o edited.csv --force", "is an input"),
        ("class --worksheet edited.csv -o edited.csv --force", "is an input"),
        ("broken.zip -o broken.zip --force", "is an input"),
        ("broken.zip", "cannot be unzipped"),
        ("class --feedback broken.zip", "--force"),
        ("class --feedback edited.csv --force", "is a file"),
        ("class --feedback grades.csv", "is also --output"),
        ("class --feedback class/feedback", "among the submissions"),
        ("class --feedback missing/feedback", "create the"),
        ("class --feedback .", "--force"),
        ("class --include .", "would give the students"),
        ("class --include class", "would give the students"),
        ("class --include large.bin", "limited to 200 MB"),
        ("class --lesson 02 --feedback feedback.zip", "needs the download of a Moodle"),
        ("class --lesson 02 --worksheet edited.csv", "needs the download of one Moodle"),
        ("class --worksheet-column Grade", "requires --worksheet"),
    ],
)
def test_invalid_arguments_change_nothing(tmp_path, run_grade, capsys, arguments, phrase):
    files = dict.fromkeys(("broken.py", "broken.zip", "feedback_a.txt", "empty/.keep"), "def")
    write_files(tmp_path, files | {"class/a.ipynb": build_notebook("x = 1"), "edited.csv": "1,2"})
    with (tmp_path / "large.bin").open("wb") as file:
        file.truncate(201_000_000 if "large.bin" in arguments else 0)
    assert run_grade(arguments) == 1
    assert phrase in capsys.readouterr().err
    assert (tmp_path / "edited.csv").read_text() == "1,2"
    assert not (tmp_path / "grades.csv").exists()


def test_ungraded_student_has_empty_scores_and_fails_the_command(
    tmp_path, run_grade, checks_path, capsys
):
    checks_path.write_text(CHECKS_SOURCE.replace('Mistake("Think', 'Typo("Think'))
    files = {"ada.ipynb": build_notebook(CAPITAL), "bo.ipynb": build_notebook("capital = 1")}
    write_files(tmp_path / "class", files)
    assert run_grade("class --checks checks.py --feedback feedback") == 1
    assert "1 of 2 students have no grade" in capsys.readouterr().err
    assert [row["total"] for row in read_table(tmp_path / "grades.csv")] == ["1", ""]
    assert [path.name for path in (tmp_path / "feedback").iterdir()] == ["feedback_ada.txt"]


def wait_until(condition, timeout=120):
    deadline = time.monotonic() + timeout
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.05)


def has_exited(process):
    try:
        return process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


@pytest.mark.skipif(os.name != "posix", reason="sends POSIX signals")
@pytest.mark.parametrize("signal_name", ["SIGINT", "SIGTERM", "SIGKILL"])
def test_interrupted_run_keeps_its_grades_and_resumes(
    tmp_path, run_grade, grade_arguments, checks_path, signal_name
):
    log = tmp_path / "log.txt"
    logging = f"def double(answer):\n    open({str(log)!r}, 'a').write(answer.__name__ + ' ')"
    checks_path.write_text(CHECKS_SOURCE.replace("def double(answer):", logging))
    template = "def {0}(x): {1}\ndouble = {0}"
    files = {
        "ada.ipynb": build_notebook(template.format("ada", "return 2 * x")),
        "bo.ipynb": build_notebook(template.format("bo", "import time; time.sleep(999)")),
        "cy.ipynb": build_notebook(template.format("cy", "return x")),
    }
    write_files(tmp_path / "class", files)
    arguments = "class --checks checks.py --jobs 1 --timeout 600"
    command = [sys.executable, "-m", "glove_edu", *grade_arguments, *arguments.split()]
    environment = os.environ | {"TMPDIR": str(write_files(tmp_path / "tmp", {"keep": ""}))}
    with psutil.Popen(
        command,
        env=environment,
        stderr=subprocess.PIPE,
        start_new_session=True,
        preexec_fn=lambda: signal.signal(
            signal.SIGINT, signal.SIG_DFL
        ),  # a background job ignores it
    ) as process:
        checkpoint = tmp_path / ".grades.csv.checkpoint"
        wait_until(lambda: log.exists() and "bo" in log.read_text() and checkpoint.exists())
        wait_until(checkpoint.read_text)
        descendants = process.children(recursive=True)
        if signal_name == "SIGINT":
            os.killpg(process.pid, signal.SIGINT)  # as a terminal does
        else:
            process.send_signal(getattr(signal, signal_name))
        errors = process.communicate(timeout=120)[1]
    wait_until(lambda: all(map(has_exited, descendants)))
    if signal_name != "SIGKILL":
        assert (process.returncode, errors) == (130, b"")
        assert [row["total"] for row in read_table(tmp_path / "grades.csv")] == ["1", "", ""]
        assert [path.name for path in (tmp_path / "tmp").iterdir()] == ["keep"]

    write_files(tmp_path / "class", {"bo.ipynb": build_notebook(CAPITAL)})
    assert run_grade(f"{arguments} --force") == 0
    assert [row["total"] for row in read_table(tmp_path / "grades.csv")] == ["1", "1", "0"]
    assert log.read_text() == "ada bo cy "


@pytest.mark.parametrize("changed_file", ["class/ada.ipynb", "checks.py"])
def test_checkpoint_is_not_reused_after_a_change(tmp_path, run_grade, monkeypatch, changed_file):
    def interrupt_at_end(self, *arguments):
        grade_submissions(self, *arguments)
        raise KeyboardInterrupt

    grade_submissions = Gradebook.grade_submissions
    write_files(tmp_path, {"class/ada.ipynb": build_notebook(CAPITAL)})
    with monkeypatch.context() as patch:
        patch.setattr(Gradebook, "grade_submissions", interrupt_at_end)
        assert run_grade("class --checks checks.py") == 130
    path = tmp_path / changed_file
    path.write_bytes(path.read_bytes().replace(b"Paris", b"Lyon"))
    assert run_grade("class --checks checks.py --force") == 0
    assert read_table(tmp_path / "grades.csv")[0]["total"] == "0"


def lock_file(monkeypatch, path):
    """Simulate Windows while Excel has ``path`` open: it can only be read."""
    open_path, replace_path = Path.open, Path.replace

    def open_unless_locked(self, mode="r", *args, **options):
        if self == path and mode not in ("r", "rb"):
            raise PermissionError(13, "The file is being used by another process")
        return open_path(self, mode, *args, **options)

    def replace_unless_locked(self, target):
        if Path(target) == path:
            raise PermissionError(13, "The file is being used by another process")
        return replace_path(self, target)

    monkeypatch.setattr(Path, "open", open_unless_locked)
    monkeypatch.setattr(Path, "replace", replace_unless_locked)


def test_locked_table_is_rejected_before_grading(tmp_path, run_grade, monkeypatch, capsys):
    write_files(tmp_path, {"grades.csv": "old", "class/ada.ipynb": build_notebook(CAPITAL)})
    lock_file(monkeypatch, tmp_path / "grades.csv")
    assert run_grade("class --checks checks.py --force") == 1
    assert "Close it" in capsys.readouterr().err and (tmp_path / "grades.csv").read_text() == "old"


@pytest.mark.parametrize("event", ["locked", "directory removed", "name taken"])
def test_grades_survive_an_unwritable_output(tmp_path, run_grade, monkeypatch, capsys, event):
    def break_output_and_grade(self, *arguments):
        if event == "locked":
            lock_file(monkeypatch, output)
        elif event == "directory removed":
            output.parent.rmdir()
        else:
            output.mkdir()
        grade_submissions(self, *arguments)

    grade_submissions = Gradebook.grade_submissions
    output = tmp_path / "out" / "grades.csv"
    output.parent.mkdir()
    write_files(tmp_path, {"class/ada.ipynb": build_notebook(CAPITAL)})
    monkeypatch.setattr("tempfile.tempdir", str(tmp_path))
    monkeypatch.setattr(Gradebook, "grade_submissions", break_output_and_grade)
    assert run_grade("class --checks checks.py -o out/grades.csv") == 0
    [fallback] = tmp_path.rglob("grades-*.csv")
    assert read_table(fallback)[0]["total"] == "1" and str(fallback) in capsys.readouterr().out
