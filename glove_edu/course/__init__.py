"""The runtime of a learner's kernel: exercise checks and progress records."""

from glove_edu.course.exercises import Mistake, NotAttempted, attempt, check, is_close, progress
from glove_edu.course.registry import exercise
from glove_edu.course.solutions import get_answer_or_solution

__all__ = [
    "Mistake",
    "NotAttempted",
    "attempt",
    "check",
    "exercise",
    "get_answer_or_solution",
    "is_close",
    "progress",
]
