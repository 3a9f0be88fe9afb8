"""Corpora, labeled texts and pretrained vectors. Downloads require ``download=True``."""

import tempfile
import zipfile

from glove_edu.datasets import webster, wikipedia
from glove_edu.datasets.downloads import locate
from glove_edu.datasets.minilm import load_transformer
from glove_edu.datasets.news import load_ag_news, load_newsgroups
from glove_edu.datasets.novels import load_novel_vectors, locate_novels
from glove_edu.datasets.webster import load_parts_of_speech, load_subjects
from glove_edu.support.files import PathLike, get_resource_path
from glove_edu.support.validation import check_choice
from glove_edu.text.corpus import Corpus
from glove_edu.vectors import WordVectors

__all__ = [
    "load_ag_news",
    "load_corpus",
    "load_newsgroups",
    "load_novel_vectors",
    "load_parts_of_speech",
    "load_pretrained_glove",
    "load_subjects",
    "load_text8",
    "load_transformer",
    "load_vectors",
    "locate",
    "locate_novels",
    "wikipedia",
]

TOY_SENTENCES = ("I like deep learning .", "I like NLP .", "I enjoy flying .")


def load_corpus(name: str = "webster", min_count: int | None = None) -> Corpus:
    """Load a corpus that is installed with the package.

    Parameters
    ----------
    name : {"webster", "toy"}
        Webster's dictionary (about 3M tokens), or three sentences.
    min_count : int, optional
        Discard words with fewer occurrences. See `Corpus` for the default.

    Examples
    --------
    >>> load_corpus("toy").vocabulary.words
    ['I', '.', 'like', 'deep', 'learning', 'NLP', 'enjoy', 'flying']
    """
    check_choice("name", name, ("webster", "toy"))
    if name == "toy":
        return Corpus.from_texts(TOY_SENTENCES, min_count, tokenizer=str.split)
    return Corpus(*webster.load_encoded_passages(), min_count, document="passage")


def load_vectors() -> WordVectors:
    """Return vectors for 30,000 words, trained by this package on 187M tokens of Wikipedia."""
    return WordVectors.load(get_resource_path("data") / "wikipedia-vectors.npz")


def load_text8(
    path: PathLike | None = None, download: bool = False, min_count: int | None = None
) -> Corpus:
    """Load text8, Matt Mahoney's 17M tokens of Wikipedia.

    Parameters
    ----------
    path : path-like, optional
        The user's own text8.zip, or the extracted text. By default the cache is used.
    download : bool
        Whether to download the archive (32 MB) if the cache has no valid copy.
    min_count : int, optional
        Discard words with fewer occurrences. See `Corpus` for the default.
    """
    path = locate("text8.zip", path, download)
    if path.suffix.lower() != ".zip":
        return Corpus.from_file(path, min_count)
    try:
        with zipfile.ZipFile(path) as archive, tempfile.TemporaryDirectory() as directory:
            return Corpus.from_file(archive.extract("text8", directory), min_count)
    except (zipfile.BadZipFile, KeyError):
        raise ValueError(
            f"Cannot extract text8 from {path}: the archive is truncated, invalid or not "
            "text8.zip. Download it again."
        ) from None


def load_pretrained_glove(
    path: PathLike | None = None, download: bool = False, dim: int = 50, limit: int | None = None
) -> WordVectors:
    """Load Stanford's GloVe vectors, which were trained on six billion tokens.

    Parameters
    ----------
    path : path-like, optional
        The user's own glove.6B.zip, or one file extracted from it. By default the cache is used.
    download : bool
        Whether to download the archive (863 MB) if the cache has no valid copy.
    dim : {50, 100, 200, 300}
        Selects the file in the archive.
    limit : int, optional
        Load only the ``limit`` most frequent words.
    """
    if dim not in (50, 100, 200, 300):
        raise ValueError(f"dim must be 50, 100, 200 or 300; got {dim!r}.")
    path = locate("glove.6B.zip", path, download)
    return WordVectors.load(path, limit, member=f"glove.6B.{dim}d.txt")
