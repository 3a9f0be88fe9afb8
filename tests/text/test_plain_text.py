"""Reading plain text: encodings, compression, streams, and rejection of other formats."""

import bz2
import gzip
import io
import lzma
import unicodedata
import zipfile

import pytest

import glove_edu as ge
from glove_edu.text import plain_text
from tests.text.support import (
    SAMPLE_DOCUMENTS,
    SAMPLE_JSON_LINES,
    SAMPLE_TEXT,
    read_corpus,
    write_file,
)


def create_zip_archive():
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w") as archive:
        archive.writestr("word/document.xml", SAMPLE_TEXT)
    return file.getvalue()


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.txt", SAMPLE_TEXT),
        ("a.txt", SAMPLE_TEXT.replace("\n", "\r\n")),
        ("a.txt", SAMPLE_TEXT.replace("\n", "\r")),
        ("a.txt", "\ufeff" + SAMPLE_TEXT),
        ("a.txt", unicodedata.normalize("NFD", SAMPLE_TEXT)),
        ("a.txt", SAMPLE_TEXT.replace(" ", "\xa0")),
        ("a.txt", "\n" + SAMPLE_TEXT.replace("\n", "\n \n\n")),
        ("a.txt", SAMPLE_TEXT.strip()),
        ("a.txt", SAMPLE_TEXT.replace("'", "’").replace("steam", "st\xadeam")),
        ("A.TXT", SAMPLE_TEXT),
        ("a.txt.GZ", gzip.compress(SAMPLE_TEXT.encode(), mtime=0)),
    ],
    ids=range(11),
)
def test_equivalent_file_variants_give_the_same_documents(tmp_path, name, content):
    assert list(read_corpus(tmp_path, content, name).documents()) == SAMPLE_DOCUMENTS


def test_non_utf8_file_requires_its_encoding(tmp_path):
    for encoding in "cp1252", "utf-16", "utf-16-le":
        with pytest.raises(ValueError, match=r"text\.txt.*encoding"):
            read_corpus(tmp_path, SAMPLE_TEXT.encode(encoding))
        corpus = read_corpus(tmp_path, SAMPLE_TEXT.encode(encoding), encoding=encoding)
        assert list(corpus.documents()) == SAMPLE_DOCUMENTS
    with pytest.raises(ValueError, match="Unknown encoding"):
        read_corpus(tmp_path, SAMPLE_TEXT, encoding="base64")
    with pytest.raises(ValueError, match="gzip"):
        read_corpus(tmp_path, gzip.compress(SAMPLE_TEXT.encode())[:-9], "truncated.gz")


def test_long_line_is_read_and_overlong_word_is_rejected(tmp_path, monkeypatch):
    monkeypatch.setattr(plain_text, "SAMPLE_LENGTH", 10)
    monkeypatch.setattr(plain_text, "_BLOCK_LENGTH", 10)
    for word_count in range(90, 120):  # covers every alignment with the last block
        words = [f"w{i}" for i in range(word_count)]
        assert list(read_corpus(tmp_path, " ".join(words)).documents()) == [words]
    monkeypatch.undo()
    with pytest.raises(ValueError, match="line 2.*without a space"):
        read_corpus(tmp_path, "a b\n" + "x" * 2_000_000)


@pytest.mark.parametrize(
    ("content", "column"),
    [
        (SAMPLE_TEXT * 5000, None),
        ("text\n" + SAMPLE_TEXT * 5000, "text"),
        (SAMPLE_JSON_LINES * 5000, "text"),
    ],
    ids=["prose", "csv", "json lines"],
)
def test_pipe_is_read_in_one_pass(pipe, content, column):
    corpus = ge.Corpus.from_file(pipe(content.encode()), column=column)
    assert list(corpus.documents()) == SAMPLE_DOCUMENTS * 5000


