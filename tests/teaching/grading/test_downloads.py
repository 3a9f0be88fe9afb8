"""Assigning a download's files to students. No notebook runs here."""

import os
import sys
import unicodedata
import zipfile
from contextlib import ExitStack
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from glove_edu.teaching.grading import archives, downloads, submissions
from glove_edu.teaching.grading.downloads import detect_lesson, open_download
from glove_edu.teaching.grading.filenames import Student, parse_name
from glove_edu.teaching.grading.submissions import read_submission
from tests.teaching.grading.support import build_legacy_zip, build_notebook, build_zip, write_files

NOTEBOOK = build_notebook("probe_ratio = 1")
ZIP = build_zip({"w/02.ipynb": NOTEBOOK, "__MACOSX/w/._02.ipynb": b"\0"})


@pytest.fixture(params=["directory", "zip", "zip of the directory"])
def open_files(request, tmp_path):
    """Open a download of files, given as a dict or as names separated by spaces."""

    def open_files(files, layout="auto"):
        if isinstance(files, str):
            files = {name: ZIP if name.endswith(".zip") else NOTEBOOK for name in files.split()}
        path = tmp_path / "class.zip"
        if request.param == "directory":
            path = write_files(tmp_path / "class", files)
        elif request.param == "zip":
            path.write_bytes(build_zip(files))
        else:
            metadata = {f"__MACOSX/class/._{name}": b"\0" for name in files} | {".DS_Store": b""}
            path.write_bytes(
                build_zip({f"class/{n}": data for n, data in files.items()} | metadata)
            )
        return stack.enter_context(open_download(path, layout))

    with ExitStack() as stack:
        yield open_files


def list_notebooks(download, scratch_directory):
    return {
        (item.student.name, item.student.id): sorted(
            notebook.file.name for notebook in read_submission(item, scratch_directory).notebooks
        )
        for item in download
    }


def format_students(download):
    return " ".join(f"{item.student.name}#{item.student.id}".strip("#") for item in download)


@pytest.mark.parametrize("separator", ["/", "_/", "_"], ids=["nested", "older", "flat"])
def test_moodle(open_files, tmp_path, separator):
    files = {
        "Zoë O'Neil_1_assignsubmission_file/02_ice.ipynb": NOTEBOOK,
        "Zoë O'Neil_1_assignsubmission_onlinetext/onlinetext.html": b"Done",
        "王芳_2_assignsubmission_file/02.ipynb.json": NOTEBOOK,
        "王芳_3_assignsubmission_file/work.zip": ZIP,
        ". Ayu_4_assignsubmission_file/02.json": NOTEBOOK,
        ". Ayu_4_assignsubmission_file/data.json": b"{}",
        "Participant_5_assignsubmission_onlinetext/onlinetext.html": b"Sorry",
        "Default group_assignsubmission_file/02.IPYNB": NOTEBOOK,
        "Default group_assignsubmission_file/02.ipynb (1).txt": NOTEBOOK,
    }
    download = open_files({name.replace("/", separator): data for name, data in files.items()})
    assert list_notebooks(download, tmp_path) == {
        ("Zoë O'Neil", "1"): ["02_ice.ipynb"],
        ("王芳", "2"): ["02.ipynb.json"],
        ("王芳", "3"): ["work.zip/w/02.ipynb"],
        (". Ayu", "4"): ["02.json"],
        ("Participant", "5"): [],
        ("Default group", ""): ["02.IPYNB", "02.ipynb (1).txt"],
    }
    assert not any(read_submission(item, tmp_path).notes for item in download)


def test_canvas(open_files, tmp_path):
    download = open_files(
        "oneilzoë_11_501_02_ice.ipynb oneilzoë_11_502_02_ice-1.ipynb अर्जुन_LATE_12_503_1_2_3.ipynb "
        "group_a_13_504_work.zip lee_14_text.html lee_LATE_15_link.html anon_aB3xZ_505_02.ipynb "
        "LATE_anon_12345_506_02.ipynb cy_16_507_10_your_own_text.ipynb"
    )
    assert list_notebooks(download, tmp_path) == {
        ("oneilzoë", "11"): ["02_ice-1.ipynb", "02_ice.ipynb"],
        ("अर्जुन", "12"): ["1_2_3.ipynb"],
        ("group_a", "13"): ["work.zip/w/02.ipynb"],
        ("lee", "14"): [],
        ("lee", "15"): [],
        ("cy", "16"): ["10_your_own_text.ipynb"],
        ("anon_aB3xZ", ""): ["02.ipynb"],
        ("anon_12345", ""): ["02.ipynb"],
    }
    late = {item.student.name for item in download if read_submission(item, tmp_path).notes}
    assert late == {"अर्जुन", "lee", "anon_12345"}


