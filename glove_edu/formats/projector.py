"""Export to TensorFlow's Embedding Projector: one TSV file of vectors, and one of labels."""

from pathlib import Path

import numpy as np

from glove_edu.formats.text import format_vectors
from glove_edu.support.files import atomic_write


def _escape_label(word: str) -> str:
    """Return ``word`` as one non-blank line that a spreadsheet does not evaluate as a formula.

    The Projector skips blank lines, which would misalign the following labels.
    """
    label = word if word.isprintable() and word.strip() else ascii(word)
    is_formula = len(label) > 1 and label[0] in "=+-@"
    return f"'{label}" if is_formula else label


def get_metadata_path(path: Path) -> Path:
    """Return the path of the label file that belongs to the vector file ``path``."""
    return path.with_suffix(".metadata.tsv")


def write_vectors(path: Path, words: list[str], matrix: np.ndarray) -> None:
    """Write ``matrix`` to ``path``, and ``words`` to NAME.metadata.tsv.

    The Projector requires metadata with a single column to have no header.
    """
    with atomic_write(get_metadata_path(path)) as label_file, atomic_write(path) as vector_file:
        label_file.writelines(f"{_escape_label(word)}\n".encode() for word in words)
        label_file.flush()  # so that a full disk fails before either file is replaced
        vector_file.writelines(line.encode() for line in format_vectors(matrix, "\t"))
