import math
from itertools import islice, repeat

import numpy as np
import pytest
from scipy import sparse

import glove_edu as ge
from glove_edu.models.glove import adagrad, als, postprocessing
from glove_edu.models.glove.objective import Objective, Parameters, predict_log_counts
from tests.models.support import compute_numerical_gradient

OBJECTIVES = [Objective(3), Objective(3, target="log1p"), Objective(3, 0.5, "shifted", 0.1, 0.05)]
MODEL_FACTORIES = [ge.GloVe, ge.GloVe.with_zeros]


@pytest.fixture
def problem():
    """Asymmetric 9 × 9 counts, and random parameters with dim=2."""
    rng = np.random.default_rng(0)
    X = sparse.csr_array(rng.poisson(1.2, (9, 9)) * rng.uniform(0.5, 2, (9, 9)))
    return X, Parameters(*rng.normal(size=(2, 9, 2)), *rng.normal(size=(2, 9)))


def compute_naive_loss(objective, params, X):
    """Return J / 2, one entry at a time."""
    W, W_tilde, b, b_tilde = params
    X = X.toarray()
    a = np.sqrt((X > 0).sum(axis=1))
    a_tilde = np.sqrt((X > 0).sum(axis=0))
    zero_weights = objective.zero_weight * np.outer(a / a.mean(), a_tilde / a_tilde.mean())
    total = 0
    for (i, j), x in np.ndenumerate(X):
        prediction = W[i] @ W_tilde[j] + b[i] + b_tilde[j]
        total += zero_weights[i, j] * prediction**2
        if x:
            arguments = {"log": x, "log1p": 1 + x, "shifted": 1 + x / objective.epsilon}
            weight = min(1, (x / objective.x_max) ** objective.alpha)
            total += weight * (prediction - math.log(arguments[objective.target])) ** 2
    return total / 2


@pytest.mark.parametrize("objective", OBJECTIVES)
def test_loss_matches_naive_implementation(problem, objective):
    X, params = problem
    expected = compute_naive_loss(objective, params, X)
    assert objective.compute_loss(params, X) * X.nnz == pytest.approx(expected)


@pytest.mark.parametrize("objective", OBJECTIVES[:2])
def test_minibatch_gradients_sum_to_the_numerical_gradient(problem, objective):
    X, params = problem
    minibatches = adagrad.create_minibatches(X, objective, np.random.default_rng(0))
    gradients = [adagrad.compute_batch_gradients(params, batch) for batch in minibatches]
    for parameter, *batch_gradients in zip(params, *gradients, strict=True):
        expected = compute_numerical_gradient(
            lambda: compute_naive_loss(objective, params, X), parameter
        )
        np.testing.assert_allclose(sum(batch_gradients), expected, atol=1e-6)


@pytest.mark.parametrize("is_anchored", [False, True])
@pytest.mark.parametrize("objective", OBJECTIVES)
def test_als_converges_to_a_stationary_point(problem, objective, is_anchored, monkeypatch):
    X, params = problem
    monkeypatch.setattr(als, "center_vectors", lambda *_: None)  # it would change the ridge term
    ridge = 0.3
    anchors = np.stack(params[:2]) * is_anchored
    losses = als.run_epochs(
        params, X, objective, symmetric=False, ridge=ridge, anchors=anchors if is_anchored else None
    )
    *_, final_loss = islice(losses, 200)
    assert final_loss * X.nnz == pytest.approx(compute_naive_loss(objective, params, X), rel=1e-5)

    def compute_regularized_loss():
        displacement = np.stack(params[:2]) - anchors
        return compute_naive_loss(objective, params, X) + ridge / 2 * np.sum(displacement**2)

    for parameter in params:
        assert np.abs(compute_numerical_gradient(compute_regularized_loss, parameter)).max() < 2e-3


def test_centering_preserves_predictions(problem):
    _, params = problem
    i, j = np.indices((9, 9)).reshape(2, -1)
    expected = predict_log_counts(params, i, j)
    word_weights, context_weights = np.random.default_rng(1).random((2, 9))
    postprocessing.center_vectors(params, word_weights, context_weights)
    np.testing.assert_allclose(predict_log_counts(params, i, j), expected, atol=1e-9)
    np.testing.assert_allclose(word_weights @ params.W, 0, atol=1e-9)
    np.testing.assert_allclose(context_weights @ params.W_tilde, 0, atol=1e-9)


@pytest.mark.parametrize("create_model", MODEL_FACTORIES)
@pytest.mark.parametrize("dim", [2, pytest.param(300, marks=pytest.mark.slow)])
def test_extreme_dims_converge_without_rank_collapse(small_counts, create_model, dim):
    model = create_model(dim, epochs=10).fit(small_counts)
    assert model.loss_history_[-1] < model.loss_history_[0] == max(model.loss_history_)
    energy = np.cumsum(np.linalg.svd(model.vectors_.matrix, compute_uv=False) ** 2)
    effective_rank = np.searchsorted(energy, 0.99 * energy[-1]) + 1
    assert effective_rank > dim / 3


@pytest.mark.parametrize("create_model", MODEL_FACTORIES)
def test_two_word_corpus_converges(create_model):
    counts = ge.count_cooccurrences(ge.Corpus.from_texts(["a b " * 20_000]))
    losses = create_model(epochs=30).fit(counts).loss_history_
    assert losses[-1] < min(losses[0] + 1e-6, 1)  # two words can converge in one epoch


