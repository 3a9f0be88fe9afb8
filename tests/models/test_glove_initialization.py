"""Resuming a GloVe run, and adapting pretrained vectors."""

import numpy as np
import pytest
from scipy.sparse import csr_array

import glove_edu as ge
from glove_edu.support.errors import Argument, ParameterError


def convert_to_int64(counts):
    X = counts.matrix
    matrix = csr_array((X.data, X.indices.astype(np.int64), X.indptr.astype(np.int64)), X.shape)
    return ge.Cooccurrences(matrix, counts.vocabulary)


def rebuild_from_triples(counts):
    dense = counts.matrix.toarray().astype(np.float64)
    rows, columns = np.nonzero(dense)
    return ge.Cooccurrences(csr_array((dense[rows, columns], (rows, columns))), counts.vocabulary)


def convert_words_to_array(counts):
    return ge.Cooccurrences(counts.matrix, np.array(counts.vocabulary.words))


@pytest.mark.parametrize("settings", [{}, {"solver": "adagrad"}, {"zero_weight": 0.003}], ids=str)
def test_resumed_run_equals_an_uninterrupted_run(small_counts, settings, tmp_path):
    expected = ge.GloVe(10, epochs=4, **settings).fit(small_counts)
    ge.GloVe(10, epochs=2, **settings).fit(small_counts).save(tmp_path / "checkpoint.npz")
    model = ge.GloVe.load(tmp_path / "checkpoint.npz")
    model.fit(small_counts, init=model)
    np.testing.assert_array_equal(model.vectors_.matrix, expected.vectors_.matrix)
    assert model.loss_history_ == expected.loss_history_


@pytest.mark.parametrize(
    "convert", [convert_to_int64, rebuild_from_triples, convert_words_to_array]
)
def test_equal_counts_resume_in_any_representation(stored_counts, convert):
    expected = ge.GloVe(5, epochs=4).fit(stored_counts)
    converted = convert(stored_counts)
    for first, second in (stored_counts, converted), (converted, stored_counts):
        model = ge.GloVe(5, epochs=2).fit(first)
        model.fit(second, init=model)
        assert model.loss_history_ == expected.loss_history_
        np.testing.assert_array_equal(model.W_, expected.W_)


def test_different_counts_are_adapted_and_not_resumed(stored_counts):
    model = ge.GloVe(5, epochs=2).fit(stored_counts)
    model.fit(ge.Cooccurrences(2 * stored_counts.matrix, stored_counts.vocabulary), init=model)
    assert len(model.loss_history_) == 2


@pytest.fixture(scope="module")
def pretrained():
    return ge.datasets.load_vectors()


class TestAdaptation:
    @pytest.mark.slow
    def test_new_words_are_learned_and_absent_words_are_kept(self, pretrained, webster):
        held_out = {"horse": "horses", "acid": "sodium", "ship": "ships"}
        init = pretrained.subset(word for word in pretrained if word not in held_out)
        counts = ge.count_cooccurrences(webster.sample(300_000))
        adapted = ge.GloVe(init.dim).fit(counts, init=init).vectors_
        assert adapted.words[: len(init)] == init.words
        np.testing.assert_array_equal(adapted["internet"], init["internet"])
        for word, related in held_out.items():
            similarities = {other: adapted.similarity(word, other) for other in held_out.values()}
            assert similarities.pop(related) > max(similarities.values())

    def test_anchor_limits_the_displacement(self, pretrained, small_counts):
        displacements = []
        losses = []
        for anchor in 1, 30, 1e6:
            model = ge.GloVe(100, anchor=anchor).fit(small_counts, init=pretrained)
            difference = model.vectors_.matrix[: len(pretrained)] - pretrained.matrix
            displacements.append(np.abs(difference).max())
            losses.append(model.loss_history_[-1])
        assert displacements[0] > displacements[1] > 0.01 > displacements[2]
        assert losses[0] < losses[1] < losses[2]

    def test_adaptation_can_be_resumed(self, pretrained, small_counts):
        init = pretrained.subset(2000)
        expected = ge.GloVe(100, epochs=2).fit(small_counts, init=init)
        model = ge.GloVe(100, epochs=1).fit(small_counts, init=init)
        np.testing.assert_array_equal(model.fit(small_counts, init=model).W_, expected.W_)

    def test_mismatched_dim_error_recommends_the_dim_of_init(self, pretrained, small_counts):
        with pytest.raises(ParameterError, match="got 7. Pass dim=100") as error:
            ge.GloVe(7).fit(small_counts, init=pretrained)
        assert Argument("dim", 100) in error.value.args

    @pytest.mark.parametrize(
        ("settings", "init", "message"),
        [
            ({"ridge": 1}, ge.WordVectors(["the"], [[1]]), "ridge must be None.*got 1. Set anchor"),
            ({"solver": "adagrad"}, ge.WordVectors(["the"], [[1]]), "requires solver='als'"),
            ({}, ge.WordVectors(["THE"], [[1]]), "share no word"),
            ({}, "model.npz", "init must be a fitted model or WordVectors; got str"),
        ],
    )
    def test_incompatible_init_is_rejected(self, small_counts, settings, init, message):
        with pytest.raises(ValueError, match=message):
            ge.GloVe(1, **settings).fit(small_counts, init=init)
