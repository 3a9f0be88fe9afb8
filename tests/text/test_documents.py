"""Splitting files into lines, paragraphs or whole files."""

import re
import textwrap
from itertools import islice
from unittest.mock import patch

import pytest
from hypothesis import given
from hypothesis import strategies as st

import glove_edu as ge
from glove_edu.text import plain_text
from tests.text.support import read_corpus


def test_document_unit_is_line_paragraph_or_file(tmp_path):
    text = "a b\nc d\n\ne f\n"
    assert ge.count_cooccurrences(read_corpus(tmp_path, text))["b", "c"] == 0
    for document, document_count in ("line", 3), ("paragraph", 2), ("file", 1):
        corpus = read_corpus(tmp_path, text, document=document)
        assert corpus.n_documents == document_count
        assert f"one per {document}" in repr(corpus)


def test_hard_wrapped_prose_defaults_to_paragraphs(tmp_path, small_corpus):
    sentences = [
        " ".join(words).capitalize() + "." for words in islice(small_corpus.documents(), 300)
    ]
    paragraphs = [" ".join(sentences[start : start + 6]) for start in range(0, 300, 6)]
    wrapped = read_corpus(tmp_path, "\n\n".join(textwrap.fill(p, 72) for p in paragraphs))
    assert wrapped.document == "paragraph"
    unwrapped = read_corpus(tmp_path, "\n".join(paragraphs))
    assert list(wrapped.documents()) == list(unwrapped.documents())
    assert read_corpus(tmp_path, "\n".join(sentences)).document == "line"
    unpunctuated = "some words of equal length on each and every line here\n" * 50
    assert read_corpus(tmp_path, unpunctuated).document == "line"


@pytest.mark.parametrize("document", ["line", "paragraph", "file"])
@pytest.mark.parametrize("tokenizer", [ge.tokenize, str.split])
@given(
    text=st.text("aZ9  \n\n\n'’.|_éΣİ\u0301\xa0\xad\x1c\x85", max_size=60),
    block_length=st.integers(1, 20),
)
def test_block_length_does_not_change_the_documents(
    tmp_path_factory, document, tokenizer, text, block_length
):
    text = "a b " + text
    separator = {"line": r"\n", "paragraph": r"\n\s*\n", "file": "never"}[document]
    expected = [words for part in re.split(separator, text) if (words := tokenizer(part))]
    with patch.multiple(plain_text, SAMPLE_LENGTH=block_length, _BLOCK_LENGTH=block_length):
        corpus = read_corpus(
            tmp_path_factory.getbasetemp(), text, document=document, tokenizer=tokenizer
        )
    assert list(corpus.documents()) == expected
