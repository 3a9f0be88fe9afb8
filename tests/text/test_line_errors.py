"""Errors have paths and arguments as separate parts, for the command line and the upload widget."""

import pytest

import glove_edu as ge
from glove_edu.support.errors import Argument, ParameterError
from glove_edu.text.evaluation_sets import read_similarity_ratings
from tests.text.support import read_corpus, write_file

INVALID_FILES = {
    "no text": ("a.txt", "", None),
    "overlong word": ("a.txt", "x" * 1_000_001, None),
    "markup": ("a.txt", "<p>Ice is cold</p>", None),
    "boilerplate": ("a.txt", "*** END OF THE PROJECT GUTENBERG ***\n" + "a b\n" * 13_000, None),
    "no column": ("a.csv", "id,text\n1,a b\n", None),
    "empty table": ("a.csv", "", "text"),
    "unknown column": ("a.csv", "id,text\n1,a b\n", "body"),
    "duplicate column": ("a.csv", "text,text\na,b\n", "text"),
    "invalid index": ("a.csv", "1,a b\n", 2),
    "extra cell": ("a.csv", "id,text\n1,a,b\n", "text"),
    "unclosed quote": ("a.csv", 'id,text\n1,"a b\n', "text"),
    "invalid json": ("a.jsonl", '{"text": "a', "text"),
    "missing field": ("a.jsonl", '{"id": 1}', "text"),
    "nested field": ("a.jsonl", '{"text": []}', "text"),
}


def assert_paths_are_parts(error, *paths):
    for path in paths:
        assert path in error.args
        assert not any(str(path) in part for part in error.args if isinstance(part, str))


@pytest.mark.parametrize(("name", "content", "column"), INVALID_FILES.values(), ids=INVALID_FILES)
def test_file_path_is_a_message_part(tmp_path, name, content, column):
    with pytest.raises(ParameterError) as error:
        read_corpus(tmp_path, content, name, column=column)
    assert_paths_are_parts(error.value, tmp_path / name)


def test_directory_and_skipped_file_are_message_parts(tmp_path):
    skipped_path = write_file(tmp_path, "cover.png", "")
    with pytest.raises(ParameterError, match="contains no .txt file") as error:
        ge.Corpus.from_file(tmp_path)
    assert_paths_are_parts(error.value, tmp_path, skipped_path)


@pytest.mark.parametrize(
    ("content", "options", "expected"),
    [
        ("red\nfish\n", {}, Argument("document", "file")),
        ("red fish", {"min_count": 5}, Argument("min_count", 1)),
        ("red fish", {"max_words": 1}, Argument("max_words", 1)),
        ("id\ttext\n1\ta b\n", {}, Argument("column", "text")),
        ("1\ta b\n", {"column": "text"}, Argument("column", 1)),
        ("น้ำแข็งเป็นของแข็ง น้ำเป็นของเหลว", {}, Argument("tokenizer", str.split)),
    ],
)
def test_corpus_argument_is_a_message_part(tmp_path, content, options, expected):
    with pytest.raises(ParameterError) as error:
        read_corpus(tmp_path, content, **options)
    assert expected in error.value.args


def test_ratings_columns_argument_is_a_message_part(tmp_path):
    with pytest.raises(ParameterError) as error:
        read_similarity_ratings(write_file(tmp_path, "r.txt", "ice\tsnow\t12\t5\n"))
    assert Argument("columns", ["a", "b", "score"]) in error.value.args
    assert Argument("columns", [0, 1, 2]) in error.value.args
