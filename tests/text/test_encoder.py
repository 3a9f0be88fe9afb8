"""The memoizing encoder and its pretoken cache agree with the plain tokenizer."""

from collections import Counter

import numpy as np
import pytest
import regex
from hypothesis import given
from hypothesis import strategies as st

import glove_edu as ge
from glove_edu.text import encoder, pretoken_cache


@given(st.lists(st.text(st.characters(exclude_categories=["Cs", "Lo"]), max_size=30), max_size=8))
def test_encoder_agrees_with_tokenize(texts):
    texts = [regex.sub(r"\p{Han}", "", text) for text in [*texts, "a b"]]  # see test_chinese.py
    expected = [words for text in texts if (words := ge.tokenize(text))]
    corpus = ge.Corpus.from_texts(texts)
    assert list(corpus.documents()) == expected
    ranked = Counter(word for words in expected for word in words).most_common()
    assert list(zip(corpus.vocabulary.words, corpus.vocabulary.counts, strict=True)) == ranked


@pytest.mark.parametrize("slot_bits", [1, 18])
def test_pretoken_cache_collisions_do_not_change_the_ids(slot_bits, monkeypatch):
    monkeypatch.setattr(pretoken_cache, "_SLOT_BITS", slot_bits)
    pretokens = [
        "a" * length + suffix for length in range(20) for suffix in ("", "b", "é", "—c", "'")
    ]
    lines = [" ".join(row) for row in np.random.default_rng(0).choice(pretokens, (200, 9))]
    cached_encoder = encoder.Encoder()
    for line in lines:
        cached_encoder.add_lines(line + "\n")
    np.testing.assert_equal(
        tuple(cached_encoder.finish_encoding()),
        tuple(encoder.encode_texts(map(ge.tokenize, lines))),
    )
