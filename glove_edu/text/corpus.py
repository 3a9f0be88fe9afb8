"""A tokenized corpus: a vocabulary and one flat array of word ids."""

from bisect import bisect_right
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any, Self

import numpy as np

from glove_edu.support.errors import Argument, MessageParts, ParameterError
from glove_edu.support.files import PathLike, require_existing_path
from glove_edu.support.validation import check_choice, check_integer, check_number
from glove_edu.text.directories import list_input_files
from glove_edu.text.documents import DOCUMENT_UNITS, encode_files
from glove_edu.text.encoder import ID_BLOCK_SIZE, EncodedTexts, count_ids, encode_texts
from glove_edu.text.phrases import join_phrases
from glove_edu.text.texts import iterate_column
from glove_edu.text.tokens import Tokenizer
from glove_edu.text.vocabulary import Vocabulary

_DEFAULT_MIN_COUNT = 5
_SMALL_CORPUS_TOKEN_COUNT = 5_000  # below this, min_count defaults to 1


class Corpus:
    """Documents of word ids. Create one with `from_texts` or `from_file`.

    Out-of-vocabulary (OOV) tokens are removed from ``ids``, so context windows do not count them.
    They are stored separately, so that the unfiltered text can be reconstructed.

    Parameters
    ----------
    words : list of str
        The distinct words.
    ids : int array of shape (n_unfiltered_tokens,)
        Every token, as an index into ``words``.
    offsets : int array of shape (n_texts + 1,)
        The document boundaries in ``ids``. Empty documents are dropped.
    min_count : int, optional
        The minimum frequency of a vocabulary word. The default is 5, or 1 below 5,000 tokens.
    document : str
        The document unit, for display, such as "line", "paragraph", "file" or "row".
    source : str or Path
        What error messages call the input.
    max_words : int, optional
        The maximum vocabulary size. The most frequent words are kept.
    copy : bool
        If False, ``ids`` may be overwritten, which halves the peak memory.

    Attributes
    ----------
    vocabulary : Vocabulary
        The words that were kept, most frequent first.
    ids : int32 array of shape (n_tokens,)
        The vocabulary index of every in-vocabulary token, in order.
    offsets : int64 array of shape (n_documents + 1,)
        Document ``d`` is ``ids[offsets[d]:offsets[d + 1]]``.
    all_words : list of str
        The vocabulary's words, followed by the OOV words.
    all_offsets : int64 array of shape (n_documents + 1,)
        The document boundaries in the unfiltered text.
    skipped : list of str
        The names of the files in the input directory that were not read.

    Raises
    ------
    ValueError
        If no document has two in-vocabulary tokens.

    Examples
    --------
    >>> corpus = Corpus.from_texts(["Ice is cold.", "Steam is hot."])
    >>> corpus.vocabulary.words
    ['is', 'ice', 'cold', 'steam', 'hot']
    >>> corpus.ids.tolist(), corpus.offsets.tolist()
    ([1, 0, 2, 3, 0, 4], [0, 3, 6])
    """

    def __init__(
        self,
        words: list[str],
        ids: np.ndarray,
        offsets: np.ndarray,
        min_count: int | None = None,
        document: str = "text",
        source: str | Path = "The text",
        *,
        max_words: int | None = None,
        copy: bool = True,
    ) -> None:
        _check_vocabulary_limits(min_count, max_words)
        self._requested_min_count = min_count  # if None, a sample uses the default for its size
        if min_count is None:
            min_count = 1 if len(ids) < _SMALL_CORPUS_TOKEN_COUNT else _DEFAULT_MIN_COUNT
        self.min_count = min_count
        self.max_words = max_words
        self.document = document
        self.skipped: list[str] = []

        ids = np.asarray(ids)
        counts = count_ids(ids, len(words))
        order = np.argsort(-counts, kind="stable")  # ties stay in order of first occurrence
        vocabulary_size = min(int(np.count_nonzero(counts >= min_count)), max_words or len(words))
        self.all_words = [words[i] for i in order[: np.count_nonzero(counts)].tolist()]
        self.vocabulary = Vocabulary(
            self.all_words[:vocabulary_size], counts[order[:vocabulary_size]]
        )

        # Indices into all_words: first the in-vocabulary tokens, then the OOV tokens.
        self._partitioned_ids = ids.astype(np.int32, copy=copy)
        ranks = np.argsort(order).astype(np.int32)
        self._oov_positions = _partition_ids(self._partitioned_ids, ranks, vocabulary_size)

        offsets = np.asarray(offsets)
        self.all_offsets = offsets[np.diff(offsets, prepend=-1) > 0]  # drops empty documents
        self.offsets = self.all_offsets - np.searchsorted(self._oov_positions, self.all_offsets)
        if not (np.diff(self.offsets) > 1).any():
            raise ParameterError(
                source, " has no two words in the same document. ", *self._explain_missing_pairs()
            )

    def _explain_missing_pairs(self) -> MessageParts:
        """Return why no document has two in-vocabulary tokens, and which argument to change."""
        token_count = len(self._partitioned_ids)
        summary = f"Read {token_count:,} tokens"
        if token_count < 2:
            return (f"{summary}. Provide a text of two words or more.",)
        if self.n_documents == token_count:
            summary += f", one per {self.document}. "
            if self.document in ("text", "row", "file"):
                return (summary, f"Put a whole sentence or token list in each {self.document}.")
            return (summary, "Pass ", Argument("document", "file"), " to read it as one document.")
        summary += ", but "
        effect = f" keeps {len(self.vocabulary):,} of the {len(self.all_words):,} distinct words. "
        if len(self.vocabulary) == self.max_words:
            return (summary, Argument("max_words", self.max_words), effect, "Increase it.")
        limit = Argument("min_count", self.min_count)
        return (summary, limit, effect, "Pass ", Argument("min_count", 1), ".")

    @classmethod
    def from_texts(
        cls,
        texts: Iterable[Any],
        min_count: int | None = None,
        tokenizer: Tokenizer | None = None,
        *,
        max_words: int | None = None,
        column: str | None = None,
    ) -> Self:
        """Create a corpus from texts in memory, one document for each.

        Parameters
        ----------
        texts : iterable of str, or of lists of tokens
            Iterated once, so it can be a generator.
        min_count, max_words : int, optional
            Limits on the vocabulary; see `Corpus`.
        tokenizer : callable, optional
            Splits a string into tokens. The default is `tokenize`.
        column : str, optional
            The text field, if ``texts`` is a data frame, a dict of lists or a list of dicts.
        """
        _check_vocabulary_limits(min_count, max_words)
        if column is not None:
            texts = iterate_column(texts, column)
        return cls(*encode_texts(texts, tokenizer), min_count, max_words=max_words, copy=False)

    @classmethod
    def from_file(
        cls,
        path: PathLike,
        min_count: int | None = None,
        tokenizer: Tokenizer | None = None,
        *,
        max_words: int | None = None,
        document: str = "auto",
        column: str | int | None = None,
        encoding: str | None = None,
    ) -> Self:
        """Create a corpus from a text file, a table, or a directory of either.

        Project Gutenberg's header and license, and WikiExtractor's tags, are removed.

        Parameters
        ----------
        path : str or Path
            Files may be compressed as .gz, .bz2 or .xz.
        min_count, max_words : int, optional
            Limits on the vocabulary; see `Corpus`.
        tokenizer : callable, optional
            Splits a string into tokens. The default is `tokenize`.
        document : {"auto", "line", "paragraph", "file"}
            The unit that a context window never crosses. A blank line ends a paragraph. "auto"
            selects "paragraph" for prose that is wrapped at a fixed width, and otherwise "line".
        column : str or int, optional
            The text column of CSV, TSV or JSON Lines: a name in the header, or a 0-based index if
            there is no header. Each row is a document.
        encoding : str, optional
            UTF-8 by default.

        Raises
        ------
        FileNotFoundError
            If ``path`` does not exist.
        ValueError
            If a file is malformed or in an unsupported format, or there is too little text.
        """
        check_choice("document", document, DOCUMENT_UNITS)
        _check_vocabulary_limits(min_count, max_words)
        path = require_existing_path(path)
        paths = [path]
        skipped: list[Path] = []
        if path.is_dir():
            paths, skipped = list_input_files(path, select_tables=column is not None)
        encoded, unit = encode_files(paths, tokenizer, document, column, encoding)
        corpus = cls(*encoded, min_count, unit, path, max_words=max_words, copy=False)
        corpus.skipped = [skipped_path.name for skipped_path in skipped]
        return corpus

    @property
    def ids(self) -> np.ndarray:
        """The vocabulary index of every in-vocabulary token, in order."""
        return self._partitioned_ids[: len(self._partitioned_ids) - len(self._oov_positions)]

    def __len__(self) -> int:
        return len(self.ids)

    @property
    def n_documents(self) -> int:
        """The number of documents, including those that have only OOV tokens."""
        return len(self.offsets) - 1

    def documents(self) -> Iterator[list[str]]:
        """Yield each document as a list of its in-vocabulary tokens."""
        words = self.vocabulary.words
        for start, end in zip(self.offsets[:-1], self.offsets[1:], strict=True):
            yield [words[i] for i in self.ids[start:end].tolist()]

    def sample(
        self,
        n_tokens: int,
        min_count: int | None = None,
        random_state: int = 0,
        *,
        max_words: int | None = None,
    ) -> Self:
        """Return a corpus of documents sampled without replacement, in their original order.

        Parameters
        ----------
        n_tokens : int
            The approximate size of the sample, including OOV tokens. Documents that are long
            relative to it are first split into chunks.
        min_count, max_words : int, optional
            The defaults are the values that this corpus was created with.
        random_state : int
            The seed.
        """
        min_count = self._requested_min_count if min_count is None else min_count
        max_words = self.max_words if max_words is None else max_words
        check_integer("n_tokens", n_tokens, 2)
        chunk_offsets = self.all_offsets
        if n_tokens < chunk_offsets[-1]:
            max_length = min(max(n_tokens // 10, 20), 10_000)
            chunk_offsets = _split_long_documents(chunk_offsets, max_length)
        lengths = np.diff(chunk_offsets)
        is_selected = _select_random_documents(lengths, n_tokens, random_state)

        positions = np.flatnonzero(np.repeat(is_selected, lengths))
        blocks = np.array_split(positions, len(positions) // ID_BLOCK_SIZE + 1)
        ids = np.concatenate([self._get_unfiltered_ids(block) for block in blocks])
        offsets = np.concatenate([[0], np.cumsum(lengths[is_selected])])
        return type(self)(
            self.all_words, ids, offsets, min_count, self.document, max_words=max_words, copy=False
        )

    def resample(self, random_state: Any = None) -> Self:
        """Return a bootstrap sample: as many documents, drawn with replacement.

        Words whose frequency in the sample is below ``min_count`` are dropped from its vocabulary.

        Parameters
        ----------
        random_state : int or numpy.random.Generator, optional
            By default, each call returns a different sample.

        Raises
        ------
        ValueError
            If the corpus has only one document.
        """
        if self.n_documents < 2:
            raise ParameterError(
                "Resampling requires at least 2 documents; got 1. Read the file with ",
                Argument("document", "paragraph"),
                " or ",
                Argument("document", "line"),
                ", or pass several texts.",
            )
        words, ids, offsets = self._reconstruct_unfiltered_text()
        rng = np.random.default_rng(random_state)
        indices = rng.integers(self.n_documents, size=self.n_documents)
        sample_offsets = np.concatenate([[0], np.cumsum(np.diff(offsets)[indices])])
        sample_ids = np.concatenate([ids[offsets[i] : offsets[i + 1]] for i in indices.tolist()])
        return self._create_derived_corpus(EncodedTexts(words, sample_ids, sample_offsets))

    def with_phrases(self, threshold: float = 0.5, min_count: int = 10) -> Self:
        """Return a corpus in which collocations are single tokens, such as "new_york".

        Each call joins bigrams, so call it again on the result for longer phrases.

        Parameters
        ----------
        threshold : float
            The normalized PMI (NPMI) that a bigram must exceed, from -1 to 1. It is 0 for
            independent words, and 1 for words that occur only together.
        min_count : int
            The minimum frequency of a bigram.

        Examples
        --------
        >>> corpus = Corpus.from_texts(["in new york", "to new york", "in a", "to a"])
        >>> next(corpus.with_phrases(0.7, min_count=2).documents())
        ['in', 'new_york']
        """
        check_number("threshold", threshold, -1, 1)
        check_integer("min_count", min_count, 1)
        joined_text = join_phrases(self._reconstruct_unfiltered_text(), threshold, min_count)
        return self._create_derived_corpus(joined_text)

    def positions(self, word: str) -> np.ndarray:
        """Return the indices in ``ids`` at which ``word`` occurs. Raise KeyError if it is OOV."""
        return np.flatnonzero(self.ids == self.vocabulary[word])

    def get_document_indices(self, positions: np.ndarray | int) -> np.ndarray:
        """Return the index of the document that contains each of ``positions`` in ``ids``."""
        return np.asarray(np.searchsorted(self.offsets, positions, side="right") - 1)

    def passage(self, position: int, width: int = 12, marked: Iterable[int] = ()) -> str:
        """Return a concordance line: a token in its context, including OOV tokens.

        Parameters
        ----------
        position : int
            The token's index in ``ids``.
        width : int
            The number of context tokens on each side. "..." shows where the document continues.
        marked : iterable of int
            Indices in ``ids`` of tokens to put in brackets. The passage extends to include them.
        """
        check_integer("position", position, 0, len(self) - 1)
        marked_positions = [self._get_unfiltered_position(index) for index in marked]
        covered_positions = [self._get_unfiltered_position(position), *marked_positions]
        document_start, document_end = self.all_offsets[
            self.get_document_indices(position) + np.arange(2)
        ]
        start = max(document_start, min(covered_positions) - width)
        end = min(document_end, max(covered_positions) + width + 1)

        parts = ["..."] if start > document_start else []
        for index, word_id in enumerate(self._get_unfiltered_ids(np.arange(start, end)), start):
            word = self.all_words[word_id]
            parts.append(f"[{word}]" if index in marked_positions else word)
        if end < document_end:
            parts.append("...")
        return " ".join(parts)

    def __repr__(self) -> str:
        is_truncated = len(self.vocabulary) == self.max_words
        limit = "the most frequent" if is_truncated else f"min count {self.min_count}"
        summary = (
            f"Corpus of {len(self):,} tokens and {len(self.vocabulary):,} distinct words "
            f"({limit}) in {self.n_documents:,} documents, "
            f"one per {self.document}"
        )
        if self.skipped:
            summary += f"; {len(self.skipped):,} other files not read, such as {self.skipped[0]!r}"
        return summary

    def _create_derived_corpus(self, text: EncodedTexts) -> Self:
        """Return a corpus of ``text``, whose ids it overwrites, with this corpus's settings."""
        corpus = type(self)(
            *text, self.min_count, self.document, max_words=self.max_words, copy=False
        )
        corpus._requested_min_count = self._requested_min_count
        return corpus

    def _reconstruct_unfiltered_text(self) -> EncodedTexts:
        """Return a copy of the whole text, with the OOV tokens in their original positions."""
        insertion_indices = self._oov_positions - np.arange(len(self._oov_positions))
        ids = np.insert(self.ids, insertion_indices, self._partitioned_ids[len(self) :])
        return EncodedTexts(self.all_words, ids, self.all_offsets)

    def _get_unfiltered_ids(self, positions: np.ndarray) -> np.ndarray:
        """Return the indices into ``all_words`` at ``positions`` of the unfiltered text."""
        oov_counts = np.searchsorted(self._oov_positions, positions)  # before each position
        is_oov = np.searchsorted(self._oov_positions, positions, side="right") > oov_counts
        indices = np.where(is_oov, len(self) + oov_counts, positions - oov_counts)
        return self._partitioned_ids[indices]

    def _get_unfiltered_position(self, position: int) -> int:
        """Convert ``position`` in ``ids`` to the same token's position in the unfiltered text."""
        oov_positions = self._oov_positions
        # OOV token i is preceded by oov_positions[i] - i in-vocabulary tokens.
        preceding_oov_count = bisect_right(
            range(len(oov_positions)), position, key=lambda i: oov_positions[i] - i
        )
        return position + preceding_oov_count


def _check_vocabulary_limits(min_count: int | None, max_words: int | None) -> None:
    """Raise ValueError unless ``min_count`` and ``max_words`` are None or positive integers."""
    if min_count is not None:
        check_integer("min_count", min_count, 1)
    if max_words is not None:
        check_integer("max_words", max_words, 1)


def _split_long_documents(offsets: np.ndarray, max_length: int) -> np.ndarray:
    """Return ``offsets`` with boundaries added, so that no document exceeds ``max_length``."""
    long_indices = np.flatnonzero(np.diff(offsets) > max_length)
    added_offsets = [np.arange(offsets[i], offsets[i + 1], max_length) for i in long_indices]
    return np.unique(np.concatenate([offsets, *added_offsets]))


def _select_random_documents(lengths: np.ndarray, n_tokens: int, random_state: int) -> np.ndarray:
    """Return a boolean mask of random documents whose ``lengths`` just reach ``n_tokens``."""
    permutation = np.random.default_rng(random_state).permutation(len(lengths))
    selected_count = np.searchsorted(np.cumsum(lengths[permutation]), n_tokens) + 1
    is_selected = np.zeros(len(lengths), bool)
    is_selected[permutation[:selected_count]] = True
    return is_selected


def _partition_ids(ids: np.ndarray, ranks: np.ndarray, vocabulary_size: int) -> np.ndarray:
    """Replace ``ids`` by their ``ranks``, and stably move the OOV ones to the end, in place.

    A token is OOV if its rank is ``vocabulary_size`` or more. Returns their original positions.

    >>> ids = np.array([0, 1, 2, 1])
    >>> _partition_ids(ids, ranks=np.array([1, 0, 2]), vocabulary_size=1).tolist(), ids.tolist()
    ([0, 2], [0, 0, 1, 2])
    """
    kept_count = 0
    oov_positions = [np.empty(0, np.int64)]
    oov_ids = [ids[:0]]
    for start in range(0, len(ids), ID_BLOCK_SIZE):
        block = ranks.take(ids[start : start + ID_BLOCK_SIZE])
        is_oov = block >= vocabulary_size
        oov_positions.append(start + np.flatnonzero(is_oov))
        oov_ids.append(block[is_oov])
        kept_ids = block[~is_oov]
        ids[kept_count : kept_count + len(kept_ids)] = kept_ids
        kept_count += len(kept_ids)
    np.concatenate(oov_ids, out=ids[kept_count:])
    return np.concatenate(oov_positions)
