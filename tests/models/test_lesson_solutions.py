"""The library's optimized implementations agree with the lessons' reference solutions."""

from functools import cache, partial
from types import SimpleNamespace

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy.sparse import csr_array
from scipy.special import expit, softmax

import glove_edu as ge
from glove_edu.course.solutions import read_function_solutions
from glove_edu.models.fasttext.classifier_training import compute_softmax_gradients
from glove_edu.models.fasttext.features import FeatureExtractor
from glove_edu.models.fasttext.hashing import extract_character_ngrams
from glove_edu.models.glove import adagrad, als, zero_entries
from glove_edu.models.glove.objective import Objective, Parameters, compute_weights
from glove_edu.models.glove.postprocessing import center_vectors
from glove_edu.models.glove.row_blocks import BlockedRows, Factor
from glove_edu.models.neural.gradients import compute_batch_gradients
from glove_edu.models.neural.huffman import HuffmanTree
from glove_edu.models.word2vec.minibatches import create_cbow_batch, create_skipgram_batch
from glove_edu.models.word2vec.negative_sampling import NegativeSampler
from glove_edu.models.word2vec.windows import CHUNK_SIZE, ShuffledChunks
from glove_edu.text.encoder import encode_texts
from tests.models.support import FixedWindowGenerator, compute_numerical_gradient, convert_to_dense

TEXTS = ["a b c a d e a b f g a c b", "h a b", "c", "d e a b c a h g b a f"]
V = 8
DIM = 3
OBJECTIVE = Objective(x_max=3, alpha=0.6)


@cache
def load_solutions(lesson):
    """Return the solved functions of a lesson, with the globals that its notebook provides."""
    namespace = {"np": np, "sigmoid": expit, "softmax": softmax}
    for source in read_function_solutions(lesson).values():
        exec(source, namespace)
    return SimpleNamespace(**namespace)


@pytest.fixture(scope="module")
def corpus():
    return ge.Corpus.from_texts(TEXTS)


@pytest.fixture(scope="module")
def documents(corpus):
    return np.split(corpus.ids, corpus.offsets[1:-1])


@pytest.fixture(scope="module")
def counts(corpus):
    return ge.count_cooccurrences(corpus, window=3)


@pytest.fixture
def X(corpus):
    """Asymmetric counts with zeros, so that a transposition or a missing mask changes results."""
    return ge.count_cooccurrences(corpus, window=4, symmetric=False).matrix.toarray().astype(float)


@pytest.fixture
def params():
    rng = np.random.default_rng(0)
    return Parameters(*rng.normal(size=(2, V, DIM)), *rng.normal(size=(2, V)))


class TestCounts:
    def test_uniform_counts(self, corpus):
        sentences = [text.split() for text in TEXTS]
        expected = load_solutions("01").count_neighbours(sentences, corpus.vocabulary.words, 2)
        counts = ge.count_cooccurrences(corpus, window=2, weighting="uniform")
        assert_allclose(counts.matrix.toarray(), expected)

    def test_harmonic_counts(self, counts, documents):
        expected = load_solutions("02").distance_weighted_counts(documents, V, 3)
        assert_allclose(counts.matrix.toarray(), expected, rtol=1e-6)

    def test_probabilities_and_ratios(self, counts):
        lesson = load_solutions("02")
        X = counts.matrix.toarray()
        probabilities = [counts.probabilities(word) for word in counts.vocabulary]
        assert_allclose(probabilities, lesson.context_probabilities(X), rtol=1e-6)
        (row,) = counts.ratios("a", "b", "c")
        expected = lesson.probe_ratio(X, *counts.vocabulary.get_indices(["a", "b", "c"]))
        assert row.ratio == pytest.approx(expected)

    def test_ppmi(self, X):
        assert_allclose(ge.ppmi(X).toarray(), load_solutions("01").ppmi_matrix(X), atol=1e-6)

    def test_truncated_svd(self, X, corpus):
        model = ge.LSA(DIM, weighting="raw").fit(ge.Cooccurrences(X, corpus.vocabulary))
        reconstruction = model.vectors_.matrix @ model.column_vectors_.T
        assert_allclose(reconstruction, load_solutions("01").low_rank_copy(X, DIM), atol=1e-5)


