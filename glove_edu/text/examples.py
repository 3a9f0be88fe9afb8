"""Validating a classifier's labeled examples, independently of their file format."""

import unicodedata
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from glove_edu.support.validation import check_word_length

Examples = Iterator[tuple[str, str, str]]  # each example's location (file and line), text and label


def collect_examples(
    path: Path, examples: Examples, may_include_header: bool
) -> tuple[list[str], list[str]]:
    """Validate ``examples``, and return their stripped texts and NFC-normalized labels.

    Parameters
    ----------
    path : Path
        The file or directory that they come from, for error messages.
    examples : iterator of (location, text, label)
    may_include_header : bool
        Whether the first example could be a header row, because columns were selected by index.

    Raises
    ------
    ValueError
        If a label is missing or spelled inconsistently, there are fewer than two classes, all texts
        are empty, or the labels are unlikely to be classes.
    """
    texts = []
    labels = []
    spellings: dict[str, str] = {}
    location = str(path)
    for location, text, raw_label in examples:
        check_word_length(text, location)
        label = unicodedata.normalize("NFC", raw_label).strip()
        _register_label(label, spellings, location)
        texts.append(text.strip())
        labels.append(label)
    if len(spellings) < 2:
        cause = f"every label up to here is {labels[0]!r}" if labels else "there are no examples"
        raise ValueError(f"{location}: {cause}. A classifier needs two classes or more.")
    if not any(texts):
        raise ValueError(f"{path}: every text is empty. Add texts, or select another text column.")
    _check_singleton_labels(path, labels, may_include_header)
    return texts, labels


def _register_label(label: str, spellings: dict[str, str], location: str) -> None:
    """Add ``label`` to ``spellings``, which maps each normalized label to its first spelling.

    Raises ValueError, with ``location``, if the label is empty, or differs from an earlier one only
    in letter case, character width or a final period.
    """
    if not label:
        raise ValueError(f"{location}: the label is missing. Add one, or delete the line.")
    key = unicodedata.normalize("NFKC", label).casefold().rstrip(".")
    first_spelling = spellings.setdefault(key, label)
    if label != first_spelling:
        raise ValueError(
            f"{location}: label {label!r} is a variant of {first_spelling!r}. Spell it one way."
        )


def _check_singleton_labels(path: Path, labels: list[str], may_include_header: bool) -> None:
    """Raise ValueError if the ``labels`` that occur only once indicate a misread file.

    Many of them are row identifiers, or labels joined to their texts. A single one, in the first
    row, is a header if ``may_include_header``.
    """
    label_counts = Counter(labels)
    singletons = [label for label, count in label_counts.items() if count == 1]
    if len(singletons) > max(20, len(labels) / 4):
        raise ValueError(
            f"{path}: {len(singletons):,} of {len(labels):,} labels occur only once, such as "
            f"{singletons[0][:60]!r}. Select the column that contains the classes, or in fastText "
            "lines put a space after each label."
        )
    if may_include_header and len(label_counts) > 2 and singletons == labels[:1]:
        raise ValueError(
            f"{path}: only the first row has the label {labels[0][:60]!r}, so it is probably a "
            "header. Select the columns by name; if the row is an example, add a header."
        )
