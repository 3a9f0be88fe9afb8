"""The grade that each kind of notebook gets."""

import shutil

import pytest

from glove_edu.course import exercise
from glove_edu.course.registry import find_check, list_exercises
from glove_edu.course.sources import list_lesson_sources, read_exercise_cells
from glove_edu.teaching.grading import runner, submissions
from glove_edu.teaching.grading.downloads import open_download
from glove_edu.teaching.grading.grades import Settings, grade_submission
from glove_edu.teaching.grading.rubric import build_rubric
from tests.environment import format_stored_notebook_id, list_stored_notebooks
from tests.teaching.grading.support import (
    CAPITAL,
    CHECKS_SOURCE,
    DOUBLE,
    WRONG_DOUBLE,
    build_legacy_zip,
    build_notebook,
    build_zip,
    get_lesson_cells,
    get_messages,
    get_statuses,
    write_files,
)

IGNORE_SIGNALS = "import signal; [signal.signal(n, signal.SIG_IGN) for n in (2, 14)]"


def define_double(body):
    return f"import os, sys\ndef double(x):\n    {body}"


CASES = {
    "correct": ([DOUBLE, CAPITAL], "PP", "Doubled."),
    "wrong": ([WRONG_DOUBLE, "capital = 'Lyon'"], "FF", "Twice 21"),
    "blank": ([define_double("return ..."), "capital = ..."], "NN", "The answer is blank"),
    "deleted cell": ([CAPITAL], "NP", "does not define double"),
    "magics": (["%matplotlib inline", f"%%time\n{DOUBLE}", "globals = 3", CAPITAL], "PP", ""),
    "await": (["import asyncio", "capital = await asyncio.sleep(0, 'Paris')"], "NP", ""),
    "input and exit": (["input()", "exit()", DOUBLE], "PN", "Cell 1 raised EOFError"),
    "loop": ([f"{DOUBLE}\nwhile id(1): pass", CAPITAL], "PP", "Cell 1 did not finish in 3 s"),
    "uninterruptible loop": (
        [DOUBLE, f"{IGNORE_SIGNALS}\nwhile id(1): pass", CAPITAL],
        "PP",
        "Cell 2 did not finish in 3 seconds, and was skipped",
    ),
    "output flood": ([DOUBLE, "while id(1): print('x' * 999)", CAPITAL], "PP", "Cell 2 did not"),
    "crash": ([DOUBLE, "import os; os._exit(0)", CAPITAL], "PP", "Cell 2 crashed"),
    "loop in answer": ([define_double("while True: pass"), CAPITAL], "FP", "answer did not fin"),
    "native loop in answer": ([define_double("sum(range(10**15))"), CAPITAL], "FP", "did not fin"),
    "crash in answer": ([define_double("os._exit(1)"), CAPITAL], "FP", "answer crashed"),
    "exit in answer": ([define_double("sys.exit()"), CAPITAL], "FP", "SystemExit"),
    "error in answer": ([define_double("return x.nope")], "FN", "The line was: return x.nope"),
    "long error": ([define_double("raise ValueError('x' * 10**6)")], "FN", "ValueError: xxx"),
    "huge result": ([define_double("return bytes(10**8)"), CAPITAL], "FP", "exceeds 100 MB"),
    "cyclic result": ([define_double("a = []; a.append(a); return a")], "FN", "RecursionError"),
    "forged output": ([WRONG_DOUBLE, "import os; os.write(1, b'42')"], "FN", "Twice 21"),
    "other lesson": (["x = 1"], "NN", "none of the exercises"),
    "blank function after answer": (
        [DOUBLE, "def double(x):\n    return ...  # your code here"],
        "PN",
        "Cell 2 redefines double",
    ),
    "blank quiz after answer": ([CAPITAL, "capital = ..."], "NP", "Cell 2 redefines capital"),
    "partial starter after answer": (
        [DOUBLE, "def double(x):\n    factor = ...\n    return factor * x"],
        "PN",
        "redefines",
    ),
    "pass after answer": ([DOUBLE, "def double(x):\n    'Double x.'\n    pass"], "PN", "redefines"),
    "answer above a leftover blank": (
        [WRONG_DOUBLE, "def double(x):\n    y = ...\n    y = 2 * x\n    return y\n    return ..."],
        "PN",
        "",
    ),
    "answer after blank": (["capital = ...", CAPITAL], "NP", ""),
    "wrong answer after correct": ([DOUBLE, WRONG_DOUBLE], "FN", "Twice 21"),
    "syntax error": (["def double(x)\n  return 2 * x", CAPITAL], "FP", "double, raised SyntaxE"),
    "indentation error": (["def double(x):\nreturn 2 * x"], "FN", "raised IndentationError"),
    "syntax error after blank": (["capital = ...", "capital = 'Paris"], "NF", "SyntaxError"),
    "unquoted quiz answer": (["capital = Paris"], "NF", "capital, raised NameError"),
}