def compute_weights_and_targets(X):
    """Return lesson 05's dense f and log_X, which are 0 where X is."""
    weights = load_solutions("04").glove_weight(X, OBJECTIVE.x_max, OBJECTIVE.alpha)
    return weights, np.log(np.where(X > 0, X, 1))


def compute_lesson_gradients(X, params):
    lesson = load_solutions("05")
    R = lesson.weighted_errors(*compute_weights_and_targets(X), *params)
    return Parameters(*lesson.tile_gradients(R, params.W, params.W_tilde))


def create_minibatch(X):
    matrix = csr_array(X)
    weights = csr_array(OBJECTIVE.compute_weights(X))
    return adagrad.Minibatch(weights, OBJECTIVE.compute_targets(matrix.data))


def solve_words(X, params, ridge):
    """Run an ALS half-step on the words to convergence, in place."""
    words = Factor(params.W, params.b, BlockedRows(csr_array(X), OBJECTIVE, DIM), None)
    columns = BlockedRows(csr_array(X.T), OBJECTIVE, DIM)
    als.update_factor(words, Factor(params.W_tilde, params.b_tilde, columns, None), ridge, 12)


class TestGloVe:
    def test_weighting_function(self):
        x = np.array([0, 0.1, 1, 5.9, 6, 500])
        assert_allclose(compute_weights(x, 6, 0.6), load_solutions("04").glove_weight(x, 6, 0.6))

    def test_loss(self, X, params):
        lesson = load_solutions("04")
        f = partial(lesson.glove_weight, x_max=OBJECTIVE.x_max, alpha=OBJECTIVE.alpha)
        expected = lesson.tutorial_loss(X, *params, f) / 2 / np.count_nonzero(X)
        assert OBJECTIVE.compute_loss(params, csr_array(X)) == pytest.approx(expected)

    def test_gradients_of_one_entry(self, params):
        i, j, x = 2, 5, 1.7
        X = np.zeros((V, V))
        X[i, j] = x
        W, W_tilde, b, b_tilde = params
        weight = OBJECTIVE.compute_weights(x)
        expected = load_solutions("04").cell_gradients(
            W[i], W_tilde[j], b[i], b_tilde[j], x, weight
        )
        dW, dW_tilde, db, db_tilde = adagrad.compute_batch_gradients(params, create_minibatch(X))
        assert_allclose(np.hstack([dW[i], dW_tilde[j], db[i], db_tilde[j]]), np.hstack(expected))

    def test_gradients_of_a_minibatch(self, X, params):
        gradients = adagrad.compute_batch_gradients(params, create_minibatch(X))
        for actual, expected in zip(gradients, compute_lesson_gradients(X, params), strict=True):
            assert_allclose(actual, expected)

    def test_adagrad_update(self, X, params):
        gradients = compute_lesson_gradients(X, params)
        accumulators = Parameters(*(1 + parameter**2 for parameter in params))
        update = partial(load_solutions("05").adagrad_update, learning_rate=0.3)
        expected = list(map(update, params, accumulators, gradients))
        adagrad.apply_adagrad_step(params, accumulators, gradients, learning_rate=0.3)
        for index, parameter_and_accumulator in enumerate(expected):
            assert_allclose([params[index], accumulators[index]], parameter_and_accumulator)

    def test_als_half_step_zeroes_the_regularized_gradient(self, X, params):
        solve_words(X, params, ridge=0.5)
        gradients = compute_lesson_gradients(X, params)
        assert_allclose(gradients.W + 0.5 * params.W, 0, atol=1e-5)

    def test_als_half_step_finds_the_optimal_biases(self, X, params):
        solve_words(X, params, ridge=0.5)
        weights, targets = compute_weights_and_targets(X)
        predictions_without_b = params.W @ params.W_tilde.T + params.b_tilde
        expected = map(load_solutions("05").best_word_bias, weights, targets, predictions_without_b)
        assert_allclose(params.b, list(expected), atol=1e-5)

    def test_centering(self, params):
        center = load_solutions("05").centre_words
        W, b_tilde = center(params.W, params.W_tilde, params.b_tilde)
        W_tilde, b = center(params.W_tilde, W, params.b)
        center_vectors(params, np.ones(V), np.ones(V))
        for actual, expected in zip(params, (W, W_tilde, b, b_tilde), strict=True):
            assert_allclose(actual, expected)

    def test_zero_entry_term(self, params):
        W, W_tilde, b, b_tilde = params
        factors = zero_entries.compute_confidence_factors(np.arange(1, V + 1))
        words = np.column_stack([W, b, np.ones(V)])
        contexts = np.column_stack([W_tilde, np.ones(V), b_tilde])
        expected = load_solutions("09").all_cells_term(words, contexts, factors)
        actual = zero_entries.sum_squared_predictions(params, factors, factors)
        assert actual == pytest.approx(expected)


