"""Selecting the input files of a directory."""

import os

import pytest

import glove_edu as ge
from tests.text.support import write_file


def test_directory_is_read_in_sorted_order_and_lists_skipped_files(tmp_path):
    (tmp_path / "sub").mkdir()
    contents = {"b.TXT": "c d", "a.txt": "a b", "sub/c.md": "e f", ".hidden": "x y", "d.pdf": "x y"}
    for name, text in contents.items():
        (tmp_path / name).write_text(text)
    corpus = ge.Corpus.from_file(tmp_path)
    assert list(corpus.documents()) == [["a", "b"], ["c", "d"], ["e", "f"]]
    assert "d.pdf" in repr(corpus)
    with pytest.raises(FileNotFoundError, match="absent"):
        ge.Corpus.from_file(tmp_path / "absent")


@pytest.mark.skipif(os.name == "nt", reason="links need privileges on Windows")
def test_symlinked_directory_is_read_once_and_dangling_link_is_skipped(tmp_path):
    for name, text in ("books", "a b"), ("extra", "c d"):
        (tmp_path / name).mkdir()
        (tmp_path / name / "a.txt").write_text(text)
    for name, target in {"more": "extra", "same": "extra", "loop": "books", "z.txt": "x"}.items():
        (tmp_path / "books" / name).symlink_to(tmp_path / target)
    corpus = ge.Corpus.from_file(tmp_path / "books")
    assert list(corpus.documents()) == [["a", "b"], ["c", "d"]]
    assert corpus.skipped == ["z.txt"]


def test_directory_of_tables_skips_text_files(tmp_path):
    write_file(tmp_path, "a.csv", "text\ngood film\n")
    write_file(tmp_path, "README.txt", "About these files")
    assert ge.Corpus.from_file(tmp_path, column="text").skipped == ["README.txt"]
