"""Registering checks, and finding the check of an exercise by its name."""

import ast
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import cache, partial
from importlib import import_module
from pathlib import Path
from typing import Any

from glove_edu.support.validation import check_number

Check = Callable[[Any], str | None]

_LESSONS_DIRECTORY = Path(__file__).parents[1] / "lessons"
_interactive_checks: dict[str, Check] = {}  # registered outside `collect_checks`, as in a notebook
_active_registry: ContextVar[dict[str, Check]] = ContextVar("active_registry")


def exercise(function: Check | None = None, *, points: float = 1) -> Any:
    """Register a check under its own name, which is also the name of the learner's answer.

    Use it as ``@exercise`` or ``@exercise(points=3)``.

    Parameters
    ----------
    function : callable
        Takes the answer. It raises `Mistake`, or returns a sentence about what was learned.
    points : float, default=1
        What the grader awards for a pass.
    """
    check_number("points", points, 0, 10_000)
    if function is None:
        return partial(exercise, points=points)
    if not callable(function):
        raise TypeError(f"Write @exercise(points={function!r}); points is a keyword argument.")
    vars(function)["points"] = points
    _active_registry.get(_interactive_checks)[function.__name__] = function
    return function


def get_points(function: Check) -> float:
    """Return the points with which `exercise` registered a check."""
    return vars(function)["points"]


@contextmanager
def collect_checks() -> Iterator[dict[str, Check]]:
    """Yield a new registry, which receives the checks that are defined inside the block."""
    checks: dict[str, Check] = {}
    token = _active_registry.set(checks)
    try:
        yield checks
    finally:
        _active_registry.reset(token)


@cache
def list_check_files() -> dict[str, Path]:
    """Return the path of each lesson's checks module, by the lesson's number."""
    paths = sorted(_LESSONS_DIRECTORY.glob("lesson*/checks.py"))
    return {path.parent.name.removeprefix("lesson"): path for path in paths}


@cache
def list_exercises(lesson: str) -> list[str]:
    """Return the names of the exercises of a lesson, such as "02", without importing it."""
    if lesson not in list_check_files():
        raise ValueError(f"lesson must be one of {', '.join(list_check_files())}; got {lesson!r}.")
    statements = ast.parse(list_check_files()[lesson].read_bytes()).body
    return [
        function.name
        for function in statements
        if isinstance(function, ast.FunctionDef)
        for decorator in function.decorator_list
        if ast.unparse(getattr(decorator, "func", decorator)) == exercise.__name__
    ]


def load_lesson_checks(lesson: str) -> dict[str, Check]:
    """Import the checks of one lesson, such as "02", and return them by exercise name."""
    names = list_exercises(lesson)
    with collect_checks():
        module = import_module(f"glove_edu.lessons.lesson{lesson}.checks")
    return {name: getattr(module, name) for name in names}


def find_check(name: str) -> tuple[Check, str | None]:
    """Return an exercise's check, and its lesson's number or None for a user-defined exercise.

    Raises
    ------
    ValueError
        If no exercise has that ``name``.
    """
    user_check = _interactive_checks.get(name)
    if user_check and not is_lesson_module(user_check.__module__):
        return user_check, None
    for lesson in list_check_files():
        if name in list_exercises(lesson):
            return load_lesson_checks(lesson)[name], lesson
    raise ValueError(f"There is no exercise called {name!r}. Check its spelling.")


def is_lesson_module(module_name: str | None) -> bool:
    """Return whether a module belongs to one of the built-in lessons."""
    return str(module_name).startswith("glove_edu.lessons.lesson")
