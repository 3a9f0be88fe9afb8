"""Selecting the input files of a directory."""

from collections.abc import Iterator
from pathlib import Path

from glove_edu.support.errors import Argument, ParameterError
from glove_edu.support.files import get_content_suffix
from glove_edu.text.columns import TABLE_SUFFIXES

_TEXT_SUFFIXES = ("", ".txt", ".text", ".md", ".rst")


def list_input_files(directory: Path, select_tables: bool) -> tuple[list[Path], list[Path]]:
    """Return the files to read under ``directory``, and the skipped files, both sorted.

    Parameters
    ----------
    directory : Path
        Searched recursively. Hidden entries are in neither list.
    select_tables : bool
        Whether to select table files, if there are any, instead of text files.

    Raises
    ------
    ParameterError
        If no file is selected.
    """
    paths = sorted(_walk_directory(directory, set()), key=Path.as_posix)
    suffixes = _select_suffixes(paths, select_tables)
    selected = []
    skipped = []
    for path in paths:
        if get_content_suffix(path) in suffixes and path.is_file():
            selected.append(path)
        else:
            skipped.append(path)
    if not selected:
        expected_suffixes = ".csv, .tsv, .jsonl or .txt" if select_tables else ".txt"
        example = [", only others such as ", skipped[0]] if skipped else []
        raise ParameterError(
            directory,
            f" contains no {expected_suffixes} file",
            *example,
            ". Save the text as .txt, or select the text in a table, as in ",
            Argument("column", "text"),
            ".",
        )
    return selected, skipped


def is_read_as_input(source: Path, target: Path, select_tables: bool) -> bool:
    """Return whether reading ``source`` reads ``target``, or will once ``target`` exists.

    Parameters
    ----------
    source : Path
        A corpus file or directory.
    target : Path
        A planned output file.
    select_tables : bool
        As in `list_input_files`.
    """
    target = target.resolve()
    directories: set[Path] = set()
    input_files = [source]
    suffixes: tuple[str, ...] = ()
    if source.is_dir():
        paths = list(_walk_directory(source, directories))
        suffixes = _select_suffixes(paths, select_tables)
        input_files = [path for path in paths if get_content_suffix(path) in suffixes]
    if target.exists():
        return any(path.exists() and path.samefile(target) for path in input_files)

    suffix = get_content_suffix(target)
    is_inside = any(directory.samefile(target.parent) for directory in directories)
    is_selected = suffix in suffixes or (select_tables and suffix in TABLE_SUFFIXES)
    is_visible = not target.name.startswith(".")
    is_dangling_link_target = target in map(Path.resolve, input_files)
    return (is_inside and is_selected and is_visible) or is_dangling_link_target


def _walk_directory(directory: Path, visited: set[Path]) -> Iterator[Path]:
    """Yield the non-hidden files under ``directory``, following symbolic links.

    Each directory is entered once, and its resolved path is added to ``visited``.
    """
    visited.add(directory.resolve())
    for path in sorted(directory.iterdir()):
        if path.name.startswith("."):
            continue
        if not path.is_dir():
            yield path
        elif path.resolve() not in visited:
            yield from _walk_directory(path, visited)


def _select_suffixes(paths: list[Path], select_tables: bool) -> tuple[str, ...]:
    """Return the suffixes to read: those of tables if requested and present, or else of text."""
    if select_tables and any(get_content_suffix(path) in TABLE_SUFFIXES for path in paths):
        return TABLE_SUFFIXES
    return _TEXT_SUFFIXES