@pytest.mark.parametrize(
    ("files", "students"),
    [
        ("ada.ipynb ada.ipynb.json bo.zip", "ada bo"),
        ("ada/02.ipynb ada/data.csv bo/w/02.ipynb cy/essay.pdf di/w.zip", "ada bo cy di"),
        ("ada.ipynb late/bo.ipynb", "ada late/bo"),
        ("a/ada.ipynb a/bo.ipynb b/cy.ipynb b/di.zip", "a/ada a/bo b/cy b/di"),
        ("hw_02_1_ada.ipynb hw_02_2_bo.ipynb", "hw_02_1_ada hw_02_2_bo"),
        ("ada_1_5_04.ipynb ada_1_6_05.ipynb bo_2_7_04.ipynb", "ada#1 bo#2"),
    ],
)
def test_unambiguous_layout_gives_the_expected_students(open_files, files, students):
    assert format_students(open_files(files)) == students


@pytest.mark.parametrize(
    ("files", "layout", "students"),
    [
        ("hw_2_1001_ada.ipynb hw_2_1002_bob.ipynb", "files", "hw_2_1001_ada hw_2_1002_bob"),
        ("hw_2_1001_ada.ipynb hw_2_1002_bob.ipynb", "canvas", "hw#2"),
        ("作业_2_20260101_张伟.ipynb 作业_2_20260102_李娜.zip", "files", None),
        ("hw_2_2026_ada.ipynb hw_2_2026_bo.ipynb", "files", None),
        ("hw_2_1001_nb.ipynb hw_2_1002_nb.ipynb lab_3_1003_nb.ipynb", "files", None),
        ("hw_2_1001_ada.ipynb hw_2_1002_bob.ipynb homework_2_1003_cy.ipynb", "files", None),
        ("hw_1001_5_ada.ipynb hw_1002_6_bob.ipynb", "files", None),
        ("ada12_question_34_56_a.ipynb bo13_question_34_57_a.ipynb", "canvas-quiz", "ada#12 bo#13"),
        (
            "12_question_34_56_a.zip o-neil_jr13_question_34_57_a.zip",
            "canvas-quiz",
            "12#12 o-neil_jr#13",
        ),
        ("team_2_13_504_a.ipynb team_3_14_505_a.ipynb", "canvas-groups", "team_2#13 team_3#14"),
        ("owls_15_506_a.ipynb team_2_13_504_a.ipynb", "canvas-groups", "owls#15 team_2#13"),
        ("ada_13_504_2026_a.ipynb", "canvas", "ada#13"),
        (
            "hw_2_1001_ada/a.ipynb hw_2_1002_bob/a.ipynb",
            "directories",
            "hw_2_1001_ada hw_2_1002_bob",
        ),
        ("a/ada.ipynb a/bo.ipynb b/ada.ipynb b/cy.zip", "files", None),
        ("a/ada.ipynb a/bo.ipynb b/cy.ipynb", "files", None),
        ("ada/l4.ipynb ada/l5.ipynb bo/l4.ipynb bo/l5.ipynb", "directories", "ada bo"),
        ("ada/hw.ipynb bo/hw.ipynb template.ipynb", "directories", "ada bo template"),
        ("ada/04.ipynb ada/05.ipynb bo/04.ipynb", "directories", "ada bo"),
        ("ada/05_training.ipynb ada/draft.ipynb bo/a.ipynb", "directories", "ada bo"),
    ],
)
def test_ambiguous_layout_names_the_option(open_files, files, layout, students):
    with pytest.raises(ValueError, match=f"--layout {layout}"):
        open_files(files)
    stems = " ".join(sorted(name.partition(".")[0] for name in files.split()))
    assert format_students(open_files(files, layout)) == (students or stems)


