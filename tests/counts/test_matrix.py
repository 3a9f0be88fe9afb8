import math

import numpy as np
import pytest
from scipy import sparse

import glove_edu as ge


@pytest.mark.parametrize("window", [0, -1, 10_000, 2.5, True])
def test_invalid_window_is_rejected(small_corpus, window):
    with pytest.raises(ValueError, match="window"):
        ge.count_cooccurrences(small_corpus, window)


def test_counting_requires_a_corpus():
    with pytest.raises(ValueError, match="corpus must be a Corpus; got list. Pass Corpus.from_"):
        ge.count_cooccurrences(["ice is solid"])


def test_ppmi_matches_its_definition():
    X = np.random.default_rng(0).poisson(1, (6, 9))
    expected = np.zeros(X.shape)
    for i, j in np.argwhere(X):
        expected[i, j] = max(0, math.log(X[i, j] * X.sum() / X[i].sum() / X[:, j].sum()))
    np.testing.assert_allclose(ge.ppmi(X).toarray(), expected, atol=1e-6)


def test_custom_matrix_is_canonicalized_without_being_modified():
    matrix = sparse.csr_array(([1, 2, 0, 4], [1, 1, 0, 0], [0, 3, 4]), (2, 2), np.float32)
    counts = ge.Cooccurrences(matrix, ["a", "b"])
    assert counts.matrix.nnz == 2
    assert counts["a", "b"] == 3
    assert not counts.symmetric
    assert matrix.nnz == 4
    assert ge.GloVe(2).fit(counts).vectors_.words == ["a", "b"]


@pytest.mark.parametrize(
    ("matrix", "message"),
    [
        ([[1, -1], [0, 1]], "non-negative; got values from -1 to 1. Pass counts"),
        ([[1, np.nan], [0, 1]], "finite.*nan"),
        ([[0, 0], [0, 0]], "Every count in matrix is zero"),
        (np.ones((2, 3)), r"shape \(2, 2\).*got \(2, 3\)"),
    ],
)
def test_invalid_matrix_is_rejected(matrix, message):
    with pytest.raises(ValueError, match=message):
        ge.Cooccurrences(matrix, ["a", "b"])


def test_passages_require_the_corpus():
    counts = ge.count_cooccurrences(ge.Corpus.from_texts(["a b"]), keep_text=False)
    with pytest.raises(ValueError, match="no corpus.*keep_text=True"):
        counts.passages("a", "b")


@pytest.mark.parametrize("symmetric", [True, False])
def test_row_statistics_match_naive_implementation(small_corpus, symmetric):
    vocabulary = small_corpus.vocabulary
    expected_counts = np.zeros(len(vocabulary))
    expected_variances = np.zeros(len(vocabulary))
    for words in small_corpus.documents():
        document_totals = np.zeros(len(vocabulary))
        for center in (i for i, word in enumerate(words) if word == "water"):
            for position, context in enumerate(words):
                offset = position - center
                if 0 < (abs(offset) if symmetric else offset) <= 4:
                    expected_counts[vocabulary[context]] += 1
                    document_totals[vocabulary[context]] += 1 / abs(offset)
        expected_variances += document_totals**2
    statistics = ge.count_cooccurrences(
        small_corpus, 4, symmetric=symmetric
    ).compute_row_statistics("water")
    assert expected_counts.sum() > 100
    np.testing.assert_array_equal(statistics.unweighted_counts, expected_counts)
    np.testing.assert_allclose(statistics.variances, expected_variances)


@pytest.mark.parametrize("symmetric", [True, False])
def test_single_entry_queries_match_the_full_row(small_corpus, symmetric):
    counts = ge.count_cooccurrences(small_corpus, 4, symmetric=symmetric)
    probes = ["the", "of", "water"]  # more frequent than "of", "of" itself, and less frequent
    full_row = counts.compute_row_statistics("of")
    partial_row = counts.compute_row_statistics("of", probes)
    for probe in probes:
        probe_id = small_corpus.vocabulary[probe]
        pairs = counts.find_pair_positions("of", probe)
        assert (
            len(pairs)
            == partial_row.unweighted_counts[probe_id]
            == full_row.unweighted_counts[probe_id]
            > 0
        )
        assert partial_row.variances[probe_id] == pytest.approx(full_row.variances[probe_id])
        assert (small_corpus.ids[pairs] == [small_corpus.vocabulary["of"], probe_id]).all()
        assert pairs.tolist() == sorted(pairs.tolist())


def test_ppmi_sums_duplicate_entries():
    X = sparse.csr_array(([1.0, 1.0, 2.0], [0, 0, 1], [0, 2, 3]), shape=(2, 2))
    np.testing.assert_allclose(ge.ppmi(X).toarray(), np.log(2) * np.eye(2), rtol=1e-6)