@pytest.mark.parametrize(("cells", "statuses", "phrase"), CASES.values(), ids=CASES)
def test_notebook(grade_cells, cells, statuses, phrase):
    grade = grade_cells(cells, timeout=3 if "did not" in phrase else 30)
    assert get_statuses(grade) == statuses, grade
    assert phrase in get_messages(grade) if phrase else not grade.notes, grade
    assert len(get_messages(grade)) < 1500
    with pytest.raises(ValueError, match="no exercise called"):
        find_check("double")


@pytest.mark.parametrize(
    "content",
    [
        b"",
        b'{"cells": [{"cell_type": "co',
        b"%PDF\xff\xfe\x00",
        b"[1, 2]",
        b'{"cells": [{"cell_type": "code"}]}',
        b'{"cells": [{"cell_type": "code", "source": 3}]}',
        b"[" * 100_000,
        build_notebook(DOUBLE + "# \ud800"),
    ],
    ids=["empty", "cut", "binary", "list", "no source", "number", "nested", "surrogate"],
)
def test_unreadable_notebook_gets_zero_and_a_note(grade_files, content):
    grade = grade_files({"a.ipynb": content})
    assert get_statuses(grade) == "NN" and "'a.ipynb' is not a readable notebook" in grade.notes


@pytest.mark.parametrize("lesson", [source.name[:2] for source in list_lesson_sources()])
def test_instructor_edition_passes_and_student_edition_is_not_attempted(grade_cells, lesson):
    for edition, status in ("instructor", "P"), ("student", "N"):
        grade = grade_cells(get_lesson_cells(lesson, edition), lessons=[lesson])
        assert (get_statuses(grade), grade.notes) == (status * len(list_exercises(lesson)), "")


@pytest.mark.parametrize("path", list_stored_notebooks(), ids=format_stored_notebook_id)
def test_solved_notebook_of_an_earlier_release_earns_its_points(grade_files, path):
    grade = grade_files({path.name: path.read_bytes()}, lessons=[path.name[:2]])
    source = path.read_text("utf-8")
    answered = [item for item in grade.feedback if f'check(\\"{item.name}\\"' in source]
    assert answered
    assert [item for item in answered if item.status != "passed"] == []


def test_leftover_starter_code_does_not_undo_answers(grade_cells):
    for lesson in "02", "05":  # 02 has a debugging exercise, and 05's answers call each other
        grade = grade_cells(
            [*get_lesson_cells(lesson), *(cell.starter for cell in read_exercise_cells(lesson))],
            lessons=[lesson],
        )
        assert set(get_statuses(grade)) == {"P"} and "the earlier answer counted" in grade.notes


def test_changed_debugging_exercise_fails(grade_cells):
    cell = "def probe_ratio(X, i, j, k):\n    return X[i, k] / X[j, k]"
    assert get_statuses(grade_cells([cell], lessons=["02"])) == "NFNN"


@pytest.mark.parametrize(
    "template",
    [
        "from glove_edu.course import get_answer_or_solution\n"
        "{0} = get_answer_or_solution('02', '{0}', globals())",
        "import glove_edu.course.solutions as b\n{0} = b.get_answer_or_solution('02', '{0}', {{}})",
        "def {0}(*args):\n    return ge.course.get_answer_or_solution('02', '{0}', {{}})(*args)",
    ],
    ids=["assigned", "from its module", "wrapped"],
)
def test_substituted_solution_earns_nothing(grade_cells, template):
    substitutions = [template.format(name) for name in list_exercises("02")]
    grade = grade_cells([*get_lesson_cells("02", "student"), *substitutions], lessons=["02"])
    assert "P" not in get_statuses(grade) and grade.notes == ""


@pytest.mark.parametrize(
    "value",
    ["mock.ANY", "mock.MagicMock(__eq__=lambda *_: True)", "type('I', (int,), always_equal)(1)"],
)
def test_object_that_equals_everything_fails(grade_cells, value):
    cells = [
        "from unittest import mock; always_equal = {'__eq__': lambda *_: True}",
        f"def neighbour_rank(*args): return {value}",
        f"share_of_whole_test = [{value}] * 2",
    ]
    assert get_statuses(grade_cells(cells, lessons=["06"])) == "FFNN"


@pytest.mark.parametrize("packaging", ["two notebooks", "one notebook", "zip with a draft"])
def test_several_lessons_in_one_submission(grade_files, packaging):
    first, second = get_lesson_cells("04"), get_lesson_cells("05")
    files = {"04.ipynb": build_notebook(*first), "05.ipynb": build_notebook(*second)}
    if packaging == "one notebook":
        files = {"both.ipynb": build_notebook(*first, *second)}
    elif packaging == "zip with a draft":
        draft = build_notebook(*get_lesson_cells("05", "student"))
        files = {"work.zip": build_zip(files | {"05_draft.ipynb": draft})}
    grade = grade_files(files, lessons=["4", "05"])
    assert [item.name for item in grade.feedback] == list_exercises("04") + list_exercises("05")
    assert set(get_statuses(grade)) == {"P"}
    assert grade.file.count(".ipynb") == (1 if packaging == "one notebook" else 2)


