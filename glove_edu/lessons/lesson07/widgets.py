"""Widgets for lesson 07: training pairs, the forward pass, gradient steps and Huffman paths."""

from collections.abc import Sequence

import ipywidgets
import numpy as np
from scipy.special import expit, softmax

from glove_edu.lessons.common.networks import plot_network
from glove_edu.lessons.lesson07.figures import (
    NEGATIVE_SAMPLING_LEARNING_RATE,
    plot_context_window,
    plot_huffman_path,
    plot_negative_sampling_step,
)
from glove_edu.models.neural.huffman import HuffmanTree
from glove_edu.models.word2vec.model import Word2Vec
from glove_edu.models.word2vec.subsampling import compute_keep_probabilities
from glove_edu.plots import NotebookFigure
from glove_edu.support.tables import Table
from glove_edu.text.tokens import tokenize
from glove_edu.text.vocabulary import Vocabulary
from glove_edu.widgets.controls import Stepper, WordBox, sentence_box
from glove_edu.widgets.explorer import Explorer

_MAX_TOKENS = 14  # the most that fit across the figure
_WINDOW = 2
_SUBSAMPLING_THRESHOLD = 1e-3
_SOFTMAX_LEARNING_RATE = 0.5
_GRADIENT_STEP_COUNT = 8


def create_training_pairs_explorer(sentence: str, vocabulary: Vocabulary | None = None) -> Explorer:
    """Create a widget that shows the skip-gram or CBOW examples of one window in a sentence.

    Parameters
    ----------
    sentence : str
        The initial sentence, of at most 14 tokens.
    vocabulary : Vocabulary, optional
        If given, frequent words are subsampled according to its counts.
    """
    center_slider = ipywidgets.IntSlider(5, min=1, max=_MAX_TOKENS, description="centre")

    def draw(sentence: str, center: int, model: str) -> tuple[NotebookFigure, Table | str]:
        """Return the window around the 1-based position ``center``, and its training examples."""
        tokens = tokenize(sentence)
        if not 0 < len(tokens) <= _MAX_TOKENS:
            raise ValueError(f"Type a sentence of 1 to {_MAX_TOKENS} words.")
        center_slider.max = len(tokens)
        center_position = min(center, len(tokens)) - 1
        kept_positions = _subsample_positions(tokens, vocabulary)
        context_positions = _get_context_positions(kept_positions, center_position)
        cbow = model == "CBOW"
        fig = plot_context_window(tokens, kept_positions, center_position, context_positions, cbow)

        center_word = tokens[center_position]
        if not context_positions:
            reason = "has no neighbours" if center_position in kept_positions else "was dropped"
            return fig, f"{center_word!r} {reason}, so it gives no examples."
        context_words = [tokens[position] for position in context_positions]
        return fig, _create_examples_table(center_word, context_words, cbow)

    return Explorer(
        "training pairs",
        draw,
        sentence=sentence_box(sentence, "sentence"),
        center=center_slider,
        model=ipywidgets.Dropdown(options=["skip-gram", "CBOW"], description="model"),
    )


def _subsample_positions(tokens: Sequence[str], vocabulary: Vocabulary | None) -> list[int]:
    """Return the positions of the ``tokens`` that frequent-word subsampling keeps.

    Tokens outside ``vocabulary`` are always kept. The seed is fixed, so that a widget's output
    depends only on its controls.
    """
    if not vocabulary:
        return list(range(len(tokens)))
    keep_probabilities = compute_keep_probabilities(vocabulary.counts, _SUBSAMPLING_THRESHOLD)
    random_values = np.random.default_rng(0).random(len(tokens))
    kept_positions = []
    for position, token in enumerate(tokens):
        keep_probability = keep_probabilities[vocabulary[token]] if token in vocabulary else 1
        if random_values[position] < keep_probability:
            kept_positions.append(position)
    return kept_positions


def _get_context_positions(kept_positions: list[int], center_position: int) -> list[int]:
    """Return up to `_WINDOW` kept positions on each side of the center; none if it was dropped."""
    if center_position not in kept_positions:
        return []
    index = kept_positions.index(center_position)
    left_context = kept_positions[max(index - _WINDOW, 0) : index]
    right_context = kept_positions[index + 1 : index + 1 + _WINDOW]
    return left_context + right_context


