"""The content of the handouts. tests/browser/test_handouts.py tests their layout and controls."""

import base64
import json
import re
import zipfile

import nbformat
import pytest
from bs4 import BeautifulSoup
from nbclient.exceptions import DeadKernelError

from glove_edu.cli import main
from glove_edu.course.registry import list_exercises
from glove_edu.course.sources import get_lesson_source, list_lesson_sources
from glove_edu.teaching import handouts
from glove_edu.teaching.editions import create_edition, get_built_path, list_reference_sources
from glove_edu.teaching.handouts import get_run_path, load_run
from glove_edu.teaching.site.markup import render_markdown

parametrize_lessons = pytest.mark.parametrize(
    "source", list_lesson_sources(), ids=lambda source: f"lesson{source.name[:2]}"
)


def parse_html_file(path):
    return BeautifulSoup(path.read_text("utf-8"), "html.parser")


def find_notebook_links(notebook_text):
    return set(re.findall(r"\]\((\w+\.ipynb)\)", notebook_text))


def normalize_whitespace(text):
    return " ".join(text.split())


def get_notebook_name(lesson):
    return f"{get_lesson_source(lesson).stem}.ipynb"


@pytest.mark.slow
def test_command_executes_the_instructor_edition(tmp_path):
    source = get_lesson_source("03")
    assert main(["handouts", str(tmp_path), "--lesson", "03"]) == 0
    notebook = nbformat.read(tmp_path / "instructor" / f"{source.stem}.ipynb", 4)
    nbformat.validate(notebook)
    exercise_count = len(list_exercises(source.name[:2]))
    notebook_text = nbformat.writes(notebook)
    assert f"{exercise_count} of {exercise_count} passed" in notebook_text
    assert "save_recording" not in notebook_text


@pytest.mark.slow
@parametrize_lessons
def test_site_contains_no_solution(handouts_directory, source):
    site_directory = handouts_directory / "site"
    student_notebook = nbformat.read(site_directory / f"{source.stem}.ipynb", 4)
    assert set(student_notebook.metadata) == {"kernelspec", "language_info", "glove_edu_edition"}
    for cell in student_notebook.cells:
        assert not cell.get("outputs")
        assert set(cell.metadata) <= {"tags"}
    published_texts = [cell.source for cell in student_notebook.cells]
    for suffix in ".html", ".slides.html":
        published_texts.append(parse_html_file(site_directory / f"{source.stem}{suffix}").text)
    published_text = normalize_whitespace(" ".join(published_texts))

    solution_pattern = r"(?s)# BEGIN SOLUTION\n(.*?)# (?:STARTER|END)"
    solutions = re.findall(solution_pattern, source.read_text("utf-8"))
    assert len(solutions) >= len(list_exercises(source.name[:2]))
    for cell in create_edition(source, "instructor").cells:
        if "solution" in cell.metadata.get("tags", []):
            solutions += [cell.source, render_markdown(cell.source)[0].text]
    for solution in [*solutions, "SOLUTION"]:
        assert normalize_whitespace(solution) not in published_text


@pytest.mark.slow
def test_site_has_no_external_resource_broken_link_or_raw_markup(handouts_directory):
    for path in (handouts_directory / "site").glob("*.html"):
        document = parse_html_file(path)
        assert all(element["src"].startswith("data:") for element in document.select("[src]"))
        for link in document.select("a[href]"):
            url = link["href"]
            is_absolute = url.startswith(("https://", "data:"))
            assert is_absolute or (path.parent / url).exists() or document.find(id=url[1:]), url
        for element in document.select("pre, code, script, style, div.cell-output"):
            element.extract()
        assert not re.findall(r".{0,20}(?:\$|\\[a-zA-Z]|\*\*).{0,20}", document.text), path.name


@pytest.mark.slow
def test_every_reference_notebook_is_published(handouts_directory):
    index_document = parse_html_file(handouts_directory / "site" / "index.html")
    names = [source.stem for source in list_reference_sources()]
    assert "cheat_sheet" in names
    for name in names:
        assert index_document.select(f"a[href='{name}.html']")
        assert (handouts_directory / "student" / f"{name}.ipynb").is_file()
        assert (handouts_directory / "instructor" / f"{name}.ipynb").is_file()


@pytest.mark.slow
@parametrize_lessons
def test_page_is_under_5_mb_and_has_no_kernel_instructions(handouts_directory, source):
    path = handouts_directory / "site" / f"{source.stem}.html"
    assert path.stat().st_size < 5e6
    prose_elements = parse_html_file(path).select("main > p, main > details")
    prose = " ".join(element.text for element in prose_elements)
    instruction_pattern = (
        r"(?i)\b(type |press enter|shift \+|upload|set the switch|progress table|run th\w+ cell)"
    )
    assert not re.findall(instruction_pattern, prose)


