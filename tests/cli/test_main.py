"""Argument parsing and error reporting, which all subcommands share."""

import os
import subprocess
import sys

import pytest

from glove_edu.cli import main
from tests.cli.support import run_rejected_command


@pytest.mark.parametrize(
    ("command", "expected_message"),
    [
        ("train absent.txt -o v.txt", "absent.txt: no such file"),
        ("train text.txt -o absent/v.txt", "create the directory"),
        ("train text.txt -o text.txt", "is an input"),
        ("train text.txt -o v.txt --window 0", "--window"),
        ("train text.txt -o v.txt --dim 1000000000", "1,000"),
        ("train text.txt -o v.txt --min-count 5", "--min-count 1"),
        ("similar text.txt ice", "not a vector file"),
        ("evaluate .", "is a directory"),
    ],
)
def test_invalid_input_prints_one_line(command, expected_message, capsys):
    message = run_rejected_command(command, capsys)
    assert expected_message in message
    assert message.count("\n") == 1


def test_unknown_option_is_rejected(capsys):
    with pytest.raises(SystemExit, match="2"):
        main(["similar", "v.txt", "ice", "--no-browser"])
    assert "unrecognized arguments: --no-browser" in capsys.readouterr().err


def test_help_does_not_import_numpy():
    command = [sys.executable, "-X", "importtime", "-m", "glove_edu", "--help"]
    process = subprocess.run(command, capture_output=True, text=True, check=True)
    assert "glove_edu.support.validation" in process.stderr
    assert "numpy" not in process.stderr


@pytest.mark.slow
def test_commands_work_in_an_ascii_locale():
    environment = os.environ | {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    for command in "train text.txt -o v.txt", "similar v.txt ice":
        output = subprocess.check_output(
            [sys.executable, "-m", "glove_edu", *command.split()], env=environment
        )
    assert b"steam" in output
