from functools import partial
from itertools import islice

import numpy as np
import pytest
from scipy.sparse import csr_array
from scipy.special import softmax
from sklearn.exceptions import DataConversionWarning, NotFittedError
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.model_selection import GridSearchCV, train_test_split
from sklearn.pipeline import make_pipeline
from sklearn.svm import LinearSVC

import glove_edu as ge
from glove_edu.models.fasttext.classifier_training import (
    apply_dropout,
    compute_hierarchical_gradients,
    compute_softmax_gradients,
)
from glove_edu.models.fasttext.hashing import (
    extract_character_ngrams,
    hash_strings,
    hash_word_ngrams,
)
from glove_edu.models.neural.huffman import HuffmanTree
from tests.models.support import assert_gradients_match_finite_differences

TEXTS = ["good film", "a very good book", "bad film", "a very bad book", "dull plot"]
LABELS = ["pos", "pos", "neg", "neg", "meh"]
SETTINGS = [{}, {"loss": "hierarchical"}, {"word_ngrams": 3, "char_ngrams": (3, 5)}]


@pytest.fixture(scope="module")
def parts_of_speech():
    texts, labels = ge.datasets.load_parts_of_speech()
    return train_test_split(texts, labels, train_size=6000, test_size=2000, random_state=0)


@pytest.mark.parametrize("settings", SETTINGS, ids=str)
class TestAllVariants:
    @pytest.mark.slow
    def test_learns_parts_of_speech(self, parts_of_speech, settings):
        train_texts, test_texts, train_labels, test_labels = parts_of_speech
        model = ge.FastTextClassifier(n_threads=1, **settings).fit(train_texts, train_labels)
        assert model.score(test_texts, test_labels) > 0.8
        np.testing.assert_allclose(model.predict_proba(test_texts[:200]).sum(axis=1), 1, rtol=1e-5)

    def test_result_does_not_depend_on_thread_count(self, small_corpus, settings):
        texts = list(islice(small_corpus.documents(), 300))
        labels = [len(text) % 3 for text in texts]
        serial, threaded = (
            ge.FastTextClassifier(epochs=2, n_threads=n, **settings).fit(texts, labels)
            for n in (1, 3)
        )
        np.testing.assert_array_equal(serial.W_, threaded.W_)

    def test_unknown_text_gets_uniform_probabilities(self, settings):
        model = ge.FastTextClassifier(n_threads=1, **settings).fit(TEXTS, LABELS)
        assert model.predict(TEXTS).tolist() == LABELS
        np.testing.assert_allclose(model.predict_proba(["qqq", ""]), 1 / 3)
        assert "No known feature" in repr(model.explain("qqq"))
        assert model.predict([]).shape == (0,)

    @pytest.mark.parametrize("labels", [LABELS, [1, 1, 0, 0, 7]])
    def test_round_trip(self, settings, labels, tmp_path):
        model = ge.FastTextClassifier(epochs=10, **settings).fit(iter(TEXTS), np.array(labels))
        model.save(tmp_path / "model.npz")
        loaded = ge.FastTextClassifier.load(tmp_path / "model.npz")
        assert loaded.get_params() == model.get_params()
        assert loaded.predict(TEXTS).tolist() == labels
        query = ["goodish book"]
        np.testing.assert_array_equal(loaded.predict_proba(query), model.predict_proba(query))
        top_feature = loaded.explain("a good plot for a good film")[0][0].strip("[]")
        assert "good" in top_feature or top_feature in "<good>"  # a word ties with its n-grams


def test_prediction_is_the_softmax_of_the_mean_embedding_and_contributions_sum_to_the_score():
    model = ge.FastTextClassifier(word_ngrams=2, char_ngrams=(3, 4), n_threads=1).fit(TEXTS, LABELS)
    words = ["very", "good", "film", "good"]
    ngrams = [ngram for word in words for ngram in extract_character_ngrams(word, 3, 4)]
    hashes = hash_strings(ngrams).tolist() + hash_word_ngrams(hash_strings(words), 2).tolist()
    buckets = [ngram_hash % model.buckets for ngram_hash in hashes]
    used_buckets = model.buckets_.tolist()
    rows = [model.vocabulary_[word] for word in words]
    rows += [len(model.vocabulary_) + used_buckets.index(b) for b in buckets if b in used_buckets]
    scores = model.W_tilde_ @ model.W_[rows].sum(axis=0) / (len(words) + len(hashes))
    np.testing.assert_allclose(model.predict_proba([words])[0], softmax(scores), rtol=1e-4)
    contributions = dict(model.explain(words, n=1000))
    assert {"good", "very good", "[<go]"} <= contributions.keys()
    assert sum(contributions.values()) == pytest.approx(scores.max() - scores.mean(), rel=1e-4)


@pytest.mark.parametrize(
    ("compute_gradients", "output_count"),
    [
        (compute_softmax_gradients, 4),
        (partial(compute_hierarchical_gradients, tree=HuffmanTree(np.array([5, 1, 2, 2]))), 3),
    ],
    ids=["softmax", "hierarchical"],
)
def test_gradients_match_finite_differences(compute_gradients, output_count):
    rng = np.random.default_rng(0)
    features = csr_array(rng.random((6, 5)) * (rng.random((6, 5)) < 0.5))
    W = rng.normal(size=(5, 3))
    W_tilde = rng.normal(size=(output_count, 3))
    compute_for_batch = partial(
        compute_gradients, features=features, labels=rng.integers(4, size=6)
    )
    assert_gradients_match_finite_differences(compute_for_batch, W, W_tilde)


