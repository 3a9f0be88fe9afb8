"""The process state that a check and an answer share in a notebook, copied between processes.

A lecturer's check may write a file for the answer, read one that the answer wrote, or seed a
global random generator. The checker and the worker each keep a `SharedState`, and exchange their
changes before and after every call.
"""

import random
from contextlib import suppress
from pathlib import Path
from typing import Any

import numpy as np

MAX_SHARED_BYTES = 50_000_000  # of changed files, in each direction; it fits in one reply
_MERSENNE_TWISTER_LENGTH = 624


class SharedState:
    """Tracks the files below ``directory`` since construction, and the global generators."""

    def __init__(self, directory: Path) -> None:
        self.directory = directory
        self._versions = self._scan_files()
        self._received_sizes: dict[Path, int] = {}

    def collect_changes(self) -> tuple[dict[str, bytes], Any, Any]:
        """Return the changed files by relative path, and the states of both generators."""
        versions = self._scan_files()
        changed = [path for path in versions if versions[path] != self._versions.get(path)]
        self._versions = versions
        files = {}
        total_bytes = 0
        for path in sorted(changed, key=versions.__getitem__):  # smallest first
            total_bytes += versions[path][0]
            if total_bytes <= MAX_SHARED_BYTES:
                files[path.relative_to(self.directory).as_posix()] = path.read_bytes()
        return files, random.getstate(), np.random.get_state()  # noqa: NPY002

    def apply_changes(self, files: dict[str, bytes], python_state: Any, numpy_state: Any) -> None:
        """Apply the other process's `collect_changes`, which is untrusted if it is a worker's."""
        if not 0 <= numpy_state[2] <= _MERSENNE_TWISTER_LENGTH:  # numpy uses it as an index
            raise ValueError("the state of numpy's generator is invalid")
        random.setstate(python_state)
        np.random.set_state(numpy_state)  # noqa: NPY002
        self.apply_files(files)

    def apply_files(self, files: dict[str, bytes]) -> None:
        """Write the other process's changed files."""
        for name, content in files.items():
            path = (self.directory / name).resolve()
            self._received_sizes[path] = len(content) + 4096  # an empty file also uses a block
            if not path.is_relative_to(self.directory.resolve()):
                raise ValueError(f"the file {name!r} is outside the working directory")
            if sum(self._received_sizes.values()) > 2 * MAX_SHARED_BYTES:
                raise ValueError(f"the files written exceed {2 * MAX_SHARED_BYTES // 10**6} MB")
            with suppress(OSError):  # the name may be that of a directory here
                path.parent.mkdir(parents=True, exist_ok=True)
                path.write_bytes(content)
        if files:
            self._versions = self._scan_files()

    def _scan_files(self) -> dict[Path, tuple[int, int]]:
        """Return the size and modification time of each file."""
        metadata = {path: path.stat() for path in self.directory.rglob("*") if path.is_file()}
        return {path: (item.st_size, item.st_mtime_ns) for path, item in metadata.items()}
