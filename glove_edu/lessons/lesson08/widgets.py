"""Widgets for lesson 08: the features behind a prediction, and the subwords behind a vector."""

import numpy as np

from glove_edu.lessons.lesson08.figures import (
    LabeledValues,
    plot_prediction,
    plot_subword_contributions,
)
from glove_edu.models.fasttext.classifier import FastTextClassifier
from glove_edu.models.fasttext.hashing import extract_character_ngrams
from glove_edu.models.fasttext.subwords import FastText
from glove_edu.plots import NotebookFigure
from glove_edu.support.tables import Table
from glove_edu.text.tokens import tokenize
from glove_edu.vectors import WordVectors
from glove_edu.widgets.controls import WordBox, sentence_box
from glove_edu.widgets.explorer import Explorer

_MAX_FEATURES = 8
_MAX_SUBWORDS = 10
_NEIGHBOR_COUNT = 6


def create_classifier_explorer(model: FastTextClassifier, text: str) -> Explorer:
    """Create a widget that classifies a text and shows the features that contribute most.

    Parameters
    ----------
    model : FastTextClassifier
        A fitted classifier.
    text : str
        The initial text.
    """

    def draw(text: str) -> tuple[NotebookFigure, str]:
        """Return the prediction for ``text``, and a note that lists its out-of-vocabulary words."""
        contributions = model.explain(text, _MAX_FEATURES)
        if not contributions:
            raise ValueError("The model knows none of these words. Try commoner ones.")
        classes = model.classes_.astype(str)
        probabilities = model.predict_proba([text])[0]
        class_probabilities = list(zip(classes, probabilities, strict=True))
        fig = plot_prediction(class_probabilities, contributions, classes[probabilities.argmax()])

        distinct_words = dict.fromkeys(tokenize(text))
        unknown_words = ", ".join(word for word in distinct_words if word not in model.vocabulary_)
        return fig, f"Words that were not in the training texts: {unknown_words or 'none'}."

    return Explorer("classify a sentence", draw, text=sentence_box(text, "text"))


def create_subword_explorer(model: FastText, word2vec_vectors: WordVectors, word: str) -> Explorer:
    """Create a widget that shows a word's main subwords, and its neighbors in two models.

    Parameters
    ----------
    model : FastText
        A fitted subword model.
    word2vec_vectors : WordVectors
        Vectors trained without subwords, for comparison.
    word : str
        The initial word, which may be out of vocabulary.
    """

    def draw(word: str) -> tuple[NotebookFigure, Table]:
        """Return the subword contributions of ``word``, and the table of its neighbors."""
        if len(word.split()) != 1:
            raise ValueError("Type one word.")
        if word not in model.vocabulary_:
            word = word.lower()
        contributions = _compute_subword_contributions(model, word)

        known_ngram_count = len(model.vectors_.pieces(word))
        ngram_count = len(extract_character_ngrams(word, model.min_n, model.max_n))
        caption = f"{known_ngram_count} of the {ngram_count} n-grams of {word!r} have a vector."
        word2vec_neighbors = "(no vector)"
        if word in word2vec_vectors:
            word2vec_neighbors = _format_neighbors(word2vec_vectors, word)
        rows = [
            ("fastText", _format_neighbors(model.vectors_, word)),
            ("word2vec", word2vec_neighbors),
        ]
        table = Table(["model", "nearest words"], rows, caption)
        return plot_subword_contributions(contributions), table

    return Explorer("the pieces of a word", draw, word=WordBox(word, "word", model.vocabulary_))


def _compute_subword_contributions(model: FastText, word: str) -> LabeledValues:
    """Return the `_MAX_SUBWORDS` largest contributions to the vector of ``word``, by magnitude.

    A subword's contribution is its dot product with the word's vector, as a percentage of the sum
    over all subwords. The whole-word row of an in-vocabulary word counts as one more subword.
    """
    word_vector = model.vectors_[word]
    subwords = model.vectors_.pieces(word)
    if word in model.vocabulary_:
        subwords.append(("(its own row)", model.W_[model.vocabulary_[word]]))
    names = [name for name, _ in subwords]
    dot_products = np.array([vector @ word_vector for _, vector in subwords])
    percentages = 100 * dot_products / dot_products.sum()
    top_indices = np.argsort(-np.abs(dot_products))[:_MAX_SUBWORDS]
    return [(names[index], percentages[index]) for index in top_indices]


def _format_neighbors(vectors: WordVectors, word: str) -> str:
    """Return the nearest neighbors of ``word`` in ``vectors``, separated by commas."""
    return ", ".join(neighbor for neighbor, _ in vectors.most_similar(word, _NEIGHBOR_COUNT))
