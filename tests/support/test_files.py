"""Every file reader rejects corrupt and oversized input, and names the cause."""

import bz2
import gzip
import lzma
import sys
import tracemalloc
from functools import partial

import numpy as np
import pytest

import glove_edu as ge
from glove_edu.support import validation
from glove_edu.support.errors import ParameterError
from glove_edu.support.files import open_bytes, open_text, read_lines
from glove_edu.text.evaluation_sets import read_analogy_questions, read_similarity_ratings

COMPRESSORS = {"bz2": bz2.compress, "xz": partial(lzma.compress, preset=0), "gz": gzip.compress}
# (reader, file name, first line, template of a second line with a placeholder for one word)
READERS = {
    "prose": (ge.Corpus.from_file, "a.txt", "ice is cold\n", "steam {}\n"),
    "csv": (partial(ge.Corpus.from_file, column="text"), "a.csv", "text\n", "steam {}\n"),
    "json lines": (
        partial(ge.Corpus.from_file, column="text"),
        "a.jsonl",
        '{"text": "ice"}\n',
        '{{"text": "steam {}"}}\n',
    ),
    "wikiextractor": (
        ge.Corpus.from_file,
        "wiki_00",
        '{"id": 1, "url": "", "title": "", "text": "ice"}\n',
        '{{"text": "steam {}"}}\n',
    ),
    "fasttext": (ge.read_labelled, "a.txt", "__label__a ice\n", "__label__b {}\n"),
    "labeled table": (ge.read_labelled, "a.tsv", "label\ttext\n", "a\t{}\nb\tice\n"),
    "ratings": (read_similarity_ratings, "a.txt", "ice snow 1\n", "ice {} 2\n"),
    "analogies": (read_analogy_questions, "a.txt", ": section\n", "a b c {}\n"),
}
parametrize_readers = pytest.mark.parametrize(
    ("reader", "name", "first_line", "template"), READERS.values(), ids=READERS
)


@pytest.fixture
def reduced_record_limit(monkeypatch):
    """Lower MAX_RECORD_LENGTH to 10 million characters in every module that has imported it."""
    for name, module in list(sys.modules.items()):
        if not name.startswith("glove_edu.") or module is validation:
            continue
        if "MAX_RECORD_LENGTH" in vars(module):
            monkeypatch.setattr(module, "MAX_RECORD_LENGTH", 10_000_000)


def flip_byte(data, index):
    return data[:index] + bytes([data[index] ^ 0xFF]) + data[index + 1 :]


def write_long_line(path, prefix, megabytes, byte=b"x"):
    """Write a gzip file of ``prefix`` and many identical members, which is fast to create."""
    path.write_bytes(gzip.compress(prefix) + gzip.compress(byte * 10**6) * megabytes)


def measure_peak_megabytes(reader, path, expected_error):
    """Return the peak memory that ``reader`` allocates before it rejects ``path``."""
    tracemalloc.start()
    try:
        with pytest.raises(ValueError, match=expected_error):
            reader(path)
        return tracemalloc.get_traced_memory()[1] / 1e6
    finally:
        tracemalloc.stop()


@parametrize_readers
@pytest.mark.parametrize("suffix", COMPRESSORS)
def test_corrupt_second_stream_is_rejected(tmp_path, suffix, reader, name, first_line, template):
    compress = COMPRESSORS[suffix]
    path = tmp_path / f"{name}.{suffix}"
    first = compress((first_line + template.format("hot")).encode())
    second = compress(template.format("wet").encode())
    path.write_bytes(first + second)
    assert reader(path)
    for corrupt in flip_byte(second, 1), flip_byte(second, 20), second[:-5], b"appended text":
        path.write_bytes(first + corrupt)
        with pytest.raises(ValueError, match=f"Cannot decompress.*{name}"):
            reader(path)


@pytest.mark.parametrize("suffix", ["bz2", "xz"])
def test_vector_file_with_corrupt_second_stream_is_rejected(tmp_path, suffix):
    compress = COMPRESSORS[suffix]
    path = tmp_path / f"v.txt.{suffix}"
    path.write_bytes(compress(b"a 1 2\n") + flip_byte(compress(b"b 3 4\n"), 1))
    with pytest.raises(ValueError, match="Cannot decompress"):
        ge.WordVectors.load(path)


