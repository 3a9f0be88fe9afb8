import numpy as np
import pytest

import glove_edu as ge
from glove_edu.models.lsa import MAX_EXACT_SVD_SIZE


@pytest.fixture(scope="module")
def counts(webster):
    return ge.count_cooccurrences(webster.sample(30_000))


def test_toy_corpus_has_the_published_singular_values(toy_corpus):
    model = ge.LSA(10, weighting="raw").fit(ge.count_cooccurrences(toy_corpus, window=1))
    expected = [2.757, 2.678, 1.892, 1.618, 1.192, 0.948, 0.618, 0.570, 0, 0]
    assert model.singular_values_ == pytest.approx(expected, abs=6e-4)


@pytest.mark.parametrize("weighting", ["raw", "log", "ppmi"])
def test_randomized_svd_approximates_the_exact_svd(counts, weighting):
    X = counts.matrix.toarray()
    assert X.size > MAX_EXACT_SVD_SIZE
    M = {"raw": X, "log": np.log1p(X), "ppmi": ge.ppmi(X, 0.75).toarray()}[weighting]
    model = ge.LSA(10, weighting=weighting).fit(counts)
    exact_values = np.sort(np.abs(np.linalg.eigvalsh(M.T @ M)))[::-1] ** 0.5
    np.testing.assert_allclose(model.singular_values_, exact_values[:10], rtol=0.05)
    residual = M - model.vectors_.matrix @ model.column_vectors_.T
    assert model.loss_history_[-1] == pytest.approx(np.sum(residual**2) / np.sum(M**2), abs=1e-4)


def test_corpus_input_factorizes_the_term_document_matrix():
    model = ge.LSA(2, weighting="raw").fit(ge.Corpus.from_texts(["a a b", "b c a"]))
    product = model.vectors_.matrix @ model.column_vectors_.T
    np.testing.assert_allclose(product, [[2, 1], [1, 1], [0, 1]], atol=1e-6)


def test_all_zero_ppmi_is_rejected():
    with pytest.raises(ValueError, match="Every PPMI is zero.*weighting='log'"):
        ge.LSA(2).fit(ge.Corpus.from_texts(["a single document"]))
