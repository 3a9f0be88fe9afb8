"""A learner's progress, stored beside their notebooks.

Each exercise has a file in ``.glove-edu-progress`` that holds the status of its last attempt, so
concurrent kernels never overwrite each other's results. The environment variable
``GLOVE_EDU_NO_RECORD=1`` keeps progress in memory only.
"""

import os
from contextlib import suppress
from pathlib import Path

from glove_edu.support.files import atomic_write

_STORED_STATUSES = ("passed", "failed")


class ProgressStore:
    """The status of the last attempt at each exercise.

    Parameters
    ----------
    directory : Path or None
        Where the statuses are written. With None, they are kept in memory.
    """

    def __init__(self, directory: Path | None) -> None:
        self.directory = directory
        self._unsaved_statuses: dict[str, str] = {}

    def set_status(self, name: str, status: str) -> None:
        """Store the ``status`` of the exercise ``name``. "not attempted" changes nothing."""
        if status not in _STORED_STATUSES:
            return
        self._unsaved_statuses[name] = status
        if self.directory:
            with suppress(OSError, ValueError):  # in a read-only directory, it stays in memory
                self.directory.mkdir(exist_ok=True)
                with atomic_write(self.directory / name) as file:
                    file.write(status.encode())
                del self._unsaved_statuses[name]

    def get_status(self, name: str) -> str:
        """Return "passed", "failed" or "not attempted" for the exercise ``name``."""
        status = self._unsaved_statuses.get(name)
        if self.directory and not status:
            with suppress(OSError, ValueError):
                status = (self.directory / name).read_text("ascii")
        return status if status in _STORED_STATUSES else "not attempted"


def open_progress_store() -> ProgressStore:
    """Return the store in the working directory, which in a new kernel is the notebook's."""
    if not os.environ.get("GLOVE_EDU_NO_RECORD"):
        with suppress(OSError):  # the working directory may have been deleted
            return ProgressStore(Path.cwd() / ".glove-edu-progress")
    return ProgressStore(None)
