"""Tokenizing text at inference time, consistently with a trained vocabulary.

The training tokenization is inferred from the vocabulary: ``mr_darcy`` shows that a phrase was
joined, and 区块链 that the segmenter did not split it. So this also works for other tools' vectors.
"""

from collections.abc import Callable
from functools import cache, cached_property
from itertools import chain

from glove_edu.support.validation import check_word_length
from glove_edu.text.chinese.characters import (
    check_chinese_support,
    contains_han,
    has_chinese_support,
)
from glove_edu.text.chinese.scripts import simplify_text
from glove_edu.text.chinese.segmenter import Segmenter
from glove_edu.text.normalization import fold_case_and_spelling
from glove_edu.text.texts import Text
from glove_edu.text.tokens import (
    MAX_UNSEGMENTED_FRACTION,
    Tokenizer,
    check_token_types,
    normalize_text,
    split_words,
    tokenize,
)
from glove_edu.text.vocabulary import Vocabulary

_PUNCTUATION = ",;:!?\"'()[]{}*“”‘’«»…"


class QueryTokenizer:
    """Tokenizes texts into the words of ``vocabulary``, in its spelling. OOV tokens are kept."""

    def __init__(self, vocabulary: Vocabulary) -> None:
        self.vocabulary = vocabulary

    def create_tokenizer(self, tokenizer: Tokenizer = tokenize) -> Callable[[Text], list[str]]:
        """Return a function from a string, or from a list of tokens, to the vocabulary's tokens.

        The function has unbounded caches, so use it for one batch of texts.

        Parameters
        ----------
        tokenizer : callable
            Splits a string. Its tokens are still respelled and joined into phrases.
        """
        fold_token = cache(fold_case_and_spelling)
        respell_token = cache(self._respell_token)
        split_oov_token = cache(self._split_oov_token)

        @cache
        def tokenize_pretoken(pretoken: str) -> list[str]:
            """Return the tokens of a string without whitespace, preferring a single known word."""
            word = self._find_whole_word(pretoken)
            if word is not None:
                return [word]
            text = normalize_text(pretoken)
            if not contains_han(text):
                return list(map(respell_token, split_words(text)))
            tokens = split_words(self._segmenter.segment_text(text))
            return [respell_token(part) for token in tokens for part in split_oov_token(token)]

        def tokenize_text(text: Text) -> list[str]:
            """Return the tokens of ``text`` in the vocabulary's spelling, with phrases joined."""
            if not isinstance(text, str):
                tokens = list(map(respell_token, text))
            elif tokenizer is tokenize:
                tokens = list(chain.from_iterable(map(tokenize_pretoken, text.split())))
            else:
                tokens = list(map(respell_token, tokenizer(text)))
            if not self.vocabulary.phrases:
                return tokens
            return self._join_phrases(tokens, list(map(fold_token, tokens)))

        return tokenize_text

    @cached_property
    def matches_default_tokenizer(self) -> bool:
        """Whether `tokenize` leaves every vocabulary word unchanged, apart from segmentation."""
        words = self.vocabulary.words
        return split_words(normalize_text(" ".join(words))) == words

    def check_dependencies(self) -> None:
        """Raise ValueError if the vocabulary is Chinese and the segmenter is not installed."""
        if not has_chinese_support() and self._is_chinese:
            check_chinese_support()

    def _respell_token(self, token: str) -> str:
        """Validate ``token``, and return the vocabulary's spelling of it, or itself if OOV."""
        check_token_types([token])
        check_word_length(token, "A token")
        index = self.vocabulary.find_index(token)
        return token if index is None else self.vocabulary.words[index]

    def _find_whole_word(self, pretoken: str) -> str | None:
        """Return the word that equals ``pretoken`` up to outer punctuation: "U.S." for "U.S.,"."""
        candidates = pretoken, pretoken.strip(_PUNCTUATION), pretoken.strip(_PUNCTUATION + ".")
        for candidate in filter(None, dict.fromkeys(candidates)):
            index = self.vocabulary.find_word_index(candidate)
            if index is not None:
                return self.vocabulary.words[index]
        return None

    @cached_property
    def _is_chinese(self) -> bool:
        """Whether a significant fraction of the vocabulary is multi-character Chinese words."""
        word_count = sum(len(word) > 1 and contains_han(word) for word in self.vocabulary)
        return word_count > MAX_UNSEGMENTED_FRACTION * len(self.vocabulary)

    @cached_property
    def _segmenter(self) -> Segmenter:
        """A segmenter whose user dictionary is the vocabulary's Chinese words."""
        self.check_dependencies()
        text = normalize_text(" ".join(filter(contains_han, self.vocabulary)))
        return Segmenter(filter(contains_han, split_words(text)))

    @cached_property
    def _max_chinese_word_length(self) -> int:
        """The number of characters in the vocabulary's longest Chinese word."""
        return max(map(len, self._segmenter.words), default=0)

    def _split_oov_token(self, token: str) -> list[str]:
        """Split an OOV Chinese ``token`` into vocabulary words, by forward maximum matching.

        Another segmenter may have split one of jieba's words, as in 中华 人民 共和国. The token is
        returned whole if it has no such split, or only one into single characters, which loses the
        meaning (马虎 is neither horse nor tiger), unless the vocabulary has only single characters.
        """
        if token in self.vocabulary:
            return [token]
        simplified = simplify_text(token)
        parts = []
        start = 0
        while start < len(token):
            length = self._get_longest_match_length(simplified, start)
            if length == 0:
                return [token]
            parts.append(token[start : start + length])
            start += length
        if len(parts) < len(token) or self._max_chinese_word_length == 1:
            return parts
        return [token]

    def _get_longest_match_length(self, text: str, start: int) -> int:
        """Return the length of the longest Chinese vocabulary word at ``text[start:]``, or 0."""
        max_length = min(len(text) - start, self._max_chinese_word_length)
        for length in range(max_length, 0, -1):
            if text[start : start + length] in self._segmenter.words:
                return length
        return 0

    @cached_property
    def _phrase_prefixes(self) -> set[str]:
        """The proper prefixes of the phrase keys: "new" and "new_york" for "new_york_city"."""
        prefixes = set()
        for key in self.vocabulary.phrases:
            words = key.split("_")
            for word_count in range(1, len(words)):
                prefixes.add("_".join(words[:word_count]))
        return prefixes

    def _join_phrases(self, tokens: list[str], keys: list[str]) -> list[str]:
        """Join adjacent ``tokens`` into the vocabulary's phrases. ``keys`` are the folded tokens.

        Like repeated calls of `Corpus.with_phrases`, each pass joins the shortest phrases from
        left to right, and the next pass joins those into longer ones.
        """
        joined_tokens = []
        joined_keys = []
        start = 0
        while start < len(tokens):
            token = tokens[start]
            key = prefix = keys[start]
            end = prefix_end = start + 1
            while prefix in self._phrase_prefixes and prefix_end < len(tokens):
                prefix += "_" + keys[prefix_end]
                prefix_end += 1
                index = self.vocabulary.phrases.get(prefix)
                if index is not None:
                    token = self.vocabulary.words[index]
                    key = prefix
                    end = prefix_end
                    break
            joined_tokens.append(token)
            joined_keys.append(key)
            start = end
        if len(joined_tokens) == len(tokens):
            return tokens
        return self._join_phrases(joined_tokens, joined_keys)
