"""Word2Vec, and the behavior that FastText inherits from it."""

from functools import partial

import numpy as np
import pytest
from scipy import sparse
from scipy.special import log_expit
from sklearn.base import clone
from sklearn.exceptions import NotFittedError

import glove_edu as ge
from glove_edu.models.fasttext.subwords import compute_subword_gradients
from glove_edu.models.neural.gradients import compute_batch_gradients
from glove_edu.models.neural.huffman import HuffmanTree
from glove_edu.models.word2vec.minibatches import create_cbow_batch, create_skipgram_batch
from glove_edu.models.word2vec.negative_sampling import NegativeSampler
from glove_edu.models.word2vec.subsampling import compute_keep_probabilities
from glove_edu.models.word2vec.windows import ShuffledChunks, get_centers
from tests.models.support import FixedWindowGenerator, assert_gradients_match_finite_differences

TEXTS = ["a b c a d e a b f g a c b", "h a b", "c", "d e a b c a h g b a f"]
BATCH_FACTORIES = {"skipgram": create_skipgram_batch, "cbow": create_cbow_batch}
DEGENERATE_TEXTS = {
    "two tokens": ["a b"],
    "alternating": ["a b " * 200],
    "one dominant word": ["a " * 500 + "b"],
    "short documents": TEXTS,
    "one-token documents": ["a b", *"cd" * 999],
}


@pytest.mark.parametrize("use_subwords", [False, True])
@pytest.mark.parametrize("loss", ["negative", "hierarchical"])
@pytest.mark.parametrize("architecture", ["skipgram", "cbow"])
def test_batch_matches_naive_loss_and_finite_differences(architecture, loss, use_subwords):
    corpus = ge.Corpus.from_texts(TEXTS)
    rng = np.random.default_rng(0)
    counts = corpus.vocabulary.counts
    V = len(counts)
    negative = 4 if architecture == "skipgram" else 0  # in-batch negatives are tested separately
    noise_id = 3
    if loss == "negative":
        output_layer = NegativeSampler(counts, negative)
        output_layer.unigram_table[:] = noise_id
    else:
        output_layer = HuffmanTree(counts)
    Z, W_tilde = rng.normal(scale=0.7, size=(2, V, 3))
    subword_matrix = np.eye(V) + use_subwords * 0.5 * (rng.random((V, V)) < 0.3)
    W = subword_matrix @ Z
    compute_gradients = compute_batch_gradients
    if use_subwords:
        compute_gradients = partial(compute_subword_gradients, sparse.csr_array(subword_matrix))

    def compute_naive_loss(h, target):
        if loss == "negative":
            return -log_expit(h @ W_tilde[target]) - negative * log_expit(-h @ W_tilde[noise_id])
        return -np.log(output_layer.compute_probabilities(h[None], W_tilde[:-1])[0, target])

    chunks, pair_weights = ShuffledChunks(corpus, np.ones(V), 2, rng)[:]
    expected_losses = []
    results = []
    for window_size in 1, 2:  # the two sizes of the dynamic window are equally likely
        for ids in np.split(corpus.ids, corpus.offsets[1:-1]):
            for i, center in enumerate(ids):
                context = [ids[j] for j in range(len(ids)) if 0 < abs(i - j) <= window_size]
                if architecture == "skipgram":
                    expected_losses += [compute_naive_loss(W[center], word) for word in context]
                elif context:
                    expected_losses.append(compute_naive_loss(W[context].mean(axis=0), center))
        batch = BATCH_FACTORIES[architecture](
            chunks, pair_weights.astype(float), output_layer, FixedWindowGenerator(window_size)
        )
        results.append(compute_gradients(Z, W_tilde, batch))
        compute_for_batch = partial(compute_gradients, batch=batch)
        assert_gradients_match_finite_differences(compute_for_batch, Z, W_tilde)
    assert sum(result.loss for result in results) == pytest.approx(sum(expected_losses))
    assert sum(result.prediction_count for result in results) == pytest.approx(len(expected_losses))


@pytest.mark.parametrize("architecture", ["skipgram", "cbow"])
def test_each_prediction_has_k_negatives_from_the_noise_distribution(small_corpus, architecture):
    rng = np.random.default_rng(0)
    counts = small_corpus.vocabulary.counts
    sampler = NegativeSampler(counts, negative=7, sample=1e-3)
    keep_probabilities = compute_keep_probabilities(counts, 1e-3)
    negative_weights = np.zeros(len(counts))
    prediction_count = 0
    for _ in range(10):
        chunks, pair_weights = ShuffledChunks(small_corpus, keep_probabilities, 5, rng)[:]
        batch = BATCH_FACTORIES[architecture](chunks, pair_weights, sampler, rng)
        for output_ids, signed_weights in batch.target_groups:
            weights = -signed_weights.clip(max=0).sum(axis=1)
            negative_weights += np.bincount(output_ids.ravel(), weights.ravel(), len(counts))
        prediction_count += batch.prediction_count
    expected = 7 * prediction_count * counts**0.75 / np.sum(counts**0.75)
    rank_bins = [0, 3, 10, 100, 1000]
    np.testing.assert_allclose(
        np.add.reduceat(negative_weights, rank_bins),
        np.add.reduceat(expected, rank_bins),
        rtol=0.05,
    )


def test_subsampling_follows_its_formula(small_corpus):
    probabilities = compute_keep_probabilities(np.array([40_000, 959_990, 10]), 0.01)
    assert probabilities[::2] == pytest.approx([0.75, 1])
    counts = small_corpus.vocabulary.counts
    keep_probabilities = compute_keep_probabilities(counts, 1e-3)
    chunks, _ = ShuffledChunks(small_corpus, keep_probabilities, 5, np.random.default_rng(0))[:]
    kept_counts = np.bincount(get_centers(chunks).ravel())
    assert kept_counts[1:3] == pytest.approx((keep_probabilities * counts)[1:3], rel=0.15)


