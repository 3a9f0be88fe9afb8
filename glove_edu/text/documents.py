"""Splitting files into documents, the units that a context window never crosses."""

import re
from collections.abc import Callable, Iterable, Iterator
from itertools import chain, pairwise
from pathlib import Path

from glove_edu.support.files import open_text, read_lines
from glove_edu.support.progress import create_progress_bar
from glove_edu.text.columns import Column
from glove_edu.text.encoder import EncodedTexts, Encoder
from glove_edu.text.plain_text import SAMPLE_LENGTH, read_text_blocks, read_text_column
from glove_edu.text.tokens import Tokenizer

DOCUMENT_UNITS = ("auto", "line", "paragraph", "file")
_INNER_PUNCTUATION = re.compile(r"[.,;!?] ")


def encode_files(
    paths: list[Path],
    tokenizer: Tokenizer | None,
    document: str,
    column: Column | None,
    encoding: str | None,
) -> tuple[EncodedTexts, str]:
    """Tokenize and encode the files at ``paths``, in one pass.

    The other parameters are those of `Corpus.from_file`.

    Returns
    -------
    texts : EncodedTexts
    document_unit : str
        The units that the files were split into, such as "row" or "line or paragraph".
    """
    encoder = Encoder(tokenizer)
    units = set()
    with create_progress_bar(None, "reading", unit=" characters", unit_scale=True) as bar:
        for path in paths:
            with open_text(path, encoding, is_one_of_many=len(paths) > 1) as file:
                if column is None:
                    blocks = read_text_blocks(path, file)
                    units.add(_encode_blocks(encoder, blocks, document, bar.update))
                else:
                    cells = read_text_column(path, read_lines(path, file), column)
                    _encode_cells(encoder, cells, bar.update)
                    units.add("row")
    return encoder.finish_encoding(), " or ".join(sorted(units))


def _encode_cells(
    encoder: Encoder, cells: Iterable[str], report_progress: Callable[[int], object]
) -> None:
    """Add each of ``cells`` to ``encoder`` as a document, and report its length."""
    for text in cells:
        encoder.add_text(text)
        encoder.end_document()
        report_progress(len(text))


def _encode_blocks(
    encoder: Encoder, blocks: Iterator[str], unit: str, report_progress: Callable[[int], object]
) -> str:
    """Add one file's ``blocks`` to ``encoder``, one document per ``unit``, and report lengths.

    Returns ``unit``, or the detected unit if it is "auto".
    """
    first_block = next(blocks, "")
    if unit == "auto":
        unit = "paragraph" if is_hard_wrapped(first_block[:SAMPLE_LENGTH]) else "line"
    for block in chain([first_block], blocks):
        encoder.add_lines(_join_document_lines(block, unit))
        report_progress(len(block))
    encoder.end_document()
    return unit


def is_hard_wrapped(sample: str) -> bool:
    """Return whether ``sample`` is punctuated prose that is wrapped at a fixed width.

    In such text, most lines break in mid-sentence because the next word would exceed the width.
    """
    lines = [line.rstrip() for line in sample.split("\n")]
    line_pairs = [(line, next_line) for line, next_line in pairwise(lines) if line and next_line]
    if len(line_pairs) < 5:
        return False
    lengths = sorted(len(line) for line, _ in line_pairs)
    wrap_width = lengths[len(lengths) * 9 // 10]  # the 90th percentile
    wrapped_count = sum(
        len(line) + len(next_line.split()[0]) >= wrap_width - 6 and line[-1] not in ".!?"
        for line, next_line in line_pairs
    )
    punctuated_count = sum(bool(_INNER_PUNCTUATION.search(line)) for line, _ in line_pairs)
    return (
        40 <= wrap_width <= 120
        and wrapped_count > 0.55 * len(line_pairs)
        and punctuated_count > len(line_pairs) / 5
    )


def _join_document_lines(block: str, unit: str) -> str:
    """Replace by a space each line break of ``block`` that does not end a document ``unit``."""
    if unit == "line":
        return block
    if unit == "file":
        return block.replace("\n", " ")
    *lines, incomplete_line = block.split("\n")
    return "".join(line + " " if line.strip() else "\n" for line in lines) + incomplete_line
