"""Predicates on the structure of an answer's return value, for the lessons' checks."""

from typing import Any

import numpy as np


def has_length(result: Any, length: int) -> bool:
    """Return whether ``result`` is a tuple or list of ``length`` items."""
    return isinstance(result, tuple | list) and len(result) == length


def has_shapes(result: Any, shapes: list[tuple[int, ...]]) -> bool:
    """Return whether ``result`` is a tuple or list whose items have these array ``shapes``."""
    return isinstance(result, tuple | list) and [np.shape(item) for item in result] == shapes
