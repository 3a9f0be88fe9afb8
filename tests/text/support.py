"""Sample texts and helpers that the tests of glove_edu.text share."""

import json

import numpy as np

import glove_edu as ge

SAMPLE_TEXT = "The café sells ice.\nDon't touch the steam\n"
SAMPLE_DOCUMENTS = [["the", "café", "sells", "ice"], ["don't", "touch", "the", "steam"]]
SAMPLE_RECORDS = [
    {"id": index, "text": line} for index, line in enumerate(SAMPLE_TEXT.splitlines())
]
SAMPLE_JSON_LINES = "".join(json.dumps(record) + "\n" for record in SAMPLE_RECORDS)


def write_file(directory, name, content):
    """Write ``content``, bytes or a string, without newline translation, and return the path."""
    path = directory / name
    path.write_bytes(content.encode() if isinstance(content, str) else content)
    return path


def read_corpus(directory, content, name="text.txt", **options):
    """Write ``content`` to a file, and read it with `Corpus.from_file`."""
    return ge.Corpus.from_file(write_file(directory, name, content), **options)


def read_examples(directory, content, name="a.csv", **options):
    """Write ``content`` to a file, and read it with `read_labelled`."""
    return ge.read_labelled(write_file(directory, name, content), **options)


def create_one_hot_vectors(words):
    """Return one-hot vectors for ``words``, a list or a space-separated string."""
    words = words.split() if isinstance(words, str) else words
    return ge.WordVectors(words, np.eye(len(words)))
