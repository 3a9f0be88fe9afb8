from collections import Counter

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import glove_edu as ge
from glove_edu.counts import windows


def count_naively(documents, window, weighting="harmonic", symmetric=True):
    X = Counter()
    for words in documents:
        for position, word in enumerate(words):
            for distance, context in enumerate(words[position + 1 : position + 1 + window], 1):
                weight = 1 / distance if weighting == "harmonic" else 1
                X[word, context] += weight
                if symmetric:
                    X[context, word] += weight
    return X


def assert_counts_equal(counts, expected):
    X = counts.matrix.tocoo()
    words = counts.vocabulary.words
    pairs = [(words[i], words[j]) for i, j in zip(X.row.tolist(), X.col.tolist(), strict=True)]
    assert len(pairs) == len(expected)
    np.testing.assert_allclose(X.data, [expected[pair] for pair in pairs], rtol=1e-6)


@given(
    st.lists(st.lists(st.sampled_from("abcdefg"), max_size=25), max_size=6),
    st.integers(1, 30),
    st.sampled_from(["harmonic", "uniform"]),
    st.booleans(),
)
def test_counts_match_naive_implementation(documents, window, weighting, symmetric):
    documents = [*documents, ["a", "b"]]
    corpus = ge.Corpus.from_texts(documents)
    counts = ge.count_cooccurrences(corpus, window, weighting=weighting, symmetric=symmetric)
    assert_counts_equal(counts, count_naively(documents, window, weighting, symmetric))


def test_counts_match_naive_implementation_on_natural_text(small_corpus, small_counts):
    assert_counts_equal(small_counts, count_naively(small_corpus.documents(), 10))


@pytest.mark.parametrize("block_size", [16, 400, 1 << 18])
def test_counts_do_not_depend_on_word_order_or_block_size(block_size, monkeypatch):
    monkeypatch.setattr(windows, "BLOCK_SIZE", block_size)
    ids = np.random.default_rng(0).choice(6, 2000, p=[0.01, 0, 0.5, 0.01, 0.47, 0.01])
    padded_ids = windows.pad_documents(ids, np.array([0, 700, 2000]), gap=2, padding_id=6)
    X = windows.compute_cooccurrence_matrix(
        padded_ids, np.bincount(ids), np.array([0.5, 1, 0, 1, 0.5])
    )
    expected = count_naively([ids[:700].tolist(), ids[700:].tolist()], 2)
    assert dict(X.todok().items()) == expected


@pytest.mark.slow
def test_large_vocabulary_stays_sparse():
    words = [f"w{i}" for i in range(100_000)]
    counts = ge.count_cooccurrences(ge.Corpus.from_texts([words], min_count=1), 2)
    assert_counts_equal(counts, count_naively([words], 2))
    assert ge.GloVe(4, epochs=1).fit(counts).W_.shape == (100_000, 4)


def test_counts_follow_stanford_conventions():
    """Rare words are removed before windowing, and a self-pair is counted in both directions."""
    corpus = ge.Corpus.from_texts(["b a zz a", "B b B é é"], min_count=2, tokenizer=str.split)
    triangle = {"éé": 2, "éB": 1.5, "éb": 0.5, "BB": 1, "Bb": 2, "aa": 2, "ab": 1.5}
    expected = {pair: count for (a, b), count in triangle.items() for pair in [(a, b), (b, a)]}
    assert_counts_equal(ge.count_cooccurrences(corpus, 2), expected)


def test_counts_do_not_depend_on_thread_count(small_corpus):
    serial = ge.count_cooccurrences(small_corpus, n_threads=1).matrix
    threaded = ge.count_cooccurrences(small_corpus, n_threads=3).matrix
    assert (serial != threaded).nnz == 0
