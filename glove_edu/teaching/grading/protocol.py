"""Message framing between checker and worker, and the JSON encoding of plain data.

A JSON scalar encodes itself. Any other value is a list whose first item is a type tag. Subclasses
are encoded as their base type, which discards any overridden comparison. An object that is not
plain data stays in the worker, and is encoded as a reference.
"""

import math
import sys
from base64 import b64decode, b64encode
from collections import Counter, defaultdict, namedtuple
from collections.abc import Callable, KeysView
from decimal import Decimal
from fractions import Fraction
from typing import IO, Any

import numpy as np

import glove_edu as ge

MAX_REPLY_BYTES = 100_000_000
_HEADER_BYTES = 8
_PLAIN_DTYPE_KINDS = "biufcSUmM"  # excludes objects, which would be raw pointers
_COLLECTIONS: dict[str, type] = {"list": list, "tuple": tuple, "set": set, "frozenset": frozenset}
_MAPPINGS: dict[str, type] = {"counter": Counter, "dict": dict}
_DEFAULT_FACTORIES = (int, float, list, set, dict, Counter)
_SPARSE_FORMATS = ("csr", "csc", "coo")


def write_frame(stream: IO[bytes], payload: bytes) -> None:
    """Write ``payload`` with a length prefix."""
    stream.write(len(payload).to_bytes(_HEADER_BYTES))
    stream.write(payload)
    stream.flush()


def read_frame(stream: IO[bytes], max_bytes: float = math.inf) -> bytes:
    """Read one length-prefixed payload.

    Raises
    ------
    EOFError
        If the stream ends first.
    ValueError
        If the declared length exceeds ``max_bytes``.
    """
    header = stream.read(_HEADER_BYTES)
    length = int.from_bytes(header)
    if length > max_bytes:
        raise ValueError(f"Frame of {length:,} bytes exceeds max_bytes={max_bytes:,}.")
    payload = stream.read(length)
    if len(header) < _HEADER_BYTES or len(payload) < length:
        raise EOFError
    return payload


def encode_value(value: Any, create_reference: Callable[[Any], Any]) -> Any:
    """Convert ``value`` to a JSON-serializable tree.

    Parameters
    ----------
    value : object
    create_reference : callable
        Returns a JSON-serializable reference to an object that is not plain data.
    """

    def encode_items(items: Any) -> list[Any]:
        return [encode_value(item, create_reference) for item in items]

    if isinstance(value, np.ndarray | np.generic):
        array = np.asarray(value)
        if array.dtype.kind in _PLAIN_DTYPE_KINDS and array.itemsize:
            tag = "scalar" if isinstance(value, np.generic) else "array"
            return [tag, array.dtype.str, array.shape, b64encode(array.tobytes()).decode()]
        if array.dtype.kind == "O":
            return ["object array", array.shape, encode_items(array.flat)]
    if value is None or isinstance(value, int | float | str):
        return value
    if value is ...:
        return ["ellipsis"]
    if isinstance(value, bytes):
        return ["bytes", b64encode(value).decode()]
    if isinstance(value, complex):
        return ["complex", value.real, value.imag]
    if isinstance(value, Fraction):
        return ["fraction", value.numerator, value.denominator]
    if isinstance(value, Decimal):
        return ["decimal", str(value)]
    # An instance can exist only if its module is loaded, and a worker should not import scipy.
    if "glove_edu.vectors" in sys.modules and type(value) is ge.WordVectors:
        return ["word vectors", encode_items([value.words, value.matrix])]
    if "scipy.sparse" in sys.modules and sys.modules["scipy.sparse"].issparse(value):
        coo = value.tocoo()
        is_matrix = isinstance(value, sys.modules["scipy.sparse"].spmatrix)
        return ["sparse", value.format, is_matrix, encode_items([coo.shape, coo.data, coo.coords])]
    if isinstance(value, defaultdict) and value.default_factory in _DEFAULT_FACTORIES:
        factory_index = _DEFAULT_FACTORIES.index(value.default_factory)
        return ["defaultdict", factory_index, encode_items(value.items())]
    if isinstance(value, KeysView):
        return ["keys", encode_items(value)]
    if isinstance(value, tuple) and hasattr(value, "_fields"):
        return ["namedtuple", value._fields, encode_items(value)]
    for tag, collection_type in _COLLECTIONS.items():
        if isinstance(value, collection_type):
            return [tag, encode_items(value)]
    for tag, mapping_type in _MAPPINGS.items():
        if isinstance(value, mapping_type):
            return [tag, encode_items(dict(value).items())]  # type: ignore[call-overload]
    return ["reference", create_reference(value)]


