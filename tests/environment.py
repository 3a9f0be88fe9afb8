"""The paths and optional dependencies that tests use."""

import os
from pathlib import Path

import pytest

REPOSITORY_ROOT = Path(__file__).parents[1]
STORED_DIRECTORY = REPOSITORY_ROOT / "tests" / "stored"


def require_dependency(value, name):
    """Return ``value``. If it is empty, skip the test, or fail if GLOVE_EDU_REQUIRE has name."""
    if not value:
        is_required = name in os.environ.get("GLOVE_EDU_REQUIRE", "").split()
        (pytest.fail if is_required else pytest.skip)(f"requires {name}")
    return value


def list_stored_notebooks():
    """Return the lessons of each release as a learner saved them, with every exercise solved."""
    return sorted(STORED_DIRECTORY.glob("notebooks-*/*.ipynb"))


def format_stored_notebook_id(path):
    return f"{path.parent.name}/{path.stem}"
