"""Plain data survives the JSON encoding, and nothing else does."""

import io
import json
from collections import namedtuple
from contextlib import suppress

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra import numpy as numpy_strategies

from glove_edu.teaching.grading.protocol import decode_value, encode_value, read_frame, write_frame

HASHABLE_VALUES = st.one_of(
    st.none(),
    st.booleans(),
    st.integers(),
    st.floats(allow_nan=False),
    st.text(),
    st.binary(),
    st.fractions(),
    st.decimals(allow_nan=False),
    st.complex_numbers(allow_nan=False),
    st.just(...),
)
PLAIN_VALUES = st.recursive(
    HASHABLE_VALUES | st.sets(HASHABLE_VALUES) | st.frozensets(HASHABLE_VALUES),
    lambda items: (
        st.lists(items) | st.tuples(items, items) | st.dictionaries(HASHABLE_VALUES, items)
    ),
    max_leaves=8,
)


def round_trip(value):
    text = json.dumps(encode_value(value, lambda item: type(item).__name__))
    return decode_value(json.loads(text), lambda name: f"reference to {name}")


@given(PLAIN_VALUES)
def test_builtin_values_round_trip(value):
    result = round_trip(value)
    assert result == value and type(result) is type(value)


@given(
    numpy_strategies.arrays(
        numpy_strategies.scalar_dtypes() | numpy_strategies.unicode_string_dtypes(),
        numpy_strategies.array_shapes(min_dims=0, min_side=0, max_side=3),
    )
)
def test_arrays_round_trip(array):
    result = round_trip(array.T)
    assert (result.dtype, result.shape) == (array.dtype, array.T.shape)
    assert result.tobytes() == array.T.tobytes() and result.flags.writeable


def test_subclasses_lose_their_methods_and_objects_become_references():
    equal_to_all = type("EqualToAll", (float,), {"__eq__": lambda *_: True})(1)
    objects = np.array([equal_to_all, print], object)
    assert round_trip(objects).tolist() == [1, "reference to builtin_function_or_method"]
    assert round_trip(equal_to_all) != 2
    assert type(round_trip(np.float32(1))) is np.float32
    assert round_trip(np.str_("")) == ""
    assert round_trip(namedtuple("Pair", "low high")(1, 2)).high == 2


@pytest.mark.parametrize(
    "tree",
    [
        ["array", "O", [1], "AAAAAAAAAAA="],
        ["array", "i4,O", [1], "AAAAAAAAAAAAAAAA"],
        ["array", "<f8", [10**12, 0], ""],
        ["array", "<f8", [2], "AAAAAAAAAAA="],
        ["eval", "1"],
        {"a": 1},
    ],
)
def test_malformed_tree_is_rejected(tree):
    with pytest.raises(ValueError):
        decode_value(tree, repr)


@given(st.binary(max_size=40), st.integers(0, 60))
def test_frame_is_read_whole_or_not_at_all(payload, length):
    stream = io.BytesIO()
    write_frame(stream, payload)
    result = None
    with suppress(EOFError):
        result = read_frame(io.BytesIO(stream.getvalue()[:length]))
    assert result == (payload if length >= len(stream.getvalue()) else None)


def test_oversized_frame_is_rejected_before_reading():
    with pytest.raises(ValueError, match="max_bytes"):
        read_frame(io.BytesIO(b"\xff" * 8), max_bytes=10)
