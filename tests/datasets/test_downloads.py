"""Downloads, against a loopback server."""

import hashlib
import io
import os
import re
import socket
import tarfile
import threading
import zipfile
from collections import defaultdict
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from types import SimpleNamespace
from typing import NamedTuple
from urllib.parse import urlsplit

import numpy as np
import pytest
from safetensors.numpy import save

import glove_edu as ge
from glove_edu.datasets.downloads import REMOTES

AG_NAME = "ag-news-test.csv"
AG_NEWS = b'"3","Shares fall","Markets slid."\n"2","Cup final","A late goal."\n'
WEB_PAGE = b"<!DOCTYPE html><title>Sign in</title>"
NOVELS = {
    "Austen": ["emma", "mansfield", "northanger", "persuasion", "pride", "sense"],
    "Dickens": ["DC", "GE", "OT"],
}
MINILM_FILES = {
    "vocab.txt": b"[UNK]\n[CLS]\n[SEP]\nice\n",
    "model.safetensors": save(
        {f"encoder.layer.{index}.weight": np.zeros(1) for index in range(6)}
        | {"embeddings.word_embeddings.weight": np.ones((4, 384), np.float32)}
    ),
}


class Response(NamedTuple):
    body: bytes
    status: int = 200
    content_length: int | None = None


