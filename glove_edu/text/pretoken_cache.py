"""A direct-mapped cache from pretokens of text to word ids, with vectorized lookup.

It affects only speed. A dict lookup needs a Python object for every token, which is most of the
cost of reading. A short pretoken fits in 16 bytes, or two integers, which numpy compares in bulk.
"""

from collections.abc import Callable

import numpy as np

_SLOT_BITS = 18  # the table has 2^18 slots
_KEY_SIZE = 16  # bytes
# Row n keeps the first n bytes of a key, and clears the rest.
_KEY_MASKS = (255 * np.tri(_KEY_SIZE + 1, _KEY_SIZE, -1, np.uint8)).view(np.uint64)
_HASH_MULTIPLIER = np.uint64(0x9E3779B97F4A7C15)  # Fibonacci hashing: 2^64 over the golden ratio


class PretokenCache:
    """Caches the id of each short pretoken that is one word. A collision evicts the older entry."""

    def __init__(self) -> None:
        # Two halves of a key, its id, and padding: numpy has a fast path for rows of 32 bytes.
        self.table = np.zeros((1 << _SLOT_BITS, 4), np.uint64)

    def look_up_ids(self, text: bytes, encode_pretoken: Callable[[bytes], bytes]) -> np.ndarray:
        """Return the word ids of the whitespace-separated pretokens of ``text``, in order.

        Parameters
        ----------
        text : bytes
        encode_pretoken : callable
            Called on each cache miss. Returns the pretoken's zero or more ids, packed as int32.

        Returns
        -------
        int32 array of shape (n_tokens,)
        """
        text = b" " + text + b" " * _KEY_SIZE
        starts, ends = _find_pretoken_bounds(text)
        keys = _extract_keys(text, starts, ends)
        slots = _hash_keys(keys)
        entries = self.table.take(slots, axis=0)
        misses = np.flatnonzero((entries[:, 0] != keys[:, 0]) | (entries[:, 1] != keys[:, 1]))

        miss_bounds = zip(starts[misses].tolist(), ends[misses].tolist(), strict=True)
        packed_ids = [encode_pretoken(text[start:end]) for start, end in miss_bounds]
        miss_ids = np.frombuffer(b"".join(packed_ids), np.int32)
        word_counts = np.fromiter(map(len, packed_ids), np.intp, len(packed_ids)) // 4
        ids = _merge_ids(entries[:, 2].astype(np.int32), misses, miss_ids, word_counts)

        # A key identifies a pretoken only if it has a zero byte after the pretoken's end.
        is_cacheable = (word_counts == 1) & (ends[misses] - starts[misses] < _KEY_SIZE)
        inserted = misses[is_cacheable]
        inserted_ids = miss_ids[word_counts.cumsum()[is_cacheable] - 1].astype(np.uint64)
        self.table[slots[inserted], :3] = np.column_stack([keys[inserted], inserted_ids])
        return ids


def _find_pretoken_bounds(text: bytes) -> np.ndarray:
    """Return the (2, n_pretokens) start and end offsets in the space-padded ``text``."""
    is_in_pretoken = np.frombuffer(text, np.uint8) > ord(" ")
    return (np.flatnonzero(is_in_pretoken[1:] != is_in_pretoken[:-1]) + 1).reshape(-1, 2).T


def _extract_keys(text: bytes, starts: np.ndarray, ends: np.ndarray) -> np.ndarray:
    """Return each ``text[start:end]``, truncated or zero-padded to 16 bytes, as two uint64."""
    windows = np.ndarray(len(text) - _KEY_SIZE, f"V{_KEY_SIZE}", text, strides=1)
    keys = windows[starts].view(np.uint64).reshape(-1, 2)
    keys &= _KEY_MASKS.take(ends - starts, axis=0, mode="clip")
    return keys


def _hash_keys(keys: np.ndarray) -> np.ndarray:
    """Return the table slot of each row of the (n_pretokens, 2) uint64 array ``keys``."""
    hashes = (keys[:, 0] * _HASH_MULTIPLIER + keys[:, 1]) * _HASH_MULTIPLIER
    hashes >>= 64 - _SLOT_BITS
    return hashes.astype(np.intp)


def _merge_ids(
    cached_ids: np.ndarray, misses: np.ndarray, miss_ids: np.ndarray, word_counts: np.ndarray
) -> np.ndarray:
    """Replace each ``cached_ids[misses[i]]`` by the next ``word_counts[i]`` of ``miss_ids``."""
    repeats = np.ones(len(cached_ids), np.intp)
    repeats[misses] = word_counts
    ids = cached_ids.repeat(repeats)
    preceding_hit_counts = misses - np.arange(len(misses))  # each hit is exactly one id
    ids[np.arange(len(miss_ids)) + preceding_hit_counts.repeat(word_counts)] = miss_ids
    return ids
