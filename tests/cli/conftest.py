from pathlib import Path

import pytest


@pytest.fixture(autouse=True)
def working_directory(tmp_path, monkeypatch):
    """Run in a directory that holds text.txt, and a corpus directory books/ with a subdirectory."""
    monkeypatch.chdir(tmp_path)
    Path("text.txt").write_text("Ice is solid water.\nSteam is gaseous water, лёд.\n", "utf-8")
    Path("books/old").mkdir(parents=True)
    Path("books/a.txt").write_text("Ice is solid water.\nSteam is gaseous water.\n")