def test_dropout_removes_features_and_preserves_the_expected_value():
    features = csr_array(np.full((100, 100), 0.01, np.float32))
    assert apply_dropout(features, np.random.default_rng(0)).sum() == pytest.approx(100, rel=0.05)
    texts = [[f"{label}{i}" for i in range(500)] for label in "ab"]
    W = ge.FastTextClassifier(epochs=1).fit(texts, [0, 1]).W_
    assert 0.2 < np.mean(~W.any(axis=1)) < 0.8  # a dropped word keeps its initial zero vector


@pytest.mark.slow
def test_accuracy_on_many_small_classes_is_close_to_a_linear_svm(webster):
    rng = np.random.default_rng(0)
    words = np.array(webster.vocabulary.words[:5000])
    frequencies = webster.vocabulary.counts[:5000] / webster.vocabulary.counts[:5000].sum()
    labels = np.arange(300 * 12) % 300
    class_words = rng.integers(500, 5000, size=(300, 25))
    signal_ids = class_words[labels[:, None], rng.integers(25, size=(len(labels), 4))]
    noise_ids = rng.choice(5000, (len(labels), 25), p=frequencies)
    texts = [" ".join(tokens) for tokens in words[np.hstack([signal_ids, noise_ids])]]

    def compute_accuracy(model):
        return model.fit(texts[:2700], labels[:2700]).score(texts[2700:], labels[2700:])

    svm_accuracy = compute_accuracy(make_pipeline(TfidfVectorizer(), LinearSVC()))
    assert compute_accuracy(ge.FastTextClassifier(n_threads=1)) > svm_accuracy - 0.1


def test_fit_accepts_a_label_column_and_a_generator_seed():
    model = ge.FastTextClassifier(random_state=np.random.default_rng(0), n_threads=1)
    with pytest.raises(NotFittedError):
        model.predict(TEXTS)
    with pytest.warns(DataConversionWarning):
        model.fit(X=TEXTS, y=np.array(LABELS)[:, None])
    assert model.predict(TEXTS).tolist() == LABELS


def test_grid_search_selects_bigrams_when_word_order_matters():
    model = ge.FastTextClassifier(epochs=10, n_threads=1)
    search = GridSearchCV(model, {"word_ngrams": [1, 2]}, cv=2)
    search.fit(["dog bites man", "man bites dog"] * 4, ["dull", "news"] * 4)
    assert search.cv_results_["mean_test_score"].tolist() == [0.5, 1]


@pytest.mark.parametrize("grid", [{"word_ngrams": [1, 2]}, {"char_ngrams": [None, (3, 4)]}])
def test_grid_search_over_ngrams_runs_with_buckets_set(grid):
    model = ge.FastTextClassifier(buckets=1000, epochs=5, n_threads=1)
    search = GridSearchCV(model, grid, cv=2, error_score="raise")
    search.fit(["good film", "bad film"] * 4, ["pos", "neg"] * 4)
    assert search.cv_results_["mean_test_score"].tolist() == [1, 1]


@pytest.mark.parametrize(
    ("texts", "labels", "settings", "message"),
    [
        ("good film", LABELS, {}, "list of texts"),
        (TEXTS, LABELS[:2], {}, "5 texts but 2 labels"),
        (TEXTS, ["pos"] * 5, {}, "two classes; got 1"),
        (TEXTS, [*LABELS[:4], None], {}, "Label 5"),
        (TEXTS, None, {}, "y is None"),
        (TEXTS, [[0, 1]] * 5, {}, "1d array"),
        (TEXTS, [0.1, 0.2, 0.3, 0.4, 0.5], {}, "continuous"),
        (["a b"] * 200, [0, 1] * 100, {"learning_rate": 10, "epochs": 1}, "diverged"),
        (["", "!"], [0, 1], {}, "no words"),
        (TEXTS, LABELS, {"char_ngrams": (5, 3)}, "max_n"),
        (TEXTS, LABELS, {"char_ngrams": 3}, r"char_ngrams must be \(min_n, max_n\).*got 3"),
        (TEXTS, LABELS, {"learning_rate": 1e6}, "learning_rate"),
    ],
)
def test_invalid_input_is_rejected(texts, labels, settings, message):
    with pytest.raises(ValueError, match=message):
        ge.FastTextClassifier(**settings).fit(texts, labels)


@pytest.mark.parametrize(
    "changes",
    [{"word_ngrams": 1}, {"char_ngrams": None}, {"buckets": 7}, {"loss": "hierarchical"}],
    ids=str,
)
def test_set_params_after_fit_does_not_change_predictions(changes, tmp_path):
    model = ge.FastTextClassifier(word_ngrams=2, char_ngrams=(3, 4), epochs=3).fit(TEXTS, LABELS)
    expected = model.predict_proba(TEXTS)
    expected_explanation = model.explain(TEXTS[0])
    model.set_params(**changes).save(tmp_path / "model.npz")
    for fitted in model, ge.FastTextClassifier.load(tmp_path / "model.npz"):
        np.testing.assert_array_equal(fitted.predict_proba(TEXTS), expected)
        assert fitted.explain(TEXTS[0]) == expected_explanation
    refitted = model.fit(TEXTS, LABELS)
    fresh = ge.FastTextClassifier(**model.get_params()).fit(TEXTS, LABELS)
    np.testing.assert_array_equal(refitted.predict_proba(TEXTS), fresh.predict_proba(TEXTS))
