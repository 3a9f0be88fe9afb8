"""Figures for lesson 10: phrase scores, neighbor stability, and the alignment of two corpora."""

from collections.abc import Mapping, Sequence
from itertools import pairwise

import numpy as np
from matplotlib.axes import Axes

from glove_edu.lessons.common.diagrams import create_diagram, draw_arrow, draw_box, draw_text
from glove_edu.plots.canvas import (
    COLORS,
    COUNT_COLOR,
    GRAY,
    WORD_COLOR,
    NotebookFigure,
    figure,
    word_style,
)
from glove_edu.text import phrases
from glove_edu.text.corpus import Corpus
from glove_edu.vectors import WordVectors

_LIGHT_GRAY = "#BBBBBB"
_BETWEEN_AUTHORS_COLOR = COLORS[3]


def plot_phrase_scores(
    corpus: Corpus, tokens: Sequence[str], threshold: float = 0.5
) -> NotebookFigure:
    """Plot the phrase score (normalized PMI) of each pair of adjacent tokens as a bar.

    Parameters
    ----------
    corpus : Corpus
        The corpus in which words and bigrams are counted.
    tokens : sequence of str
        The sentence to display. A bigram that does not occur in ``corpus`` has no bar.
    threshold : float, default=0.5
        The score above which a bigram is highlighted as a phrase.
    """
    fig, ax = figure("How strongly each pair belongs together", size=(9, 3.2))
    for position, bigram in enumerate(pairwise(tokens)):
        score = _compute_bigram_score(corpus, bigram)
        if score is not None:
            color = COUNT_COLOR if score > threshold else _LIGHT_GRAY
            ax.bar(position + 0.5, score, width=0.5, color=color)
    right_limit = len(tokens) - 0.6
    ax.axhline(threshold, color="black", linestyle=":")
    draw_text(ax, right_limit, threshold + 0.06, "join above this line", ha="right", size=13)
    ax.set_xticks(range(len(tokens)), tokens, size=15, color=WORD_COLOR, **word_style())
    ax.set(ylabel="score of the pair", ylim=(-0.1, 1), xlim=(-0.4, right_limit))
    return fig


def _compute_bigram_score(corpus: Corpus, bigram: tuple[str, str]) -> float | None:
    """Return the normalized PMI of ``bigram`` in ``corpus``, or None if it never occurs."""
    if any(token not in corpus.vocabulary for token in bigram):
        return None
    first_id, second_id = corpus.vocabulary.get_indices(bigram)
    bigram_count = np.count_nonzero((corpus.ids[:-1] == first_id) & (corpus.ids[1:] == second_id))
    if bigram_count == 0:
        return None
    frequencies = corpus.vocabulary.counts / len(corpus)
    return phrases.compute_npmi(
        frequencies[first_id], frequencies[second_id], bigram_count / len(corpus)
    )


def plot_neighbor_stability(
    neighbor_counts: Mapping[str, Mapping[str, int]], resample_count: int
) -> NotebookFigure:
    """Plot how many bootstrap resamples reproduce each neighbor, with one panel per word.

    Parameters
    ----------
    neighbor_counts : mapping
        ``neighbor_counts[word][neighbor]`` is the number of resamples in which ``neighbor`` is
        among the nearest neighbors of ``word``.
    resample_count : int
        The total number of resamples. Neighbors that occur in a majority are highlighted.
    """
    fig, _ = figure("Which neighbours survive", len(neighbor_counts), size=(9, 3.8))
    for ax, (word, counts_by_neighbor) in zip(fig.axes, neighbor_counts.items(), strict=True):
        counts = list(counts_by_neighbor.values())
        colors = [WORD_COLOR if count > resample_count / 2 else _LIGHT_GRAY for count in counts]
        ax.barh(range(len(counts)), counts, height=0.7, color=colors)
        ax.set_yticks(range(len(counts)), list(counts_by_neighbor), size=13, **word_style())
        ax.set_title(f"nearest to {word}", size=15, **word_style())
        ax.set(xlim=(0, resample_count), xticks=range(resample_count + 1))
        ax.set(ylim=(len(counts) - 0.5, -0.5), xlabel="resamples that find it again")
    return fig


