"""The dictionary corpus and its cache."""

import sys
from concurrent.futures import ThreadPoolExecutor
from itertools import islice
from threading import Barrier

import numpy as np
import pytest

import glove_edu as ge
from glove_edu.datasets import webster as webster_module


def test_concurrent_loaders_rebuild_a_corrupt_cache(tmp_path, monkeypatch):
    monkeypatch.setenv("GLOVE_EDU_CACHE", str(tmp_path))
    cache_path = tmp_path / webster_module._CACHE_FILE_NAME
    cache_path.write_bytes(b"corrupt")
    passages = ["ice is cold", "steam is hot"]
    barrier = Barrier(3, timeout=30)

    def iterate_passages_after_barrier():
        barrier.wait()
        return iter(passages)

    monkeypatch.setattr(webster_module, "iterate_passages", iterate_passages_after_barrier)
    with ThreadPoolExecutor(3) as pool:
        futures = [pool.submit(ge.datasets.load_corpus, "webster", 1) for _ in range(3)]
    corpora = [future.result() for future in futures]
    assert list(tmp_path.iterdir()) == [cache_path]

    monkeypatch.setattr(webster_module, "iterate_passages", lambda: pytest.fail("cache not used"))
    corpora.append(ge.datasets.load_corpus("webster", 1))
    for corpus in corpora:
        assert [" ".join(words) for words in corpus.documents()] == passages


def test_passages_are_read_without_importing_the_dictionary_package():
    passages = list(islice(webster_module.iterate_passages(), 2000))
    assert len(passages) == 2000
    assert "dictionary" not in sys.modules


def test_dictionary_files_with_wrong_checksum_are_rejected(tmp_path, monkeypatch):
    monkeypatch.setenv("GLOVE_EDU_CACHE", str(tmp_path))
    monkeypatch.setattr(webster_module, "_SHA256", "0")
    with pytest.raises(ValueError, match="reinstall"):
        ge.datasets.load_corpus()


def test_source_tags_are_removed(webster):
    assert ge.count_cooccurrences(webster, 1)["1913", "webster"] < 50  # of about 3,500
    assert np.diff(webster.offsets).max() < 2000
