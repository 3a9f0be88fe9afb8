"""Inference-time tokenization reproduces the phrases and subwords of training."""

import numpy as np
import pytest
from scipy.stats import ortho_group

import glove_edu as ge
from tests.text.support import create_one_hot_vectors


@pytest.fixture(scope="module")
def subword_model():
    texts = ["a handsome man spoke kindly", "an unkind man spoke handsomely and unwisely"] * 5
    return ge.FastText(4, epochs=2).fit(ge.Corpus.from_texts(texts))


@pytest.mark.parametrize(
    ("words", "text", "expected"),
    [
        (["mr", "knightley", "mr_knightley"], "Mr. Knightley", ["mr_knightley"]),
        (["mr", "knightley", "mr_knightley"], ["Mr", "Knightley"], ["mr_knightley"]),
        (["mr", "knightley", "mr_knightley"], "Mr. George Knightley", ["mr", "knightley"]),
        (["new", "york", "city", "new_york_city"], "New York City", ["new_york_city"]),
        (["New_York", "new", "york"], "new york, new", ["New_York", "new"]),
        (["new york", "new", "york"], "New\nYork", ["new york"]),
        (["a", "c", "a_b", "b_c"], "a b c", ["a_b", "c"]),
    ],
)
def test_embedder_joins_the_phrases_of_the_vectors(words, text, expected):
    vectors = create_one_hot_vectors(words)
    expected_mean = np.mean([vectors[word] for word in expected], axis=0)
    np.testing.assert_allclose(ge.TextEmbedder(vectors).transform([text]), [expected_mean])


@pytest.mark.slow
def test_embedder_reproduces_with_phrases_on_real_text(small_corpus):
    phrase_corpus = small_corpus.with_phrases(min_count=5)
    matrix = np.random.default_rng(0).normal(size=(len(phrase_corpus.all_words), 3))
    vectors = ge.WordVectors(phrase_corpus.all_words, matrix)
    words, ids, offsets = phrase_corpus._reconstruct_unfiltered_text()
    documents = [[words[i] for i in part] for part in np.split(ids, offsets[1:-1])]
    texts = [" ".join(document).replace("_", " ") for document in documents]
    expected = [np.mean([vectors[word] for word in document], axis=0) for document in documents]
    assert sum("_" in word for word in words) > 20
    np.testing.assert_allclose(vectors.sentence_vectors(texts), expected, atol=1e-5)


def test_classifier_trained_on_phrases_joins_them_in_strings():
    model = ge.FastTextClassifier().fit([["new_york"], ["new", "shoes"], ["York"]], [0, 1, 2])
    assert model.predict(["New York!", "new", "york"]).tolist() == [0, 1, 2]
    assert list(dict(model.explain("New York"))) == ["new_york"]


def test_embedder_uses_subwords(subword_model):
    vectors = subword_model.vectors_
    embedded = ge.TextEmbedder(vectors).transform(["Unhandsomely", "man, unkindly: qqq", "qqq"])
    expected = [vectors["unhandsomely"], (vectors["man"] + vectors["unkindly"]) / 2, np.zeros(4)]
    np.testing.assert_allclose(embedded, expected, atol=1e-7)


@pytest.mark.parametrize("target_dim", [4, 6])
def test_alignment_rotates_the_subwords_too(subword_model, target_dim):
    vectors = subword_model.vectors_
    rotation = ortho_group.rvs(target_dim, random_state=0)[:4]
    aligned = vectors.aligned_to(ge.WordVectors(vectors.words, vectors.matrix @ rotation))
    expected = vectors["unhandsomely"] @ rotation
    np.testing.assert_allclose(aligned["unhandsomely"], expected, atol=1e-5)
    np.testing.assert_allclose(aligned.sentence_vectors(["unhandsomely"])[0], expected, atol=1e-5)
