"""The default tokenizer, and its variant with a user dictionary for Chinese."""

import re
from collections.abc import Callable, Iterable, Sequence

import numpy as np
import regex

from glove_edu.support.errors import Argument, ParameterError
from glove_edu.support.validation import check_word_length
from glove_edu.text.chinese.characters import check_chinese_support, contains_han
from glove_edu.text.chinese.presegmented import detect_presegmented
from glove_edu.text.chinese.segmenter import Segmenter
from glove_edu.text.normalization import normalize_unicode

Tokenizer = Callable[[str], Sequence[str]]

# Of the tokens. Up to this fraction may be quotations in a script that cannot be segmented.
MAX_UNSEGMENTED_FRACTION = 0.1

# Letters and digits with their marks, joined by apostrophes or by the zero-width joiners that
# Persian and Hindi write inside words.
_ALPHANUMERIC_RUN = r"[\p{L}\p{N}][\p{L}\p{M}\p{N}]*"
_WORD = regex.compile(rf"{_ALPHANUMERIC_RUN}(?:['\u200c\u200d]{_ALPHANUMERIC_RUN})*")
_ASCII_WORD = re.compile(r"[a-z0-9]+(?:'[a-z0-9]+)*")  # a faster equivalent for ASCII text
_VULGAR_FRACTION = re.compile("([¼-¾⅐-⅟↉])")
_UNSPACED_SCRIPT = regex.compile(r"[\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}]")
# Maps each byte to its lower case, or to a space if it is ASCII and cannot be part of a word.
_PRETOKENIZE_TABLE = re.sub(rb"[^A-Za-z0-9'\n\x80-\xff]", b" ", bytes(range(256))).lower()
_DEFAULT_SEGMENTER = Segmenter()


def tokenize(text: str) -> list[str]:
    """Split text into normalized, lower-case words, in any script that has spaces, and in Chinese.

    Parameters
    ----------
    text : str
        Chinese text is segmented, unless spaces already separate its words.

    Returns
    -------
    list of str

    Examples
    --------
    >>> tokenize("Don’t skate on thin ice: it's 2°C!")
    ["don't", 'skate', 'on', 'thin', 'ice', "it's", '2', 'c']
    """
    return _tokenize_with_segmenter(text, _DEFAULT_SEGMENTER)


class ChineseTokenizer:
    """`tokenize` with a user dictionary for Chinese segmentation. Pass it as ``tokenizer``.

    Parameters
    ----------
    words : iterable of str
        Words to add to the segmenter's dictionary, in either script. Each needs a Han character,
        and may have letters and digits, as "A股" does.

    Raises
    ------
    ValueError
        If an item of ``words`` is not such a word, or rjieba is not installed.
    """

    def __init__(self, words: Iterable[str]) -> None:
        if isinstance(words, str):
            raise ValueError(f"words must be a list of strings; got the string {words!r:.40}.")
        check_chinese_support()
        normalized_words = []
        for word in words:
            tokens = split_words(normalize_text(word)) if isinstance(word, str) else []
            if len(tokens) != 1 or not contains_han(tokens[0]):
                raise ValueError(
                    "Each item of words must be one word with a Han character, and no space or "
                    f"punctuation inside it; got {word!r:.40}."
                )
            normalized_words += tokens
        self.segmenter = Segmenter(normalized_words)

    def __call__(self, text: str) -> list[str]:
        """Return the tokens of ``text``."""
        return _tokenize_with_segmenter(text, self.segmenter)


def _tokenize_with_segmenter(text: str, segmenter: Segmenter) -> list[str]:
    """Normalize and split ``text``, applying ``segmenter`` to its unsegmented Chinese lines."""
    check_word_length(text, "text")
    text = normalize_text(text)
    if contains_han(text):
        lines = text.split("\n")
        text = " ".join(
            line if is_segmented else segmenter.segment_text(line, guess_new_words=True)
            for line, is_segmented in zip(lines, detect_presegmented(lines), strict=True)
        )
    return split_words(text)


def normalize_text(text: str) -> str:
    """Apply `normalize_unicode` to ``text`` in lower case, without merging symbols into words.

    >>> split_words(normalize_text("5½ Ｌ of Cola™"))
    ['5', '1', '2', 'l', 'of', 'cola']
    """
    if not text.isascii():  # NFKC would join these symbols to the preceding word
        text = " ".join(_VULGAR_FRACTION.split(text)).replace("™", " ").replace("℠", " ")
    return normalize_unicode(text, lowercase=True)


def split_words(text: str) -> list[str]:
    """Split normalized ``text`` at spaces and punctuation. Chinese is not segmented."""
    return (_ASCII_WORD if text.isascii() else _WORD).findall(text)


def pretokenize(text: str) -> bytes:
    """Return ``text`` in UTF-8, with ASCII lower-cased and ASCII punctuation replaced by spaces.

    This is the fast first stage of `tokenize`. Each whitespace-separated pretoken still
    needs `normalize_text` and `split_words`. Apostrophes and line breaks are kept.

    >>> pretokenize("Thin ice: it's 2°C!").decode().split()
    ['thin', 'ice', "it's", '2°c']
    """
    if "Σ" in text:  # the only letter whose lower case depends on its context
        text = text.lower()
    return text.encode(errors="replace").translate(_PRETOKENIZE_TABLE)


def check_token_types(tokens: Iterable[object]) -> None:
    """Raise ValueError unless all ``tokens`` are strings."""
    for token in tokens:
        if not isinstance(token, str):
            raise ValueError(f"A token must be a string; got {token!r}.")


def check_spaced_script(words: Sequence[str], counts: np.ndarray) -> None:
    """Raise ParameterError if too many tokens are in a script that `tokenize` cannot segment.

    ``counts`` has the frequency of each of the distinct ``words``.
    """
    unspaced_indices = [
        index
        for index, word in enumerate(words)
        if not word.isascii() and _UNSPACED_SCRIPT.match(word)
    ]
    if counts[unspaced_indices].sum() > MAX_UNSEGMENTED_FRACTION * counts.sum():
        raise ParameterError(
            "This text is in a script written without spaces (Thai, Lao, Khmer or Burmese). Pass "
            "a tokenizer for that language, or ",
            Argument("tokenizer", str.split),
            " if spaces already separate the words.",
        )