def decode_value(tree: Any, resolve_reference: Callable[[Any], Any]) -> Any:
    """Invert `encode_value`. ``tree`` is untrusted: a malformed one raises an exception.

    Parameters
    ----------
    tree : object
        The result of parsing JSON.
    resolve_reference : callable
        Returns the proxy for a reference.
    """

    def decode_items(items: Any) -> list[Any]:
        return [decode_value(item, resolve_reference) for item in items]

    match tree:
        case None | int() | float() | str():
            return tree
        case ["array", dtype, shape, data]:
            return _decode_array(dtype, shape, data)
        case ["scalar", dtype, shape, data]:
            return _decode_array(dtype, shape, data)[()]
        case ["object array", shape, items]:
            return np.fromiter(decode_items(items), object).reshape(_validate_shape(shape))
        case ["ellipsis"]:
            return ...
        case ["bytes", data]:
            return b64decode(data)
        case ["complex", real, imaginary]:
            return complex(real, imaginary)
        case ["fraction", numerator, denominator]:
            return Fraction(numerator, denominator)
        case ["decimal", str(text)]:
            return Decimal(text)
        case ["defaultdict", factory_index, items]:
            return defaultdict(_DEFAULT_FACTORIES[factory_index], decode_items(items))
        case ["keys", items]:
            return dict.fromkeys(decode_items(items)).keys()
        case ["namedtuple", fields, items]:
            return namedtuple("Result", fields, rename=True)(*decode_items(items))
        case [str(tag), items] if tag in _COLLECTIONS:
            return _COLLECTIONS[tag](decode_items(items))
        case [str(tag), items] if tag in _MAPPINGS:
            return _MAPPINGS[tag](dict(decode_items(items)))
        case ["word vectors", items]:
            return ge.WordVectors(*decode_items(items))
        case ["sparse", sparse_format, is_matrix, items]:
            return _decode_sparse(sparse_format, is_matrix, *decode_items(items))
        case ["reference", reference]:
            return resolve_reference(reference)
    raise ValueError(f"Invalid encoded value: {tree!r:.50}")


def _validate_shape(shape: Any) -> tuple[int, ...]:
    """Reject a shape such as (10**12, 0), which is cheap to send and expensive to iterate."""
    if math.prod(max(length, 1) for length in shape) > MAX_REPLY_BYTES:
        raise ValueError(f"Array shape {shape} exceeds {MAX_REPLY_BYTES:,} elements.")
    return tuple(shape)


def _decode_array(dtype_name: str, shape: list[int], data: str) -> np.ndarray:
    """Return the array whose bytes are the base64 ``data``. Object dtypes raise ValueError."""
    dtype = np.dtype(dtype_name)
    if dtype.kind not in _PLAIN_DTYPE_KINDS:
        raise ValueError(f"dtype {dtype} is not plain data.")
    return np.frombuffer(b64decode(data), dtype).reshape(_validate_shape(shape)).copy()


def _decode_sparse(
    sparse_format: str, is_matrix: bool, shape: Any, data: np.ndarray, coordinates: Any
) -> Any:
    """Return a scipy sparse array or matrix in ``sparse_format``, from its COO components."""
    from scipy import sparse

    _validate_shape([max(shape)])  # the length of a compressed format's index pointer
    constructor = sparse.coo_matrix if is_matrix else sparse.coo_array  # validates coordinates
    matrix = constructor((data, coordinates), shape=shape)
    return matrix.asformat(sparse_format if sparse_format in _SPARSE_FORMATS else "csr")
