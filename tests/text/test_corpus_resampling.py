"""Bootstrap resampling by `Corpus.resample`."""

from collections import Counter

import numpy as np
import pytest

import glove_edu as ge

DOCUMENTS = [("word", f"number{index}", *["more"] * (index % 3)) for index in range(1000)]


@pytest.fixture(scope="module")
def corpus():
    return ge.Corpus.from_texts(DOCUMENTS, min_count=1)


def count_documents(corpus):
    return Counter(map(tuple, corpus.documents()))


def test_resample_draws_whole_documents_with_replacement(corpus):
    document_counts = count_documents(corpus.resample(random_state=1))
    assert document_counts.total() == len(DOCUMENTS)
    assert set(document_counts) <= set(DOCUMENTS)
    expected_distinct_count = len(DOCUMENTS) * (1 - np.exp(-1))
    assert len(document_counts) == pytest.approx(expected_distinct_count, abs=30)


def test_resample_is_reproducible_only_with_a_seed(corpus):
    expected = count_documents(corpus.resample(random_state=1))
    assert count_documents(corpus.resample(random_state=1)) == expected
    assert list(corpus.resample().documents()) != list(corpus.resample().documents())


def test_resample_rejects_a_single_document():
    with pytest.raises(ValueError, match="document=['\"]paragraph['\"]"):
        ge.Corpus.from_texts(["one long running text"]).resample()
