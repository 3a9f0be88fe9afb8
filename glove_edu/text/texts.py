"""Validating in-memory texts: lists, generators, arrays and data frames."""

from collections.abc import Container, Iterable, Iterator, Mapping, Sequence
from typing import Any

import numpy as np

from glove_edu.support.errors import Argument, ParameterError
from glove_edu.support.validation import check_word_length

Text = str | Sequence[str]  # a raw string, or a list of tokens


def iterate_texts(texts: Any, known_words: Container[str] = ()) -> Iterator[Text]:
    """Validate ``texts`` in one pass, and yield each as a string or a list of tokens.

    Parameters
    ----------
    texts : iterable of str or of token iterables, or array-like of shape (n_texts, 1)
    known_words : container of str
        Words that are valid tokens even if they contain spaces.

    Raises
    ------
    ValueError
        If ``texts`` is a single string or a table, an item is not a text, or most items are whole
        sentences wrapped in one-element lists.
    """
    if getattr(texts, "ndim", 1) == 2 and texts.shape[1] == 1:  # such as df[["text"]]
        texts = np.asarray(texts, object).ravel()
    _check_text_collection(texts)
    text_number = 0
    wrapped_count = 0
    for text_number, text in enumerate(texts, 1):
        if isinstance(text, str):
            check_word_length(text, f"Text number {text_number}")
        else:
            text = _convert_to_token_list(text, text_number)
            wrapped_count += len(text) == 1 and " " in str(text[0]) and text[0] not in known_words
        yield text
    if wrapped_count > text_number / 2:
        raise ValueError(
            "Each text is a list of one string, which would be read as a single token. Pass the "
            "strings themselves: [row[0] for row in texts]."
        )


def iterate_column(table: Any, column: str) -> Iterator[Text]:
    """Yield the values of ``column`` in a data frame, a dict of lists, or a list of dicts."""
    if _has_named_columns(table):
        yield from iterate_texts(_get_field(table, column, "The table"))
    else:
        for row_number, row in enumerate(table, 1):
            yield _get_field(row, column, f"Row {row_number}")


def _has_named_columns(value: Any) -> bool:
    """Return whether ``value`` is a mapping or a data frame."""
    return isinstance(value, Mapping) or hasattr(value, "columns")


def _check_text_collection(texts: Any) -> None:
    """Raise ValueError if ``texts`` is a table, a single string, or not iterable."""
    if _has_named_columns(texts):
        column_names = list(getattr(texts, "columns", texts))
        raise ValueError(
            f"Expected a list of texts; got a table with the columns {column_names!r:.120}. Pass "
            'one column, as in table["text"], or a dict\'s values().'
        )
    if isinstance(texts, str | bytes) or not isinstance(texts, Iterable):
        raise ValueError(
            f"Expected a list of texts; got one {type(texts).__name__}. Pass [text] or "
            "text.splitlines(); for a file, use Corpus.from_file(path)."
        )


def _convert_to_token_list(text: Any, text_number: int) -> list[str]:
    """Return the token iterable ``text`` as a list, or raise ValueError with ``text_number``."""
    if isinstance(text, Mapping):
        raise ParameterError(
            f"Text number {text_number} is a record with the fields {list(text)!r:.120}. Pass one "
            'field: [row["text"] for row in texts], or ',
            Argument("column", "text"),
            " in Corpus.from_texts.",
        )
    if isinstance(text, bytes) or not isinstance(text, Iterable):
        raise ValueError(
            f"Text number {text_number} must be a string or a list of tokens; got {text!r:.40}. "
            "Decode bytes and drop missing values first."
        )
    return text if isinstance(text, list) else list(text)


def _get_field(record: Any, column: str, location: str) -> Any:
    """Return ``record[column]``, or raise a ParameterError that starts with ``location``."""
    fields = list(record if isinstance(record, Mapping) else getattr(record, "columns", ()))
    if column not in fields:
        remedy = f"Select one of {fields!r:.120}." if fields else "Omit that argument."
        raise ParameterError(
            f"{location} has no field for ", Argument("column", column), f". {remedy}"
        )
    return record[column]