def create_batch(create_batch_from_chunks, corpus, output_layer):
    """Return the whole corpus as one minibatch, with a fixed window of 2."""
    chunks, pair_weights = ShuffledChunks(corpus, np.ones(V), 2, np.random.default_rng(0))[:]
    pair_weights = np.sign(pair_weights).astype(float)
    return create_batch_from_chunks(chunks, pair_weights, output_layer, FixedWindowGenerator(2))


def assert_batch_matches_loss(batch, W, W_tilde, compute_expected_loss):
    """Assert that the loss and gradients of ``batch`` are those of ``compute_expected_loss()``."""
    result = compute_batch_gradients(W, W_tilde, batch)
    assert result.loss == pytest.approx(compute_expected_loss())
    for table, gradient in (W, result.input_gradient), (W_tilde, result.output_gradient):
        expected = compute_numerical_gradient(compute_expected_loss, table)
        assert_allclose(convert_to_dense(gradient, table), expected, atol=1e-5)


class TestWord2Vec:
    def test_skipgram_with_negative_sampling(self, corpus, params):
        W, W_tilde, _, _ = params
        sampler = NegativeSampler(corpus.vocabulary.counts, negative=4)
        sampler.unigram_table[:] = 3
        noise_ids = [3] * 4
        sentences = [text.split() for text in TEXTS]
        pair_counts = load_solutions("01").count_neighbours(sentences, corpus.vocabulary.words, 2)
        compute_pair_loss = load_solutions("07").noise_contrast_loss

        def compute_expected_loss():
            return sum(
                pair_counts[i, j] * compute_pair_loss(W[i], W_tilde[j], W_tilde[noise_ids])
                for i, j in np.argwhere(pair_counts)
            )

        batch = create_batch(create_skipgram_batch, corpus, sampler)
        assert_batch_matches_loss(batch, W, W_tilde, compute_expected_loss)

    def test_cbow_with_hierarchical_softmax(self, corpus, documents, params):
        """Each inner node on the path is a logistic term without negative samples."""
        lesson = load_solutions("07")
        tree = HuffmanTree(corpus.vocabulary.counts)
        W = params.W
        W_tilde = params.W_tilde[:-1]
        no_noise = np.empty((0, DIM))

        def compute_expected_loss():
            loss = 0
            for ids in (ids for ids in documents if len(ids) > 1):
                for position, center in enumerate(ids):
                    h = lesson.cbow_hidden(W, ids, position, 2)
                    path = tree.turns[center, :, None] * W_tilde[tree.nodes[center]]
                    for signed_vector in path[: tree.depths[center]]:
                        loss += lesson.noise_contrast_loss(h, signed_vector, no_noise)
            return loss

        batch = create_batch(create_cbow_batch, corpus, tree)
        assert_batch_matches_loss(batch, W, W_tilde, compute_expected_loss)

    def test_cbow_hidden_vectors(self, params):
        ids = np.random.default_rng(0).permutation(np.arange(CHUNK_SIZE) % V)
        corpus = ge.Corpus.from_texts([[str(word_id) for word_id in ids]])
        batch = create_batch(create_cbow_batch, corpus, NegativeSampler(corpus.vocabulary.counts))
        compute_hidden = partial(load_solutions("07").cbow_hidden, params.W, corpus.ids, window=2)
        expected = [compute_hidden(position) for position in range(CHUNK_SIZE)]
        assert_allclose(batch.input_matrix @ params.W, expected)

    def test_huffman_depths(self):
        counts = np.random.default_rng(0).integers(1, 10**9, size=40)  # no ties
        expected = load_solutions("07").huffman_depths(counts.tolist())
        assert HuffmanTree(counts).depths.tolist() == expected.tolist()


