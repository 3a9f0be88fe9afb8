"""Validation of a command's output files, before any work starts."""

from collections.abc import Callable, Iterable
from pathlib import Path

from glove_edu.support.files import PathLike, check_destination


def is_same_as_any(paths: Iterable[Path], path: Path) -> bool:
    """Return whether ``path`` exists and is the same file as one of ``paths``, following links."""
    return path.exists() and any(map(path.samefile, paths))


def validate_output_file(path: PathLike, is_input: Callable[[Path], bool], force: bool) -> Path:
    """Check that a command can write ``path`` without destroying data.

    Parameters
    ----------
    path : path-like
    is_input : callable
        Given the resolved path, returns whether the command reads that file, or would read it once
        it exists. Such a path is rejected even with ``force``.
    force : bool
        Whether an existing file may be replaced.

    Returns
    -------
    Path
        The resolved path.

    Raises
    ------
    ValueError
        If ``path`` is an input, exists without ``force``, or is read-only or locked.
    OSError
        If its directory does not exist, or is not writable.
    """
    output_path = check_destination(path)
    if not output_path.exists():
        if is_input(output_path):
            raise ValueError(
                f"{path} would be read as input by the next run. Save the output outside the "
                "input directory."
            )
        return output_path
    if is_input(output_path):
        raise ValueError(f"{path} is an input. Choose another name for the output.")
    if not force:
        raise ValueError(f"{path} already exists. Choose another name, or replace it with --force.")
    try:
        output_path.open("r+b").close()
    except PermissionError:
        raise ValueError(
            f"{path} is read-only, or open in a program such as Excel. Close it, or choose "
            "another name."
        ) from None
    return output_path
