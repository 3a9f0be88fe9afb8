"""fastText's character n-grams and hash functions, vectorized over many strings."""

from functools import lru_cache

import numpy as np

FNV_OFFSET_BASIS = 2166136261
FNV_PRIME = 16777619
WORD_NGRAM_MULTIPLIER = np.uint64(116049371)


def extract_character_ngrams(word: str, min_n: int = 3, max_n: int = 6) -> list[str]:
    """Return the n-grams of ``<word>`` with ``min_n`` to ``max_n`` characters, in fastText's order.

    The boundary markers "<" and ">" alone are not n-grams.

    >>> extract_character_ngrams("right", 3, 3)
    ['<ri', 'rig', 'igh', 'ght', 'ht>']
    """
    marked = f"<{word}>"
    return [marked[span] for span in _list_ngram_slices(len(marked), min_n, max_n)]


@lru_cache(maxsize=100)
def _list_ngram_slices(length: int, min_n: int, max_n: int) -> list[slice]:
    """Return the slices of the n-grams of a string of ``length`` characters, markers included."""
    markers = (0, 1), (length - 1, length)
    slices = []
    for start in range(length):
        for stop in range(start + min_n, min(start + max_n, length) + 1):
            if (start, stop) not in markers:
                slices.append(slice(start, stop))
    return slices


def hash_strings(strings: list[str]) -> np.ndarray:
    """Return the 32-bit FNV-1a hash of each string's UTF-8 bytes, as uint32.

    As in fastText, bytes are sign-extended. All strings advance together, one byte per iteration.

    >>> hex(hash_strings(["a"])[0])
    '0xe40c292c'
    """
    data = np.frombuffer("".join(strings).encode(errors="surrogatepass"), np.int8)
    character_offsets = np.append(np.flatnonzero(data >= -64), len(data))  # not continuation bytes
    string_offsets = character_offsets[np.cumsum([0, *map(len, strings)])]
    positions = string_offsets[:-1].copy()
    ends = string_offsets[1:]
    hashes = np.full(len(strings), FNV_OFFSET_BASIS, np.uint32)
    active = np.flatnonzero(positions < ends)
    while len(active):
        next_bytes = data[positions[active]].astype(np.uint32)
        hashes[active] = (hashes[active] ^ next_bytes) * FNV_PRIME
        positions[active] += 1
        active = active[positions[active] < ends[active]]
    return hashes


def hash_word_ngrams(token_hashes: np.ndarray, n: int) -> np.ndarray:
    """Return fastText's uint64 hash of every ``n`` consecutive tokens, from their uint32 hashes."""
    extended = token_hashes.view(np.int32).astype(np.uint64)  # sign-extended, as in fastText
    hashes = extended[: max(len(extended) - n + 1, 0)]
    for offset in range(1, n):
        hashes = hashes * WORD_NGRAM_MULTIPLIER + extended[offset : offset + len(hashes)]
    return hashes


def find_bucket_indices(used_buckets: np.ndarray, buckets: np.ndarray) -> np.ndarray:
    """Return the index of each of ``buckets`` in the sorted ``used_buckets``, or -1 if absent."""
    if not len(used_buckets):
        return np.full(len(buckets), -1)
    queries, inverse = np.unique(buckets, return_inverse=True)  # sorted queries are cache-friendly
    indices = np.minimum(np.searchsorted(used_buckets, queries), len(used_buckets) - 1)
    return np.where(used_buckets[indices] == queries, indices, -1)[inverse]
