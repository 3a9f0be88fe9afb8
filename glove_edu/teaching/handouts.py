"""Writing a lecturer's handouts: student notebooks, instructor notebooks and the static site."""

import hashlib
import json
from collections.abc import Iterable, Iterator, Mapping
from itertools import chain
from pathlib import Path

import nbformat
from nbclient.exceptions import CellExecutionError, DeadKernelError

from glove_edu.course.sources import get_lesson_source, list_lesson_sources
from glove_edu.support.files import PathLike, atomic_write
from glove_edu.support.progress import create_progress_bar
from glove_edu.teaching.editions import create_edition, get_built_path, list_reference_sources
from glove_edu.teaching.site.downloads import serialize_notebook
from glove_edu.teaching.site.generator import generate_site_files
from glove_edu.teaching.site.recordings import LessonRun, record_lesson

_MANIFEST_NAME = ".handouts.json"  # {relative path: SHA-256 digest of the file as generated}
_RUN_CACHE_DIRECTORY = "instructor/.runs"
_RUN_FORMAT_VERSION = 2  # increment when the structure of a saved run or its recordings changes


def write_handouts(
    output_directory: PathLike, lessons: Iterable[str] = (), force: bool = False
) -> list[Path]:
    """Execute lessons, and write student/, instructor/ and site/.

    Lessons that are already in site/ stay published, so a course can be released in stages. They
    are executed again only if they have no valid cached run: see `get_run_path`.

    Parameters
    ----------
    output_directory : path
        Created if it does not exist.
    lessons : iterable of str
        The numbers of the lessons to execute and publish, such as "02". By default, all.
    force : bool
        Whether to overwrite files that were edited after they were generated.

    Returns
    -------
    list of Path
        The edited files that were not overwritten.

    Raises
    ------
    ValueError
        If a lesson number is unknown, a lesson fails to execute, or a slide is invalid.
    """
    lesson_sources = list_lesson_sources()
    requested_sources = [get_lesson_source(lesson) for lesson in lessons] or lesson_sources
    directory = Path(output_directory).expanduser()
    directory.mkdir(parents=True, exist_ok=True)
    published_sources = [
        source
        for source in lesson_sources
        if source in requested_sources or (directory / "site" / f"{source.stem}.html").exists()
    ]
    runs = {}
    for source in create_progress_bar(published_sources, "Running lessons"):
        run_path = get_run_path(directory, source)
        cached_run = None if source in requested_sources else load_run(run_path)
        runs[source] = cached_run or _record_and_save_run(source, run_path)
    return write_handouts_from_runs(directory, runs, force)


def write_handouts_from_runs(
    output_directory: Path, runs: Mapping[Path, LessonRun], force: bool = False
) -> list[Path]:
    """Write student/, instructor/ and site/ without executing any lesson.

    Parameters
    ----------
    output_directory : Path
        Created if it does not exist.
    runs : mapping of Path to LessonRun
        The run of every lesson to publish, by its source file.
    force : bool
        Whether to overwrite files that were edited after they were generated.

    Returns
    -------
    list of Path
        The edited files that were not overwritten.

    Raises
    ------
    ValueError
        If a slide is invalid.
    """
    recordings = {source: run.recordings for source, run in runs.items()}
    site_files = ((f"site/{name}", content) for name, content in generate_site_files(recordings))
    writer = _HandoutWriter(output_directory, force)
    for relative_path, content in chain(_generate_notebook_files(runs), site_files):
        writer.write_file(relative_path, content)
    return writer.skipped_paths


def get_run_path(output_directory: Path, source: Path) -> Path:
    """Return the path in ``output_directory`` of the cached run of the lesson ``source``.

    The file name contains the format version and a digest of the source file and its built
    notebook, so a run in another format, or of another revision of the lesson, is never found.
    """
    digest = _compute_digest(source.read_bytes() + get_built_path(source).read_bytes())
    file_name = f"{source.stem}.v{_RUN_FORMAT_VERSION}.{digest[:16]}.json"
    return output_directory / _RUN_CACHE_DIRECTORY / file_name


def save_run(run: LessonRun, path: Path) -> None:
    """Write ``run`` to ``path`` as JSON, atomically, creating any missing directories."""
    _write_bytes(path, json.dumps(run._asdict()).encode())


def load_run(path: Path) -> LessonRun | None:
    """Return the run that `save_run` wrote to ``path``, or None if it is missing or corrupt."""
    try:
        stored = json.loads(path.read_bytes())
        return LessonRun(nbformat.from_dict(stored["notebook"]), stored["recordings"])
    except (OSError, ValueError, KeyError, TypeError):
        return None


def _record_and_save_run(source: Path, run_path: Path) -> LessonRun:
    """Execute the lesson ``source`` and cache it at ``run_path``. Raise ValueError if it fails."""
    try:
        run = record_lesson(source)
    except (CellExecutionError, DeadKernelError) as error:
        raise ValueError(f"Lesson {source.stem} failed to execute. {error}") from None
    save_run(run, run_path)
    return run


def _generate_notebook_files(runs: Mapping[Path, LessonRun]) -> Iterator[tuple[str, bytes]]:
    """Yield the relative path and content of each notebook in student/ and instructor/.

    These are the lessons in ``runs``, and the reference notebooks, which are not executed.
    """
    sources = [*runs, *list_reference_sources()]
    published_names = [source.stem for source in sources]
    for source in sources:
        solved = runs[source].notebook if source in runs else create_edition(source, "instructor")
        notebooks = {"student": create_edition(source, "student"), "instructor": solved}
        for edition, notebook in notebooks.items():
            yield f"{edition}/{source.stem}.ipynb", serialize_notebook(notebook, published_names)


class _HandoutWriter:
    """Writes generated files, and uses a manifest of their digests to detect later edits.

    Parameters
    ----------
    output_directory : Path
        The directory of the files and the manifest.
    force : bool
        Whether to overwrite edited files.

    Attributes
    ----------
    skipped_paths : list of Path
        The edited files that were not overwritten.
    """

    def __init__(self, output_directory: Path, force: bool) -> None:
        self.skipped_paths: list[Path] = []
        self._output_directory = output_directory
        self._force = force
        self._manifest_path = output_directory / _MANIFEST_NAME
        try:
            self._digests = dict(json.loads(self._manifest_path.read_bytes()))
        except (OSError, ValueError, TypeError):
            self._digests = {}  # every existing file that differs then counts as edited

    def write_file(self, relative_path: str, content: bytes) -> None:
        """Write ``content`` to ``relative_path`` and store its digest, or skip an edited file."""
        path = self._output_directory / relative_path
        digest = _compute_digest(content)
        if path.exists() and not self._force:
            generated_digests = (digest, self._digests.get(relative_path))
            if _compute_digest(path.read_bytes()) not in generated_digests:
                self.skipped_paths.append(path)
                return
        _write_bytes(path, content)
        self._digests[relative_path] = digest
        _write_bytes(self._manifest_path, json.dumps(self._digests).encode())


def _compute_digest(content: bytes) -> str:
    """Return the SHA-256 digest of ``content`` in hexadecimal."""
    return hashlib.sha256(content).hexdigest()


def _write_bytes(path: Path, content: bytes) -> None:
    """Write ``content`` to ``path`` atomically, creating any missing directories."""
    path.parent.mkdir(parents=True, exist_ok=True)
    with atomic_write(path) as file:
        file.write(content)
