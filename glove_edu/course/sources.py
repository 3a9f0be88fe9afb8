"""Locating the lessons' source files, and reading their exercises without notebook libraries."""

import re
from functools import cache
from pathlib import Path
from typing import NamedTuple

from glove_edu.support.files import get_resource_path

_CELL_MARKER = re.compile(r"^# %%.*\n", re.MULTILINE)
_SOLUTION_BLOCK = re.compile(
    r"^(?P<indent> *)# BEGIN SOLUTION\n(?P<solution>.*?)"
    r"(?:^ *# STARTER\n(?P<starter>.*?))?^ *# END SOLUTION$\n?",
    re.MULTILINE | re.DOTALL,
)


class ExerciseCell(NamedTuple):
    """The source code of an exercise's cell, with the starter code and with the solution."""

    starter: str
    solution: str


def list_notebook_sources() -> list[Path]:
    """Return the source files of all notebooks: the lessons in order, then the reference sheets."""
    return sorted((get_resource_path("notebooks") / "source").glob("*.py"))


def list_lesson_sources() -> list[Path]:
    """Return the source files of the numbered lessons, in order."""
    return [source for source in list_notebook_sources() if source.name[:2].isdigit()]


def list_lesson_numbers() -> list[str]:
    """Return the lessons' numbers, such as "02", in order."""
    return [source.name[:2] for source in list_lesson_sources()]


def get_lesson_source(lesson: str) -> Path:
    """Return the source file of a lesson.

    Parameters
    ----------
    lesson : str
        The lesson's number, such as "02" or "2".

    Raises
    ------
    ValueError
        If no lesson has that number.
    """
    sources = {source.name[:2]: source for source in list_lesson_sources()}
    if lesson.zfill(2) not in sources:
        raise ValueError(
            f"There is no lesson {lesson!r}: lesson must be one of {', '.join(sources)}."
        )
    return sources[lesson.zfill(2)]


def parse_exercise_cell(code: str) -> ExerciseCell | None:
    """Return both versions of a code cell, or None if it has no ``# BEGIN SOLUTION`` block."""
    if not _SOLUTION_BLOCK.search(code):
        return None
    return ExerciseCell(
        starter=_SOLUTION_BLOCK.sub(_create_starter, code).rstrip(),
        solution=_SOLUTION_BLOCK.sub(r"\g<solution>", code).rstrip(),
    )


@cache
def read_exercise_cells(lesson: str) -> list[ExerciseCell]:
    """Return the exercises of a lesson, such as "02", in order."""
    cells = _CELL_MARKER.split(get_lesson_source(lesson).read_text("utf-8"))
    return [exercise for exercise in map(parse_exercise_cell, cells) if exercise]


def _create_starter(block: re.Match[str]) -> str:
    """Return the code that replaces a solution block in the learner's notebook."""
    if block["starter"]:
        return re.sub(r"(?m)^( *)# ?", r"\1", block["starter"])
    if block["indent"]:
        return f"{block['indent']}return ...  # your code here\n"
    name = re.findall(r"(?m)^(\w+) =", block["solution"])[-1]
    return f"{name} = ...  # your answer here\n"
