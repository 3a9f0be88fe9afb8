"""Phrase detection by `Corpus.with_phrases`."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

import glove_edu as ge


@pytest.fixture(scope="module")
def unfiltered_corpus(webster):
    return webster.sample(60_000, min_count=1)


@pytest.mark.slow
@pytest.mark.parametrize("threshold, min_count", [(0.5, 10), (0.2, 3), (-1, 1)])
def test_phrases_match_gensim(gensim, unfiltered_corpus, threshold, min_count):
    documents = list(unfiltered_corpus.documents())
    phrases = gensim.Phrases(documents, min_count, threshold, scoring="npmi")
    expected = [phrases[document] for document in documents]
    actual = list(unfiltered_corpus.with_phrases(threshold, min_count).documents())
    assert actual == expected
    assert any("_" in token for document in actual for token in document)


@given(st.lists(st.lists(st.sampled_from("abc"), max_size=9), max_size=8), st.floats(-1, 1))
def test_phrases_preserve_tokens_and_document_boundaries(documents, threshold):
    documents = [["x", "y", "z", "w", "v"], *filter(None, documents)]
    joined = ge.Corpus.from_texts(documents).with_phrases(threshold, 1).with_phrases(threshold, 1)
    assert ["_".join(tokens).split("_") for tokens in joined.documents()] == documents


def test_phrases_do_not_span_a_word_below_min_count():
    texts = [f"new rare{index} york again" for index in range(20)] + ["big ben chimes"] * 20
    joined = ge.Corpus.from_texts(texts, min_count=5).with_phrases()
    assert set(joined.vocabulary) == {"new", "york_again", "big_ben", "chimes"}
    assert joined.passage(0) == "new rare0 york_again"