def plot_procrustes_alignment() -> NotebookFigure:
    """Plot synthetic 2-D vectors, a noisy rotated copy, and that copy aligned to the original."""
    words = ["king", "queen", "sea", "ship"]
    reference = WordVectors(words, [[0.9, 0.3], [0.65, 0.7], [-0.75, 0.5], [-0.9, -0.1]])
    noise = np.array([[0, -0.1], [0.1, 0], [0.1, 0.1], [0, -0.1]])
    rotation = np.array([[-0.3, 0.95], [-0.95, -0.3]])
    rotated = WordVectors(words, (reference.matrix + noise) @ rotation)
    panels = [
        ("one text", reference, WORD_COLOR),
        ("another text", rotated, GRAY),
        ("the second, rotated", rotated.aligned_to(reference), GRAY),
    ]
    fig, axes = figure("Rotating one set of vectors onto another", 3, size=(9.6, 3.3))
    for ax, (title, vectors, color) in zip(axes, panels, strict=True):
        _draw_labeled_vectors(ax, vectors, color)
        ax.set_title(title, size=15)
    return fig


def _draw_labeled_vectors(ax: Axes, vectors: WordVectors, color: str) -> None:
    """Draw 2-D ``vectors`` of about unit length as arrows from the origin, labeled by word."""
    label_offset = (0.4, 0.2)
    for word, vector in zip(vectors.words, vectors.matrix, strict=True):
        draw_arrow(ax, (0, 0), vector, color)
        x, y = vector + label_offset * vector / np.linalg.norm(vector)
        draw_text(ax, x, y, word)
    ax.set(xlim=(-1.6, 1.6), ylim=(-1.3, 1.3), xticks=[], yticks=[], frame_on=False)
    ax.set_aspect("equal")


def plot_split_half_design() -> NotebookFigure:
    """Plot a diagram of the within-author (control) and between-author comparisons of halves."""
    row_ys = {"Austen": 0.5, "Dickens": 2.1}
    column_xs = {"one half": 1.6, "the other half": 7}
    fig, ax = create_diagram("The control and the real test", 8.6, 2.6)
    for author, y in row_ys.items():
        for half, x in column_xs.items():
            draw_box(ax, x, y, f"{author}, {half}", WORD_COLOR)
        draw_arrow(ax, (3.1, y), (5.5, y), arrowstyle="<|-|>")
        draw_text(ax, 4.3, y - 0.22, "control", color=GRAY)
    for x in column_xs.values():
        draw_arrow(ax, (x, 0.8), (x, 1.8), _BETWEEN_AUTHORS_COLOR, arrowstyle="<|-|>")
        draw_text(ax, x + 0.15, 1.3, "real test", ha="left", color=_BETWEEN_AUTHORS_COLOR)
    return fig


def plot_aligned_similarities(
    words: Sequence[str], within_author: np.ndarray, between_authors: np.ndarray
) -> NotebookFigure:
    """Plot the cosine between each word's vectors in two aligned models, with one row per word.

    Parameters
    ----------
    words : sequence of str
        The row labels.
    within_author : ndarray of shape (n_comparisons, n_words)
        Cosines between models trained on two halves of one author's text.
    between_authors : ndarray of shape (n_comparisons, n_words)
        Cosines between models trained on different authors.
    """
    fig, ax = figure("Each word's agreement", size=(8.6, 1.4 + 0.38 * len(words)))
    rows = np.tile(np.arange(len(words)), len(within_author))
    ax.scatter(
        within_author, rows, s=60, c=GRAY, alpha=0.7, label="control: two halves of one author"
    )
    ax.scatter(
        between_authors,
        rows,
        s=60,
        c=_BETWEEN_AUTHORS_COLOR,
        marker="D",
        alpha=0.8,
        label="Austen against Dickens",
    )
    ax.set_yticks(range(len(words)), words, size=13, **word_style())
    ax.set(xlabel="agreement", ylim=(len(words) - 0.5, -0.5), xlim=(-0.1, 1))
    ax.grid(axis="y", color="#EEEEEE")
    ax.set_axisbelow(True)
    fig.legend(loc="outside upper center", ncols=2, frameon=False, fontsize=12)
    return fig