TRUNCATED = Response(AG_NEWS[: len(AG_NEWS) * 9 // 10], content_length=len(AG_NEWS))


class Handler(BaseHTTPRequestHandler):
    """Sends the responses that are queued for a path in order, and repeats the last."""

    def do_GET(self):
        self.server.requests.append(self.path)
        queue = self.server.responses[self.path]
        response = queue.pop(0) if len(queue) > 1 else queue[0]
        self.send_response(response.status)
        if response.content_length is not None:
            self.send_header("Content-Length", str(response.content_length))
        self.end_headers()
        self.wfile.write(response.body)


@pytest.fixture(autouse=True)
def cache(tmp_path, monkeypatch):
    """An empty cache, with no mirror, no delay between retries and no host but loopback."""
    monkeypatch.setenv("GLOVE_EDU_CACHE", str(tmp_path / "cache"))
    monkeypatch.setenv("no_proxy", "*")
    monkeypatch.delenv("GLOVE_EDU_MIRROR", raising=False)
    monkeypatch.delenv("HF_ENDPOINT", raising=False)
    monkeypatch.setattr("pooch.core.time", SimpleNamespace(sleep=lambda seconds: None))
    getaddrinfo = socket.getaddrinfo

    def resolve_loopback(host, *args, **kwargs):
        assert host == "127.0.0.1", f"the test tried to reach {host}"
        return getaddrinfo(host, *args, **kwargs)

    monkeypatch.setattr(socket, "getaddrinfo", resolve_loopback)
    (tmp_path / "cache").mkdir()
    return tmp_path / "cache"


@pytest.fixture
def server():
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.url = f"http://127.0.0.1:{server.server_port}"
        server.requests = []
        server.responses = defaultdict(lambda: [Response(b"", 404)])
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        yield server
        server.shutdown()


@pytest.fixture
def set_content(monkeypatch):
    """Change the content that is expected of a file, and optionally other fields of its Remote."""

    def set_content(name, content, **fields):
        checksum = "sha256:" + hashlib.sha256(content).hexdigest()
        remote = REMOTES[name]._replace(checksum=checksum, megabytes=1, **fields)
        monkeypatch.setitem(REMOTES, name, remote)

    return set_content


@pytest.fixture
def serve(server, set_content):
    """Move a file's origin to the server, which sends `responses`, or by default the content."""

    def serve(name, content, *responses):
        set_content(name, content, url=f"{server.url}/{name}")
        server.responses[f"/{name}"] = list(responses) or [Response(content)]

    return serve


def create_zip(name, text):
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w") as archive:
        archive.writestr(name, text)
    return file.getvalue()


def write_listed_files(message, directory, get_content):
    """Follow an error's advice: save each file that it lists."""
    for relative_path in re.findall(r"(?m)^  (\S+) from https://", message):
        path = directory / relative_path
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(get_content(relative_path))


def test_download_is_opt_in_and_happens_once(serve, server):
    serve(AG_NAME, AG_NEWS)
    with pytest.raises(FileNotFoundError, match="download=True"):
        ge.datasets.load_ag_news(subset="test")
    assert not server.requests
    for download in True, True, False:
        texts, labels = ge.datasets.load_ag_news(subset="test", download=download)
        assert (texts[0], labels) == ("Shares fall Markets slid.", ["Business", "Sports"])
    assert len(server.requests) == 1


@pytest.mark.parametrize(
    "failure",
    [TRUNCATED, Response(TRUNCATED.body), Response(b"", 503), Response(WEB_PAGE)],
    ids=["truncated", "truncated without a length", "unavailable", "web page"],
)
def test_transient_failure_is_retried(serve, server, failure):
    serve(AG_NAME, AG_NEWS, failure, failure, Response(AG_NEWS))
    assert ge.datasets.locate(AG_NAME, download=True).read_bytes() == AG_NEWS
    assert len(server.requests) == 3


@pytest.mark.parametrize(
    ("failure", "cause"),
    [
        (TRUNCATED, "transfer was interrupted"),
        (Response(AG_NEWS.upper()), "does not match the known hash"),
        (Response(b"", 404), "404"),
        (Response(bytes(2_100_000)), "exceeds the expected 1 MB"),
    ],
    ids=["truncated", "different content", "not found", "oversized"],
)
def test_persistent_failure_names_its_cause_and_leaves_no_file(serve, cache, failure, cause):
    serve(AG_NAME, AG_NEWS, failure)
    with pytest.raises(FileNotFoundError, match=f"(?s){cause}.*download http.* manually"):
        ge.datasets.locate(AG_NAME, download=True)
    assert not list(cache.iterdir())


@pytest.mark.parametrize("content", [WEB_PAGE, TRUNCATED.body, b""], ids=["page", "part", "empty"])
def test_invalid_cached_file_is_rejected_until_it_is_downloaded(serve, server, cache, content):
    serve(AG_NAME, AG_NEWS)
    (cache / AG_NAME).write_bytes(content)
    with pytest.raises(ValueError, match="wrong checksum.*download=True"):
        ge.datasets.locate(AG_NAME)
    assert not server.requests
    assert ge.datasets.locate(AG_NAME, download=True).read_bytes() == AG_NEWS


def test_checksum_is_verified_on_every_use(serve):
    serve(AG_NAME, AG_NEWS)
    ge.datasets.locate(AG_NAME, download=True).write_bytes(AG_NEWS.upper())
    with pytest.raises(ValueError, match="wrong checksum"):
        ge.datasets.locate(AG_NAME)


def test_cache_of_earlier_releases_is_used_offline(set_content, cache):
    names = [f"novels/{author}/{title}.txt" for author in NOVELS for title in NOVELS[author]]
    contents = {name: name.encode() for name in names}
    contents |= {f"minilm-{name}": content for name, content in MINILM_FILES.items()}
    for name, content in contents.items():
        set_content(name, content)
        (cache / name).parent.mkdir(parents=True, exist_ok=True)
        (cache / name).write_bytes(content)
    for download in False, True:
        expected = {author: cache / "novels" / author for author in NOVELS}
        assert ge.datasets.locate_novels(download) == expected
        assert "ice" in ge.datasets.load_transformer(download=download).table


@pytest.mark.skipif(os.name != "posix", reason="needs POSIX permissions")
def test_downloaded_file_has_default_permissions(serve, cache):
    """A lecturer's cache can be shared with other users."""
    serve(AG_NAME, AG_NEWS)
    (cache / "reference").touch()
    path = ge.datasets.locate(AG_NAME, download=True)
    assert path.stat().st_mode == (cache / "reference").stat().st_mode


def test_cache_directory_may_start_with_a_tilde(serve, tmp_path, monkeypatch):
    serve(AG_NAME, AG_NEWS)
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.setenv("USERPROFILE", str(tmp_path))
    monkeypatch.setenv("GLOVE_EDU_CACHE", "~/data")
    assert ge.datasets.locate(AG_NAME, download=True) == tmp_path / "data" / AG_NAME


@pytest.mark.parametrize("suffix", ["", "/", "/proxy/hf"])
def test_hf_endpoint_replaces_hugging_face(server, set_content, monkeypatch, suffix):
    monkeypatch.setenv("HF_ENDPOINT", server.url + suffix)
    for name, content in MINILM_FILES.items():
        set_content(f"minilm-{name}", content)
        url_path = suffix.rstrip("/") + urlsplit(REMOTES[f"minilm-{name}"].url).path
        server.responses[url_path] = [Response(content)]
    assert "ice" in ge.datasets.load_transformer(download=True).table


def test_mirror_has_the_layout_of_a_cache(server, set_content, monkeypatch):
    monkeypatch.setenv("GLOVE_EDU_MIRROR", f"{server.url}/course/")
    monkeypatch.setenv("HF_ENDPOINT", f"{server.url}/unused")
    for name in "text8.zip", "minilm-vocab.txt", "novels/Austen/emma.txt":
        set_content(name, name.encode())
        server.responses[f"/course/{name}"] = [Response(name.encode())]
        assert ge.datasets.locate(name, download=True).read_text() == name


@pytest.mark.parametrize("variable", ["HF_ENDPOINT", "GLOVE_EDU_MIRROR"])
def test_mirror_cannot_change_a_file(server, cache, monkeypatch, variable):
    monkeypatch.setenv(variable, server.url)
    server.responses.default_factory = lambda: [Response(WEB_PAGE)]
    with pytest.raises(FileNotFoundError, match=f"from {server.url}.*does not match"):
        ge.datasets.load_transformer(download=True)
    assert not list(cache.iterdir())


@pytest.mark.parametrize("name", REMOTES)
def test_repository_urls_name_a_commit(name):
    url = urlsplit(REMOTES[name].url)
    assert url.scheme == "https"
    if url.hostname in ("huggingface.co", "raw.githubusercontent.com"):
        assert re.search(r"/[0-9a-f]{40}/", url.path)


def test_advice_for_novels_works(tmp_path):
    with pytest.raises(FileNotFoundError, match="as path") as error:
        ge.datasets.locate_novels()
    write_listed_files(str(error.value), tmp_path, str.encode)
    directories = ge.datasets.locate_novels(path=tmp_path)
    titles = {a: sorted(path.stem for path in directories[a].iterdir()) for a in directories}
    assert titles == NOVELS

    (tmp_path / "Dickens" / "GE.txt").unlink()
    with pytest.raises(FileNotFoundError, match="GE.txt does not exist"):
        ge.datasets.locate_novels(path=tmp_path)


def test_advice_for_transformer_works(tmp_path):
    with pytest.raises(FileNotFoundError, match="as path") as error:
        ge.datasets.load_transformer()
    write_listed_files(str(error.value), tmp_path, MINILM_FILES.get)
    assert "ice" in ge.datasets.load_transformer(tmp_path).table


@pytest.mark.parametrize("file_name", ["model.safetensors", "model (1).safetensors"])
def test_transformer_path_may_be_the_weights_file(tmp_path, file_name):
    (tmp_path / file_name).write_bytes(MINILM_FILES["model.safetensors"])
    with pytest.raises(FileNotFoundError, match="vocab.txt"):
        ge.datasets.load_transformer(tmp_path / file_name)
    (tmp_path / "vocab.txt").write_bytes(MINILM_FILES["vocab.txt"])
    assert "ice" in ge.datasets.load_transformer(str(tmp_path / file_name)).table


def test_advice_to_save_in_the_cache_works(set_content):
    set_content(AG_NAME, AG_NEWS)
    with pytest.raises(FileNotFoundError) as error:
        ge.datasets.load_ag_news(subset="test")
    Path(re.search(r"save it as (.*)\.$", str(error.value))[1]).write_bytes(AG_NEWS)
    assert ge.datasets.load_ag_news(subset="test")[1] == ["Business", "Sports"]


def test_text8_and_pretrained_glove(serve):
    serve("text8.zip", create_zip("text8", " ice and steam"))
    assert len(ge.datasets.load_text8(download=True)) == 3
    serve("glove.6B.zip", create_zip("glove.6B.50d.txt", "ice" + " 1" * 50))
    assert ge.datasets.load_pretrained_glove(download=True).dim == 50


def test_newsgroups_from_archive_or_directory(serve, tmp_path):
    subset_directory = tmp_path / "20news-bydate-train"
    for group, text in ("sci.space", b"From: a\n\ncaf\xe9\n"), ("alt.x", b"From: b\n\nhello\n"):
        (subset_directory / group).mkdir(parents=True)
        (subset_directory / group / "1").write_bytes(text)
    for relative_path in "README", "alt.x/.DS_Store":
        (subset_directory / relative_path).write_bytes(b"not a post")
    file = io.BytesIO()
    with tarfile.open(fileobj=file, mode="w:gz") as archive:
        archive.add(subset_directory, subset_directory.name)
    serve("20news-bydate.tar.gz", file.getvalue())
    expected = ["hello", "café"], ["alt.x", "sci.space"]
    assert ge.datasets.load_newsgroups(download=True) == expected
    assert ge.datasets.load_newsgroups(tmp_path) == expected
    with pytest.raises(ValueError, match="archive"):
        ge.datasets.load_newsgroups(subset_directory / "alt.x" / "1")
