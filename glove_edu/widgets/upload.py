"""A widget that trains word vectors on uploaded text files."""

import re
import tempfile
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import ipywidgets as w
import numpy as np

from glove_edu.counts.matrix import count_cooccurrences
from glove_edu.models.glove.model import GloVe
from glove_edu.support.errors import Argument, ParameterError
from glove_edu.support.files import get_compression_suffix, get_content_suffix
from glove_edu.support.tables import Table
from glove_edu.text.corpus import Corpus
from glove_edu.text.documents import DOCUMENT_UNITS
from glove_edu.vectors import WordVectors
from glove_edu.widgets.explorer import Explorer
from glove_edu.widgets.file_chooser import MAX_MEGABYTES, FileChooser

_ENCODINGS = ("utf-8", "utf-16", "cp1252", "cp1251", "gb18030", "big5", "shift_jis")
_INSTRUCTIONS = (
    f"Choose .txt, .csv, .tsv or .jsonl files of up to {MAX_MEGABYTES} MB, then press Train. "
    "They may be compressed as .gz, .bz2 or .xz."
)


def _sanitize_suffixes(file_name: str) -> str:
    """Return the format and compression suffixes of an untrusted ``file_name``, safe for a path."""
    content_suffix = get_content_suffix(file_name)
    if not re.fullmatch(r"(\.[a-z0-9]{1,8})?", content_suffix):
        content_suffix = ".other"
    return content_suffix + get_compression_suffix(file_name)


def _parse_column(text: str) -> str | int | None:
    """Parse the column input: digits are an index, other or quoted text a name, and "" is None."""
    text = text.strip()
    if text.isdecimal():
        return int(text)
    return text.strip('"') or None


def _format_control_value(value: Any) -> str:
    """Return ``value`` as a user would enter it in a control. None is shown as "(empty)"."""
    if value is None:
        return "(empty)"
    if isinstance(value, str) and value.isdecimal():
        return f'"{value}"'
    return str(value)


def _format_error(
    error: ParameterError, original_names: Mapping[str, str], control_labels: Mapping[str, str]
) -> str:
    """Return the message of ``error`` in terms of the uploaded files and the widget's controls.

    Parameters
    ----------
    error : ParameterError
    original_names : mapping of str to str
        The uploaded name of each temporary file, by its base name. Any other path is taken to be
        the temporary directory.
    control_labels : mapping of str to str
        The label of the control for each parameter that has one.
    """

    def format_part(part: Any) -> str:
        if isinstance(part, Path):
            directory_name = "The upload" if part == error.args[0] else "the upload"
            return original_names.get(part.name, directory_name)
        if isinstance(part, Argument) and part.parameter in control_labels:
            return f"{control_labels[part.parameter]} = {_format_control_value(part.value)}"
        return str(part)

    return error.format_message(format_part)


def _read_corpus(
    files: Sequence[Mapping[str, Any]],
    options: Mapping[str, Any],
    control_labels: Mapping[str, str],
) -> Corpus:
    """Write uploaded files to a temporary directory, and read them with `Corpus.from_file`.

    Parameters
    ----------
    files : sequence of mapping
        The "name" and "content" of each file. Only the suffixes of a name are used on disk.
    options : mapping
        Keyword arguments for `Corpus.from_file`.
    control_labels : mapping of str to str
        The label of each option's control, for error messages.

    Raises
    ------
    ValueError
        If the files cannot be read. The message has their uploaded names, not temporary paths.
    """
    with tempfile.TemporaryDirectory() as directory:
        original_names = {}
        for index, file in enumerate(files):
            path = Path(directory, f"{index:06}{_sanitize_suffixes(file['name'])}")
            path.write_bytes(file["content"])
            original_names[path.name] = file["name"]
        try:
            corpus = Corpus.from_file(path if len(files) == 1 else directory, **options)
        except ParameterError as error:
            raise ValueError(_format_error(error, original_names, control_labels)) from None
    corpus.skipped = [original_names[name] for name in corpus.skipped]
    return corpus


def _create_neighbor_table(corpus: Corpus, vectors: WordVectors) -> Table:
    """Tabulate the nearest neighbors of up to 8 words at log-spaced frequency ranks."""
    rows = []
    for rank in np.unique(np.geomspace(1, len(vectors), 8).round().astype(int)):
        word = vectors.words[rank - 1]
        neighbors = ", ".join(neighbor for neighbor, _ in vectors.most_similar(word, 5))
        rows.append((word, corpus.vocabulary.counts[rank - 1], neighbors))
    return Table(["word", "times seen", "nearest words"], rows)


def _format_equivalent_call(options: Mapping[str, Any]) -> str:
    """Return a sentence that shows the call of `Corpus.from_file` with ``options``."""
    arguments = [f"{name}={value!r}" for name, value in options.items() if value is not None]
    call = f"ge.Corpus.from_file(path, {', '.join(arguments)})"
    return f"To read from disk with these settings: {call}"


class Upload(Explorer):
    """A widget that trains `GloVe.with_zeros` on uploaded files.

    Attributes
    ----------
    corpus : Corpus or None
    vectors : WordVectors or None
        Both come from the last successful training run.
    """

    def __init__(self) -> None:
        self.corpus: Corpus | None = None
        self.vectors: WordVectors | None = None
        super().__init__(
            "train on your own files",
            self._train_vectors,
            button="Train",
            files=FileChooser(),
            column=w.Text(description="column", placeholder="a table's heading or index"),
            encoding=w.Dropdown(options=_ENCODINGS, description="encoding"),
            document=w.Dropdown(options=DOCUMENT_UNITS, description="document"),
            min_count=w.Dropdown(options=("auto", 1, 2, 5, 20), description="min_count"),
        )

    @property
    def is_stale(self) -> bool:
        """As `Explorer.is_stale`, except that the initial instructions are never stale."""
        return self.result_parts != (_INSTRUCTIONS,) and super().is_stale

    def _train_vectors(
        self, files: Sequence[Mapping[str, Any]], column: str, **options: Any
    ) -> tuple[Any, ...]:
        """Train on ``files``, set ``corpus`` and ``vectors``, and return the parts to display.

        ``column`` and ``options`` are the controls' values for `Corpus.from_file`.
        """
        if error_message := self.controls["files"].error_message:
            raise ValueError(error_message)
        if not files:
            return (_INSTRUCTIONS,)
        options["column"] = _parse_column(column)
        control_labels = {name: self.controls[name].description for name in options}
        if options["min_count"] == "auto":
            del options["min_count"]
        corpus = _read_corpus(files, options, control_labels)
        vectors = GloVe.with_zeros().fit(count_cooccurrences(corpus)).vectors_
        summary = f"{', '.join(file['name'] for file in files)}: {corpus}."
        neighbor_table = _create_neighbor_table(corpus, vectors)
        # Assigned last, so that an error or an interrupt keeps the previous pair.
        self.corpus = corpus
        self.vectors = vectors
        return summary, neighbor_table, _format_equivalent_call(options)
