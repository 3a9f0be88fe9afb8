"""The vocabulary limits, samples and concordance lines of a Corpus."""

import pickle
from unittest.mock import patch

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import glove_edu as ge
from glove_edu.text import encoder
from tests.text.support import read_corpus


@pytest.mark.parametrize(
    ("text", "options", "message"),
    [
        ("", {}, "0 tokens"),
        ("red\nfish\nblue\n", {}, "3 tokens.*document='file'"),
        ("red fish", {"min_count": 5}, "2 tokens.*min_count=1"),
        ("red fish", {"min_count": 0}, "min_count"),
        ("red fish", {"document": "page"}, "paragraph"),
    ],
)
def test_insufficient_text_error_recommends_an_argument(tmp_path, text, options, message):
    with pytest.raises(ValueError, match=message):
        read_corpus(tmp_path, text, **options)


def test_max_words_keeps_the_most_frequent_words(tmp_path):
    text = "c a b a d b a"
    unlimited = ge.Corpus.from_texts([text])
    for corpus in (
        ge.Corpus.from_texts([text], max_words=2),
        read_corpus(tmp_path, text, max_words=2),
        unlimited.sample(99, max_words=2),
    ):
        assert list(corpus.documents()) == [list("ababa")]
        assert corpus.passage(0) == text
    assert ge.Corpus.from_texts([text], min_count=3, max_words=2).vocabulary.words == ["a"]
    with pytest.raises(ValueError, match="max_words must"):
        read_corpus(tmp_path, text, max_words=0)
    with pytest.raises(ValueError, match="max_words=1 keeps 1 of the 3"):
        ge.Corpus.from_texts(["a b", "a c"], max_words=1)


@pytest.mark.slow
@given(st.lists(st.text("abcdef", max_size=7), max_size=6), st.integers(1, 6), st.integers(1, 9))
def test_oov_tokens_are_recoverable(texts, max_words, block_size):
    texts = [list(text) for text in [*texts, "z" * 50]]
    words, ids, offsets = encoder.encode_texts(texts)
    with (
        patch("glove_edu.text.corpus.ID_BLOCK_SIZE", block_size),
        patch.object(encoder, "ID_BLOCK_SIZE", block_size),
    ):
        corpus = ge.Corpus(words, ids, offsets, max_words=max_words)
        assert list(corpus.sample(999, max_words=99).documents()) == list(filter(None, texts))
    assert [words[i] for i in ids] == sum(texts, [])  # the caller's array is unmodified
    expected = [
        " ".join([*text[:position], f"[{word}]", *text[position + 1 :]])
        for text in texts
        for position, word in enumerate(text)
        if word in corpus.vocabulary
    ]
    assert [corpus.passage(position, 99, [position]) for position in range(len(corpus))] == expected


def test_passage_includes_oov_tokens():
    corpus = ge.Corpus.from_texts(["x a rare b a", "only b a odd"], min_count=2)
    assert corpus.passage(1, width=1, marked=[1]) == "... rare [b] a"
    assert list(map(corpus.passage, corpus.positions("b"))) == ["x a rare b a", "only b a odd"]


def test_corpus_stores_one_copy_of_its_ids():
    corpus = ge.Corpus.from_texts(["a b " * 50_000 + "rare"])
    assert corpus.ids.dtype == np.int32
    assert len(pickle.dumps(corpus)) < 1.1 * corpus.ids.nbytes


def test_sample_consists_of_whole_documents(webster):
    sample = webster.sample(20_000, min_count=1)
    assert 20_000 <= len(sample) < 21_000
    lengths = np.diff(webster.all_offsets)
    assert set(np.diff(sample.offsets)) <= set(lengths)


@pytest.mark.parametrize("document_count", [1, 3])
def test_sample_splits_long_documents_into_contiguous_chunks(document_count):
    corpus = ge.Corpus.from_texts([list(map(str, range(50_000)))] * document_count, min_count=1)
    for n_tokens in 200, 1000, 20_000:
        sample = corpus.sample(n_tokens, min_count=1)
        assert n_tokens <= len(sample) <= 1.1 * n_tokens
        assert all(set(np.diff(np.array(words, int))) == {1} for words in sample.documents())
    assert corpus.sample(10**6, min_count=1).n_documents == document_count


@pytest.mark.parametrize("limits", [{"min_count": 3}, {"max_words": 50}, {"min_count": 1}], ids=str)
def test_sample_inherits_min_count_and_max_words(small_corpus, limits):
    corpus = ge.Corpus.from_texts(small_corpus.documents(), **limits)
    for source in corpus, corpus.with_phrases(), corpus.sample(30_000):
        sample = source.sample(10_000)
        assert {name: getattr(sample, name) for name in limits} == limits
        assert sample.vocabulary.words == source.sample(10_000, **limits).vocabulary.words


def test_small_sample_of_a_default_corpus_keeps_every_word(small_corpus):
    assert small_corpus.min_count == 5
    assert small_corpus.sample(200).min_count == small_corpus.resample(0).sample(200).min_count == 1