@pytest.fixture(scope="module")
def classifier():
    return ge.FastTextClassifier(epochs=3).fit(TEXTS, ["x", "y", "y", "x"])


class TestFastText:
    def test_softmax_loss_and_gradients(self, documents, params):
        W = params.W
        W_tilde = params.W_tilde[:3]
        labels = np.array([0, 2, 1, 2])
        features = np.array([np.bincount(ids, minlength=V) / len(ids) for ids in documents])
        expected_loss = 0
        expected_dW = np.zeros_like(W)
        expected_dW_tilde = np.zeros_like(W_tilde)
        for ids, row, label in zip(documents, features, labels, strict=True):
            probabilities = load_solutions("08").label_probabilities(W, W_tilde, ids)
            dh, dW_tilde = load_solutions("07").softmax_gradients(row @ W, W_tilde, label)
            expected_loss -= np.log(probabilities[label])
            expected_dW += np.outer(row, dh)
            expected_dW_tilde += dW_tilde
        result = compute_softmax_gradients(W, W_tilde, csr_array(features), labels)
        assert result.loss == pytest.approx(expected_loss)
        assert_allclose(convert_to_dense(result.input_gradient, W), expected_dW)
        assert_allclose(convert_to_dense(result.output_gradient, W_tilde), expected_dW_tilde)

    def test_predicted_probabilities(self, classifier):
        ids = classifier.vocabulary_.get_indices(["a", "h", "a", "g"])
        expected = load_solutions("08").label_probabilities(classifier.W_, classifier.W_tilde_, ids)
        assert_allclose(classifier.predict_proba(["a h a g"])[0], expected, rtol=1e-5)

    def test_feature_contributions(self, classifier):
        """With two classes, the score relative to the mean class is half the log odds."""
        words = ["a", "h", "g"]
        predicted = classifier.predict_proba([words])[0].argmax()
        ids = classifier.vocabulary_.get_indices(words)
        log_odds = load_solutions("08").log_odds_shares(
            classifier.W_, classifier.W_tilde_, ids, predicted, 1 - predicted
        )
        contributions = dict(classifier.explain(words))
        assert_allclose([contributions[word] for word in words], log_odds / 2, rtol=1e-4)

    @pytest.mark.parametrize("n", [2, 3, 6])
    @pytest.mark.parametrize("word", ["a", "where", "naïve"])
    def test_character_ngrams(self, word, n):
        assert extract_character_ngrams(word, n, n) == load_solutions("08").spelling_pieces(word, n)

    def test_word_bigram_features(self, corpus):
        tokens = TEXTS[0].split()
        text = encode_texts([tokens])
        extractor = FeatureExtractor(word_ngrams=2, char_ngrams=None, bucket_count=2**31)
        features, used_buckets = extractor.create_feature_matrix(text, corpus.vocabulary)
        names = extractor.get_feature_names(text, corpus.vocabulary, used_buckets)
        actual = dict(zip(map(names.get, features.indices), features.data, strict=True))
        lesson_features = load_solutions("08").words_and_bigrams(tokens)
        expected = {name: lesson_features.count(name) / len(lesson_features) for name in actual}
        assert actual.keys() == set(lesson_features)
        assert actual == pytest.approx(expected)
