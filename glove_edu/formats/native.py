"""The native format: a numpy .npz of plain arrays, with a JSON header. Nothing is pickled."""

import json
import zipfile
import zlib
from collections.abc import Iterable
from pathlib import Path
from tokenize import TokenError
from typing import Any

import numpy as np

from glove_edu.support.files import PathLike, atomic_write, require_existing_path

VERSION = 1
_HEADER_ARRAY = "glove_edu"  # the name of the array that holds the header's bytes
_ZIP_SIGNATURE = b"PK\3\4"
_ZIP_NAME_OFFSET = 30  # of the file name in a zip's local file header
# What zipfile, numpy's .npy parser and json raise for a corrupt file.
_CORRUPTION_ERRORS = (
    EOFError,
    KeyError,
    MemoryError,
    OSError,
    RuntimeError,
    SyntaxError,
    TokenError,
    TypeError,
    ValueError,
    zipfile.BadZipFile,
    zlib.error,
)


def is_native_file(path: Path) -> bool:
    """Return whether ``path`` is a .npz file, or a zip whose first member is the native header."""
    if not path.is_file():
        return False
    with path.open("rb") as file:
        first_bytes = file.read(64)
    is_zip = first_bytes.startswith(_ZIP_SIGNATURE)
    has_header = first_bytes.startswith(f"{_HEADER_ARRAY}.npy".encode(), _ZIP_NAME_OFFSET)
    return (is_zip and has_header) or path.suffix.lower() == ".npz"


def read_class_name(path: Path) -> str | None:
    """Return the name of the class that is saved in ``path``, or None if it is not native."""
    if not is_native_file(path):
        return None
    header, _ = read_archive(path, names=[])
    return header["kind"]


def write_archive(path: PathLike, header: dict[str, Any], arrays: dict[str, np.ndarray]) -> None:
    """Save a native file atomically.

    Parameters
    ----------
    path : path-like
    header : dict
        JSON values or numpy scalars. It must have "kind" (a class name) and "words" (a list).
    arrays : dict of str to ndarray
    """
    header_json = json.dumps({"version": VERSION, **header}, default=lambda scalar: scalar.item())
    header_bytes = np.frombuffer(header_json.encode(), np.uint8)
    members: dict[str, Any] = {_HEADER_ARRAY: header_bytes, **arrays}
    with atomic_write(path) as file:
        np.savez(file, **members)


def read_archive(
    path: PathLike, names: Iterable[str] | None = None
) -> tuple[dict[str, Any], dict[str, np.ndarray]]:
    """Read a native file.

    Parameters
    ----------
    path : path-like
    names : iterable of str, optional
        The arrays to load. By default, all of them.

    Returns
    -------
    header : dict
    arrays : dict of str to ndarray

    Raises
    ------
    ValueError
        If the file is corrupt, is not native, or has a newer format version.
    """
    path = require_existing_path(path)
    with path.open("rb") as file:
        try:
            archive = np.lib.npyio.NpzFile(file, allow_pickle=False)
            header = json.loads(archive[_HEADER_ARRAY].tobytes())
            if header["version"] <= VERSION:
                if not isinstance(header["words"], list) or not isinstance(header["kind"], str):
                    raise TypeError("its header is malformed")
                return header, _load_arrays(archive, archive if names is None else names)
        except _CORRUPTION_ERRORS as error:
            raise ValueError(
                f"{path} is not a vector file or model saved by glove_edu, or is corrupt "
                f"({error}). Save it again, or restore a backup."
            ) from None
    raise ValueError(
        f"{path} has format version {header['version']}, but this release reads up to version "
        f"{VERSION}. Upgrade glove_edu to open it."
    )


def _load_arrays(archive: np.lib.npyio.NpzFile, names: Iterable[str]) -> dict[str, np.ndarray]:
    """Return the named arrays except the header. Raise ValueError if one has NaN or infinity."""
    arrays = {name: archive[name] for name in names if name != _HEADER_ARRAY}
    if not all(np.isfinite(array).all() for array in arrays.values()):
        raise ValueError("a value is not finite")
    return arrays