@given(
    st.text(st.characters(categories=["Ll", "Lo"]), min_size=1).filter(
        lambda name: name != "anon" and unicodedata.is_normalized("NFC", name)
    ),
    st.integers(1, 10**9),
    st.sampled_from(["", "_LATE"]),
    st.from_regex(r"[\da-c_ ]{1,12}\.ipynb", fullmatch=True),
)
def test_canvas_name_is_parsed_correctly_or_rejected(name, user_id, late, filename):
    text = f"{name}{late}_{user_id}_77_{filename}"
    parsed = parse_name(text, "canvas")
    assert (parsed.student, parsed.filename) == (Student(name, str(user_id)), filename)
    try:
        assert parse_name(text, "auto") == parsed
    except ValueError as error:
        assert "--layout canvas " in str(error) and filename[0].isdigit()


def test_zips_that_hold_notebooks_named_like_canvas_files(open_files):
    names = ["hw_2_1001_ada", "hw_2_1002_bob"]
    files = {f"{name}.zip": build_zip({f"{name}.ipynb": NOTEBOOK}) for name in names}
    with pytest.raises(ValueError, match="--layout files"):
        open_files(files)
    assert format_students(open_files(files, "files")) == " ".join(names)


def test_directory_around_the_class_is_not_a_student(open_files):
    with pytest.warns(UserWarning, match="README"):
        download = open_files("README all/ada/a.ipynb all/bo/a.ipynb all/cy.ipynb", "directories")
    assert format_students(download) == "ada bo cy"


def test_download_beside_its_contents_is_not_a_student(open_files):
    files = {"ada_1_5_02.ipynb": NOTEBOOK}
    with pytest.warns(UserWarning, match="not graded: .*submissions.zip"):
        download = open_files(files | {"submissions.zip": build_zip(files)})
    assert format_students(download) == "ada#1"


def test_notebook_gets_only_its_students_files(open_files, tmp_path):
    files = {
        "ada_1_5_02.ipynb": NOTEBOOK,
        "ada_1_6_data-1.csv": b"ada",
        "bo_2_7_first.zip": build_zip({"02.ipynb": NOTEBOOK, "data.csv": "first"}),
        "bo_2_8_second.zip": build_zip({"02.ipynb": NOTEBOOK, "data.csv": "second"}),
        "shared/words.txt": b"nobody's",
    }
    with pytest.warns(UserWarning, match="words.txt.*--include"):
        ada, bo = (read_submission(item, tmp_path) for item in open_files(files, "canvas"))
    assert set(map(str, ada.notebooks[0].input_files)) == {"02.ipynb", "data.csv", "data-1.csv"}
    data = [item.input_files[Path("data.csv")].read_text() for item in ada.notebooks + bo.notebooks]
    assert data == ["ada", "first", "second"]


def test_lesson_detection(open_files):
    other = build_notebook("closest_word = 1")
    files = {f"ada_1_{n}_{n}.ipynb": other for n in (1, 2, 3)}
    files |= {"bo_2_4_a.ipynb": NOTEBOOK, "cy_3_5_a.ipynb": NOTEBOOK, "ada_1_6_a.ipynb": NOTEBOOK}
    assert detect_lesson(open_files(files)) == "02"
    with pytest.raises(ValueError, match="found 00, 02.*--lesson"):
        detect_lesson(open_files(files | {"bo_2_7_b.ipynb": other}))


def set_password_flag(content):
    offset = content.index(b"PK\x01\x02") + 8
    return content[:offset] + b"\x01" + content[offset + 1 :]


