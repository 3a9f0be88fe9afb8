"""Han characters in strings and in arrays of code points, and the segmenter's availability."""

from collections.abc import Sequence
from functools import cache
from importlib.util import find_spec

import numpy as np
import regex

HAN = regex.compile(r"\p{Han}")
_HAN_LIMIT = 0x40000  # every Han code point is below this one


@cache
def has_chinese_support() -> bool:
    """Return whether rjieba is installed. It has no wheel for Windows on ARM."""
    return find_spec("rjieba") is not None


def check_chinese_support() -> None:
    """Raise ValueError unless `has_chinese_support`."""
    if not has_chinese_support():
        raise ValueError(
            "Segmenting Chinese text requires rjieba. Run: pip install rjieba (on Windows on ARM, "
            "use an x64 Python). Or separate the words with spaces."
        )


def contains_han(text: str) -> bool:
    """Return whether ``text`` has a Han character."""
    return not text.isascii() and HAN.search(text) is not None


def to_code_points(text: str) -> np.ndarray:
    """Return the code points of ``text``, as a uint32 array of shape (len(text),)."""
    return np.frombuffer(text.encode("utf-32-le", "replace"), "<u4")


def from_code_points(code_points: np.ndarray) -> str:
    """Return the string with ``code_points``: the inverse of `to_code_points`."""
    return code_points.astype("<u4", copy=False).tobytes().decode("utf-32-le")


def get_han_mask(code_points: np.ndarray) -> np.ndarray:
    """Return a boolean array that is True where ``code_points`` has a Han character."""
    return _build_han_table().take(code_points, mode="clip")


def get_lengths(strings: Sequence[str]) -> np.ndarray:
    """Return the number of characters in each of ``strings``."""
    return np.fromiter(map(len, strings), np.intp, len(strings))


@cache
def _build_han_table() -> np.ndarray:
    """Return a boolean lookup table, indexed by code point, that is True for Han characters."""
    characters = np.arange(_HAN_LIMIT, dtype="<u4").tobytes().decode("utf-32-le", "replace")
    table = np.zeros(_HAN_LIMIT, bool)
    for run in regex.finditer(r"\p{Han}+", characters):
        table[run.start() : run.end()] = True
    return table