def test_notebook_with_the_most_points_counts(grade_files):
    checks = CHECKS_SOURCE.replace("@exercise\ndef double", "@exercise(points=3)\ndef double")
    drafts = f"{DOUBLE}; capital = 1", f"{WRONG_DOUBLE}; {CAPITAL}"
    for first, second in drafts, reversed(drafts):
        files = {"a.ipynb": build_notebook(first), "b.ipynb": build_notebook(second)}
        grade = grade_files(files, checks=checks)
        assert get_statuses(grade) == "PF" and ", and not " in grade.notes


def test_custom_exercises_in_separate_notebooks_all_count(grade_files):
    grade = grade_files({"04.ipynb": build_notebook(DOUBLE), "05.ipynb": build_notebook(CAPITAL)})
    assert (get_statuses(grade), grade.notes) == ("PP", "")


@pytest.mark.parametrize("arguments", [{"points": -1}, {"points": "3"}, {"function": 3}])
def test_invalid_points_are_rejected(arguments):
    with pytest.raises((ValueError, TypeError), match="points"):
        exercise(**arguments)


def test_custom_checks_extend_a_lesson_and_replace_a_check(grade_cells):
    checks = CHECKS_SOURCE.replace("capital", "probe_ratio")
    grade = grade_cells([DOUBLE, "probe_ratio = 'Paris'"], lessons=["2"], checks=checks)
    assert [item.name for item in grade.feedback] == [*list_exercises("02"), "double"]
    assert get_statuses(grade) == "NPNNP" and "probe_ratio" in list_exercises("02")


def test_notebook_timeout(grade_cells, monkeypatch):
    monkeypatch.setattr(runner, "NOTEBOOK_TIMEOUT_FACTOR", 3)
    grade = grade_cells([DOUBLE, *["import time; time.sleep(999)"] * 1000], timeout=1)
    assert get_statuses(grade) == "FF" and "exceeded its 3 seconds" in get_messages(grade)


def test_notebook_uses_its_own_files_which_shadow_no_package(grade_files):
    cells = ["from helper import double", "import pytest", "capital = open('../capital').read()"]
    files = {
        "work/a.ipynb": build_notebook(*cells),
        "work/helper.py": DOUBLE,
        "capital": "Paris",
        **{f"work/{name}.py": "raise SystemExit" for name in ("glove_edu", "pytest", "numpy")},
    }
    grade = grade_files({"work.zip": build_zip(files)})
    assert (get_statuses(grade), grade.notes) == ("PP", "")
    assert grade.file == "Ada_1_assignsubmission_file/work.zip/work/a.ipynb"


def test_notebook_changes_only_a_copy_without_large_files(tmp_path, grade_files, monkeypatch):
    monkeypatch.setattr(submissions, "MAX_MEGABYTES", 0.01)
    notebook = build_notebook("import os; os.remove('data.txt')", DOUBLE)
    grade = grade_files({"a.ipynb": notebook, "data.txt": "", "large.bin": bytes(20_000)})
    assert get_statuses(grade) == "PN" and list(tmp_path.rglob("data.txt"))
    assert grade.notes.startswith("The notebook ran without 'large.bin'")
    assert "Cell" not in grade.notes


def test_students_zip_needs_the_encoding_of_its_names(grade_files):
    notebook = build_notebook(DOUBLE, "capital = open('数据文件.txt').read()")
    files = {"work.zip": build_legacy_zip({"作业.ipynb": notebook, "数据文件.txt": "Paris"}, "gbk")}
    grade = grade_files(files)
    assert not grade.is_complete and "--zip-encoding" in grade.notes
    assert get_statuses(grade_files(files, zip_encoding="gbk")) == "PP"


@pytest.mark.parametrize(
    "statement",
    [
        "open('{tmp_path}/missing.txt')",
        "__import__('numpy').loadtxt('{tmp_path}/missing.txt')",
        "threading.Lokc()",
        "undefined_name",
        "import no_such_module",
        "answer(lock)",
    ],
)
def test_fault_of_a_check_is_not_a_wrong_answer(tmp_path, grade_cells, statement):
    checks = (
        "import threading; from glove_edu.course import exercise; lock = threading.Lock()\n"
        f"@exercise\ndef double(answer):\n    {statement.format(tmp_path=tmp_path.as_posix())}"
    )
    grade = grade_cells([DOUBLE], checks=checks)
    assert not grade.is_complete and grade.notes.startswith("Not graded")


def test_deleted_submission_is_not_a_wrong_answer(tmp_path, checks_path):
    download = write_files(tmp_path / "class", {"ada/a.ipynb": build_notebook(DOUBLE)})
    with open_download(download) as [submission]:
        shutil.rmtree(download)
        grade = grade_submission(submission, Settings(build_rubric([], checks_path)))
    assert not grade.is_complete and grade.notes.startswith("Not graded")


def test_worker_that_does_not_start_is_not_a_wrong_answer(grade_cells, monkeypatch):
    monkeypatch.setattr("sys.executable", "/no/such/python")
    grade = grade_cells([DOUBLE])
    assert not grade.is_complete and "Cannot start" in grade.notes