@pytest.mark.parametrize(
    ("content", "phrase"),
    [
        (ZIP[:50], "cannot be unzipped"),
        (ZIP[:45] + bytes(10) + ZIP[55:], "cannot be unzipped"),
        (build_zip({"a": "", "a/b": ""}), "cannot be unzipped"),
        (build_zip({"a.ipynb": NOTEBOOK, "../a.ipynb": NOTEBOOK}), "two files"),
        (set_password_flag(ZIP), "needs a password"),
        (build_zip({"02.ipynb": bytes(1_000_001)}), "more than 1 MB"),
        (build_zip(dict.fromkeys("abcd", "")), "more than 3 files"),
        (build_zip({"a/" * 600 + "02.ipynb": NOTEBOOK}), "more than 50 deep"),
    ],
    ids=["truncated", "corrupt", "conflict", "duplicate", "password", "large", "many", "deep"],
)
def test_invalid_zip_is_a_note_for_a_student_and_an_error_for_a_class(
    tmp_path, monkeypatch, content, phrase
):
    monkeypatch.setattr(submissions, "MAX_MEGABYTES", 1)
    monkeypatch.setattr(downloads, "MAX_DOWNLOAD_MEGABYTES", 1)
    monkeypatch.setattr(archives, "MAX_FILE_COUNT", 3)
    directory = write_files(tmp_path / "class", {"ada_1_2_work.zip": content})
    with open_download(directory) as [submission]:
        contents = read_submission(submission, tmp_path)
    [note] = contents.notes
    assert phrase in note and str(tmp_path) not in note and not contents.notebooks
    with pytest.raises(ValueError, match=phrase), open_download(directory / "ada_1_2_work.zip"):
        pass


@pytest.mark.parametrize(
    ("members", "extracted_count"),
    [
        ({"data": bytes(600_000)}, 1),
        (dict.fromkeys("abc", ""), 3),
        ({"inner.zip": build_zip({"data": bytes(5_000_000)})}, 3),
    ],
    ids=["bytes", "files", "zip in a zip"],
)
def test_limits_count_a_students_zips_together(
    open_files, tmp_path, monkeypatch, members, extracted_count
):
    download = open_files({f"A_1_assignsubmission_file/{n}.zip": build_zip(members) for n in "abc"})
    monkeypatch.setattr(submissions, "MAX_MEGABYTES", 1)
    monkeypatch.setattr(archives, "MAX_FILE_COUNT", 4)
    (scratch_directory := tmp_path / "scratch").mkdir()
    notes = read_submission(download[0], scratch_directory).notes
    sizes = [path.stat().st_size for path in scratch_directory.rglob("*") if path.is_file()]
    assert len(sizes) == extracted_count and sum(sizes) <= 1e6
    assert all("together with the other zips" in note for note in notes)
    assert len(notes) == (0 if "inner.zip" in members else 2)


def test_zip_writes_only_in_its_directory(tmp_path):
    link = zipfile.ZipInfo("link")
    link.external_attr = 0o120777 << 16
    names = ["../a", "..\\b", "x/../../c", str(tmp_path / "d")]
    (path := tmp_path / "work.zip").write_bytes(build_zip(dict.fromkeys([*names, link], "..")))
    archives.extract_archive(path, tmp_path / "out", archives.ExtractionBudget(1))
    assert {entry.name for entry in tmp_path.iterdir()} == {"work.zip", "out"}
    assert not (tmp_path / "out" / "link").is_symlink()


@pytest.mark.parametrize(
    ("name", "encoding"),
    [("张三", "gbk"), ("Zoë", "cp850"), ("許功蓋", "big5"), ("表田", "cp932"), ("Иван", "cp866")],
)
@pytest.mark.parametrize("template", ["{}.ipynb", "{}_1_assignsubmission_file\\02.ipynb"])
def test_windows_zip_needs_its_encoding(tmp_path, name, encoding, template):
    path = tmp_path / "class.zip"
    path.write_bytes(build_legacy_zip({template.format(name): NOTEBOOK}, encoding))
    with pytest.raises(ValueError, match="--zip-encoding"), open_download(path):
        pass
    with open_download(path, zip_encoding=encoding) as [submission]:
        assert submission.student.name == name
        assert read_submission(submission, tmp_path).notebooks


def test_macos_zip_needs_no_option(tmp_path):
    files = {unicodedata.normalize("NFD", "Zoë.ipynb"): NOTEBOOK}
    (tmp_path / "class.zip").write_bytes(build_legacy_zip(files, "utf-8"))
    with open_download(tmp_path / "class.zip") as download:
        assert format_students(download) == "Zoë"


@pytest.mark.skipif(sys.platform != "linux", reason="needs file names that are not UTF-8")
def test_directory_unpacked_with_the_wrong_encoding(tmp_path):
    write_files(tmp_path, {os.fsdecode("张三.ipynb".encode("gbk")): NOTEBOOK})
    with pytest.raises(ValueError, match="--zip-encoding"), open_download(tmp_path):
        pass
