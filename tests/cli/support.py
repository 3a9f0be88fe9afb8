"""Helpers for the command-line tests."""

from pathlib import Path

from glove_edu.cli import main


def read_directory_tree():
    """Return every path in the working directory, with its content if it is a file."""
    return {path: path.is_file() and path.read_bytes() for path in Path().rglob("*")}


def run_rejected_command(command, capsys):
    """Return the stderr of ``command``, which must fail with no other output or file change."""
    tree_before = read_directory_tree()
    assert main(command.split()) == 1
    captured = capsys.readouterr()
    assert read_directory_tree() == tree_before
    assert not captured.out
    return captured.err
