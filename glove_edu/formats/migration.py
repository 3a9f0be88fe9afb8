"""Backward compatibility with files that earlier versions saved."""

import unicodedata
from typing import Any

import numpy as np
import regex

from glove_edu.text.chinese.characters import HAN, has_chinese_support

_NON_HAN_RUN = r"[[\p{L}\p{N}]--\p{Han}][[\p{L}\p{M}\p{N}]--\p{Han}]*"
_VERSION_1_TOKEN = regex.compile(
    rf"\p{{Han}}+|{_NON_HAN_RUN}(?:['\u200c\u200d]{_NON_HAN_RUN})*", regex.V1
)


def migrate_glove_header(header: dict[str, Any], is_adapted: bool) -> dict[str, Any]:
    """Return the header of a GloVe file in the current schema.

    Version 0.1.0 wrote no ``x_max`` key. It had a different default ridge, and it accepted and
    ignored ``ridge`` when it adapted vectors. Version 0.2.0 wrote no ``legacy_ridge`` key. With no
    more words than dimensions, its default ridge equaled that of version 0.1.0.

    Parameters
    ----------
    header : dict
        The stored header. It is not modified.
    is_adapted : bool
        Whether the file contains anchor vectors.
    """
    settings = header["settings"]
    if "x_max" in header:
        return {"legacy_ridge": len(header["words"]) <= settings["dim"]} | header
    if is_adapted:
        settings = settings | {"ridge": None}
    return header | {"settings": settings, "x_max": settings["x_max"], "legacy_ridge": True}


def migrate_anchors(anchors: np.ndarray, dim: int) -> np.ndarray:
    """Return stored GloVe ``anchors`` as (2, V, dim), without the bias columns of older files."""
    return anchors[..., :dim]


def compute_legacy_ridge(
    entry_weights: np.ndarray, word_count: int, dim: int, with_zeros: bool
) -> float:
    """Return the default ridge of version 0.1.0, so that a resumed run minimizes the same loss.

    Parameters
    ----------
    entry_weights : ndarray of shape (nnz,)
        f(X_ij) for each non-zero count.
    word_count, dim : int
        The shape of W.
    with_zeros : bool
        Whether ``zero_weight`` is positive.
    """
    if word_count <= 2 * dim:
        return 0
    mean_row_weight = float(entry_weights.sum(dtype=float)) / word_count
    return min(1, (mean_row_weight / 30) ** 2) * (dim / 15 if with_zeros else 1)


def list_legacy_fingerprint_inputs(words: list[str]) -> list[tuple[list[str], type]]:
    """Return the non-canonical (words, index dtype) pairs that older fingerprints may cover.

    Earlier versions checksummed the counts as they were represented in memory: with ``str`` or
    ``np.str_`` words, and with int32 or int64 indices.
    """
    plain_words = list(map(str, words))
    inputs: list[tuple[list[str], type]] = [(plain_words, np.int64)]
    if ascii(words) != ascii(plain_words):
        inputs += [(words, np.int32), (words, np.int64)]
    return inputs


def migrate_classifier_header(header: dict[str, Any]) -> dict[str, Any]:
    """Return the header of a classifier file, with the ``tokenizer_version`` that 0.2 omitted."""
    return {"tokenizer_version": 1} | header


def tokenize_version_1(text: str) -> list[str]:
    """Tokenize ``text`` as version 0.2 did, with NFC normalization.

    A classifier's hashed n-grams cannot be mapped to other tokens, so a stored classifier keeps
    the tokenizer that it was trained with.
    """
    text = text.lower().replace("’", "'").replace("\N{SOFT HYPHEN}", "")
    tokens: list[str] = []
    for match in _VERSION_1_TOKEN.findall(unicodedata.normalize("NFC", text)):
        tokens += _segment_han_version_1(match) if HAN.match(match) else [match]
    return tokens


def _segment_han_version_1(characters: str) -> list[str]:
    """Segment Han ``characters`` into words, with jieba's HMM only if they are not Simplified."""
    if not has_chinese_support():
        return list(characters)
    import rjieba

    is_simplified = b"?" not in characters.encode("gb2312", "replace")
    return rjieba.cut(characters, hmm=not is_simplified)
