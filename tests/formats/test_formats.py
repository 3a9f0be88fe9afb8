"""Reading and writing vector files."""

import bz2
import gzip
import io
import json
import lzma
import pickle
import tarfile
import warnings
import zipfile
from contextlib import suppress

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

import glove_edu as ge
from glove_edu.formats import text
from tests.environment import STORED_DIRECTORY

FILE_NAMES = [
    "v.txt",
    "v.vec.gz",
    "v.txt.zip",
    "v.bin",
    "v.bin.gz",
    "v.txt.bz2",
    "v.bin.xz",
    "v.npz",
]
VECTORS = ge.WordVectors(
    ["the", "冰", "1", "</s>", "é"], np.random.default_rng(0).normal(size=(5, 4))
)


@pytest.fixture(scope="module")
def directory(tmp_path_factory):
    return tmp_path_factory.mktemp("formats")


def load_content(directory, content, name="v.txt", **options):
    """Write ``content``, which is text or bytes, to a file, and load that as WordVectors."""
    (directory / name).write_bytes(content.encode() if isinstance(content, str) else content)
    return ge.WordVectors.load(directory / name, **options)


def assert_vectors_equal(vectors, words, matrix):
    assert vectors.words == list(words)
    np.testing.assert_array_equal(vectors.matrix, matrix)


@pytest.mark.parametrize(
    ("name", "format"), [*((name, None) for name in FILE_NAMES), ("v.txt", "glove")]
)
@given(data=st.data())
def test_words_round_trip_exactly_or_are_rejected(directory, name, format, data):
    word_strategy = st.text(max_size=4) | st.text("1 .a\xa0\x85", max_size=4)
    words = data.draw(st.lists(word_strategy, min_size=1, max_size=3, unique=True))
    values = st.floats(width=32, allow_nan=False, allow_infinity=False)
    dim = data.draw(st.integers(1, 3))
    matrix = data.draw(arrays(np.float32, (len(words), dim), elements=values))
    try:
        ge.WordVectors(words, matrix).save(directory / name, format)
    except ValueError as error:
        assert name != "v.npz"
        assert "Save as .npz" in str(error)
    else:
        assert_vectors_equal(ge.WordVectors.load(directory / name), words, matrix)


@pytest.mark.parametrize("name", FILE_NAMES)
@given(data=st.data())
def test_corrupt_file_loads_or_raises_value_error(directory, name, data):
    VECTORS.save(directory / name)
    content = bytearray((directory / name).read_bytes())
    for _ in range(data.draw(st.integers(1, 3))):
        offset = data.draw(st.integers(0, len(content)))
        deleted_count = data.draw(st.sampled_from([0, 1, 1, 9, 9999]))
        content[offset : offset + deleted_count] = data.draw(st.binary(max_size=1))
    with suppress(ValueError), warnings.catch_warnings(action="ignore", category=UserWarning):
        assert np.isfinite(load_content(directory, bytes(content), name).matrix).all()


@pytest.mark.parametrize(
    "content",
    [
        "the 1 2",
        "1 2\nthe 1 2\n",
        "\ufeff1 2\r\n\r\nthe 1.0 2e0 \r\n",
        "the\t1\t2\r",
        " the  1  2\n\n",
    ],
)
def test_text_loads_with_or_without_header(directory, content):
    assert_vectors_equal(load_content(directory, content), ["the"], [[1, 2]])


def test_explicit_format_resolves_ambiguous_header(directory):
    assert load_content(directory, "1 1\nthe 2\n", format="glove").words == ["1", "the"]
    assert load_content(directory, "1 1\nthe 2\n", format="word2vec").words == ["the"]
    with pytest.raises(ValueError, match="format='glove'"):
        load_content(directory, "7 3\nthe 2\n")


def test_word_may_contain_whitespace(directory):
    words = ["new york", "a\xa0b", "c\x85d", "route 66", "\xa0"]
    assert_vectors_equal(
        load_content(directory, "".join(f"{word} 1.0 2.0\n" for word in words)), words, [[1, 2]] * 5
    )