def _create_examples_table(center_word: str, context_words: Sequence[str], cbow: bool) -> Table:
    """Return a window's (input, target) rows: one for CBOW, or one per context for skip-gram."""
    if cbow:
        rows = [(f"the mean of: {', '.join(context_words)}", center_word)]
    else:
        rows = [(center_word, context_word) for context_word in context_words]
    return Table(["given", "predict"], rows)


def create_forward_pass_stepper(
    words: Sequence[str], W: np.ndarray, W_tilde: np.ndarray, sentence: Sequence[str]
) -> Explorer:
    """Create a widget that steps through the forward pass of one skip-gram or CBOW example.

    Parameters
    ----------
    words : sequence of str
        The vocabulary.
    W, W_tilde : ndarray of shape (n_words, 3)
        The word vectors and the context vectors.
    sentence : sequence of str
        Three words. Skip-gram predicts the last from the middle one, and CBOW predicts the middle
        one from the other two.
    """
    left_word, center_word, right_word = sentence
    examples = {
        "skip-gram": ([center_word], right_word),
        "CBOW": ([left_word, right_word], center_word),
    }
    output_vectors = dict(zip(words, W_tilde, strict=True))

    def draw(step: int, model: str) -> tuple[NotebookFigure, str]:
        """Return the network of ``model`` up to the 1-based ``step``, and that step's caption."""
        input_words, target_word = examples[model]
        input_vectors = {word: W[words.index(word)] for word in input_words}
        captions = _describe_forward_pass(input_words, target_word)
        return plot_network(input_vectors, output_vectors, target_word, step), captions[step - 1]

    return Explorer(
        "one example goes through the network",
        draw,
        step=Stepper(5),
        model=ipywidgets.Dropdown(options=list(examples), description="model"),
    )


def _describe_forward_pass(input_words: Sequence[str], target_word: str) -> list[str]:
    """Return the captions of the five steps: lookup, mean, scores, softmax and error."""
    if len(input_words) > 1:
        hidden_layer_caption = "The mean of these vectors is h."
    else:
        hidden_layer_caption = "With one given word, h is just its vector."
    return [
        f"We are given {' and '.join(map(repr, input_words))}, and we look in the table W.",
        hidden_layer_caption,
        "Each word j gets a score, which is the dot product of h with its context vector.",
        "The softmax turns the scores into probabilities, which add up to 1.",
        f"The truth is 1 for {target_word!r}, and 0 for the rest. The error is guess minus truth.",
    ]


def create_gradient_descent_stepper(
    words: Sequence[str], W: np.ndarray, W_tilde: np.ndarray, input_word: str, target_word: str
) -> Explorer:
    """Create a widget that repeats a full-softmax gradient step on one skip-gram example.

    Only the context vectors are updated.

    Parameters
    ----------
    words : sequence of str
        The vocabulary.
    W, W_tilde : ndarray of shape (n_words, 3)
        The word vectors and the initial context vectors. Neither is modified.
    input_word, target_word : str
        The training example.
    """
    h = W[words.index(input_word)]
    target_id = words.index(target_word)
    one_hot_target = np.eye(len(words))[target_id]

    def draw(step: int) -> tuple[NotebookFigure, str]:
        """Return the network before update number ``step``, and the arithmetic of that update."""
        updated = W_tilde
        for _ in range(step):
            current = updated
            errors = softmax(current @ h) - one_hot_target
            updated = current - _SOFTMAX_LEARNING_RATE * np.outer(errors, h)
        caption = (
            f"Next, the vector of {target_word!r} becomes {_format_vector(current[target_id])} + "
            f"{_SOFTMAX_LEARNING_RATE} × {-errors[target_id]:.2f} × {_format_vector(h)} = "
            f"{_format_vector(updated[target_id])}."
        )
        output_vectors = dict(zip(words, current, strict=True))
        return plot_network({input_word: h}, output_vectors, target_word), caption

    stepper = Stepper(_GRADIENT_STEP_COUNT, "round")
    return Explorer("the network learns one example", draw, step=stepper)


