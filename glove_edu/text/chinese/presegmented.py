"""Recognizing Chinese text in which spaces already separate the words.

Segmented text has about 2 Han characters for each space that follows one. Raw text can have spaces
too, between clauses or around Latin words, but it has many more characters for each.
"""

from collections.abc import Sequence

import numpy as np
import regex

from glove_edu.text.chinese.characters import get_han_mask, get_lengths, to_code_points

# Upper limits on the mean length of a chunk: the Han characters up to a space or a line's end.
_MAX_BATCH_MEAN = 4.0  # for a batch of lines to count as segmented
_MAX_LINE_MEAN = 2.5  # for a line to count as segmented in any batch
_MAX_LINE_MEAN_IN_SEGMENTED_BATCH = 10.0  # one long word can be a whole line there

_SPACE_BETWEEN_HAN = regex.compile(r"\p{Han}[ \t]+\p{Han}")
_PUNCTUATION_AFTER_HAN = regex.compile(r"\p{Han}[,。、!?;]")


def _has_space_between_han(line: str) -> bool:
    """Return whether spaces or tabs separate two Han characters in ``line``."""
    return (" " in line or "\t" in line) and _SPACE_BETWEEN_HAN.search(line) is not None


def _count_characters_and_chunks(lines: Sequence[str]) -> tuple[np.ndarray, np.ndarray]:
    """Return the number of Han characters, and of chunks, in each of ``lines``."""
    code_points = to_code_points("\n".join(lines) + "\n\n")
    is_han = get_han_mask(code_points)
    is_chunk_end = is_han[:-1] & (code_points[1:] <= ord(" "))
    lengths = get_lengths(lines) + 1
    starts = lengths.cumsum() - lengths
    character_counts = np.add.reduceat(is_han, starts, dtype=int)
    chunk_counts = np.add.reduceat(is_chunk_end, starts, dtype=int)
    return character_counts, np.maximum(chunk_counts, 1)


def detect_presegmented(lines: Sequence[str]) -> list[bool]:
    """Return, for each normalized line, whether it is already segmented.

    A short line is ambiguous by itself, so it follows the majority of ``lines``.

    >>> detect_presegmented(["郭靖 喜欢 区块链", "中华人民共和国 成立 了", "区块链", "冰是固体。"])
    [True, True, True, False]
    """
    has_spaces = list(map(_has_space_between_han, lines))
    if not any(has_spaces):
        return has_spaces
    character_counts, chunk_counts = _count_characters_and_chunks(lines)
    is_batch_segmented = (
        character_counts[has_spaces].sum() > character_counts.sum() / 2
        and character_counts.sum() < _MAX_BATCH_MEAN * chunk_counts.sum()
    )

    def is_segmented(line: str, has_space: bool, mean_chunk_length: float) -> bool:
        """Classify one ``line``, with a higher limit if the batch as a whole is segmented."""
        if is_batch_segmented and (has_space or not _PUNCTUATION_AFTER_HAN.search(line)):
            return mean_chunk_length < _MAX_LINE_MEAN_IN_SEGMENTED_BATCH
        return has_space and mean_chunk_length <= _MAX_LINE_MEAN

    mean_chunk_lengths = character_counts / chunk_counts
    return list(map(is_segmented, lines, has_spaces, mean_chunk_lengths.tolist()))
