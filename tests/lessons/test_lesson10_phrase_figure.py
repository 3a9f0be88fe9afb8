"""Lesson 10's figure of phrase scores."""

import pytest

import glove_edu as ge
from glove_edu.lessons.lesson10.figures import plot_phrase_scores


def test_phrase_figure_skips_bigrams_that_are_not_in_the_corpus():
    corpus = ge.Corpus.from_texts(["new york is big", "is new york old"])
    figure = plot_phrase_scores(corpus, ["at", "new", "york", "big"])
    [bar] = figure.axes[0].patches
    assert bar.get_height() == pytest.approx(1)
    assert bar.get_center()[0] == 1.5
