"""The upload widget reads what `Corpus.from_file` reads, and reports the uploaded file names."""

import gzip
import tempfile
from html import unescape

import pytest

import glove_edu as ge
from glove_edu.support.errors import Argument, ParameterError
from glove_edu.widgets.upload import Upload

TEXT = "The café serves tea.\nThe café serves coffee.\n"
CHUNK_BYTES = 7


@pytest.fixture(autouse=True)
def temporary_root(tmp_path, monkeypatch):
    """The default temporary directory, nested so that a name with ../.. stays inside tmp_path."""
    directory = tmp_path / "a" / "b" / "temporary"
    directory.mkdir(parents=True)
    monkeypatch.setattr(tempfile, "tempdir", str(directory))
    return directory


def send_message(widget, message, *buffers):
    widget.controls["files"]._handle_custom_msg(message, buffers)


def send_files(widget, files):
    """Send (name, content) pairs in chunks, as file_chooser.js does."""
    metadata = [{"name": name, "size": len(content)} for name, content in files]
    send_message(widget, {"type": "start", "files": metadata})
    for index, (_, content) in enumerate(files):
        for offset in range(0, len(content), CHUNK_BYTES):
            chunk = memoryview(content[offset : offset + CHUNK_BYTES])
            send_message(widget, {"type": "chunk", "index": index}, chunk)
    send_message(widget, {"type": "end"})


def upload_and_train(files, widget=None, **control_values):
    widget = widget or Upload()
    send_files(widget, files)
    for name, value in control_values.items():
        widget.controls[name].value = value
    widget.button.click()
    return widget


def test_initial_state_is_empty_and_shows_the_size_limit():
    widget = Upload()
    assert widget.corpus is None
    assert widget.vectors is None
    assert "100 MB" in widget.text.value
    send_files(widget, [("menu.txt", TEXT.encode())])
    assert not widget.is_stale


@pytest.mark.parametrize(
    ("name", "content", "control_values"),
    [
        ("menu.txt", TEXT.encode(), {}),
        ("MENU.TXT.GZ", gzip.compress(TEXT.encode()), {}),
        ("menu", TEXT.encode("utf-16"), {"encoding": "utf-16"}),
        ("menu.csv", f"Dish\n{TEXT}".encode("cp1252"), {"column": " dish", "encoding": "cp1252"}),
        ("menu.txt", TEXT.replace("The", "7\tThe").encode(), {"column": "1"}),
        ("menu.csv", f"0\n{TEXT}".encode(), {"column": '"0"'}),
    ],
    ids=["plain", "gzip", "utf-16", "csv", "column index", "quoted column name"],
)
def test_every_file_format_gives_the_same_corpus_and_vectors(name, content, control_values):
    widget = upload_and_train([(name, content)], **control_values)
    expected_corpus = ge.Corpus.from_texts(TEXT.splitlines())
    assert list(widget.corpus.documents()) == list(expected_corpus.documents())
    expected_vectors = ge.GloVe.with_zeros().fit(ge.count_cooccurrences(expected_corpus)).vectors_
    assert (widget.vectors.matrix == expected_vectors.matrix).all()
    assert name in widget.text.value
    assert not widget.message.value


def test_document_and_min_count_are_passed_to_from_file():
    widget = upload_and_train([("menu.txt", TEXT.encode())], document="file", min_count=2)
    assert list(widget.corpus.documents()) == [["the", "café", "serves"] * 2]


def test_duplicate_names_are_all_read_and_skipped_files_are_reported():
    files = [("a.txt", b"red fish"), ("a.txt", b"blue fish"), ("cover.png", b"\x89PNG")]
    widget = upload_and_train(files)
    assert list(widget.corpus.documents()) == [["red", "fish"], ["blue", "fish"]]
    assert "not read, such as 'cover.png'" in unescape(widget.text.value)


