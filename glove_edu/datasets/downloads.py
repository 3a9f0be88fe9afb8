"""Opt-in downloads into the user's cache. pooch verifies checksums and retries failures."""

from functools import partial
from pathlib import Path

from glove_edu.datasets.cache import get_cache_directory
from glove_edu.datasets.remotes import REMOTES, Remote, resolve_url
from glove_edu.support.errors import Argument, ParameterError
from glove_edu.support.files import PathLike, atomic_write, require_existing_path
from glove_edu.support.progress import create_progress_bar
from glove_edu.support.validation import check_choice

_ATTEMPT_COUNT = 3
_TIMEOUT_SECONDS = 30
_CHUNK_BYTES = 1 << 16


def locate(name: str, path: PathLike | None = None, download: bool = False) -> Path:
    """Return the path of a data set's file.

    Parameters
    ----------
    name : str
        A key of ``REMOTES``, such as the test sets "questions-words.txt" and "simlex999.txt".
    path : path-like, optional
        The user's own copy, which is returned unverified. By default the cache is used.
    download : bool
        Whether to download the file if the cache has no valid copy.

    Returns
    -------
    Path
    """
    check_choice("name", name, REMOTES)
    if path is not None:
        return require_existing_path(path)
    return fetch_file(name, REMOTES[name], download)


def locate_files(prefix: str, directory: PathLike | None, download: bool) -> dict[str, Path]:
    """Return the paths of a data set that has several files.

    Parameters
    ----------
    prefix : str
        The common prefix of their keys in ``REMOTES``. The rest of a key is a relative path.
    directory : path-like or None
        Holds the user's own copies at those relative paths. With None, the cache is used.
    download : bool
        Whether to download the files of which the cache has no valid copy.

    Returns
    -------
    dict of str to Path
        By relative path.
    """
    remotes = {name: remote for name, remote in REMOTES.items() if name.startswith(prefix)}
    remedy = "download these files into one directory, and pass that directory as path:"
    for name, remote in remotes.items():
        remedy += f"\n  {name.removeprefix(prefix)} from {resolve_url(name, remote)}"

    paths = {}
    for name, remote in remotes.items():
        relative_path = name.removeprefix(prefix)
        if directory is None:
            path = fetch_file(name, remote, download, remedy)
        else:
            path = require_existing_path(directory) / relative_path
            if not path.is_file():
                raise FileNotFoundError(f"{path} does not exist. Correct path, or {remedy}")
        paths[relative_path] = path
    return paths


def fetch_file(name: str, remote: Remote, download: bool, remedy: str | None = None) -> Path:
    """Return a file in the cache, after verifying its checksum.

    Parameters
    ----------
    name : str
        The file's path in the cache.
    remote : Remote
        Its origin and checksum.
    download : bool
        Whether to download it if it is missing or invalid. A failure leaves the cache unchanged.
    remedy : str, optional
        How to supply the file manually, for error messages.

    Returns
    -------
    Path

    Raises
    ------
    FileNotFoundError
        If the file is missing and ``download`` is false, or if the download fails.
    ValueError
        If the cached file is invalid and ``download`` is false.
    """
    import pooch

    path = get_cache_directory() / name
    url = resolve_url(name, remote)
    remedy = remedy or f"download {url} manually, and pass its path or save it as {path}."
    cache = pooch.Pooch(
        get_cache_directory(),
        base_url="",
        registry={name: remote.checksum},
        urls={name: url},
        retry_if_failed=_ATTEMPT_COUNT - 1,
    )
    if download:
        try:
            cache.fetch(name, downloader=partial(_stream_to_file, name, remote.megabytes))
        except (OSError, ValueError) as error:
            raise FileNotFoundError(
                f"Cannot download {name} from {url}: {error}\n"
                f"Try again, set GLOVE_EDU_MIRROR to a mirror, or {remedy}"
            ) from None
        return path

    if not path.is_file():
        raise FileNotFoundError(
            f"{name} is not in the cache. Pass download=True ({remote.megabytes} MB), or {remedy}"
        )
    algorithm, expected_digest = remote.checksum.split(":")
    if pooch.file_hash(str(path), algorithm) != expected_digest:
        raise ParameterError(
            path,
            " has the wrong checksum: it is incomplete, or a different file such as a saved web "
            "page. Pass ",
            Argument("download", True),
            f" to replace it, or {remedy}",
        )
    return path


def _stream_to_file(name: str, megabytes: int, url: str, output_path: str, _cache: object) -> None:
    """Download ``url`` to ``output_path`` once, as a pooch downloader.

    ``name`` labels the progress bar, and the transfer is aborted at twice ``megabytes``.
    pooch retries after a ValueError or an exception of requests.
    """
    import requests

    # pooch's temporary file is private to its owner, and would be read as a text if the process
    # were killed. atomic_write's is hidden, and has the default permissions.
    Path(output_path).unlink()
    headers = {"User-Agent": "glove_edu", "Accept-Encoding": "identity"}
    with requests.get(url, headers=headers, stream=True, timeout=_TIMEOUT_SECONDS) as response:
        response.raise_for_status()
        total_bytes = int(response.headers.get("Content-Length", 0))
        with (
            atomic_write(output_path) as file,
            create_progress_bar(None, name, total=total_bytes, unit="B", unit_scale=True) as bar,
        ):
            try:
                for chunk in response.iter_content(_CHUNK_BYTES):
                    bar.update(file.write(chunk))
                    if file.tell() > 2 * megabytes * 10**6:
                        raise OSError(f"the response exceeds the expected {megabytes} MB.")
            except requests.RequestException as error:
                raise requests.ConnectionError(f"the transfer was interrupted: {error}") from None