def test_duplicate_word_keeps_its_first_vector(directory):
    with pytest.warns(UserWarning, match="'a'"):
        assert_vectors_equal(
            load_content(directory, "a 1 1\na 2 2\nb 3 3\n"), "ab", [[1, 1], [3, 3]]
        )


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("a 1 2\nb 1\nc 1 2\n", "line 2"),
        ("a 1\nb 1 2\nc 1 2\n", "line 1"),
        ("3 2\na 1 2\nb 1 2\n", "line 3.*declares 3"),
        ("1 2\na 1 2\nb 1 2\n", "declares 1"),
        ("a 1 2\nb inf 2\n", "line 2.*finite"),
        ("a 1 2\nb 1e99 2\n", "line 2.*finite"),
        (b"a 1 2\ncaf\xe9 1 2\n", "line 2.*encoding"),
        ("900000 900000\na 1 2\n", "line 2.*900,000"),
        (b"900000 900000\na \0\0\0\0", "row 1.*900,000"),
        ("", "empty"),
        ("<!DOCTYPE html>\n<html>\n<p>Error 404\n</html>", "not a vector file"),
        (
            "version https://git-lfs.github.com/spec/v1\noid sha256:4d7a\nsize 12345\n",
            "not a vector",
        ),
        ((793712314).to_bytes(4, "little") + bytes(99), r"not a vector file.*\.vec"),
        (gzip.compress(b"a 1 2\n", mtime=0), "not a vector file"),
    ],
    ids=range(14),
)
def test_invalid_file_error_names_the_cause(directory, content, message):
    with pytest.raises(ValueError, match=rf"v\.txt.*{message}"):
        load_content(directory, content)


def test_limit_stops_reading(directory):
    rows = "".join(f"w{i} 1 2\n" for i in range(100_000))
    truncated = gzip.compress(rows.encode())[:-1000]
    assert len(load_content(directory, truncated, "v.txt.gz", limit=50)) == 50
    for name in FILE_NAMES:
        VECTORS.save(directory / name)
        assert_vectors_equal(
            ge.WordVectors.load(directory / name, limit=2), VECTORS.words[:2], VECTORS.matrix[:2]
        )


def test_zip_with_several_files_requires_member(directory):
    with zipfile.ZipFile(directory / "two.zip", "w") as archive:
        archive.writestr("a.txt", "a 1 2")
        archive.writestr("b.txt", "b 1 2")
    with pytest.raises(ValueError, match="a.txt, b.txt"):
        ge.WordVectors.load(directory / "two.zip")
    assert ge.WordVectors.load(directory / "two.zip", member="b.txt").words == ["b"]


@pytest.mark.parametrize("exception_type", [KeyboardInterrupt, OSError])
def test_failed_save_preserves_existing_file(tmp_path, monkeypatch, exception_type):
    def write_partially(file, *args):
        file.write(b"half")
        raise exception_type

    VECTORS.save(tmp_path / "v.txt")
    monkeypatch.setattr(text, "write_rows", write_partially)
    with pytest.raises(exception_type):
        VECTORS.subset(1).save(tmp_path / "v.txt")
    assert [path.name for path in tmp_path.iterdir()] == ["v.txt"]
    assert len(ge.WordVectors.load(tmp_path / "v.txt")) == 5


def test_projector_export_has_one_escaped_label_per_row(tmp_path):
    ge.WordVectors(["a\tb", "", "c\nd", "=1+1", "é"], VECTORS.matrix).save(tmp_path / "v.tsv")
    labels = (tmp_path / "v.metadata.tsv").read_text("utf-8").splitlines()
    assert labels == [r"'a\tb'", "''", r"'c\nd'", "'=1+1", "é"]
    np.testing.assert_array_equal(np.loadtxt(tmp_path / "v.tsv", np.float32), VECTORS.matrix)


def test_native_files_are_versioned_and_never_unpickled(directory):
    def create_archive(version, matrix):
        header = json.dumps({"version": version, "kind": "WordVectors", "words": ["a"]}).encode()
        file = io.BytesIO()
        np.savez(file, glove_edu=np.frombuffer(header, np.uint8), matrix=matrix)
        return file.getvalue()

    assert load_content(directory, create_archive(1, [[1.0]]), "v.npz").words == ["a"]
    with pytest.raises(ValueError, match="version 2.*Upgrade"):
        load_content(directory, create_archive(2, [[1.0]]), "v.npz")
    with pytest.raises(ValueError, match="corrupt"):
        load_content(directory, create_archive(1, np.array([[1.0]], object)), "v.npz")


@pytest.mark.parametrize(
    "kind", ["WordVectors", "GloVe", "LSA", "Word2Vec", "FastText", "FastTextClassifier"]
)
def test_format_version_1_files_load(kind):
    """The fixtures represent files that users have saved, so they must never be regenerated."""
    fixture_directory = STORED_DIRECTORY / "version1"
    loaded = getattr(ge, kind).load(fixture_directory / f"{kind}.npz")
    expected = json.loads((fixture_directory / "expected.json").read_text("utf-8"))[kind]
    if kind == "FastTextClassifier":
        actual = loaded.predict_proba(["I like flyers"])[0]
    else:
        actual = getattr(loaded, "vectors_", loaded)["liked" if kind == "FastText" else "like"]
    np.testing.assert_allclose(actual, expected, rtol=1e-5)