@pytest.mark.parametrize("suffix", COMPRESSORS)
@pytest.mark.parametrize("padding_size", [0, 4, 70_000])
@pytest.mark.parametrize("stream_sizes", [[0], [1, 0, 9000], [70_000, 1], [0, 70_000]], ids=str)
def test_valid_streams_are_concatenated(tmp_path, suffix, stream_sizes, padding_size):
    """9,000 bytes exceed the reader's buffer, and 70,000 exceed one read of compressed data."""
    contents = list(map(np.random.default_rng(0).bytes, stream_sizes))
    streams = [COMPRESSORS[suffix](content) + bytes(padding_size) for content in contents]
    path = tmp_path / f"a.{suffix}"
    path.write_bytes(b"".join(streams))
    with open_bytes(path) as file:
        assert file.read() == b"".join(contents)


@pytest.mark.parametrize("reader", [ge.Corpus.from_file, ge.WordVectors.load])
def test_checksum_error_takes_precedence_over_decoding_error(tmp_path, reader):
    compressed = gzip.compress(b"ice 1 2\n" * 99_000, compresslevel=0)
    path = tmp_path / "a.txt.gz"
    path.write_bytes(flip_byte(compressed, 100))
    with pytest.raises(ValueError, match="Cannot decompress.*CRC"):
        reader(path)


@parametrize_readers
def test_word_length_limit_is_exact(tmp_path, reader, name, first_line, template):
    path = tmp_path / name
    path.write_text(first_line + template.format("x" * 1_000_000))
    assert reader(path)
    path.write_text(first_line + template.format("x" * 1_000_001))
    with pytest.raises(ValueError, match=f"{name}, line 2: over 1,000,000 characters"):
        reader(path)


@parametrize_readers
def test_nul_character_is_rejected(tmp_path, reader, name, first_line, template):
    path = tmp_path / name
    path.write_text(first_line + template.format("a\0\0b"))
    with pytest.raises(ValueError, match=f"{name}, line 2: NUL"):
        reader(path)


@parametrize_readers
@pytest.mark.usefixtures("reduced_record_limit")
def test_overlong_line_is_rejected_in_bounded_memory(tmp_path, reader, name, first_line, template):
    prefix = first_line + template.format("\0").partition("\0")[0]
    path = tmp_path / f"{name}.gz"
    write_long_line(path, prefix.encode(), megabytes=600)
    assert measure_peak_megabytes(reader, path, "line 2: .*limit") < 100


@pytest.mark.usefixtures("reduced_record_limit")
def test_overlong_file_in_class_directory_is_rejected_in_bounded_memory(tmp_path):
    (tmp_path / "pos").mkdir()
    write_long_line(tmp_path / "pos" / "1.txt.gz", b"ice ", megabytes=600)
    assert measure_peak_megabytes(ge.read_labelled, tmp_path, "1.txt.gz, line 1: .*limit") < 100


def test_undecodable_overlong_line_is_rejected_in_bounded_memory(tmp_path):
    path = tmp_path / "a.txt.gz"
    write_long_line(path, b"ice\ncaf\xe9 ", megabytes=600)
    assert measure_peak_megabytes(ge.Corpus.from_file, path, "not UTF-8.*line 2") < 50


@pytest.mark.slow
def test_long_run_of_spaces_is_not_buffered(tmp_path):
    path = tmp_path / "a.txt.gz"
    write_long_line(path, b"ice", megabytes=12, byte=b" ")
    assert measure_peak_megabytes(ge.Corpus.from_file, path, "no two words") < 12


@pytest.mark.parametrize(
    ("reader", "suffix"),
    [
        (ge.Corpus.from_file, "txt"),
        (partial(ge.Corpus.from_file, column="text"), "csv"),
        (ge.read_labelled, "txt"),
    ],
    ids=["prose", "tables", "classes"],
)
def test_decoding_error_in_one_of_many_files_recommends_conversion(tmp_path, reader, suffix):
    for directory, encoding in ("neg", "utf-8"), ("pos", "cp1252"):
        (tmp_path / directory).mkdir()
        (tmp_path / directory / f"1.{suffix}").write_text("text\nIt costs £5", encoding)
    with pytest.raises(ValueError, match="pos.1.*line 2.*Convert this file to UTF-8") as error:
        reader(tmp_path)
    assert "cp1252" not in str(error.value)


@pytest.mark.parametrize(
    ("name", "content"),
    [("a.txt", b"caf\xe9"), ("a.txt", b"a\0b"), ("a.txt.gz", b"ice"), ("a.pdf", b"%PDF-1.7")],
    ids=["encoding", "nul", "compression", "file type"],
)
def test_error_holds_the_path_as_a_separate_part(tmp_path, name, content):
    path = tmp_path / name
    path.write_bytes(content)
    with pytest.raises(ParameterError) as error, open_text(str(path)) as file:
        list(read_lines(str(path), file))
    assert path in error.value.args
    assert not any(name in part for part in error.value.args if isinstance(part, str))
