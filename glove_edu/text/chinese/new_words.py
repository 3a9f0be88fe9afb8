"""New word discovery: finding the words that jieba's dictionary lacks, such as names.

The dictionary leaves an unknown word as a run of single characters. jieba's hidden Markov model
(HMM) regroups such runs, but it also joins real one-character words (冰是), and groups one name
differently from sentence to sentence. So here the HMM sees only characters that are rarely words
by themselves, and its candidate words are counted over the corpus to make one word list.

The thresholds were chosen on the PKU and CityU test sets of SIGHAN 2005, and on three novels.
"""

import re
from collections import Counter
from collections.abc import Callable, Iterable
from functools import cache

import numpy as np

from glove_edu.text.chinese.characters import (
    contains_han,
    from_code_points,
    get_lengths,
    to_code_points,
)
from glove_edu.text.chinese.scripts import simplify_text

# The most frequent surnames that are not also function words, and the prefix of nicknames.
_NAME_INITIALS = frozenset(
    "王李张刘陈杨黄赵吴周徐孙马朱胡郭何高林罗郑梁谢宋唐许韩冯邓曹彭肖萧田董袁潘蒋蔡余杜叶程苏魏吕丁沈"
    "姚卢姜崔钟谭陆汪范金石廖贾夏韦傅方白邹孟熊秦邱江尹薛闫段雷侯龙史陶黎贺顾毛郝龚邵钱严武戴莫孔汤乔阿"
)
# Dictionary frequencies, out of 60 million, from which a character is a word by itself.
_FUNCTION_WORD_FREQUENCY = 100_000  # even after a surname
_NOUN_FREQUENCY = 20_000
_OTHER_FREQUENCY = 3_000
_NOUN_TAGS = ("n", "a", "j", "z")  # jieba's nouns, adjectives, abbreviations and descriptives

CHARACTER_RUN = re.compile("[^ ]{2,}")
_MAX_NEW_WORD_LENGTH = 4
_MIN_WORD_FRACTION = 0.05  # of the occurrences of the word's rarest character as a token
_MIN_NAME_FRACTION = 0.1  # of the occurrences of the name's initial as a token
_MIN_NAME_COUNT = 10


@cache
def is_bound_character(token: str) -> bool:
    """Return whether ``token`` is one Han character that is likely to be part of a longer word."""
    import rjieba

    if not _is_content_character(token):
        return False
    ((_, tag),) = rjieba.tag(token, hmm=False)
    limit = _NOUN_FREQUENCY if tag.startswith(_NOUN_TAGS) else _OTHER_FREQUENCY
    return token in _NAME_INITIALS or rjieba.suggest_freq(token) < limit


def _is_content_character(token: str) -> bool:
    """Return whether ``token`` is one Han character that is not a frequent function word."""
    import rjieba

    is_character = len(token) == 1 and contains_han(token)
    return is_character and rjieba.suggest_freq(token) < _FUNCTION_WORD_FREQUENCY


def find_new_words(texts: Iterable[str]) -> list[str]:
    """Return the user dictionary, in Simplified script, for normalized, unsegmented ``texts``."""
    token_counts, run_counts = _count_tokens_and_runs(texts)
    word_counts = _find_bound_words(token_counts, run_counts)
    word_counts.update(_find_frequent_names(token_counts, run_counts))
    return [*word_counts, *_find_protected_tokens(token_counts, word_counts)]


def _find_bound_words(token_counts: Counter[str], run_counts: Counter[str]) -> dict[str, int]:
    """Return the new words that consist of bound characters, with their counts.

    The arguments are the result of `_count_tokens_and_runs`.
    """
    return {
        word: count
        for word, count in _count_hmm_candidates(run_counts, is_bound_character).items()
        if count >= _MIN_WORD_FRACTION * min(token_counts[character] for character in word)
    }


