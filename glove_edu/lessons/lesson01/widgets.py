"""Widgets for lesson 01: the sliding window, and the effect of the rank of a truncated SVD."""

from collections.abc import Mapping, Sequence

import ipywidgets
import numpy as np

from glove_edu.lessons.common.heatmaps import plot_count_matrices
from glove_edu.lessons.lesson01.figures import Sentences, plot_sliding_window
from glove_edu.models.lsa import LSA
from glove_edu.plots import NotebookFigure
from glove_edu.support.tables import Table
from glove_edu.vectors import WordVectors
from glove_edu.widgets.controls import Stepper, WordBox
from glove_edu.widgets.explorer import Explorer

_NEIGHBOR_COUNT = 7


def create_window_stepper(sentences: Sentences, words: Sequence[str]) -> Explorer:
    """Create a widget that moves a context window over ``sentences``, one token per step.

    ``words`` is the vocabulary, in the order of the count matrix's rows and columns.
    """

    def draw(step: int, window: int) -> NotebookFigure:
        return plot_sliding_window(sentences, words, window, step)

    return Explorer(
        "a window slides along the text while X fills",
        draw,
        step=Stepper(sum(map(len, sentences))),
        window=ipywidgets.IntSlider(2, min=1, max=2, description="window"),
    )


def create_rank_explorer(X: np.ndarray, words: Sequence[str]) -> Explorer:
    """Create a widget that plots ``X`` beside its truncated SVD approximation of a chosen rank.

    ``X`` is a small square matrix, and ``words`` label its rows and columns.
    """
    U, S, U_tilde_T = np.linalg.svd(X)

    def draw(rank: int) -> NotebookFigure:
        approximation = U[:, :rank] * S[:rank] @ U_tilde_T[:rank]
        title = f"rank {rank}: squared error {np.sum(S[rank:] ** 2):.1f}"
        return plot_count_matrices({"X": X, title: approximation}, words, words)

    rank_slider = ipywidgets.IntSlider(2, min=1, max=len(words), description="rank")
    return Explorer("the rank", draw, rank=rank_slider)


def create_truncation_explorer(models: Mapping[str, LSA], word: str) -> Explorer:
    """Create a widget that lists a word's nearest neighbors in vectors truncated to a chosen rank.

    Parameters
    ----------
    models : mapping of str to LSA
        Fitted models, by column heading.
    word : str
        The initial query.
    """
    max_rank = min(model.dim for model in models.values())
    vocabularies = [model.vocabulary_ for model in models.values()]

    def draw(word: str, rank: int) -> Table:
        columns = []
        for model in models.values():
            vectors = WordVectors(model.vocabulary_, model.vectors_.matrix[:, :rank])
            neighbors = vectors.most_similar(word, _NEIGHBOR_COUNT)
            columns.append([neighbor for neighbor, _ in neighbors])
        caption = f"Nearest to {word!r} in {rank} dimensions"
        return Table(list(models), zip(*columns, strict=True), caption)

    return Explorer(
        "neighbours, by model and rank",
        draw,
        word=WordBox(word, "word", *vocabularies),
        rank=ipywidgets.IntSlider(
            max_rank, min=2, max=max_rank, description="rank", continuous_update=False
        ),
    )