@pytest.mark.parametrize("name", ["v.txt", "v.vec.gz", "v.bin"])
def test_round_trip_through_gensim(gensim, directory, name):
    VECTORS.save(directory / name)
    gensim_vectors = gensim.KeyedVectors.load_word2vec_format(
        str(directory / name), binary=name == "v.bin"
    )
    assert_vectors_equal(VECTORS, gensim_vectors.index_to_key, gensim_vectors.vectors)
    gensim_vectors.save_word2vec_format(str(directory / f"gensim-{name}"), binary=name == "v.bin")
    assert_vectors_equal(
        ge.WordVectors.load(directory / f"gensim-{name}"), VECTORS.words, VECTORS.matrix
    )


def test_files_from_other_tools_load(real_data_directory):
    def load_file(name, **options):
        return ge.WordVectors.load(real_data_directory / "vector_files" / name, **options)

    assert load_file("custom.glove.txt").matrix.shape == (100, 50)
    assert load_file("nbsp.glove.txt").matrix.shape == (3, 300)
    assert "\xa0" in load_file("nbsp.glove.txt").words[1]
    assert load_file("glove.6B.zip", member="glove.6B.50d.txt").dim == 50
    assert load_file("euclidean_vectors.bin").matrix.shape == (2747, 10)
    assert "</s>" in load_file("lee_fasttext.vec")
    assert len(load_file("wiki.en.vec", limit=50)) == 50
    for name, message in [
        ("glove.6B.zip", r"(glove\.6B\.\d+d\.txt.*){4}Select"),
        ("wiki.en.vec", "2,519,370.*truncated"),
        ("lee_fasttext_new.bin", r"fastText model.*\.vec"),
    ]:
        with pytest.raises(ValueError, match=message):
            load_file(name)


@pytest.mark.parametrize(("suffix", "module"), [("gz", gzip), ("bz2", bz2), ("XZ", lzma)])
def test_suffix_selects_compression(directory, suffix, module):
    VECTORS.save(directory / f"v.txt.{suffix}")
    assert module.decompress((directory / f"v.txt.{suffix}").read_bytes()).startswith(b"5 4\nthe ")
    assert load_content(directory, module.compress(b"a 1 2"), f"v.txt.{suffix}").words == ["a"]


@pytest.mark.parametrize("name", ["v.tar.gz", "v.txt.zst"])
def test_unsupported_archive_suffix_is_rejected(directory, name):
    with pytest.raises(ValueError, match="Compress it as .gz"):
        VECTORS.save(directory / name)


@pytest.mark.parametrize("name", ["v.txt", "v.bin"])
def test_vectors_load_from_pipe(directory, pipe, name):
    VECTORS.save(directory / name)
    path = pipe((directory / name).read_bytes())
    assert_vectors_equal(ge.WordVectors.load(path), VECTORS.words, VECTORS.matrix)


def test_missing_words_are_rejected_but_numeric_ids_load(directory):
    VECTORS.save(directory / "v.tsv")
    np.savetxt(directory / "bare.txt", VECTORS.matrix)
    for name in "v.tsv", "bare.txt":
        with pytest.raises(ValueError, match="no words"):
            ge.WordVectors.load(directory / name)
    assert load_content(directory, "7 0.5 1\n9 2 3\n").words == ["7", "9"]
    assert load_content(directory, "7.5 0.5 1\n", format="glove").words == ["7.5"]


def test_stanford_header_may_omit_unk_row(directory):
    content = "2 2\na 1 2\nb 1 2\n<unk> 1 2\n"
    for limit in None, 2, 3, 9:
        assert load_content(directory, content, limit=limit).words == ["a", "b", "<unk>"][:limit]
    with pytest.raises(ValueError, match="3 rows, but the header declares 2"):
        load_content(directory, content.replace("<unk>", "c"))


def test_unsupported_formats_are_identified_and_never_unpickled(directory):
    tar_file = io.BytesIO()
    with tarfile.open(fileobj=tar_file, mode="w:gz") as archive:
        archive.addfile(tarfile.TarInfo("v.txt"))
    npy_file = io.BytesIO()
    np.save(npy_file, VECTORS.matrix)
    for name, content, message in [
        ("v.kv", pickle.dumps({"a": 1}), "pickle.*save_word2vec_format"),
        ("v.model.gz", gzip.compress(pickle.dumps({}, 2)), "pickle"),
        ("v.tar.gz", tar_file.getvalue(), "tar archive.*Extract"),
        ("v.npy", npy_file.getvalue(), "numpy array"),
        ("v.bin", np.random.default_rng(0).normal(size=900).tobytes(), "Stanford.*-binary 2"),
    ]:
        with pytest.raises(ValueError, match=message):
            load_content(directory, content, name)