def _find_frequent_names(token_counts: Counter[str], run_counts: Counter[str]) -> dict[str, int]:
    """Return the frequent new words that start with a surname, with their counts.

    They may contain a character that is not bound, as 杨过 does. The arguments are the result of
    `_count_tokens_and_runs`.
    """
    name_run_counts = {
        run: count for run, count in run_counts.items() if not _NAME_INITIALS.isdisjoint(run)
    }
    name_counts = {}
    for word, count in _count_hmm_candidates(name_run_counts, lambda character: True).items():
        min_count = max(_MIN_NAME_COUNT, _MIN_NAME_FRACTION * token_counts[word[0]])
        if word[0] in _NAME_INITIALS and count >= min_count:
            name_counts[word] = count
    return name_counts


def _find_protected_tokens(
    token_counts: Counter[str], new_word_counts: dict[str, int]
) -> list[str]:
    """Return the dictionary tokens that are over twice as frequent as a new word inside them.

    The segmenter splits a listed name off a longer dictionary entry (郭靖见), unless that is listed
    too. Listing these tokens keeps a few occurrences of 江泽 from splitting 江泽民.
    """
    protected_tokens = []
    for token, count in token_counts.items():
        if len(token) <= 2:
            continue
        names = [name for name, _ in list_name_splits(token) if name in new_word_counts]
        if any(count > 2 * new_word_counts[name] for name in names):
            protected_tokens.append(token)
    return protected_tokens


def list_name_splits(token: str) -> list[tuple[str, int]]:
    """Return each (name, offset) by which ``token`` could be a name next to another word."""
    splits = [(token[:offset], offset) for offset in range(len(token) - 1, 1, -1)]
    return splits if is_bound_character(token[0]) else [*splits, (token[1:], 1)]


def _count_tokens_and_runs(texts: Iterable[str]) -> tuple[Counter[str], Counter[str]]:
    """Segment ``texts`` with the dictionary alone, and count the result in Simplified script.

    Returns
    -------
    token_counts : Counter
        Single content characters, and tokens of three or more characters.
    run_counts : Counter
        Runs of two or more consecutive tokens that are each a single content character.
    """
    import rjieba

    token_counts: Counter[str] = Counter()
    run_counts: Counter[str] = Counter()
    is_content_character = cache(_is_content_character)
    for text in map(simplify_text, texts):
        tokens = rjieba.cut(text, hmm=False)
        lengths = get_lengths(tokens)
        token_counts.update(map(tokens.__getitem__, np.flatnonzero(lengths > 2).tolist()))

        # Replace everything but single content characters by spaces, which then delimit the runs.
        code_points = np.where((lengths == 1).repeat(lengths), to_code_points(text), ord(" "))
        counts = np.bincount(code_points)
        replacements = np.full(len(counts), ord(" "))
        for code_point in np.flatnonzero(counts).tolist():
            if is_content_character(chr(code_point)):
                token_counts[chr(code_point)] += int(counts[code_point])
                replacements[code_point] = code_point
        run_counts.update(CHARACTER_RUN.findall(from_code_points(replacements[code_points])))
    return token_counts, run_counts


def _count_hmm_candidates(
    run_counts: dict[str, int], is_allowed: Callable[[str], bool]
) -> dict[str, int]:
    """Return the counts of the multi-character words that the HMM finds in the given runs.

    A character for which ``is_allowed`` is false splits its run, and is in no word.
    """
    import rjieba

    characters = set("".join(run_counts))
    separators = {ord(character): " " for character in characters if not is_allowed(character)}
    counts: Counter[str] = Counter()
    for run, count in run_counts.items():
        for part in CHARACTER_RUN.findall(run.translate(separators)):
            for word in rjieba.cut(part, hmm=True):
                counts[word] += count
    # A candidate that is rarer than its own prefix or suffix is that word plus a neighbor.
    return {
        word: count
        for word, count in counts.items()
        if 1 < len(word) <= _MAX_NEW_WORD_LENGTH
        and (len(word) == 2 or count >= max(counts[word[1:]], counts[word[:-1]]))
    }
