"""Substituting solutions for unfinished exercises, so that later cells can run."""

import ast
from collections.abc import Callable
from types import FunctionType
from typing import Any

from glove_edu.course.exercises import evaluate_answer
from glove_edu.course.registry import list_exercises
from glove_edu.course.sources import read_exercise_cells


def get_answer_or_solution(lesson: str, name: str, namespace: dict[str, Any]) -> Callable[..., Any]:
    """Return the learner's function, with the solution in place of each part that fails its check.

    Parameters
    ----------
    lesson : str
        The lesson's number, such as "05".
    name : str
        The exercise whose function is returned. It may call those of earlier exercises.
    namespace : dict
        The notebook's ``globals()``. It stays unchanged, so no solution is graded as an answer.
    """
    scope = dict(namespace)
    solutions = read_function_solutions(lesson)
    exercise_names = list_exercises(lesson)
    substituted_names = []
    for exercise_name in exercise_names[: exercise_names.index(name) + 1]:
        if exercise_name not in solutions:  # a quiz
            continue
        if isinstance(answer := scope.get(exercise_name), FunctionType):
            scope[exercise_name] = _rebind_globals(answer, scope)
        if evaluate_answer(exercise_name, scope.get(exercise_name, ...)).status != "passed":
            exec(solutions[exercise_name], scope)
            substituted_names.append(exercise_name)
    if substituted_names:
        names = ", ".join(substituted_names)
        print(f"Until yours is right, we use the course's answer for: {names}.")
    else:
        print("This is all your own code.")
    return scope[name]


def read_function_solutions(lesson: str) -> dict[str, str]:
    """Return the solved cells of a lesson, such as "05", by the name of each function in them."""
    return {
        statement.name: cell.solution
        for cell in read_exercise_cells(lesson)
        for statement in ast.parse(cell.solution).body
        if isinstance(statement, ast.FunctionDef)
    }


def _rebind_globals(function: FunctionType, scope: dict[str, Any]) -> FunctionType:
    """Return a copy of ``function`` that looks up its global names in ``scope``."""
    rebound = FunctionType(
        function.__code__, scope, function.__name__, function.__defaults__, function.__closure__
    )
    rebound.__kwdefaults__ = function.__kwdefaults__
    return rebound
