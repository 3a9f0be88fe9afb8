"""The documentation's examples, links and scripts."""

import re
import subprocess
import sys
from importlib import import_module

import pytest

from glove_edu.course.sources import list_notebook_sources
from tests.environment import REPOSITORY_ROOT, STORED_DIRECTORY

PAGES = [
    REPOSITORY_ROOT / "README.md",
    REPOSITORY_ROOT / "data" / "README.md",
    *sorted(REPOSITORY_ROOT.glob("docs/*.md")),
]


def read_examples(page):
    return re.findall(r"```python\n(.*?)```", page.read_text("utf-8"), re.DOTALL)


def list_heading_anchors(page):
    headings = re.findall(r"(?m)^#+ (.*)", page.read_text("utf-8"))
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def list_distinct_scripts():
    """Return the examples of each current or released page as one script, without duplicates."""
    released_pages = sorted(STORED_DIRECTORY.glob("examples-*/*.md"))
    pages = [*released_pages, REPOSITORY_ROOT / "README.md", REPOSITORY_ROOT / "docs/reference.md"]
    names = {"\n".join(read_examples(page)): page.relative_to(REPOSITORY_ROOT) for page in pages}
    return [pytest.param(script, id=name.as_posix()) for script, name in names.items()]


@pytest.mark.slow
@pytest.mark.parametrize("script", list_distinct_scripts())
def test_examples_run(script, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    namespace = {}
    exec(script, namespace)
    neighbors = namespace["vectors"].most_similar("ice")
    assert len(neighbors) == 10
    assert str(neighbors) in capsys.readouterr().out


@pytest.mark.parametrize("page", [*PAGES, *list_notebook_sources()], ids=lambda path: path.name)
def test_local_links_have_a_file_and_a_heading(page):
    directory = REPOSITORY_ROOT / "notebooks" if page.suffix == ".py" else page.parent
    links = re.findall(r"\]\(([\w./-]+\.\w+)(?:#([\w-]+))?\)", page.read_text("utf-8"))
    for name, anchor in links:
        assert (directory / name).exists(), name
        assert not anchor or anchor in list_heading_anchors(directory / name), (name, anchor)


@pytest.mark.slow
def test_benchmarks_list_their_suites():
    pytest.importorskip("resource")  # the benchmarks need Linux or macOS
    command = [sys.executable, "-m", "benchmarks", "--help"]
    usage = subprocess.check_output(command, cwd=REPOSITORY_ROOT, text=True)
    assert "--only" in usage
    assert "lessons" in usage


def test_data_script_has_an_entry_point():
    assert callable(import_module("data.build").main)
