"""Vocabulary lookup across Unicode normal forms and phrase spellings."""

import unicodedata

import numpy as np
import pytest

import glove_edu as ge
from glove_edu.lessons.common.queries import create_neighbor_explorer
from glove_edu.widgets.projector import Projector
from tests.text.support import create_one_hot_vectors


@pytest.mark.parametrize(
    ("stored_form", "query_form"), [("NFD", "NFC"), ("NFC", "NFD"), ("NFKD", "NFC")]
)
@pytest.mark.parametrize("word", ["café", "한국", "Ｚoë"])
def test_query_in_another_normal_form_gets_the_neighbors(word, stored_form, query_form):
    stored, query = (unicodedata.normalize(form, word) for form in (stored_form, query_form))
    vectors = ge.WordVectors([stored, "tea", "ice"], [[1, 0], [1, 1], [0, 1]])
    assert list(dict(vectors.most_similar(query))) == ["tea", "ice"]
    assert list(dict(vectors.analogy("tea", query, "tea"))) == ["ice"]
    assert vectors.similarity(query, stored) == pytest.approx(1)


def test_exact_spelling_takes_precedence_over_an_equivalent_one():
    words = ["gdp", "ｇｄｐ"]
    assert [create_one_hot_vectors(words)[word].argmax() for word in words] == [0, 1]


def test_alignment_matches_words_across_normal_forms():
    words = ["café", "naïve"]
    decomposed = ge.WordVectors([unicodedata.normalize("NFD", w) for w in words], [[0, 1], [1, 0]])
    aligned = decomposed.aligned_to(create_one_hot_vectors(words))
    np.testing.assert_allclose(aligned.matrix, np.eye(2), atol=1e-6)


@pytest.mark.parametrize("query", ["Mr Darcy", "Mr. Darcy", " mr  darcy "])
def test_search_boxes_find_a_phrase(query):
    vectors = create_one_hot_vectors(["mr", "darcy", "mr_darcy"])
    assert vectors.vocabulary.find(query) == "mr_darcy"
    assert Projector(vectors, select=query).select == "mr_darcy"
    assert create_neighbor_explorer(vectors, query).controls["word"].value == "mr_darcy"


def test_counts_of_another_length_are_rejected():
    with pytest.raises(ValueError, match="each of the 2 words"):
        ge.Vocabulary(["a", "b"], [1])
