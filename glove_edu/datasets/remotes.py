"""The downloadable files: their URLs at fixed revisions, their checksums and mirrors."""

import os
from typing import NamedTuple

_HUGGING_FACE = "https://huggingface.co"
_MINILM = (
    f"{_HUGGING_FACE}/sentence-transformers/all-MiniLM-L6-v2/resolve/"
    "1110a243fdf4706b3f48f1d95db1a4f5529b4d41"
)
_AG_NEWS = (
    "https://raw.githubusercontent.com/mhjabreel/CharCnn_Keras/"
    "555590db4219b1243abb1918effd6a7425a2d75f/data/ag_news_csv"
)
_GENSIM = (
    "https://raw.githubusercontent.com/piskvorky/gensim/"
    "37f90ec121eb7cd401448a947e80953e0c53ccdc/gensim/test/test_data"
)
_NOVELS = (
    "https://raw.githubusercontent.com/mahlberg-lab/corpora/"
    "64b4590bb73c24ba8994bc23f700a36a1c78866c"
)


class Remote(NamedTuple):
    """A downloadable file."""

    url: str
    checksum: str  # "algorithm:digest"
    megabytes: int  # rounded up; a download is aborted at twice this size


# Keys are paths in the cache. Users' existing caches depend on them.
REMOTES = {
    "minilm-model.safetensors": Remote(
        f"{_MINILM}/model.safetensors",
        "sha256:53aa51172d142c89d9012cce15ae4d6cc0ca6895895114379cacb4fab128d9db",
        91,
    ),
    "minilm-vocab.txt": Remote(
        f"{_MINILM}/vocab.txt",
        "sha256:07eced375cec144d27c900241f3e339478dec958f92fddbc551f295c992038a3",
        1,
    ),
    "text8.zip": Remote(
        "https://mattmahoney.net/dc/text8.zip",
        "sha256:a6640522afe85d1963ad56c05b0ede0a0c000dddc9671758a6cc09b7a38e5232",
        32,
    ),
    "glove.6B.zip": Remote(
        "https://downloads.cs.stanford.edu/nlp/data/glove.6B.zip",
        "sha256:617afb2fe6cbd085c235baf7a465b96f4112bd7f7ccb2b2cbd649fed9cbcf2fb",
        863,
    ),
    "20news-bydate.tar.gz": Remote(
        "https://ndownloader.figshare.com/files/5975967",
        "sha256:8f1b2514ca22a5ade8fbb9cfa5727df95fa587f4c87b786e15c759fa66d95610",
        15,
    ),
    "ag-news-train.csv": Remote(
        f"{_AG_NEWS}/train.csv", "md5:b1a00f826fdfbd249f79597b59e1dc12", 30
    ),
    "ag-news-test.csv": Remote(f"{_AG_NEWS}/test.csv", "md5:d52ea96a97a2d943681189a97654912d", 2),
    "questions-words.txt": Remote(
        f"{_GENSIM}/questions-words.txt",
        "sha256:8c29b3332afc46f3fb8be04cb5297bf96f39aa7131272dff57869b4485b22a36",
        1,
    ),
    "simlex999.txt": Remote(
        f"{_GENSIM}/simlex999.txt",
        "sha256:d5e0501971478a511430ee880bd0121e94ac701ba86d90544d83e6d2ba3db05d",
        1,
    ),
    "novels/Austen/emma.txt": Remote(
        f"{_NOVELS}/19C/emma.txt",
        "sha256:c90b2a709920f45f25ba4fc12c1b1fb4388ca979d4d3337272eac232ebbdec1b",
        2,
    ),
    "novels/Austen/mansfield.txt": Remote(
        f"{_NOVELS}/ArTs/mansfield.txt",
        "sha256:08bfbaf32bbf083beb0d3adfcf11da2f42c35da817c435f5fe9fe0f9e1eb5367",
        2,
    ),
    "novels/Austen/northanger.txt": Remote(
        f"{_NOVELS}/ArTs/northanger.txt",
        "sha256:39a92fed66d9a4bac1b45e4676fd2610a0c3c79ef8dcbf2758808db9f12ae755",
        2,
    ),
    "novels/Austen/persuasion.txt": Remote(
        f"{_NOVELS}/19C/persuasion.txt",
        "sha256:3d091a5034499d8cf4338a1a2a1c408257041b8cf0b69cf5b9758c7f26426433",
        2,
    ),
    "novels/Austen/pride.txt": Remote(
        f"{_NOVELS}/19C/pride.txt",
        "sha256:0faca2ad3fa11cd36f6dd1e44102975d020ccf43edd3a104e4dfc15680fd98b1",
        2,
    ),
    "novels/Austen/sense.txt": Remote(
        f"{_NOVELS}/ArTs/sense.txt",
        "sha256:d1c5fc4496875b9cee0353f457643f6cda080a0d6455d3386151f63c976598c0",
        2,
    ),
    "novels/Dickens/DC.txt": Remote(
        f"{_NOVELS}/DNov/DC.txt",
        "sha256:533939d2c775949bdf07bb2a9bf4087ca935d14cc6baa20a100371aee2e2ac97",
        2,
    ),
    "novels/Dickens/GE.txt": Remote(
        f"{_NOVELS}/DNov/GE.txt",
        "sha256:a87bb88947336253881fb512d63f4388b13829a688a38497f0b65da86eb12d43",
        2,
    ),
    "novels/Dickens/OT.txt": Remote(
        f"{_NOVELS}/DNov/OT.txt",
        "sha256:cf63fa62b90d6804244422ad93761eb36d396eaf975a35eacabd029f06e1cfca",
        2,
    ),
}


def resolve_url(name: str, remote: Remote) -> str:
    """Return the URL to download a file from, after applying the user's mirror settings.

    Parameters
    ----------
    name : str
        The file's path in the cache, which is also its path under ``GLOVE_EDU_MIRROR``.
    remote : Remote
        Its origin. Without ``GLOVE_EDU_MIRROR``, ``HF_ENDPOINT`` replaces huggingface.co.

    Returns
    -------
    str
    """
    if mirror := os.environ.get("GLOVE_EDU_MIRROR"):
        return f"{mirror.rstrip('/')}/{name}"
    endpoint = os.environ.get("HF_ENDPOINT") or _HUGGING_FACE
    return remote.url.replace(_HUGGING_FACE, endpoint.rstrip("/"))
