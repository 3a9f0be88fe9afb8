"""Queries on `WordVectors`."""

import subprocess
import sys

import numpy as np
import pytest
from hypothesis import given
from hypothesis.extra.numpy import arrays
from hypothesis.strategies import floats

import glove_edu as ge

WORDS = ["man", "woman", "king", "queen", "oslo", "zero"]
VECTORS = ge.WordVectors(WORDS, [[5, 0, 0], [5, 1, 0], [1, 0, 5], [1, 3, 5], [0, -1, 0], [0, 0, 0]])


def test_most_similar_matches_brute_force():
    matrix = np.random.default_rng(0).normal(size=(40, 5))
    vectors = ge.WordVectors(map(str, range(40)), matrix)
    cosines = [row @ matrix[0] / np.linalg.norm(row) / np.linalg.norm(matrix[0]) for row in matrix]
    expected = sorted(range(1, 40), key=lambda i: -cosines[i])[:7]
    words, actual_cosines = zip(*vectors.most_similar("0", 7), strict=True)
    assert list(map(int, words)) == expected
    assert actual_cosines == pytest.approx([cosines[i] for i in expected], abs=1e-6)
    assert len(vectors.most_similar("0", 1000)) == 39


def test_analogy_excludes_query_words_by_default():
    assert VECTORS.analogy("man", "woman", "king")[0][0] == "queen"
    answers = {word for word, _ in VECTORS.analogy("man", "woman", "king")}
    assert answers == {"queen", "oslo", "zero"}
    assert VECTORS.analogy("man", "woman", "king", exclude_given=False)[0][0] == "king"


@pytest.mark.parametrize(
    ("query", "suggestion"), [("Oslo", "oslo"), ("qeen", "queen"), (" king", "king")]
)
def test_unknown_word_error_suggests_a_spelling(query, suggestion):
    with pytest.raises(KeyError, match=f"Did you mean '{suggestion}'"):
        VECTORS.most_similar(query)


@given(arrays(np.float32, (3, 2), elements=floats(width=32, allow_nan=False, allow_infinity=False)))
def test_cosines_are_always_between_minus_one_and_one(matrix):
    vectors = ge.WordVectors(["a", "b", "c"], matrix * np.float32([[1], [1], [0]]))
    assert all(-1 <= cosine <= 1 for word in vectors for _, cosine in vectors.most_similar(word))
    assert vectors.similarity("a", "c") == 0


def test_sentence_vector_is_the_mean_of_known_words():
    means = VECTORS.sentence_vectors(["The man, the King!", ["oslo"], "nothing known"])
    np.testing.assert_array_equal(means, [[3, 0, 2.5], [0, -1, 0], [0, 0, 0]])
    with pytest.raises(ValueError, match="list of texts"):
        VECTORS.sentence_vectors("the king")


@pytest.mark.parametrize(
    ("words", "matrix"),
    [(["a"], [[np.nan]]), (["a", "a"], [[1], [2]]), (["a"], [1, 2]), ("ab", [[1], [2]])],
)
def test_invalid_words_or_matrix_are_rejected(words, matrix):
    with pytest.raises(ValueError, match="word|'a'"):
        ge.WordVectors(words, matrix)


@pytest.mark.parametrize("exclude", ["woman", ["woman"], np.array(["woman"]), np.str_("woman")])
def test_exclude_accepts_a_string_or_an_iterable(exclude):
    neighbors = {word for word, _ in VECTORS.most_similar("man", exclude=exclude)}
    assert neighbors == set(WORDS) - {"man", "woman"}


@pytest.mark.parametrize(
    ("text", "expected_words"),
    [
        ("Paris.", ["Paris"]),
        ("PARIS", ["Paris"]),
        (["paris"], ["Paris"]),
        ("Apple, apple!", ["Apple", "apple"]),
        ("“Mr_Darcy.”", ["mr_darcy"]),
        ("mr-darcy", ["mr_darcy"]),
        ("darcy-mr", ["darcy", "mr"]),
        ("the U.S., (C++)", ["U.S.", "c++"]),
        (["new york"], ["new york"]),
    ],
)
def test_sentence_tokenization_follows_the_vocabulary(text, expected_words):
    words = ["Paris", "apple", "Apple", "mr_darcy", "mr", "darcy", "U.S.", "c++", "c", "new york"]
    vectors = ge.WordVectors(words, np.eye(len(words)))
    expected = np.mean([vectors[word] for word in expected_words], axis=0)
    np.testing.assert_array_equal(vectors.sentence_vectors([text]), [expected])


def test_vocabulary_find_returns_the_stored_spelling():
    vocabulary = ge.Vocabulary(["us", "US", "Café"])
    assert [vocabulary.find(w) for w in (" US", "Us", "cafe\u0301 ")] == ["US", "us", "Café"]
    with pytest.raises(KeyError, match="not in the vocabulary"):
        vocabulary.find("them")


def test_explain_and_projection_are_lazy_attributes_of_the_package():
    code = "import glove_edu as ge; print(ge.explain.__name__, ge.projection.__name__)"
    output = subprocess.check_output([sys.executable, "-c", code], text=True)
    assert output.split() == ["glove_edu.explain", "glove_edu.projection"]


@pytest.mark.parametrize("probes", [np.array(["is", "cold"]), iter(["cold"]), "cold"])
def test_row_statistics_accept_a_string_or_an_iterable_of_probes(probes):
    counts = ge.count_cooccurrences(ge.Corpus.from_texts(["ice is cold"]))
    assert (
        counts.compute_row_statistics("ice", probes).unweighted_counts[counts.vocabulary["cold"]]
        == 1
    )
