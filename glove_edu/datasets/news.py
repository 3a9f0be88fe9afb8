"""Two text classification benchmarks: 20 Newsgroups and AG News."""

import tarfile
import zlib
from collections.abc import Iterator
from pathlib import Path, PurePosixPath
from typing import NamedTuple

from glove_edu.datasets.downloads import locate
from glove_edu.support.files import PathLike
from glove_edu.support.validation import check_choice
from glove_edu.text.labeled import read_labelled

_AG_NEWS_LABELS = {"1": "World", "2": "Sports", "3": "Business", "4": "Sci/Tech"}


class _Post(NamedTuple):
    newsgroup: str
    file_name: str
    text: str


def load_newsgroups(
    path: PathLike | None = None,
    subset: str = "train",
    download: bool = False,
    headers: bool = False,
) -> tuple[list[str], list[str]]:
    """Load 20 Newsgroups (Ken Lang; split by Jason Rennie).

    Parameters
    ----------
    path : path-like, optional
        The user's own 20news-bydate.tar.gz, or the directory into which it was extracted.
    subset : {"train", "test"}
    download : bool
        Whether to download the archive (15 MB) if the cache has no valid copy.
    headers : bool
        Whether to keep each post's headers, such as From and Subject, as most published scores do.

    Returns
    -------
    texts, labels : list of str
        Sorted by newsgroup.
    """
    check_choice("subset", subset, ("train", "test"))
    path = locate("20news-bydate.tar.gz", path, download)
    subset_directory = f"20news-bydate-{subset}"
    if path.is_dir():
        texts, labels = read_labelled(path / subset_directory, encoding="latin-1")
    else:
        posts = sorted(_iterate_posts(path, subset_directory))
        texts = [post.text for post in posts]
        labels = [post.newsgroup for post in posts]
    if not texts:
        raise ValueError(f"{path} has no directory {subset_directory}. Pass 20news-bydate.tar.gz.")
    if not headers:
        texts = [text.partition("\n\n")[2] for text in texts]
    return texts, labels


def _iterate_posts(archive_path: Path, subset_directory: str) -> Iterator[_Post]:
    """Yield the posts in ``subset_directory`` of a tar archive, without extracting it to disk."""
    try:
        with tarfile.open(archive_path) as archive:
            for member in archive:
                member_path = PurePosixPath(member.name)
                if member_path.parent.parent.name != subset_directory:
                    continue
                if not member.isfile() or member_path.name.startswith("."):
                    continue
                if file := archive.extractfile(member):
                    text = file.read().decode("latin-1").strip()
                    yield _Post(member_path.parent.name, member_path.name, text)
    except (tarfile.TarError, EOFError, zlib.error):
        raise ValueError(
            f"Cannot read {archive_path}: truncated or invalid .tar.gz archive. Download it again."
        ) from None


def load_ag_news(
    path: PathLike | None = None, subset: str = "train", download: bool = False
) -> tuple[list[str], list[str]]:
    """Load AG News (Antonio Gulli; Zhang, Zhao and LeCun 2015), for non-commercial research.

    Parameters
    ----------
    path : path-like, optional
        The user's own copy of one of its CSV files.
    subset : {"train", "test"}
    download : bool
        Whether to download the file (up to 30 MB) if the cache has no valid copy.

    Returns
    -------
    texts, labels : list of str
        A text is an article's title and description.
    """
    check_choice("subset", subset, ("train", "test"))
    path = locate(f"ag-news-{subset}.csv", path, download)
    texts, class_ids = read_labelled(path)
    if unknown_ids := set(class_ids) - set(_AG_NEWS_LABELS):
        raise ValueError(f"{path} has the class {min(unknown_ids)!r}, but AG News has only 1 to 4.")
    return texts, [_AG_NEWS_LABELS[class_id] for class_id in class_ids]
