"""The location of the per-user cache of preprocessed and downloaded data."""

import os
from pathlib import Path

from platformdirs import user_cache_path


def get_cache_directory() -> Path:
    """Return the directory in ``GLOVE_EDU_CACHE``, or the platform's user cache directory."""
    directory = os.environ.get("GLOVE_EDU_CACHE") or user_cache_path("glove_edu", appauthor=False)
    return Path(directory).expanduser()