@pytest.mark.parametrize(
    ("name", "content"),
    [("v.txt", b"a 1 2\n\xe5\x86 1 2\n"), ("v.bin", b"2 1\na \0\0\0\0\xe5\x86 \0\0\0\0")],
)
def test_errors_replace_loads_truncated_utf8_word(directory, name, content):
    with pytest.raises(ValueError, match="2: .*errors='replace'"):
        load_content(directory, content, name)
    assert load_content(directory, content, name, errors="replace").words == ["a", "\ufffd"]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("word\t0\t1\nice\t0.1\t0.2\nsnow\t0.3\t0.4\n", "line 1.*column names"),
        ("\t0\t1\nice\t0.1\t0.2\nsnow\t0.3\t0.4\n", "line 1.*column names"),
        ("token 1 2 3\nice 0.1 0.2 0.3\n", "line 1.*column names"),
        ("ice 0.1 0.2\nsnow 0.3 0.4 0.5\nhail 0.1 0.2\n", "line 2.*expected 2 values, got 3"),
        ("2 2\nice 0.1 0.2\nsnow -1 0.4 0.5\n", "line 3.*expected 2 values, got 3"),
        ("ice 1 2\nsnow 3 4 5\nhail 1 2\n", "line 2.*expected 2 values, got 3"),
        ("的 6:0.5 7:0.2\n", "line 1.*sparse"),
        ("2 90000\n的 6:0.5 7:0.2 \n了 1:3\n", "line 2.*sparse"),
        ("the\t0:1e-3\t12:-4\n", "line 1.*sparse"),
    ],
)
def test_row_that_is_not_a_dense_vector_is_rejected(directory, content, message):
    with pytest.raises(ValueError, match=rf"v\.txt, {message}"):
        load_content(directory, content)


def encode_binary(row_count, *rows):
    """Return a binary word2vec file that declares ``row_count`` rows, from (word, x, y) rows."""
    lines = [word + b" " + np.float32(vector).tobytes() + b"\n" for word, *vector in rows]
    return b"".join([b"%d 2\n" % row_count, *lines])


@pytest.mark.parametrize(
    ("name", "content", "skipped_count", "cause"),
    [
        ("v.txt", "a 1 2\n 0.5 0.5\nb 3 4\n", 1, "line 2: .*blank"),
        ("v.txt", "3 2\na 1 2\n  0.5 0.5\nb 3 4\n", 1, "line 3: .*blank"),
        ("v.txt", "2 2\na 1 2\n 0.5 0.5\nb 3 4\n", 1, "line 3: .*blank"),
        ("v.txt", "2 2\na 1 2\nb 3 4\nc 5 6\n", 1, "line 4: 3 rows.*declares 2"),
        ("v.txt", b"a 1 2\nc nan 1\nd 1\n\xe9 1 2\nb 3 4\n", 3, "line 2: .*finite"),
        ("v.bin", encode_binary(2, (b"a", 1, 2), (b"b", 3, 4), (b"c", 5, 6)), 1, "row 3"),
        ("v.bin", encode_binary(3, (b"a", 1, 2), (b"c", np.nan, 0), (b"b", 3, 4)), 1, "row 2"),
        ("v.bin", encode_binary(2, (b"a", 1, 2), (b"b", 3, 4)) + b"junk", 1, "row 3"),
    ],
    ids=range(8),
)
def test_bad_rows_are_skipped_on_request_and_counted(
    directory, name, content, skipped_count, cause
):
    with pytest.raises(ValueError, match=f"{cause}.*skip_bad_rows=True"):
        load_content(directory, content, name)
    with pytest.warns(UserWarning, match=f"skipped {skipped_count} row.*{cause}"):
        assert_vectors_equal(
            load_content(directory, content, name, skip_bad_rows=True), "ab", [[1, 2], [3, 4]]
        )


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("v.txt", "9 2\na 1 2\nb 3\n", "truncated"),
        ("v.bin", encode_binary(2, (b"a", 1, 2), (b"b", 3, 4))[:-4], "truncated"),
        ("v.txt", "a nan 2\n", "No valid row"),
    ],
    ids=range(3),
)
def test_skip_bad_rows_does_not_hide_truncation(directory, name, content, message):
    with pytest.raises(ValueError, match=message):
        load_content(directory, content, name, skip_bad_rows=True)