def _format_vector(vector: np.ndarray) -> str:
    """Format ``vector`` with one decimal place, as in "(0.1, -2.0)"."""
    components = ", ".join(f"{component:z.1f}" for component in vector)
    return f"({components})"


def create_negative_sampling_stepper() -> Explorer:
    """Create a widget that repeats a negative-sampling step on three 2-D context vectors."""
    h = np.array([1.1, 0])
    context_words = ["sail", "meat", "dogs"]
    labels = np.array([1, 0, 0])

    def draw(step: int) -> tuple[NotebookFigure, Table]:
        """Return the vectors before update number ``step``, and their scores and errors."""
        context_vectors = np.array([[-0.5, 0.95], [0.8, -1.15], [-0.9, -0.3]])
        for _ in range(step - 1):
            errors = expit(context_vectors @ h) - labels
            context_vectors -= NEGATIVE_SAMPLING_LEARNING_RATE * np.outer(errors, h)
        scores = context_vectors @ h
        errors = expit(scores) - labels
        rows = [
            (word, f"{score:z.2f}", f"{expit(score):.2f}", str(label), f"{error:+.2f}")
            for word, score, label, error in zip(context_words, scores, labels, errors, strict=True)
        ]
        fig = plot_negative_sampling_step("ships", h, context_words, context_vectors, errors)
        return fig, Table(["ships with", "score", "chance of yes", "truth", "error"], rows)

    stepper = Stepper(_GRADIENT_STEP_COUNT, "round")
    return Explorer("negative sampling pulls and pushes", draw, step=stepper)


def create_huffman_path_explorer(model: Word2Vec, context: str, word: str) -> Explorer:
    """Create a widget that shows the branch probabilities along a word's Huffman path.

    Parameters
    ----------
    model : Word2Vec
        A CBOW model fitted with hierarchical softmax.
    context : str
        The initial input text, whose word vectors are averaged.
    word : str
        The initial word to predict.

    Raises
    ------
    ValueError
        If ``model`` was not fitted with ``loss="hierarchical"``.
    """
    vocabulary = model.vocabulary_
    tree = model.tree_
    if tree is None:
        raise ValueError(
            f"model must be fitted with loss='hierarchical'; got loss={model.loss!r}. "
            "Set loss and fit it again."
        )

    def draw(context: str, word: str) -> tuple[NotebookFigure, str]:
        """Return the path of ``word``, and its probability given ``context``."""
        word_id = vocabulary[word]
        context_ids = [vocabulary[token] for token in tokenize(context)]
        if not context_ids:
            raise ValueError("Type a context of one word or more.")
        depth = tree.depths[word_id]
        inner_nodes = tree.nodes[word_id, :depth]
        branch_signs = tree.turns[word_id, :depth]
        h = model.W_[context_ids].mean(axis=0)
        probabilities = expit(branch_signs * (model.W_tilde_[inner_nodes] @ h))
        relative_frequency = vocabulary.counts[word_id] / vocabulary.counts.sum()
        summary = (
            f"The {depth} probabilities multiply to {probabilities.prod(dtype=float):.2g}. "
            f"The word's share of the text is {relative_frequency:.2g}."
        )
        sibling_labels = [
            _describe_sibling_subtree(tree, vocabulary, word_id, level) for level in range(depth)
        ]
        return plot_huffman_path(word, branch_signs, probabilities, sibling_labels), summary

    return Explorer(
        "the Huffman path",
        draw,
        context=sentence_box(context, "context"),
        word=WordBox(word, "word to predict", vocabulary, width="20em"),
    )


def _describe_sibling_subtree(
    tree: HuffmanTree, vocabulary: Vocabulary, word_id: int, level: int
) -> str:
    """Return a label for the subtree that the path of ``word_id`` does not enter at ``level``.

    The label lists the subtree's first two words, and its size if it has more.
    """
    shares_node = tree.nodes[:, level] == tree.nodes[word_id, level]
    takes_other_branch = tree.turns[:, level] != tree.turns[word_id, level]
    sibling_ids = np.flatnonzero(shares_node & takes_other_branch)
    label = ", ".join(vocabulary.words[sibling_id] for sibling_id in sibling_ids[:2])
    if len(sibling_ids) > 2:
        label += f", … ({len(sibling_ids):,} words)"
    return label
