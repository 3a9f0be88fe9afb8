"""PCA, t-SNE and word-pair projections."""

import numpy as np
import pytest
from sklearn.decomposition import PCA
from sklearn.preprocessing import normalize

from glove_edu.projection import Projection, project
from tests.widgets.support import AXIS_PAIRS, find_nearest_indices


def test_pca_matches_scikit_learn(vectors):
    pca = PCA(2)
    expected = pca.fit_transform(normalize(vectors.matrix.astype(float)))
    points = project(vectors)
    signs = np.sign((points * expected).sum(axis=0))
    np.testing.assert_allclose(points * signs, expected, atol=1e-5)
    x_label, y_label = Projection([vectors], vectors.words).axis_labels
    assert f"{pca.explained_variance_ratio_[0]:.0%}" in x_label
    assert f"{pca.explained_variance_ratio_[1]:.0%}" in y_label


def test_word_pair_coordinate_is_the_cosine_with_the_pair_difference(vectors):
    unit_vectors = dict(zip(vectors.words, vectors.unit, strict=True))
    differences = [unit_vectors[end] - unit_vectors[start] for start, end in AXIS_PAIRS]
    expected = [[vectors.similarity(word, axis) for axis in differences] for word in vectors]
    np.testing.assert_allclose(project(vectors, "axes", AXIS_PAIRS), expected, atol=1e-5)


@pytest.mark.parametrize("word_count", [8, 40, pytest.param(200, marks=pytest.mark.slow)])
def test_tsne_preserves_clusters(vectors, word_count, capsys):
    points = project(vectors.subset(word_count), "tsne")
    assert (find_nearest_indices(points) % 4 == np.arange(word_count) % 4).all()
    assert capsys.readouterr().out == ""


def test_tsne_is_deterministic(vectors):
    subset = vectors.subset(30)
    assert np.array_equal(project(subset, "tsne"), project(subset, "tsne"))


def test_tsne_rejects_out_of_sample_words(vectors):
    projection = Projection([vectors], ["a0", "b0"], "tsne")
    with pytest.raises(ValueError, match="cannot project words after fitting"):
        projection.transform(["c0"])


@pytest.mark.parametrize(
    ("method", "axes", "message"),
    [
        ("umap", None, "method must be one of"),
        ("axes", None, "two pairs .* got None"),
        ("axes", ("a0", "b0"), "two pairs"),
        ("axes", (("a0", "a0"), ("c0", "d0")), "no axis"),
    ],
)
def test_project_rejects_invalid_arguments(vectors, method, axes, message):
    with pytest.raises(ValueError, match=message):
        project(vectors, method, axes)
