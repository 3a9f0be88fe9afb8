"""`TextEmbedder` as a scikit-learn transformer."""

import pickle

import numpy as np
import pytest
from sklearn.base import clone
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import cross_val_score
from sklearn.pipeline import make_pipeline

import glove_edu as ge


@pytest.fixture(scope="module")
def vectors():
    return ge.datasets.load_vectors().subset(10_000)


@pytest.mark.slow
def test_embedder_supports_cross_validation_in_a_pipeline(vectors):
    texts, labels = ge.datasets.load_subjects()
    pipeline = make_pipeline(ge.TextEmbedder(vectors), LogisticRegression(max_iter=999))
    accuracies = cross_val_score(pipeline, np.array(texts[::10]), np.array(labels[::10]), cv=2)
    assert accuracies.min() > 0.65


def test_cloned_and_pickled_embedder_averages_in_vocabulary_words(vectors):
    embedder = pickle.loads(pickle.dumps(clone(ge.TextEmbedder(vectors))))
    [embedding] = embedder.transform(["Ice, zzqx and steam"])
    expected = (vectors["ice"] + vectors["and"] + vectors["steam"]) / 3
    np.testing.assert_allclose(embedding, expected, atol=1e-6)
    assert len(embedder.get_feature_names_out()) == len(embedding)


def test_transform_rejects_a_single_string(vectors):
    with pytest.raises(ValueError, match="list of texts"):
        ge.TextEmbedder(vectors).transform("one text")


def test_fit_rejects_a_model_passed_as_vectors():
    with pytest.raises(ValueError, match="WordVectors"):
        ge.TextEmbedder(ge.GloVe()).fit(["one text"])
