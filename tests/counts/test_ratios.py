import math

import numpy as np
import pytest
from scipy.stats import binomtest

import glove_edu as ge

BACKGROUND = [["a", "x"]] * 40 + [["b", "x"]] * 70
B_WITH_PROBE = [["b", "k"]] * 20


def count_documents(documents):
    return ge.count_cooccurrences(ge.Corpus.from_texts(documents, min_count=1), 10)


def create_document(word, probe_distance):
    return [word, *["x"] * (probe_distance - 1), "k"]


def compute_interval(documents):
    """Return the confidence interval of P(k | a) / P(k | b)."""
    (row,) = count_documents(documents + BACKGROUND).ratios("a", "b", "k")
    return row.low, row.high


def compute_relative_width(documents):
    low, high = compute_interval(documents)
    return high / low


@pytest.mark.parametrize(("count_a", "count_b"), [(5, 1), (1, 5), (30, 30), (0, 4), (18, 0)])
def test_equal_weights_give_the_exact_binomial_interval(count_a, count_b):
    proportions = binomtest(count_a, count_a + count_b).proportion_ci(method="exact")
    scale = (70 + count_b) / (40 + count_a)
    expected = [scale * p / (1 - p) if p < 1 else math.inf for p in proportions]
    documents = [["a", "k"]] * count_a + [["b", "k"]] * count_b
    assert compute_interval(documents) == pytest.approx(expected)


@pytest.mark.parametrize(
    ("rate_a", "rate_b"), [(4, 0.7), (10, 10), pytest.param(80, 25, marks=pytest.mark.slow)]
)
@pytest.mark.parametrize("max_repeats", [1, 3])
def test_intervals_cover_the_true_ratio_of_simulated_text(rate_a, rate_b, max_repeats):
    """Each probe is one trial. The row totals are equal, so the true ratio is that of the rates."""
    rng = np.random.default_rng(0)
    probes = [f"k{trial}" for trial in range(300)]
    texts = [probes]
    for word, rate in ("a", rate_a), ("b", rate_b):
        occurrences = np.repeat(probes, rng.poisson(rate, len(probes)))
        documents = np.full((400 * rate_a, 11), "x", object)
        documents[:, 0] = word
        for document, probe in zip(documents, occurrences.tolist(), strict=False):
            document[1 + rng.choice(10, rng.integers(1, max_repeats + 1), replace=False)] = probe
        texts += documents.tolist()
    rows = count_documents(texts).ratios("a", "b", probes)
    assert np.mean([row.low <= rate_a / rate_b <= row.high for row in rows]) >= 0.94
    if rate_b >= 25:  # the intervals are not much wider than the sampling distribution
        empirical_width = np.diff(np.percentile(np.log([row.ratio for row in rows]), [2.5, 97.5]))
        assert np.median([np.log(row.high / row.low) for row in rows]) < 1.5 * empirical_width


def test_repeats_within_a_document_widen_the_interval():
    independent = compute_relative_width([["a", "k"]] * 6 + B_WITH_PROBE)
    clustered = compute_relative_width([["a", "k", *["x"] * 10] * 6] + B_WITH_PROBE)
    assert clustered > 5 * independent


def test_unequal_weights_widen_the_interval():
    adjacent = [create_document("a", 1)]
    distant = [create_document("a", 10)]
    equal = compute_relative_width(adjacent * 6 + B_WITH_PROBE)
    unequal = compute_relative_width(adjacent + distant * 5 + B_WITH_PROBE)
    assert unequal > 2 * equal


def test_zero_counts_give_an_unbounded_interval():
    (row,) = count_documents([["k", "x"], *BACKGROUND]).ratios("a", "b", ["k"])
    assert math.isnan(row.ratio)
    assert (row.seen_a, row.seen_b, row.low, row.high) == (0, 0, 0, math.inf)


def test_counts_without_a_corpus_give_ratios_without_intervals():
    counts = ge.Cooccurrences([[0, 1, 3], [1, 0, 1], [3, 1, 0]], ["a", "b", "k"])
    assert counts.ratios("a", "b", "k") == [("k", 0.75, 0.5, 1.5, None, None, None, None)]
