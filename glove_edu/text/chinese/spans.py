"""Segmenting all the Chinese spans of a corpus with one word list."""

import math
from collections import deque
from collections.abc import Iterable, Iterator
from itertools import compress
from typing import NamedTuple

import regex

from glove_edu.text.chinese.characters import HAN, has_chinese_support
from glove_edu.text.chinese.new_words import find_new_words
from glove_edu.text.chinese.presegmented import detect_presegmented
from glove_edu.text.chinese.segmenter import Segmenter
from glove_edu.text.tokens import normalize_text

BATCH_LENGTH = 50_000  # characters that are segmented in one call
_MAX_INCIDENTAL_RATIO = 0.01  # characters of spans per token outside them
_SAMPLE_SCALE = 500_000  # characters; see `_learn_new_words`
# A span has at least one word, so a Han symbol such as the radical ⺀ does not start one.
_FIRST_HAN_LETTER = regex.compile(r"[\p{Han}&&[\p{L}\p{N}]]", regex.V1)
_LAST_HAN = regex.compile(r"(?r)\p{Han}")


class _Batch(NamedTuple):
    """Consecutive spans, partitioned by whether they need segmentation."""

    raw_text: str  # the unsegmented spans, one on each line
    presegmented_text: str  # the other spans, one on each line
    is_presegmented: list[bool]  # for each span, in the original order


class ChineseSpans:
    """Buffers spans until the whole corpus is read, since new word discovery uses all of them.

    Parameters
    ----------
    user_words : iterable of str
        Normalized words to add to the segmenter's dictionary.
    """

    def __init__(self, user_words: Iterable[str] = ()) -> None:
        self._user_words = list(user_words)
        self._pending: list[str] = []
        self._pending_length = 0
        self._batches: deque[_Batch] = deque()

    def __bool__(self) -> bool:
        return bool(self._pending or self._batches)

    def extract_span(self, line: str) -> tuple[str, str] | None:
        """Store the part of ``line`` that has Han characters, extended to the nearest spaces.

        Returns the text before and after that span, or None if the line has no span.
        """
        first_han = None if line.isascii() else _FIRST_HAN_LETTER.search(line)
        if first_han is None:
            return None
        last_han = _LAST_HAN.search(line) or first_han
        start = line.rfind(" ", 0, first_han.start()) + 1
        end = line.find(" ", last_han.end())
        if end < 0:
            end = len(line)
        self._pending.append(normalize_text(line[start:end]))
        self._pending_length += end - start
        if self._pending_length >= BATCH_LENGTH:
            self._close_batch()
        return line[:start], line[end:]

    def _close_batch(self) -> None:
        """Move the pending spans, if any, into a new batch."""
        if self._pending:
            is_presegmented = detect_presegmented(self._pending)
            raw_text = "\n".join(compress(self._pending, (not flag for flag in is_presegmented)))
            presegmented_text = "\n".join(compress(self._pending, is_presegmented))
            self._batches.append(_Batch(raw_text, presegmented_text, is_presegmented))
        self._pending = []
        self._pending_length = 0

    def count_raw_characters(self) -> int:
        """Return the number of Han characters that need the segmenter."""
        self._close_batch()
        return sum(len(HAN.findall(batch.raw_text)) for batch in self._batches)

    def drain_segmented(self, other_token_count: int) -> Iterator[str]:
        """Remove the spans, and yield them in order and in batches, one segmented on each line.

        If they are incidental among the corpus's ``other_token_count`` tokens, new words are
        guessed as in `tokenize`, which avoids loading a second copy of the dictionary.
        """
        self._close_batch()
        raw_length = sum(len(batch.raw_text) for batch in self._batches)
        is_incidental = raw_length < _MAX_INCIDENTAL_RATIO * other_token_count
        new_words = [] if is_incidental else self._learn_new_words()
        segmenter = Segmenter(self._user_words + new_words)
        while self._batches:
            batch = self._batches.popleft()
            segmented_text = segmenter.segment_text(batch.raw_text, guess_new_words=is_incidental)
            segmented_lines = iter(segmented_text.split("\n"))
            presegmented_lines = iter(batch.presegmented_text.split("\n"))
            yield "".join(
                next(presegmented_lines if is_presegmented else segmented_lines) + "\n"
                for is_presegmented in batch.is_presegmented
            )

    def _learn_new_words(self) -> list[str]:
        """Return `find_new_words` of a sample of the unsegmented spans; [] without rjieba."""
        texts = [batch.raw_text for batch in self._batches if batch.raw_text]
        if not (texts and has_chinese_support()):
            return []
        # Every line up to about a million characters; beyond that, a sample that grows with the
        # square root of the corpus. It has the words that are frequent enough for a useful vector.
        step = max(1, round(math.sqrt(sum(map(len, texts)) / _SAMPLE_SCALE)))
        return find_new_words("\n".join(text.split("\n")[::step]) for text in texts)
