"""Error messages recommend command-line flags instead of keyword arguments."""

from pathlib import Path

import pytest

import glove_edu as ge
from glove_edu.cli import main
from glove_edu.cli.flags import format_as_flag
from glove_edu.support.errors import Argument


@pytest.mark.parametrize(
    ("part", "expected"),
    [
        (Argument("tokenizer", str.split), "--pretokenized"),
        (Argument("max_words", 3), "--max-words 3"),
        (Argument("document", "file"), "--document file"),
        (Argument("errors", "replace"), "--errors replace"),
        (Argument("member", "a.txt"), "--member a.txt"),
        (Argument("learning_rate", 0.5), "learning_rate=0.5"),
        ("the word limit=3", "the word limit=3"),
        (Path("limit=3.txt"), "limit=3.txt"),
    ],
)
def test_only_arguments_that_have_a_flag_are_translated(part, expected):
    assert format_as_flag(part) == expected


@pytest.mark.parametrize(
    ("command", "content", "expected_advice", "flags"),
    [
        ("train t.txt -o v.txt", b"id\ttext\n1\ta b\n", "--column text", "--column text"),
        ("train t.txt -o v.txt", b"1\ta b\n2\tc d\n", "--column-index 1", "--column-index 1"),
        ("train t.txt -o v.txt", b"caf\xe9 noir", "--encoding cp1252", "--encoding cp1252"),
        ("similar t.txt a", b"a 1 2\n 1 2\nb 1 2\n", "--skip-bad-rows", "--skip-bad-rows"),
        ("similar t.txt a", b"9 2\na 1 2\nb 1 2\n", "--limit 2", "--limit 2"),
        ("similar t.txt a", b"a 0 1\nb 0.5 2\n", "--format glove", "--format glove"),
        (
            "evaluate ab.vec --similarity t.txt",
            b"x,y,n,z\na,b,9,1\n",
            "--columns a b score",
            "--columns x y z",
        ),
        (
            "evaluate ab.vec --similarity t.txt",
            b"a,b,9,1\n",
            "--column-indices 0 1 2",
            "--column-indices 0 1 3",
        ),
    ],
    ids=range(8),
)
def test_recommended_flags_fix_the_error(command, content, expected_advice, flags, capsys):
    Path("ab.vec").write_text("a 1 2\nb 3 4\n")
    Path("t.txt").write_bytes(content)
    assert main(command.split()) == 1
    message = capsys.readouterr().err
    assert expected_advice in message
    assert "=" not in message
    assert main(f"{command} {flags}".split()) == 0


@pytest.mark.parametrize(
    ("option", "line"), [("--similarity", "café;tea;7,5"), ("--analogies", "café tea tea café")]
)
def test_undecodable_test_set_recommends_test_encoding(option, line, capsys):
    ge.WordVectors(["café", "tea"], [[1, 0], [1, 1]]).save("v.txt")
    Path("t.csv").write_text(line, "cp1252")
    assert main(["evaluate", "v.txt", option, "t.csv"]) == 1
    assert "--test-encoding" in capsys.readouterr().err
    assert main(["evaluate", "v.txt", option, "t.csv", "--test-encoding", "cp1252"]) == 0
    assert "100% (1 of 1)" in capsys.readouterr().out
