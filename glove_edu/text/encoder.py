"""Streaming conversion of text to word ids, so that a corpus is never held as strings."""

import re
from array import array
from collections import defaultdict
from collections.abc import Iterable
from functools import cached_property
from itertools import compress, count
from struct import Struct
from typing import NamedTuple

import numpy as np

from glove_edu.support.validation import check_word_length
from glove_edu.text.chinese.characters import check_chinese_support, has_chinese_support
from glove_edu.text.chinese.scripts import find_most_frequent_spellings
from glove_edu.text.chinese.spans import ChineseSpans
from glove_edu.text.pretoken_cache import PretokenCache
from glove_edu.text.texts import Text, iterate_texts
from glove_edu.text.tokens import (
    MAX_UNSEGMENTED_FRACTION,
    ChineseTokenizer,
    Tokenizer,
    check_spaced_script,
    check_token_types,
    normalize_text,
    pretokenize,
    split_words,
    tokenize,
)

ID_BLOCK_SIZE = 1 << 21  # ids processed at a time, so that no step copies the whole array
_MAX_MEMOIZED_PRETOKENS = 1_000_000
_MAX_MEMOIZED_SIZE = 12  # bytes, or three ids: a pretoken of more words is unlikely to recur
_pack_id = Struct("i").pack  # an id as the four bytes of an int32
# Sentinel ids, for pretokens that `pretokenize` never returns, since it removes ASCII punctuation.
_LINE_BREAK_ID = -1  # "|"
_CHINESE_SPAN_ID = -2  # "#"
# Frequent kinds of pretoken that are one normalized word: common Han, and lower-case Latin-1.
_NORMALIZED_WORD = re.compile("[\u4e00-\u9fff]+|[a-z0-9ß-öø-ÿ]+(?:'[a-z]+)?")
_MIN_HAN_LEAD_BYTE = 0xE3  # in UTF-8. Latin, Greek, Cyrillic and typographic quotes are below it


class EncodedTexts(NamedTuple):
    """Tokenized texts as one flat array of word ids."""

    words: list[str]  # the distinct words, in order of first occurrence
    ids: np.ndarray  # every token, as an index into ``words``
    offsets: np.ndarray  # text t is ids[offsets[t]:offsets[t + 1]]


def encode_texts(texts: Iterable[Text], tokenizer: Tokenizer | None = None) -> EncodedTexts:
    """Validate ``texts`` and convert them to word ids, in one pass.

    Parameters
    ----------
    texts : iterable of str, or of lists of tokens
    tokenizer : callable, optional
        Splits each string. The default is `tokenize`.

    Examples
    --------
    >>> words, ids, offsets = encode_texts(["Ice is ice.", "", ["steam"]])
    >>> words, ids.tolist(), offsets.tolist()
    (['ice', 'is', 'steam'], [0, 1, 0, 2], [0, 3, 3, 4])
    """
    return encode_validated_texts(iterate_texts(texts), tokenizer)


def encode_validated_texts(
    texts: Iterable[Text], tokenizer: Tokenizer | None = None
) -> EncodedTexts:
    """Like `encode_texts`, for ``texts`` that `iterate_texts` has already validated."""
    encoder = Encoder(tokenizer)
    for text in texts:
        encoder.add_text(text)
        encoder.end_document()
    return encoder.finish_encoding()


