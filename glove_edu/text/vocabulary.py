"""The bidirectional mapping between words and indices."""

import difflib
from collections.abc import Callable, Iterable, Iterator
from functools import cached_property
from itertools import repeat

import numpy as np
import regex

from glove_edu.text.normalization import fold_case_and_spelling, fold_spelling, normalize_unicode
from glove_edu.text.tokens import normalize_text, split_words

_NON_LATIN_LETTER = regex.compile(r"[\p{L}--\p{Latin}--\p{Common}]", regex.V1)
_PHRASE = regex.compile(r"[^_ ]+(?:[_ ][^_ ]+)+")


class UnknownWordError(KeyError):
    """An out-of-vocabulary (OOV) word. Unlike KeyError, it prints its message without quotes."""

    def __str__(self) -> str:
        return str(self.args[0])


class Vocabulary:
    """Distinct words in a fixed order, with their frequencies.

    Parameters
    ----------
    words : iterable of str
        Unique words, conventionally the most frequent first.
    counts : array-like of shape (n_words,), optional
        The frequency of each word. The default, zeros, means unknown.

    Attributes
    ----------
    words : list of str
    index : dict of str to int
        The index of each word in ``words``.
    counts : int64 array of shape (n_words,)

    Examples
    --------
    >>> vocabulary = Vocabulary(["the", "ice"], counts=[9, 2])
    >>> vocabulary["ice"], vocabulary.words[0], "steam" in vocabulary
    (1, 'the', False)
    """

    def __init__(self, words: Iterable[str], counts: Iterable[int] | None = None) -> None:
        self.words = list(words)
        if isinstance(words, str) or not all(isinstance(word, str) for word in self.words):
            raise ValueError(
                f"words must be a list of strings, such as ['ice', 'steam']; got {words!r:.60}."
            )
        self.index = {word: i for i, word in enumerate(self.words)}
        if len(self.index) < len(self.words):
            duplicate = next(word for i, word in enumerate(self.words) if self.index[word] != i)
            raise ValueError(f"words must be unique; got {duplicate!r} twice. Remove one.")
        self.counts = np.asarray(np.zeros(len(self.words)) if counts is None else counts, np.int64)
        if self.counts.shape != (len(self.words),):
            raise ValueError(
                f"counts must have one value for each of the {len(self.words)} words; "
                f"got shape {self.counts.shape}."
            )

    @cached_property
    def case_insensitive_index(self) -> dict[str, int]:
        """The first word's index for each `fold_case_and_spelling` key."""
        return self._build_index(fold_case_and_spelling)

    @cached_property
    def _spelling_index(self) -> dict[str, int]:
        """The first word's index for each `fold_spelling` key."""
        return self._build_index(fold_spelling)

    def _build_index(self, get_key: Callable[[str], str]) -> dict[str, int]:
        """Map each ``get_key(word)`` to the index of the first word with that key."""
        joined_words = " ".join(self.words)
        if get_key(joined_words) == joined_words:  # every word is its own key
            return self.index
        return {get_key(self.words[i]): i for i in reversed(range(len(self.words)))}

    @cached_property
    def phrases(self) -> dict[str, int]:
        """The indices of words such as "New_York" and "new york", by the key "new_york"."""
        keys = [
            key
            for key in self.case_insensitive_index
            if ("_" in key or " " in key) and _PHRASE.fullmatch(key)
        ]
        keys.sort(
            key=self.case_insensitive_index.__getitem__, reverse=True
        )  # the lowest index takes precedence
        return {key.replace(" ", "_"): self.case_insensitive_index[key] for key in keys}

    def __len__(self) -> int:
        return len(self.words)

    def __iter__(self) -> Iterator[str]:
        return iter(self.words)

    def __contains__(self, word: object) -> bool:
        return word in self.index

    def __getitem__(self, word: str) -> int:
        """Return `find_spelling_index` of ``word``, or raise UnknownWordError."""
        index = self.find_spelling_index(word)
        if index is None:
            raise self.create_unknown_word_error(word)
        return index

    def get_indices(self, words: Iterable[str]) -> np.ndarray:
        """Return an array with the index of each of ``words`` as spelled, or -1 if it is OOV.

        >>> Vocabulary(["the", "ice"]).get_indices(["ice", "steam"]).tolist()
        [1, -1]
        """
        return np.fromiter(map(self.index.get, words, repeat(-1)), int)

    def find(self, word: str) -> str:
        """Return the vocabulary's spelling of ``word``, which is matched as in `find_index`.

        Raises
        ------
        UnknownWordError
            If nothing matches.

        Examples
        --------
        >>> vocabulary = Vocabulary(["apple", "Apple", "don't"])
        >>> [vocabulary.find(word) for word in ("Apple", "APPLE", " Don’t ")]
        ['Apple', 'apple', "don't"]
        """
        index = self.find_index(word)
        if index is None:
            raise self.create_unknown_word_error(word)
        return self.words[index]

    def find_index(self, query: str) -> int | None:
        """Return the index of the word or phrase that a user typed, or None.

        Parameters
        ----------
        query : str
            Matched as in `find_word_index`, or else as a phrase: "Mr. Darcy" finds "mr_darcy".
        """
        index = self.find_word_index(query)
        if index is None and self.phrases:
            words = split_words(normalize_text(query))
            return self.phrases.get("_".join(map(fold_case_and_spelling, words)))
        return index

    def find_word_index(self, word: str) -> int | None:
        """Return the index of the closest spelling of a word, or None.

        Parameters
        ----------
        word : str
            Matched exactly, or else in any Unicode form and Chinese script, or else in any case.
        """
        if word in self.index:
            return self.index[word]
        word = word.strip()
        index = self.find_spelling_index(word)
        return (
            self.case_insensitive_index.get(fold_case_and_spelling(word))
            if index is None
            else index
        )

    def find_spelling_index(self, word: str) -> int | None:
        """Return the index of a word, or else of an equivalent spelling, or None.

        Parameters
        ----------
        word : str
            It may be in another Unicode form or Chinese script, but not in another letter case.
        """
        if word in self.index or not isinstance(word, str):
            return self.index.get(word)
        return self._spelling_index.get(fold_spelling(word))

    def create_unknown_word_error(self, word: str, subject: str = "words") -> UnknownWordError:
        """Return the error for an OOV word, with suggestions or the most likely cause.

        Parameters
        ----------
        word : str
        subject : str
            What the message calls the owner of the vocabulary, such as "vectors".
        """
        if suggestions := self.suggest_words(str(word)):
            remedy = f"Did you mean {' or '.join(map(repr, suggestions))}?"
        elif _NON_LATIN_LETTER.search(str(word)) and self._is_latin_script():
            language = "English" if self._is_english() else "in the Latin script"
            remedy = (
                f"These {subject} are {language}. For another language, train on text in that "
                "language, or load its vectors with WordVectors.load(path)."
            )
        else:
            remedy = "Try a more frequent word."
        return UnknownWordError(
            f"{word!r} is not in the vocabulary of {len(self):,} words. {remedy}"
        )

    def _is_latin_script(self) -> bool:
        """Return whether over 90% of the first 10,000 words have only Latin letters."""
        words = self.words[:10_000]
        non_latin_count = sum(_NON_LATIN_LETTER.search(word) is not None for word in words)
        return non_latin_count < len(words) / 10

    def _is_english(self) -> bool:
        """Return whether the first 100 words include the most frequent English words."""
        return {"the", "of", "and"} <= set(map(fold_case_and_spelling, self.words[:100]))

    def suggest_words(self, word: str) -> list[str]:
        """Return up to three vocabulary words that are spelled like ``word``, best first."""
        word = normalize_unicode(word).strip()
        case_variants = dict.fromkeys([word, word.lower(), word.title(), word.upper()])
        known_variants = [variant for variant in case_variants if variant in self.index]
        if known_variants:
            return known_variants[:3]
        index = self.find_index(word)
        if index is not None:
            return [self.words[index]]
        word = word.lower()
        candidates = [  # difflib is slow, so prefilter by length, and by prefix or suffix
            candidate
            for candidate in self.words[:200_000]
            if abs(len(candidate) - len(word)) <= 2
            and (candidate[:1] == word[:1] or candidate[-2:] == word[-2:])
        ]
        return difflib.get_close_matches(word, candidates, n=3, cutoff=0.7)

    def __repr__(self) -> str:
        return f"Vocabulary of {len(self):,} words: {', '.join(map(repr, self.words[:5]))}, ..."