@pytest.mark.parametrize(
    ("loss", "message"),
    [(np.nan, "epoch 1: the loss is nan"), (1e4, "epoch 2: the loss is 1e.04, and that of an un")],
)
def test_divergence_raises(small_counts, monkeypatch, loss, message):
    monkeypatch.setattr(als, "run_epochs", lambda *_, **__: repeat(loss))
    with pytest.raises(ValueError, match=f"diverged in {message}.*Raise ridge"):
        ge.GloVe(5).fit(small_counts)


def test_excessive_learning_rate_raises(small_counts):
    with pytest.raises(ValueError, match="diverged.*Lower learning_rate"):
        ge.GloVe(8, solver="adagrad", epochs=2, learning_rate=10).fit(small_counts)


@pytest.mark.parametrize("name", ["zero_weight", "ridge"])
def test_adagrad_rejects_als_hyperparameters(small_counts, name):
    with pytest.raises(ValueError, match=f"{name}=0.5 requires solver='als'"):
        ge.GloVe(solver="adagrad", **{name: 0.5}).fit(small_counts)


def test_default_x_max_depends_on_the_counts_and_is_saved(small_counts, tmp_path):
    assert ge.GloVe(2, epochs=1).fit(small_counts).x_max_ == 10
    scaled_counts = ge.Cooccurrences(1000 * small_counts.matrix, small_counts.vocabulary)
    model = ge.GloVe(2, epochs=1).fit(scaled_counts)
    model.save(tmp_path / "model.npz")
    loaded = ge.GloVe.load(tmp_path / "model.npz")
    assert loaded.x_max_ == 100
    assert loaded.loss(scaled_counts) == model.loss(scaled_counts)


@pytest.mark.parametrize("settings", [{}, {"solver": "adagrad"}, {"zero_weight": 0.003}], ids=str)
class TestAllSolvers:
    def test_loss_history_is_accurate_and_decreasing(self, small_counts, settings):
        model = ge.GloVe(10, **settings).fit(small_counts)
        assert model.loss_history_[-1] == pytest.approx(model.loss(small_counts), rel=1e-3)
        assert (np.diff(model.loss_history_) < 0).all()
        np.testing.assert_array_equal(model.vectors_.matrix, model.W_ + model.W_tilde_)

    @pytest.mark.parametrize("window", [1, 10])
    def test_tiny_corpora_give_full_rank_vectors(self, webster, toy_corpus, settings, window):
        # The toy corpus has fewer words than dimensions, and a ridge would zero the spare ones.
        for corpus, ridge in (toy_corpus, 0), (webster.sample(10_000), None):
            counts = ge.count_cooccurrences(corpus, window)
            matrix = ge.GloVe(ridge=ridge, n_threads=1, **settings).fit(counts).vectors_.matrix
            assert np.linalg.matrix_rank(matrix) == min(matrix.shape)
            # The smallest singular value of the random initialization is about 0.2.
            assert np.linalg.svd(matrix, compute_uv=False)[-1] > 0.05


@pytest.mark.parametrize("create_model", MODEL_FACTORIES)
@pytest.mark.parametrize(("max_words", "dim"), [(30, 50), (50, 50), (90, 100)])
def test_fewer_words_than_dimensions_are_regularized(webster, create_model, max_words, dim):
    counts = ge.count_cooccurrences(webster.sample(100_000, max_words=max_words))
    runs = [create_model(dim, random_state=seed).fit(counts).vectors_ for seed in (0, 1)]
    norms = np.linalg.norm(runs[0].matrix, axis=1)
    assert 0.3 < norms.min() <= norms.max() < 8
    cosines = [(run.unit @ run.unit.T)[np.triu_indices(max_words, 1)] for run in runs]
    assert np.corrcoef(cosines)[0, 1] > 0.95


@pytest.mark.parametrize("create_model", MODEL_FACTORIES)
def test_default_ridge_gives_moderate_norms_on_the_toy_corpus(create_model, toy_corpus):
    vectors = create_model().fit(ge.count_cooccurrences(toy_corpus)).vectors_
    norms = np.linalg.norm(vectors.matrix, axis=1)
    assert 1 < norms.min() <= norms.max() < 10


@pytest.mark.slow
def test_default_hyperparameters_reach_the_expected_scores_on_webster(webster):
    counts = ge.count_cooccurrences(webster)
    standard = ge.GloVe().fit(counts).vectors_
    with_zeros = ge.GloVe.with_zeros().fit(counts).vectors_
    assert ge.evaluate.similarity(standard).score >= 0.40
    assert ge.evaluate.similarity(with_zeros).score >= 0.62
    assert ge.evaluate.analogies(with_zeros).score > 1.5 * ge.evaluate.analogies(standard).score


def test_interrupted_fit_leaves_the_model_unchanged(small_counts):
    model = ge.GloVe(5, solver="adagrad", epochs=1).fit(small_counts)
    expected = model.W_.copy(), model._squares.copy()

    def interrupt_after_first_epoch(epoch, vectors):
        if epoch:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        model.fit(small_counts, init=model, callback=interrupt_after_first_epoch)
    np.testing.assert_equal((model.W_, model._squares), expected)
    assert len(model.loss_history_) == 1