@pytest.mark.parametrize(
    "name", ["../../up.txt", "{tmp}/rooted.txt", "..\\up.txt", ".hidden.txt", "a.t\0t", "x" * 400]
)
def test_file_name_is_never_used_as_a_path(name, tmp_path):
    widget = upload_and_train([(name.format(tmp=tmp_path), TEXT.encode())])
    assert len(widget.corpus) == 8
    assert not [path for path in tmp_path.rglob("*") if path.is_file()]


@pytest.mark.parametrize(
    ("files", "message"),
    [
        ([("ok.txt", b"a b"), ("old.txt", TEXT.encode("cp1252"))], "old.txt is not utf-8"),
        ([("cut.txt.gz", gzip.compress(TEXT.encode())[:20])], "Cannot decompress cut.txt.gz"),
        ([("posts.csv", b"text\na b")], "posts.csv is a table"),
        ([("paper.pdf", b"%PDF-1.7")], "paper.pdf is a PDF document"),
        ([("empty.txt", b"")], "empty.txt has no two words"),
        ([("a.txt", b""), ("b.txt", b"")], "The upload has no two words"),
    ],
)
def test_read_error_names_the_upload_and_keeps_the_last_result(files, message, temporary_root):
    widget = upload_and_train([("menu.txt", TEXT.encode())])
    previous_corpus = widget.corpus
    previous_vectors = widget.vectors
    upload_and_train(files, widget)
    assert message in widget.message.value
    assert str(temporary_root) not in widget.message.value
    assert "--" not in widget.message.value  # no command-line flags
    assert widget.is_stale
    assert widget.corpus is previous_corpus
    assert widget.vectors is previous_vectors
    assert not widget.button.busy
    assert not list(temporary_root.iterdir())


@pytest.mark.parametrize(
    ("argument", "expected"),
    [
        (Argument("encoding", "cp1252"), "encoding = cp1252"),
        (Argument("min_count", 1), "min_count = 1"),
        (Argument("column", 0), "column = 0"),
        (Argument("column", "0"), 'column = "0"'),
        (Argument("column", None), "column = (empty)"),
        (Argument("tokenizer", str.split), "tokenizer=str.split"),  # it has no control
    ],
)
def test_error_shows_an_argument_as_its_control(argument, expected, monkeypatch):
    def raise_error(path, **options):
        raise ParameterError("Cannot read ", path, " in ", path.parent, ". Set ", argument, ".")

    monkeypatch.setattr(ge.Corpus, "from_file", raise_error)
    widget = upload_and_train([("menu.txt", TEXT.encode())])
    assert f"Cannot read menu.txt in the upload. Set {expected}." in unescape(widget.message.value)


@pytest.mark.parametrize("content", [TEXT.encode(), b""], ids=["result", "error"])
def test_file_name_is_html_escaped(content):
    widget = upload_and_train([("<img src=x>.txt", content)])
    html = widget.message.value + widget.text.value
    assert "&lt;img src=x&gt;.txt" in html
    assert "<img" not in html


@pytest.mark.parametrize(
    ("size", "final_message_type", "expected_status"),
    [
        (10**9, None, "ge.Corpus.from_file"),
        (10, None, "still on their way"),
        (10, "end", "Choose them again"),
        (10, "error", "Choose them again"),
    ],
    ids=["too large", "in progress", "chunk lost", "unreadable"],
)
def test_incomplete_transfer_never_trains_on_the_previous_files(
    size, final_message_type, expected_status
):
    widget = upload_and_train([("menu.txt", TEXT.encode())])
    previous_vectors = widget.vectors
    send_message(widget, {"type": "start", "files": [{"name": "big.txt", "size": size}]})
    if final_message_type:
        send_message(widget, {"type": final_message_type})
    assert expected_status in widget.controls["files"].label
    assert widget.is_stale

    widget.button.click()
    assert expected_status in widget.message.value
    assert widget.vectors is previous_vectors

    upload_and_train([("next.txt", b"red fish")], widget)
    assert "fish" in widget.vectors
    assert not widget.message.value
