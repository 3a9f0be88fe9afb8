import numpy as np
import pytest

import glove_edu as ge
from data.dense_cooccurrences import save_dense_cooccurrences
from glove_edu.datasets import wikipedia


@pytest.fixture(scope="module")
def dense_path(small_counts, tmp_path_factory):
    path = tmp_path_factory.mktemp("dense") / "counts.npz"
    save_dense_cooccurrences(path, small_counts, 300)
    return path


@pytest.fixture
def dense_counts(dense_path):
    return wikipedia.DenseCooccurrences(dense_path)


@pytest.fixture(scope="module")
def bundled_counts():
    return wikipedia.load_counts()


def test_stored_submatrix_matches_the_full_counts(dense_counts, small_counts):
    expected_X = small_counts.matrix[:300, :300].toarray()
    np.testing.assert_allclose(dense_counts.X, expected_X, rtol=0.016)
    np.testing.assert_array_equal(dense_counts.matrix.toarray(), dense_counts.X)

    # The columns are p_a, p_b, ratio, seen_a, seen_b, low and high.
    actual, expected = (
        np.array([row[1:] for row in counts.ratios("light", "water", dense_counts.words)])
        for counts in (dense_counts, small_counts)
    )
    np.testing.assert_array_equal(actual[:, 3:5], expected[:, 3:5])
    np.testing.assert_allclose(actual[:, :3], expected[:, :3], rtol=0.033)
    is_frequent = expected[:, 3:5].min(axis=1) >= 10
    assert is_frequent.sum() > 5
    np.testing.assert_allclose(actual[is_frequent, 5:], expected[is_frequent, 5:], rtol=0.15)


def test_dense_counts_have_all_base_attributes_and_decode_lazily(dense_counts):
    base_attributes = vars(ge.Cooccurrences([[1]], ["a"])).keys()
    dense_counts.ratios("light", "water", ["the"])
    assert base_attributes - vars(dense_counts).keys() == {"matrix"}
    assert ge.GloVe(2, epochs=1).fit(dense_counts).vectors_.words == dense_counts.words


def test_thinning_keeps_the_given_fraction(dense_counts):
    np.testing.assert_array_equal(dense_counts.thinned(1).matrix.toarray(), dense_counts.X)
    X = dense_counts.thinned(0.25).matrix.toarray()
    assert X.sum() / dense_counts.X.sum() == pytest.approx(0.25, rel=0.03)
    np.testing.assert_array_equal(X, X.T)


def test_bundled_counts_reproduce_the_papers_ratios(bundled_counts):
    solid, gas, water = bundled_counts.ratios("ice", "steam", ["solid", "gas", "water"])
    assert solid.low > 1
    assert gas.high < 0.5
    assert water.low < 1.36 < water.high


def test_bundled_parameters_predict_the_bundled_counts(bundled_counts):
    W, W_tilde, b, b_tilde = wikipedia.load_parameters()
    is_large = bundled_counts.X > 30
    targets = np.log(bundled_counts.X[is_large])
    residuals = (W @ W_tilde.T + b[:, None] + b_tilde)[is_large] - targets
    assert residuals.std() < 0.5 * targets.std()


def test_scores_have_one_chosen_run_per_method_and_corpus_size():
    runs = wikipedia.load_scores()
    chosen = [(run["method"], run["tokens"]) for run in runs if run["chosen"]]
    assert sorted(chosen) == sorted({(run["method"], run["tokens"]) for run in runs})
    assert len(chosen) == 6 * 3
    assert len({run["odd analogies"]["items"] for run in runs}) == 1
