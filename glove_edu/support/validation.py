"""Parameter limits, and the validators that enforce them before any work starts."""

import math
import re
from collections.abc import Callable, Collection
from numbers import Integral, Real
from typing import Any

MAX_WINDOW = 100
MAX_DIM = 1000
MAX_EPOCHS = 10_000
MAX_THREADS = 256
MAX_NGRAM = 10
MAX_WORD_LENGTH = 1_000_000  # consecutive characters without a separator
MAX_RECORD_LENGTH = 100_000_000  # characters in a table's line or cell, or in a labeled text
WORD_SEPARATORS = r"\s。，、！？"  # the contents of a regex character class
_OVERLONG_WORD = re.compile(
    f"(?<![^{WORD_SEPARATORS}])[^{WORD_SEPARATORS}]{{{MAX_WORD_LENGTH + 1}}}"
)


def check_word_length(text: str, location: str) -> None:
    """Raise ValueError if ``text`` has over MAX_WORD_LENGTH characters between two separators.

    The separators are whitespace and Chinese punctuation. ``location`` starts the error message.
    """
    if len(text) > MAX_WORD_LENGTH and _OVERLONG_WORD.search(text):
        raise ValueError(
            f"{location}: over {MAX_WORD_LENGTH:,} characters without a space, which is the limit. "
            "Separate the words with spaces."
        )


def check_integer(name: str, value: Any, minimum: int, maximum: float = math.inf) -> None:
    """Raise ValueError, citing ``name``, unless ``value`` is an integer in [minimum, maximum]."""
    if (
        isinstance(value, bool)
        or not isinstance(value, Integral)
        or not minimum <= int(value) <= maximum
    ):
        bounds = (
            f"of {minimum} or more" if maximum == math.inf else f"from {minimum} to {maximum:,}"
        )
        raise ValueError(f"{name} must be an integer {bounds}; got {value!r}.")


def check_number(name: str, value: Any, minimum: float, maximum: float) -> None:
    """Raise ValueError, citing ``name``, unless ``value`` is a number in [minimum, maximum]."""
    if not isinstance(value, Real) or not minimum <= float(value) <= maximum:
        raise ValueError(f"{name} must be a number from {minimum:g} to {maximum:g}; got {value!r}.")


def check_choice(name: str, value: Any, choices: Collection[str]) -> None:
    """Raise ValueError, citing ``name``, unless ``value`` is one of ``choices``."""
    if not isinstance(value, str) or value not in choices:
        raise ValueError(f"{name} must be one of {', '.join(map(repr, choices))}; got {value!r}.")


# (validator, minimum, maximum). A hyperparameter has the same range in every model.
_HYPERPARAMETER_RANGES: dict[str, tuple[Callable[..., None], float, float]] = {
    "dim": (check_integer, 1, MAX_DIM),
    "epochs": (check_integer, 1, MAX_EPOCHS),
    "window": (check_integer, 1, MAX_WINDOW),
    "negative": (check_integer, 1, 100),
    "word_ngrams": (check_integer, 1, MAX_NGRAM),
    "min_n": (check_integer, 1, MAX_NGRAM),
    "buckets": (check_integer, 1, 2**31),
    "learning_rate": (check_number, 1e-9, 10),
    "sample": (check_number, 0, 1),
    "power": (check_number, 0, 1),
    "x_max": (check_number, 1e-6, 1e9),
    "alpha": (check_number, 0, 2),
    "epsilon": (check_number, 1e-9, 1e6),
    "zero_weight": (check_number, 0, 1),
    "ridge": (check_number, 0, 1e6),
    "anchor": (check_number, 0, 1e9),
}


def check_hyperparameters(model: Any) -> None:
    """Raise ValueError if a numeric hyperparameter of the estimator ``model`` is out of range.

    None is valid for a hyperparameter whose class default is None.
    """
    for name, value in model.get_params().items():
        if name not in _HYPERPARAMETER_RANGES:
            continue
        if value is None and getattr(type(model), name) is None:
            continue
        check_range, minimum, maximum = _HYPERPARAMETER_RANGES[name]
        check_range(name, value, minimum, maximum)
