"""Widgets for lesson 11: word senses by layer, the attention computation, and attention heads."""

from collections.abc import Sequence

import ipywidgets
import numpy as np
from scipy.special import softmax

from glove_edu.datasets.minilm import TransformerLike
from glove_edu.lessons.lesson11.figures import (
    plot_attention_computation,
    plot_attention_weights,
    plot_contextual_cosines,
)
from glove_edu.lessons.lesson11.senses import compute_contextual_cosines
from glove_edu.plots import NotebookFigure
from glove_edu.transformer import HEAD_COUNT, LAYER_COUNT
from glove_edu.widgets.controls import Stepper
from glove_edu.widgets.explorer import Explorer


def create_word_sense_stepper(
    model: TransformerLike, word: str, sentences: Sequence[str]
) -> Explorer:
    """Create a widget that compares a word's hidden states across sentences, layer by layer.

    Parameters
    ----------
    model : TransformerLike
        The transformer, or its stored results.
    word : str
        A token that occurs in every sentence.
    sentences : sequence of str
        The first half use one sense of ``word``, and the second half another.
    """
    cosines = compute_contextual_cosines(model, word, sentences)

    def draw(layer: int) -> NotebookFigure:
        """Return the heatmap of cosines after ``layer`` layers; 0 is the input embeddings."""
        stage = f"after layer {layer}" if layer > 0 else "before the first layer"
        return plot_contextual_cosines(sentences, cosines[layer], f"“{word}” {stage}")

    stepper = Stepper(LAYER_COUNT, "layer", first=0)
    return Explorer("a word's senses, layer by layer", draw, layer=stepper)


def create_attention_stepper() -> Explorer:
    """Create a widget that steps through one token's attention, with synthetic 2-D vectors."""
    tokens = ["the", "river", "bank"]
    query = np.array([1, 2])
    keys = np.array([[0, -1], [0, 1], [1, 0]])
    values = np.array([[0, 0], [0, 4], [2, 2]])
    weights = softmax(keys @ query)
    terms = [f"{weight:.2f} × ({x}, {y})" for weight, (x, y) in zip(weights, values, strict=True)]
    captions = [
        "The query of 'bank' says what this token is looking for.",
        "Each token has a key. Its score is the dot product of that key with the query.",
        "The softmax turns the scores into shares, which add up to 1.",
        f"Each token hands over its value. 'Bank' collects {' + '.join(terms)}.",
    ]

    def draw(step: int) -> tuple[NotebookFigure, str]:
        """Return the computation up to the 1-based ``step``, and that step's caption."""
        return plot_attention_computation(tokens, query, keys, values, step), captions[step - 1]

    return Explorer("attention in small numbers", draw, step=Stepper(len(captions)))


def create_attention_head_explorer(
    model: TransformerLike, word: str, sentences: Sequence[str]
) -> Explorer:
    """Create a widget that shows a word's attention weights in any head of any layer.

    Parameters
    ----------
    model : TransformerLike
        The transformer, or its stored results.
    word : str
        The attending token, which occurs in every sentence.
    sentences : sequence of str
        The options of the sentence dropdown.
    """
    outputs = {sentence: model.read(sentence) for sentence in sentences}

    def draw(sentence: str, layer: int, head: int) -> NotebookFigure:
        """Return the word's attention in ``sentence``, for the 1-based ``layer`` and ``head``."""
        output = outputs[sentence]
        position = output.tokens.index(word)
        weights = output.attention[layer - 1, head - 1, position]
        return plot_attention_weights(output.tokens, position, weights)

    return Explorer(
        "every head",
        draw,
        sentence=ipywidgets.Dropdown(
            options=sentences, description="sentence", layout={"width": "30em"}
        ),
        layer=ipywidgets.IntSlider(1, min=1, max=LAYER_COUNT, description="layer"),
        head=ipywidgets.IntSlider(1, min=1, max=HEAD_COUNT, description="head"),
    )
