"""``glove-edu train`` never overwrites an input, and overwrites other files only with --force."""

import os
from pathlib import Path

import pytest

import glove_edu as ge
from glove_edu.cli import main
from tests.cli.support import run_rejected_command


@pytest.mark.parametrize("output", ["books/a.txt", "books/old/../a.txt"])
@pytest.mark.parametrize("force", ["", "--force"])
def test_input_is_never_overwritten(output, force, capsys):
    assert "is an input" in run_rejected_command(f"train books -o {output} {force}", capsys)


def test_words_file_is_never_overwritten(capsys):
    Path("words.txt").write_text("固体水\n", "utf-8")
    command = "train text.txt --words words.txt -o words.txt --force"
    assert "words.txt is an input" in run_rejected_command(command, capsys)


@pytest.mark.skipif(os.name == "nt", reason="symbolic links need privileges on Windows")
def test_inputs_are_detected_through_symbolic_links(capsys):
    Path("link.txt").symlink_to("books/a.txt")
    Path("external").mkdir()
    Path("external/b.txt").write_text("Ice is solid water.\n")
    Path("books/external").symlink_to("../external")
    Path("books/dangling.txt").symlink_to("../new.txt")
    for output in "link.txt", "external/b.txt":
        assert "is an input" in run_rejected_command(f"train books -o {output} --force", capsys)
    for output in "external/v.txt", "new.txt":
        assert "by the next run" in run_rejected_command(f"train books -o {output}", capsys)


def test_projector_metadata_file_is_validated(capsys):
    Path("v.metadata.tsv").write_text("text\nIce is solid water.\n")
    assert "--force" in run_rejected_command("train books -o v.tsv", capsys)
    command = "train v.metadata.tsv --column text -o v.tsv --force"
    assert "is an input" in run_rejected_command(command, capsys)


def test_existing_file_is_overwritten_only_with_force(capsys):
    Path("v.txt").write_text("my notes")
    assert "--force" in run_rejected_command("train books -o v.txt", capsys)
    assert main(["train", "books", "-o", "v.txt", "--force"]) == 0
    assert "ice" in ge.WordVectors.load("v.txt")


@pytest.mark.parametrize(
    "output", ["books/v.txt", "books/old/v.txt.gz", "books/v", "books/v.tsv --column text"]
)
def test_output_that_would_become_an_input_is_rejected(output, capsys):
    assert "by the next run" in run_rejected_command(f"train books -o {output}", capsys)


def test_output_with_an_ignored_suffix_may_be_in_the_corpus_directory():
    assert main(["train", "books", "-o", "books/v.vec"]) == 0
    assert ge.Corpus.from_file("books").skipped == ["v.vec"]
