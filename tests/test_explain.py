"""`why_close` and its widget."""

import re
from collections import Counter

import pytest

import glove_edu as ge
from glove_edu.explain import why_close
from glove_edu.lessons.lesson06.widgets import create_shared_contexts_explorer

BACKGROUND_TEXTS = [f"the thing{i} moves{i}" for i in range(40)]


def count_with_background(texts):
    """Count ``texts`` together with unrelated ones, which make "the" a stop word."""
    return ge.count_cooccurrences(ge.Corpus.from_texts(texts + BACKGROUND_TEXTS))


def count_reference_cooccurrences(corpus, window, symmetric):
    X = Counter()
    for words in corpus.documents():
        for index, word in enumerate(words):
            for distance, context in enumerate(words[index + 1 : index + 1 + window], 1):
                X[word, context] += 1 / distance
                if symmetric:
                    X[context, word] += 1 / distance
    return X


def compute_reference_evidence(X, vocabulary, a, b):
    """Return the evidence of each context that `why_close` should list for ``a`` and ``b``."""
    row_totals = Counter()
    column_totals = Counter()
    nonzero_counts = Counter()
    for (word, context), count in X.items():
        row_totals[word] += count
        column_totals[context] += count
        nonzero_counts[word] += 1
    total = row_totals.total()
    evidence_by_context = {}
    for context in vocabulary:
        evidence = min(
            (X[word, context] + 1) / (row_totals[word] * column_totals[context] / total + 1)
            for word in (a, b)
        )
        is_stop_word = nonzero_counts[context] > len(vocabulary) / 2
        if evidence > 2 and context not in (a, b) and not is_stop_word:
            evidence_by_context[context] = evidence
    return evidence_by_context


@pytest.mark.parametrize("symmetric", [True, False])
def test_contexts_match_reference_implementation(small_corpus, symmetric):
    counts = ge.count_cooccurrences(small_corpus, 4, symmetric=symmetric)
    reference_counts = count_reference_cooccurrences(small_corpus, 4, symmetric)
    for a, b in [("he", "they"), ("is", "are"), ("his", "their")]:
        expected = compute_reference_evidence(reference_counts, small_corpus.vocabulary, a, b)
        rows = why_close(counts, a, b, n=1000)
        assert expected
        assert {row.context: row.evidence for row in rows} == pytest.approx(expected, rel=1e-4)
        assert rows == sorted(rows, key=lambda row: -row.evidence)
        assert why_close(counts, a, b, n=1) == rows[:1]


def test_singletons_stop_words_and_unshared_contexts_are_omitted():
    texts = ["the tea hot", "the coffee hot", "tea leaf"] * 9 + ["tea zebra", "coffee zebra"]
    rows = why_close(count_with_background(texts), "tea", "coffee")
    assert [row.context for row in rows] == ["hot"]


def test_passage_shows_the_closest_cooccurrence():
    texts = ["hot and sweet tea", "some hot tea please", *["hot tea", "coffee hot"] * 5]
    (row,) = why_close(count_with_background(texts), "tea", "coffee")
    assert (row.passage_a, row.passage_b) == ("some [hot] [tea] please", "[coffee] [hot]")


@pytest.mark.slow
def test_contexts_in_webster_are_relevant_and_marked_in_their_passages(webster):
    counts = ge.count_cooccurrences(webster)
    rows = why_close(counts, "gold", "silver")
    assert len(rows) == 8
    assert rows[0].context == "coin"
    for row in rows:
        for word, passage in ("gold", row.passage_a), ("silver", row.passage_b):
            assert set(re.findall(r"\[(\w+)\]", passage)) == {word, row.context}
    assert not {"a", "the", "of"} & {row.context for row in why_close(counts, "horse", "dog", 99)}
    assert "share no context" in repr(why_close(counts, "ice", "justice"))


def test_counts_without_corpus_give_no_passages(small_counts):
    counts_without_corpus = ge.Cooccurrences(small_counts.matrix, small_counts.vocabulary)
    expected = [(*row[:2], None, None) for row in why_close(small_counts, "he", "they")]
    assert why_close(counts_without_corpus, "he", "they") == expected


def test_invalid_arguments_are_rejected(small_counts):
    with pytest.raises(KeyError, match="Did you mean 'water'"):
        why_close(small_counts, "watter", "he")
    with pytest.raises(ValueError, match="two different words"):
        why_close(small_counts, "he", "he")
    with pytest.raises(ValueError, match="n must"):
        why_close(small_counts, "he", "they", n=0)
    with pytest.raises(ValueError, match="not vectors"):
        why_close(ge.WordVectors(["he", "they"], [[1], [2]]), "he", "they")


def test_widget_defaults_second_word_to_nearest_neighbor(small_counts):
    vectors = ge.WordVectors(["he", "they", "water"], [[1, 0], [1, 1], [0, 1]])
    explorer = create_shared_contexts_explorer(small_counts, vectors, "he", "water")
    explorer.controls["b"].value = ""
    assert explorer.result_parts[-1] == why_close(small_counts, "he", "they")
    assert "0.71" in explorer.text.value
