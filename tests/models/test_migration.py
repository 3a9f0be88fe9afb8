"""Files that earlier versions wrote, and their outputs for them. They are never regenerated."""

import json
import zlib

import numpy as np
import pytest

import glove_edu as ge
from glove_edu.models.glove.initialization import matches_fingerprint
from tests.environment import STORED_DIRECTORY

DIRECTORY = STORED_DIRECTORY / "tokenization-0.2.0"
EXPECTED = json.loads((DIRECTORY / "expected.json").read_text("utf-8"))


def load_stored(name):
    return getattr(ge, name.partition("-")[0]).load(DIRECTORY / f"{name}.npz")


def list_names_with(field):
    return [name for name, expected in EXPECTED.items() if field in expected]


@pytest.mark.parametrize("name", EXPECTED)
def test_stored_words_keep_their_vectors(name):
    vectors = ge.WordVectors.load(DIRECTORY / f"{name}.npz")
    assert vectors.words == EXPECTED[name]["words"]
    row_sums = [vectors[word].sum() for word in vectors.words]
    np.testing.assert_allclose(row_sums, EXPECTED[name]["row_sums"], atol=1e-5)


@pytest.mark.parametrize("name", list_names_with("settings"))
def test_stored_model_has_its_settings_and_arrays(name):
    model = load_stored(name)
    expected = EXPECTED[name]
    assert json.loads(json.dumps(model.get_params())) == expected["settings"]
    assert model.loss_history_[-2:] == expected["loss_history"]
    for attribute, total in expected["array_sums"].items():
        assert np.abs(getattr(model, attribute)).sum(dtype=float) == pytest.approx(total)


@pytest.mark.parametrize("name", list_names_with("probabilities"))
def test_stored_classifier_keeps_its_predictions_after_a_round_trip(name, tmp_path):
    model = load_stored(name)
    model.save(tmp_path / "model.npz")
    for classifier in model, ge.FastTextClassifier.load(tmp_path / "model.npz"):
        probabilities = classifier.predict_proba(EXPECTED[name]["texts"])
        np.testing.assert_allclose(probabilities, EXPECTED[name]["probabilities"], atol=1e-5)


@pytest.mark.parametrize("name", list_names_with("sentence_vectors"))
def test_stored_vectors_keep_their_sentence_vectors(name):
    stored = load_stored(name)
    embedded = getattr(stored, "vectors_", stored).sentence_vectors(EXPECTED[name]["texts"])
    np.testing.assert_allclose(embedded, EXPECTED[name]["sentence_vectors"], atol=1e-5)


def test_stored_subwords_keep_their_out_of_vocabulary_vector():
    vectors = load_stored("FastText").vectors_
    np.testing.assert_allclose(vectors["skater"], EXPECTED["FastText"]["unseen"]["skater"], 1e-5)


def test_stored_phrases_are_joined():
    vectors = load_stored("WordVectors-phrases")
    np.testing.assert_array_equal(vectors.sentence_vectors(["Mr. Frost"]), [vectors["mr_frost"]])


@pytest.mark.parametrize(
    ("query", "stored_word"),
    [("gdp", "ｇｄｐ"), ("istanbul", "i\u0307stanbul"), ("كتاب", "كتــاب")],
)
def test_normalized_query_finds_a_word_that_was_stored_unnormalized(query, stored_word):
    vectors = load_stored("GloVe").vectors_
    np.testing.assert_array_equal(vectors[query], vectors.matrix[vectors.words.index(stored_word)])


def test_refitting_a_stored_classifier_uses_the_current_tokenizer():
    model = load_stored("FastTextClassifier").fit(["ＧＤＰ", "ice"], ["economy", "weather"])
    assert model.explain("ＧＤＰ") == model.explain("gdp") != []


def read_resumed_losses(version, name):
    """Return the loss history after ``version`` itself resumed its stored model ``name``."""
    path = STORED_DIRECTORY / f"glove-{version}" / "resumed_losses.json"
    return json.loads(path.read_text("utf-8"))[name]


@pytest.mark.parametrize("name", ["zeros", "paper", "adagrad", "adapted"])
def test_glove_of_version_0_1_resumes_with_that_versions_loss(stored_counts, name, tmp_path):
    expected = read_resumed_losses("0.1.0", name)  # after 6 more epochs
    path = STORED_DIRECTORY / "glove-0.1.0" / f"{name}.npz"
    saved_loss = ge.GloVe.load(path).loss_history_[-1]
    for _ in range(2):  # the second half resumes from a file that this version saved
        model = ge.GloVe.load(path).set_params(epochs=3)
        path = tmp_path / "resumed.npz"
        model.fit(stored_counts, init=model).save(path)
    assert len(model.loss_history_) == len(expected)
    assert max(model.loss_history_[-6:]) < 1.001 * saved_loss
    assert model.loss_history_[-1] == pytest.approx(expected[-1], rel=0.01)


def test_refitting_glove_of_version_0_1_uses_the_current_default_ridge(stored_counts):
    refitted = ge.GloVe.load(STORED_DIRECTORY / "glove-0.1.0" / "zeros.npz").fit(stored_counts)
    np.testing.assert_array_equal(refitted.W_, ge.GloVe.with_zeros(5).fit(stored_counts).W_)


@pytest.mark.parametrize("name", ["zeros", "few_words"])
def test_glove_of_version_0_2_resumes_with_that_versions_loss(stored_counts, name):
    model = ge.GloVe.load(STORED_DIRECTORY / "glove-0.2.0" / f"{name}.npz")
    size = len(model.vocabulary_)  # it was trained on a leading submatrix
    model.fit(ge.Cooccurrences(stored_counts.matrix[:size, :size], model.vocabulary_), init=model)
    assert model.loss_history_ == pytest.approx(read_resumed_losses("0.2.0", name), rel=1e-3)


@pytest.mark.parametrize("index_dtype", [np.int32, np.int64])
@pytest.mark.parametrize("string_type", [str, np.str_])
def test_fingerprint_of_any_earlier_representation_matches(string_type, index_dtype):
    counts = ge.Cooccurrences([[0, 2], [2, 1]], list(map(string_type, "ab")))
    X = counts.matrix
    indices = np.concatenate([X.indptr, X.indices]).astype(index_dtype)
    content = ascii(counts.vocabulary.words).encode() + indices.tobytes() + X.data.tobytes()
    assert matches_fingerprint(counts, zlib.crc32(content))
    assert not matches_fingerprint(counts, zlib.crc32(content) ^ 1)
