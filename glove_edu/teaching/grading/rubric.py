"""The exercises to grade: those of the chosen lessons, and those of a lecturer's checks file."""

import runpy
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from glove_edu.course.registry import (
    Check,
    collect_checks,
    get_points,
    is_lesson_module,
    load_lesson_checks,
)
from glove_edu.course.sources import get_lesson_source, list_lesson_sources, read_exercise_cells
from glove_edu.teaching.grading.slicing import CourseCode, analyze_course

CUSTOM_MODULE_NAME = "glove_edu_custom_checks"


@dataclass(frozen=True)
class Rubric:
    """The description of what to grade. It holds no functions, so it can be sent to a checker.

    Attributes
    ----------
    lessons : list of str
        Lesson numbers, such as "02".
    checks_path : Path or None
        The lecturer's checks file.
    points : dict of str to float
        The points of each exercise, in the order of the table's columns.
    course_code : CourseCode
        What slicing.py needs to know about the lessons.
    """

    lessons: list[str]
    checks_path: Path | None
    points: dict[str, float]
    course_code: CourseCode

    @property
    def max_points(self) -> float:
        """The sum of all exercises' points."""
        return sum(self.points.values())


def build_rubric(lessons: Sequence[str], checks_path: Path | None) -> Rubric:
    """Return the rubric for ``lessons``, such as ["4", "05"], and for the checks file."""
    numbers = sorted({get_lesson_source(lesson).name[:2] for lesson in lessons})
    functions = load_check_functions(numbers, checks_path)
    lesson_sources = [source.read_text("utf-8") for source in list_lesson_sources()]
    starter_cells = [cell.starter for number in numbers for cell in read_exercise_cells(number)]
    return Rubric(
        lessons=numbers,
        checks_path=checks_path,
        points={name: get_points(function) for name, function in functions.items()},
        course_code=analyze_course(lesson_sources, starter_cells),
    )


def load_check_functions(lessons: Sequence[str], checks_path: Path | None) -> dict[str, Check]:
    """Return the checks of ``lessons``, updated with those that ``checks_path`` defines."""
    functions = {}
    for lesson in lessons:
        functions.update(load_lesson_checks(lesson))
    return functions | (_execute_checks_file(checks_path) if checks_path else {})


def _execute_checks_file(path: Path) -> dict[str, Check]:
    """Return the checks that a lecturer's file registers, except imported lessons' checks."""
    try:
        with collect_checks() as registered:
            # The module is not importable afterwards, so cloudpickle sends its classes by value.
            runpy.run_path(str(path), run_name=CUSTOM_MODULE_NAME)
    except Exception as error:
        raise ValueError(f"{path} does not run: {type(error).__name__}: {error}") from None
    functions = {
        name: function
        for name, function in registered.items()
        if not is_lesson_module(function.__module__)
    }
    if not functions:
        raise ValueError(
            f"{path} has no checks. Decorate each with @exercise; see docs/grading.md."
        )
    return functions


def is_check_module(module_name: str | None) -> bool:
    """Return whether a module holds checks, and is therefore hidden from the workers."""
    return module_name == CUSTOM_MODULE_NAME or is_lesson_module(module_name)