class Encoder(dict[bytes, bytes]):
    """Accumulates documents as one array of word ids, assigned in order of first occurrence.

    A pretoken is a whitespace-separated part of the output of `pretokenize`, and most of a text
    consists of the same few thousand. So the encoder is a memoization dict from a pretoken to its
    ids, packed as int32 bytes: a pretoken is tokenized once, and then costs one lookup.

    A Chinese span is a placeholder id until `finish_encoding`, which segments all spans
    together. Their words therefore get the highest ids.

    Parameters
    ----------
    tokenizer : callable, optional
        Splits each string. The default is `tokenize`. Any other function except a
        `ChineseTokenizer` bypasses the memoization and the Chinese segmentation.
    """

    def __init__(self, tokenizer: Tokenizer | None = None) -> None:
        user_words: Iterable[str] = ()
        if isinstance(tokenizer, ChineseTokenizer):
            user_words = tokenizer.segmenter.words
            tokenizer = tokenize
        self._custom_tokenizer = None if tokenizer is tokenize else tokenizer
        self._spans = ChineseSpans(user_words)
        self._has_used_default_tokenizer = False
        # Looking up a new word assigns it the next id.
        self._packed_ids: dict[str, bytes] = defaultdict(map(_pack_id, count()).__next__)
        self._ids = array("i")
        self._offsets = array("q", [0])  # the start of each document in ``_ids``
        self[b"|"] = _pack_id(_LINE_BREAK_ID)
        self[b"#"] = _pack_id(_CHINESE_SPAN_ID)

    def add_text(self, text: Text) -> None:
        """Append ``text``, a string or a list of tokens, to the current document."""
        if not isinstance(text, str):
            ids = self._encode_words(text)
        elif self._custom_tokenizer is not None:
            ids = self._encode_words(self._custom_tokenizer(text))
        else:
            pretokens = self._pretokenize_text(text).split()
            ids = b"".join(map(self.__getitem__, pretokens))  # a new pretoken goes to __missing__
        self._ids.frombytes(ids)

    def add_lines(self, text: str) -> None:
        """Append ``text``, in which each line break ends a document."""
        if self._custom_tokenizer is not None:
            for line_index, line in enumerate(text.split("\n")):
                if line_index:
                    self.end_document()
                if line:
                    self.add_text(line)
            return
        ids, line_ends = self._encode_lines(self._pretokenize_text(text))
        self._offsets.extend((len(self._ids) + line_ends).tolist())
        self._ids.frombytes(ids.tobytes())

    def end_document(self) -> None:
        """End the current document, even if it is empty."""
        self._offsets.append(len(self._ids))

    def finish_encoding(self) -> EncodedTexts:
        """Segment the Chinese spans, validate the words, and return all the documents.

        Raises
        ------
        ValueError
            If a token is not a string or is too long, or the text's script cannot be tokenized.
        """
        words = self._expand_spans() if self._spans else list(self._packed_ids)
        ids = np.frombuffer(self._ids, np.int32)
        check_token_types(words)
        check_word_length(max(words, key=len, default=""), "A token")
        if self._has_used_default_tokenizer:
            sampled_ids = ids[:: 1 + len(ids) // ID_BLOCK_SIZE]
            check_spaced_script(words, count_ids(sampled_ids, len(words)))
        return EncodedTexts(words, ids, np.frombuffer(self._offsets, np.int64))

    def __missing__(self, pretoken: bytes) -> bytes:
        """Tokenize a ``pretoken`` that is not memoized, and return its packed ids."""
        self._has_used_default_tokenizer = True
        text = pretoken.decode()
        if pretoken.isalnum() or _NORMALIZED_WORD.fullmatch(text):
            ids = self._packed_ids[text]
        else:
            ids = self._encode_words(split_words(normalize_text(text)))
        if len(ids) <= _MAX_MEMOIZED_SIZE and len(self) < _MAX_MEMOIZED_PRETOKENS:
            self[pretoken] = ids
        return ids

    @cached_property
    def _pretoken_cache(self) -> PretokenCache:
        """A faster cache in front of this dict, allocated only when blocks of lines are encoded."""
        return PretokenCache()

    def _encode_words(self, words: Iterable[str]) -> bytes:
        """Return the ids of ``words``, packed as int32."""
        return b"".join(map(self._packed_ids.__getitem__, words))

    def _pretokenize_text(self, text: str) -> bytes:
        """Return `pretokenize` of ``text``, with each line's Chinese stored and replaced by "#"."""
        pretokens = pretokenize(text)
        if text.isascii() or np.frombuffer(pretokens, np.uint8).max() < _MIN_HAN_LEAD_BYTE:
            return pretokens
        lines = pretokens.split(b"\n")
        for index, line in enumerate(text.split("\n")):
            if prefix_and_suffix := self._spans.extract_span(line):
                lines[index] = b" # ".join(map(pretokenize, prefix_and_suffix))
        return b"\n".join(lines)

    def _encode_lines(self, pretokens: bytes) -> tuple[np.ndarray, np.ndarray]:
        """Return the ids of the lines of ``pretokens``, and each line break's offset in them."""
        # The line breaks are encoded as sentinels, so that one lookup covers all the lines.
        ids = self._pretoken_cache.look_up_ids(pretokens.replace(b"\n", b" | "), self.__getitem__)
        is_break = ids == _LINE_BREAK_ID
        break_positions = np.flatnonzero(is_break)
        return ids[~is_break], break_positions - np.arange(len(break_positions))

    def _expand_spans(self) -> list[str]:
        """Replace each placeholder by its Chinese span's ids, and return all distinct words."""
        first_span_word_id = len(self._packed_ids)  # later words occur only in spans
        # Without a segmenter each character is a token, which is acceptable for a few names.
        unsegmented_count = 0 if has_chinese_support() else self._spans.count_raw_characters()
        span_ids, span_offsets = self._encode_spans()
        words = _merge_scripts(
            list(self._packed_ids), np.frombuffer(span_ids, np.int32), first_span_word_id
        )
        self._replace_placeholders(span_ids, span_offsets)
        if unsegmented_count > MAX_UNSEGMENTED_FRACTION * len(self._ids):
            check_chinese_support()
        return words

    def _encode_spans(self) -> tuple[array, array]:
        """Segment the stored spans, and return their ids and each span's offset in them."""
        span_ids = array("i")
        span_offsets = array("q", [0])
        for batch in self._spans.drain_segmented(other_token_count=len(self._ids)):
            # A pretoken without a word is always a cache miss, so remove the most frequent ones.
            pretokens = pretokenize(batch.replace("。", " ").replace("、", " "))
            ids, line_ends = self._encode_lines(pretokens)
            span_offsets.frombytes((len(span_ids) + line_ends).astype(np.int64).tobytes())
            span_ids.frombytes(ids.tobytes())
        return span_ids, span_offsets

    def _replace_placeholders(self, span_ids: array, span_offsets: array) -> None:
        """Splice the result of `_encode_spans` into the ids, and shift the document offsets."""
        positions = np.flatnonzero(np.frombuffer(self._ids, np.int32) == _CHINESE_SPAN_ID)
        _splice_in_place(self._ids, positions.tolist(), span_ids, span_offsets)
        offsets = np.frombuffer(self._offsets, np.int64)
        span_counts = positions.searchsorted(offsets)  # before each document
        offsets += np.frombuffer(span_offsets, np.int64)[span_counts] - span_counts


def _splice_in_place(ids: array, positions: list[int], values: array, offsets: array) -> None:
    """Replace ``ids[positions[i]]`` by ``values[offsets[i]:offsets[i + 1]]``, which is not empty.

    >>> ids = array("i", [7, -2, 8, -2])
    >>> _splice_in_place(ids, [1, 3], array("i", [1, 2, 3]), array("q", [0, 2, 3]))
    >>> ids.tolist()
    [7, 1, 2, 8, 3]
    """
    end = len(ids)
    ids.frombytes(bytes(ids.itemsize * (len(values) - len(positions))))
    with memoryview(ids) as view:
        for index in reversed(range(len(positions))):  # from the end, so nothing is overwritten
            position = positions[index]
            start = position + offsets[index] - index
            shift = offsets[index + 1] - index - 1
            view[position + 1 + shift : end + shift] = view[position + 1 : end]
            view[start : position + 1 + shift] = values[offsets[index] : offsets[index + 1]]
            end = position


def _merge_scripts(words: list[str], ids: np.ndarray, first_id: int) -> list[str]:
    """Merge the Simplified and Traditional spellings among ``words[first_id:]``.

    Remaps ``ids`` in place, and returns the remaining words.
    """
    counts = count_ids(ids, len(words))[first_id:]
    replacements = find_most_frequent_spellings(words[first_id:], counts.tolist())
    if not replacements:
        return words
    removed_ids, replacement_ids = first_id + np.array(list(replacements.items())).T
    is_kept = np.ones(len(words), bool)
    is_kept[removed_ids] = False
    new_ids = is_kept.cumsum(dtype=np.int32) - 1
    new_ids[removed_ids] = new_ids[replacement_ids]
    for start in range(0, len(ids), ID_BLOCK_SIZE):
        block = slice(start, start + ID_BLOCK_SIZE)
        ids[block] = new_ids.take(ids[block])
    return list(compress(words, is_kept.tolist()))


def count_ids(ids: np.ndarray, n_words: int) -> np.ndarray:
    """Return the frequency in ``ids`` of each id below ``n_words``, as an int64 array."""
    counts = np.zeros(n_words, np.int64)
    for start in range(0, len(ids), ID_BLOCK_SIZE):  # bincount copies its input to int64
        counts += np.bincount(ids[start : start + ID_BLOCK_SIZE], minlength=n_words)
    return counts