def test_subsampling_preserves_document_boundaries():
    rng = np.random.default_rng(0)
    corpus = ge.Corpus.from_texts([[str(n)] * rng.integers(1, 9) for n in range(300)])
    chunks, pair_weights = ShuffledChunks(corpus, np.full(300, 0.5), 100, rng)[:]
    same_document = get_centers(chunks)[:, :, None] == chunks[:, None, :]
    assert pair_weights[same_document].any()
    assert not pair_weights[~same_document].any()


@pytest.mark.parametrize(("loss", "expected_size"), [("negative", 6), ("hierarchical", 10)])
def test_only_hierarchical_cbow_uses_a_fixed_window(loss, expected_size, monkeypatch):
    context_sizes = []

    def record_context_sizes(W, W_tilde, batch):
        context_sizes.extend(np.diff(batch.input_matrix.indptr))
        return compute_batch_gradients(W, W_tilde, batch)

    target = "glove_edu.models.word2vec.model.compute_batch_gradients"
    monkeypatch.setattr(target, record_context_sizes)
    corpus = ge.Corpus.from_texts([list("abcdefgh" * 500)])
    ge.Word2Vec(2, architecture="cbow", loss=loss, sample=0, epochs=1).fit(corpus)
    assert np.mean(context_sizes) == pytest.approx(expected_size, abs=0.2)


@pytest.mark.parametrize("loss", ["negative", "hierarchical"])
def test_final_loss_above_the_baseline_raises(small_corpus, loss):
    with pytest.raises(ValueError, match="diverged.*untrained model.*learning_rate"):
        ge.Word2Vec(loss=loss, learning_rate=10, epochs=1, n_threads=1).fit(small_corpus)


@pytest.mark.parametrize("model_class", [ge.Word2Vec, ge.FastText])
class TestConventions:
    def test_fit_accepts_y_and_any_type_of_random_state(self, model_class, toy_corpus):
        model = model_class(4, epochs=2)
        with pytest.raises(NotFittedError):
            model.tree_  # noqa: B018
        results = set()
        for random_state in None, None, np.random.default_rng(0), np.random.RandomState(0):
            fitted = clone(model).set_params(random_state=random_state).fit(toy_corpus, None)
            results.add(fitted.W_.tobytes())
        assert len(results) == 4

    def test_negative_is_rejected_with_hierarchical_softmax(self, model_class, toy_corpus):
        with pytest.raises(ValueError, match="negative=10 requires loss='negative'"):
            model_class(loss="hierarchical", negative=10).fit(toy_corpus)

    def test_tree_is_restored_on_load(self, model_class, toy_corpus, tmp_path):
        assert model_class(2, epochs=1).fit(toy_corpus).tree_ is None
        model = model_class(2, loss="hierarchical", epochs=1).fit(toy_corpus)
        model.save(tmp_path / "model")
        loaded = model_class.load(tmp_path / "model")
        np.testing.assert_array_equal(loaded.tree_.nodes, model.tree_.nodes)
        assert len(model.tree_.children) == len(model.W_tilde_)


@pytest.mark.parametrize("loss", ["negative", "hierarchical"])
@pytest.mark.parametrize("architecture", ["skipgram", "cbow"])
def test_nearest_neighbors_share_a_topic(architecture, loss):
    rng = np.random.default_rng(0)
    texts = [[f"{topic}{i}" for i in rng.integers(20, size=12)] for topic in "abc" * 200]
    model = ge.Word2Vec(10, architecture=architecture, loss=loss, epochs=3, n_threads=1)
    vectors = model.fit(ge.Corpus.from_texts(texts)).vectors_
    for word in vectors:
        neighbor, _ = vectors.most_similar(word)[0]
        assert neighbor[0] == word[0]
    assert model.loss_history_[-1] < model.loss_history_[0]


@pytest.mark.slow
def test_large_dim_trains_as_stably_as_small_dim(webster):
    corpus = webster.sample(200_000)
    create_model = partial(ge.Word2Vec, architecture="cbow", loss="hierarchical", epochs=1)
    loss_at_50, loss_at_500 = (create_model(dim).fit(corpus).loss_history_[-1] for dim in (50, 500))
    assert loss_at_500 < 1.03 * loss_at_50


@pytest.mark.slow
@pytest.mark.parametrize("model_class", [ge.Word2Vec, ge.FastText])
@pytest.mark.parametrize("loss", ["negative", "hierarchical"])
@pytest.mark.parametrize("architecture", ["skipgram", "cbow"])
def test_defaults_are_stable_on_degenerate_corpora(model_class, architecture, loss):
    for name, texts in DEGENERATE_TEXTS.items():
        corpus = ge.Corpus.from_texts(texts, min_count=1)
        for dim, window in (1, 1), (300, 30):
            model = model_class(
                dim, architecture=architecture, loss=loss, window=window, n_threads=1
            ).fit(corpus)
            # With all scores at 0, each logistic term of a prediction costs log 2.
            term_count = model.tree_.depths.max() if model.tree_ else 1 + model.negative
            relative_loss = np.mean(model.loss_history_[-10:]) / (term_count * np.log(2))
            max_loss = 0.75 if name in ("one dominant word", "short documents") else 1.02
            norms = np.linalg.norm(np.vstack([model.W_, model.W_tilde_]), axis=1)
            assert len(model.loss_history_) == 50
            assert 0 < relative_loss < max_loss, (name, dim)
            assert 0 < norms.min() <= norms.max() < 20, (name, dim)
