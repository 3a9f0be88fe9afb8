"""Novels by Jane Austen and Charles Dickens, for lesson 10. See data/README.md."""

from pathlib import Path

import numpy as np

from glove_edu.datasets.downloads import locate_files
from glove_edu.support.files import PathLike, get_resource_path
from glove_edu.vectors import WordVectors

AUTHORS = ("Austen", "Dickens")
_QUANTIZATION_SCALE = 127  # unit vectors are stored as int8


def locate_novels(download: bool = False, path: PathLike | None = None) -> dict[str, Path]:
    """Return a directory of plain text files for each author.

    Parameters
    ----------
    download : bool
        Whether to download the novels (8 MB) if the cache has no valid copies.
    path : path-like, optional
        A directory with the user's own copies, in subdirectories Austen and Dickens.

    Returns
    -------
    dict of str to Path
        By author.
    """
    novel_paths = locate_files("novels/", path, download).values()
    return {novel_path.parent.name: novel_path.parent for novel_path in novel_paths}


def load_novel_vectors() -> dict[str, dict[str, list[WordVectors]]]:
    """Load the vectors that lesson 10 trains on each author's novels.

    Returns
    -------
    dict
        ``runs[author][sample]`` is a list of WordVectors, one per training run. ``sample`` is
        "whole", "resamples" (bootstrap samples of the documents) or "halves".
    """
    runs: dict[str, dict[str, list[WordVectors]]] = {author: {} for author in AUTHORS}
    with np.load(get_resource_path("data") / "novel-vectors.npz") as archive:
        matrix_keys = [key for key in archive if not key.endswith("words")]
        for key in matrix_keys:
            author, sample, _ = key.split()
            words = archive[f"{key} words"].tolist()
            vectors = WordVectors(words, archive[key] / _QUANTIZATION_SCALE)
            runs[author].setdefault(sample, []).append(vectors)
    return runs
