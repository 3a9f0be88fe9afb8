"""Selecting the columns of word similarity ratings."""

import pytest

import glove_edu as ge
from glove_edu.text.evaluation_sets import read_similarity_ratings
from tests.text.support import write_file


@pytest.mark.parametrize(
    "content",
    [
        "word1\tword2\traters\tscore\nice\tsnow\t12\t5\n",
        "word1 word2 raters score\nice snow 12 5\n",
        "Similarity;Word 2;Word 1\n5,0;snow;ice\n",
        "word1\tword2\tPOS\tSimLex999\tconc(w1)\tSimAssoc333\nice\tsnow\tN\t5\t4.9\t1\n",
        ",word1,word2,similarity\n0,ice,snow,5.0\n",
        "word1,word2,mean,r1\nice,snow,5,4\n",
        "Word 1,Word 2,Human (mean),1,2\nice,snow,5,4,6\n",
    ],
)
def test_standard_header_selects_the_rating_column(tmp_path, content):
    assert read_similarity_ratings(write_file(tmp_path, "r.txt", content)) == [("ice", "snow", 5)]


@pytest.mark.parametrize(
    ("content", "columns"),
    [
        ("a\tb\traters\tgrade\nice\tsnow\t12\t5\n", ["a", "b", "grade"]),
        ("word1,word2,mean,score\nice,snow,12,5\n", ["word1", "word2", "score"]),
        ("ice\tsnow\t12\t5\n", [0, 1, 3]),
    ],
)
def test_ambiguous_table_requires_columns(tmp_path, content, columns):
    vectors = ge.WordVectors(["ice", "snow"], [[1, 0], [1, 0]])
    path = write_file(tmp_path, "r.txt", content)
    with pytest.raises(ValueError, match=r"r.txt, line \d.*columns="):
        ge.evaluate.similarity(vectors, path)
    assert ge.evaluate.similarity(vectors, path, columns=columns).items == [("ice", "snow", 5, 1)]


@pytest.mark.parametrize(
    "header",
    ["", "My own ratings for class\n", "甲,乙,相似度\n", "a b c\n", 'a,b,"Mean\nof all"\n'],
)
@pytest.mark.parametrize("delimiter", "\t;, ")
def test_three_column_table_loads_under_any_header(tmp_path, header, delimiter):
    content = header + "ice snow 5\n# a comment\nIce steam -0.5\n".replace(" ", delimiter)
    expected = [("ice", "snow", 5), ("Ice", "steam", -0.5)]
    assert read_similarity_ratings(write_file(tmp_path, "r.txt", content)) == expected


@pytest.mark.parametrize("header", ["", "first,second,grade\n"])
@pytest.mark.parametrize("rating", ["inf", "#DIV/0!", "about 7.35", "N/A", "7 or 8"])
def test_invalid_first_rating_is_not_skipped_as_a_header(tmp_path, header, rating):
    path = write_file(tmp_path, "r.csv", f"{header}tiger,cat,{rating}\nice,snow,5\n")
    with pytest.raises(ValueError, match=f"line {1 + bool(header)}.*tiger"):
        read_similarity_ratings(path)


def test_quoted_word_may_span_lines_in_the_first_pair(tmp_path):
    path = write_file(tmp_path, "r.csv", '"ice\ncream",snow,5\n')
    assert read_similarity_ratings(path) == [("ice\ncream", "snow", 5)]