@pytest.mark.parametrize(("suffix", "compressor"), [("gz", gzip), ("bz2", bz2), ("xz", lzma)])
def test_compressed_text_tables_and_directories_are_read(tmp_path, suffix, compressor):
    text = compressor.compress(SAMPLE_TEXT.encode())
    table = compressor.compress(SAMPLE_JSON_LINES.encode())
    assert list(read_corpus(tmp_path, text, f"a.txt.{suffix}").documents()) == SAMPLE_DOCUMENTS
    corpus = read_corpus(tmp_path, table, f"a.jsonl.{suffix}", column="text")
    assert list(corpus.documents()) == SAMPLE_DOCUMENTS
    for column in None, "text":
        assert list(ge.Corpus.from_file(tmp_path, column=column).documents()) == SAMPLE_DOCUMENTS
    for corrupt_content in text[:-9], SAMPLE_TEXT:
        with pytest.raises(ValueError, match="Cannot decompress.*truncated or invalid"):
            read_corpus(tmp_path, corrupt_content, f"a.txt.{suffix}")
    with pytest.raises(ValueError, match=f"add .{suffix} to its name"):
        read_corpus(tmp_path, text)


@pytest.mark.parametrize(
    ("name", "content", "file_type"),
    [
        ("a.html", "<p>Ice is cold</p>", "a web page"),
        ("a.txt", "<!DOCTYPE html><p>Ice is cold", "a web page"),
        ("a.json", '["Ice is cold"]', "JSON"),
        ("a.rtf", r"{\rtf1 Ice is cold}", "an RTF document"),
        ("a.xml.gz", gzip.compress(b"<a>Ice is cold</a>"), "XML"),
        ("a.docx", create_zip_archive(), "a word processor's document"),
        ("a.xlsx", create_zip_archive(), "a spreadsheet"),
        ("a.zip", create_zip_archive(), "a zip archive"),
        ("a.pdf", b"%PDF-1.7\n%\xe2\xe3", "a PDF document"),
        ("a.doc", b"\xd0\xcf\x11\xe0\xa1", "a Word or Excel file"),
    ],
    ids=range(10),
)
def test_unsupported_file_type_is_named_in_the_error(tmp_path, name, content, file_type):
    with pytest.raises(ValueError, match=f"{name} is {file_type}, not plain text"):
        read_corpus(tmp_path, content, name)
    with pytest.raises(ValueError, match=f"{name} is {file_type}, not plain text"):
        ge.read_labelled(tmp_path / name)


@pytest.mark.parametrize("invalid_bytes", [b"caf\xe9", b"a\0b"])
def test_invalid_byte_after_the_first_block_reports_its_line(tmp_path, invalid_bytes):
    with pytest.raises(ValueError, match="line 50001.*encoding="):
        read_corpus(tmp_path, b"ice is cold\n" * 50_000 + invalid_bytes + b"\nend\n")


@pytest.mark.parametrize("name", ["reviews.txt", "reviews"])
@pytest.mark.parametrize(
    "content",
    [
        "id\tdocument\tlabel\n7\tGood film\t1\n8\tBad, sad film\t0\n",
        'id,document,label\n7,Good film,1\n8,"Bad, sad film",0\n',
        "Reviews\nid;document;label\n7;Good film;1\n8;Bad, sad film;0\n",
    ],
    ids=["tabs", "commas", "semicolons"],
)
def test_table_requires_column_regardless_of_suffix(tmp_path, name, content):
    path = write_file(tmp_path, name, content)
    expected = [["good", "film"], ["bad", "sad", "film"]]
    for source in path, tmp_path:
        assert list(ge.Corpus.from_file(source, column="document").documents()) == expected
        with pytest.raises(ValueError, match=f"{name} is a table.*column="):
            ge.Corpus.from_file(source)
    assert ge.read_labelled(path, text="document") == (["Good film", "Bad, sad film"], ["1", "0"])


@pytest.mark.parametrize(
    "text",
    [
        "\tGood film.\n\tBad film.\n\tSad film.\n",
        "Well, it was good.\nNo, it was bad.\nYes, it was sad.\n",
        "good\tfilm\nbad\tsad\tfilm\na\tb\tc\td\n",
        "Chapter 1\t5\nChapter 2\t9\n" + "It was cold.\n" * 9,
        "From: Al\nSubject: scores\nHere they are.\n" + "Team\t5\n" * 90,
    ],
    ids=["indented", "commas", "tabs between tokens", "contents page", "message with a table"],
)
def test_prose_with_delimiters_is_not_a_table(tmp_path, text):
    expected = list(map(ge.tokenize, text.splitlines()))
    assert list(read_corpus(tmp_path, text).documents()) == expected
