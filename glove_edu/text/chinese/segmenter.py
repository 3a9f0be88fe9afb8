"""Chinese word segmentation with jieba's dictionary and a user dictionary."""

from collections.abc import Iterable
from functools import cached_property, lru_cache
from typing import Any

import numpy as np

from glove_edu.text.chinese.characters import (
    contains_han,
    from_code_points,
    get_han_mask,
    get_lengths,
    has_chinese_support,
    to_code_points,
)
from glove_edu.text.chinese.new_words import CHARACTER_RUN, is_bound_character, list_name_splits
from glove_edu.text.chinese.scripts import simplify_text

# Dictionary frequencies, out of 60 million.
_ADDED_WORD_FREQUENCY = 3_000  # at least this, for a word that the dictionary does not produce
_MAX_COLLOCATION_FREQUENCY = 10  # rarer entries that consist of two words are collocations

_NAME_TAG = "nr"  # jieba's part of speech for the names of persons
_CACHE_SIZE = 200_000


class Segmenter:
    """Segments normalized text with jieba's dictionary plus ``words``.

    Boundaries are found in the Simplified form of the text, since the dictionary is Simplified,
    and applied to the text as written. Without rjieba, each character is a word.
    """

    def __init__(self, words: Iterable[str] = ()) -> None:
        self.words = frozenset(simplify_text(" ".join(words)).split())
        self._get_split_offset = lru_cache(_CACHE_SIZE)(self._find_split_offset)

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (self.words,)  # the engine cannot be pickled or copied

    @cached_property
    def _engine(self) -> Any:
        """The rjieba module, or a private ``rjieba.Jieba`` if ``words`` need to be added to it."""
        import rjieba

        words = sorted(self.words, key=lambda word: (len(word), word))
        missing_words = [word for word in words if rjieba.cut(word, hmm=False) != [word]]
        if not missing_words:
            return rjieba  # its functions share one dictionary, which must not be modified
        engine = rjieba.Jieba()
        for word in missing_words:  # shortest first, so that a word outweighs the words inside it
            engine.add_word(word, max(_ADDED_WORD_FREQUENCY, engine.suggest_freq(word)), None)
        return engine

    def segment_text(self, text: str, guess_new_words: bool = False) -> str:
        """Return ``text`` with a space at each word boundary that touches a Han character.

        ``guess_new_words`` applies the HMM, for text that `find_new_words` has not processed.
        """
        if not contains_han(text):
            return text
        code_points = to_code_points(text)
        is_han = get_han_mask(code_points)
        is_word_start = is_han.copy()
        is_word_start[1:] |= is_han[:-1]
        if has_chinese_support():
            is_word_start &= self._find_word_starts(simplify_text(text), guess_new_words)
        positions = np.arange(len(text)) + is_word_start.cumsum()
        spaced = np.full(positions[-1] + 1, ord(" "), np.uint32)
        spaced[positions] = code_points
        return from_code_points(spaced)

    def _find_word_starts(self, text: str, guess_new_words: bool) -> np.ndarray:
        """Return a boolean mask of the characters of Simplified ``text`` that start a word."""
        tokens = self._engine.cut(text, hmm=False)
        lengths = get_lengths(tokens)
        starts = lengths.cumsum() - lengths
        is_start = np.zeros(len(text), bool)
        is_start[starts] = True
        if guess_new_words:
            self._resegment_bound_characters(tokens, is_start)

        long_indices = (lengths > 2).nonzero()[0]
        long_tokens = map(tokens.__getitem__, long_indices.tolist())
        offsets = np.fromiter(map(self._get_split_offset, long_tokens), np.intp)
        is_start[starts[long_indices] + offsets] = True
        return is_start

    def _resegment_bound_characters(self, tokens: list[str], is_start: np.ndarray) -> None:
        """Segment each run of bound characters in ``tokens`` with the HMM; update ``is_start``."""
        masked_text = "".join(
            token if len(token) == 1 and is_bound_character(token) else " " * len(token)
            for token in tokens
        )
        for run in CHARACTER_RUN.finditer(masked_text):
            is_start[run.start() + 1 : run.end()] = False
            for _, offset, _ in self._engine.tokenize(run[0], hmm=True):
                is_start[run.start() + offset] = True

    def _find_split_offset(self, token: str) -> int:
        """Return the offset that splits the dictionary entry ``token`` into two words, or 0.

        The dictionary has many such entries: rare collocations (今天天气), and names with a
        neighboring word (郭靖见, "Guo Jing saw").
        """
        if token in self.words or token.isascii():
            return 0
        engine = self._engine
        for name, offset in list_name_splits(token):
            if name in self.words and engine.tag(token, hmm=False)[0][1].startswith(_NAME_TAG):
                return offset
        if len(token) < 4 or engine.suggest_freq(token) > _MAX_COLLOCATION_FREQUENCY:
            return 0
        scores = {
            offset: engine.suggest_freq(token[:offset]) * engine.suggest_freq(token[offset:])
            for offset in range(2, len(token) - 1)
            if engine.has_word(token[:offset]) and engine.has_word(token[offset:])
        }
        return max(scores, key=scores.__getitem__, default=0)