@pytest.mark.slow
@pytest.mark.parametrize("name", [*(source.stem for source in list_lesson_sources()), "lecture"])
def test_every_slide_has_a_visual_notes_and_at_most_60_words(handouts_directory, name):
    slides = parse_html_file(handouts_directory / "site" / f"{name}.slides.html").select("section")
    min_slide_count, max_slide_count = (31, 45) if name == "lecture" else (12, 20)
    assert min_slide_count <= len(slides) <= max_slide_count
    for slide in slides[1:]:
        assert slide.aside.text.strip(), slide.h2
        assert slide.select("figure, .equation, table, pre"), slide.h2
        for element in slide.select("script, .controls, math, aside, footer"):
            element.extract()
        assert len(re.findall(r"[^\W\d]\S*", slide.get_text(" "))) <= 60, slide.h2


@pytest.fixture
def publish_lessons(handouts_directory, tmp_path, monkeypatch):
    """A function that runs ``handouts --lesson ...`` on tmp_path, with execution mocked.

    It returns the numbers of the lessons that the command would have executed.
    """
    executed_lessons = []

    def load_session_run(source):
        executed_lessons.append(source.name[:2])
        return load_run(get_run_path(handouts_directory, source))

    def run_command(*arguments):
        executed_lessons.clear()
        assert main(["handouts", str(tmp_path), "--lesson", *arguments]) == 0
        return executed_lessons

    monkeypatch.setattr(handouts, "record_lesson", load_session_run)
    return run_command


@pytest.mark.slow
def test_links_to_lessons_that_are_not_included_are_removed(publish_lessons, tmp_path):
    publish_lessons("01", "02")
    first_name = get_notebook_name("01")
    second_name = get_notebook_name("02")
    reference_names = [f"{source.stem}.ipynb" for source in list_reference_sources()]
    site_directory = tmp_path / "site"

    with zipfile.ZipFile(site_directory / "lessons.zip") as archive:
        archived = {name.split("/")[1]: archive.read(name).decode() for name in archive.namelist()}
    assert set(archived) == {first_name, second_name, *reference_names}
    assert find_notebook_links(archived[first_name]) == {second_name}
    assert find_notebook_links("".join(archived.values())) <= set(archived)
    student_text = (tmp_path / "student" / second_name).read_text("utf-8")
    assert not find_notebook_links(student_text)

    index_document = parse_html_file(site_directory / "index.html")
    download_url = index_document.select_one(f"a[download='{first_name}']")["href"]
    downloaded_text = base64.b64decode(download_url.split(",")[1]).decode()
    nbformat.validate(nbformat.reads(downloaded_text, 4))
    assert not find_notebook_links(downloaded_text)
    assert "Ice and steam" in downloaded_text

    assert not list(site_directory.glob("lecture*"))
    assert 'href="03_' not in (site_directory / second_name).with_suffix(".html").read_text("utf-8")


@pytest.mark.slow
def test_second_run_adds_lessons_and_preserves_edits(publish_lessons, tmp_path, capsys):
    publish_lessons("02")
    assert publish_lessons("03") == ["03"]
    index_html = (tmp_path / "site" / "index.html").read_text("utf-8")
    assert 'href="02_' in index_html
    assert 'href="03_' in index_html
    assert 'href="04_' not in index_html
    student_path = tmp_path / "student" / get_notebook_name("02")
    assert find_notebook_links(student_path.read_text("utf-8")) == {get_notebook_name("03")}
    assert "Kept" not in capsys.readouterr().out

    student_path.write_text("edited")
    assert publish_lessons("02") == ["02"]
    assert student_path.read_text() == "edited"
    assert f"Kept your edited {student_path}" in capsys.readouterr().out
    publish_lessons("02", "--force")
    assert json.loads(student_path.read_bytes())["cells"]


@pytest.mark.slow
def test_published_lesson_with_a_corrupt_run_is_executed_again(publish_lessons, tmp_path):
    source = get_lesson_source("02")
    (tmp_path / "site").mkdir()
    (tmp_path / "site" / f"{source.stem}.html").touch()
    run_path = get_run_path(tmp_path, source)
    run_path.parent.mkdir(parents=True)
    run_path.write_text('{"notebook": ')
    assert publish_lessons("03") == ["02", "03"]
    assert load_run(run_path) is not None


def test_run_path_depends_on_cell_metadata_and_the_built_notebook(tmp_path):
    source = tmp_path / "source" / "00_sample.py"
    source.parent.mkdir()
    source.write_text("# %%\nwidget\n")
    get_built_path(source).write_text("first build")
    run_paths = {get_run_path(tmp_path, source)}
    source.write_text('# %% examples=["ice"]\nwidget\n')
    run_paths.add(get_run_path(tmp_path, source))
    get_built_path(source).write_text("second build")
    run_paths.add(get_run_path(tmp_path, source))
    assert len(run_paths) == 3


def test_failing_lesson_is_reported(tmp_path, monkeypatch, capsys):
    def raise_dead_kernel(source):
        raise DeadKernelError("Kernel died")

    monkeypatch.setattr(handouts, "record_lesson", raise_dead_kernel)
    assert main(["handouts", str(tmp_path)]) == 1
    assert "Lesson 00_start_here failed to execute. Kernel died" in capsys.readouterr().err


def test_unknown_lesson_is_rejected_before_anything_is_written(tmp_path, capsys):
    output_directory = tmp_path / "handouts"
    assert main(["handouts", str(output_directory), "--lesson", "02", "eleven"]) == 1
    assert "no lesson 'eleven'" in capsys.readouterr().err
    assert not output_directory.exists()
