"""Figures for lesson 06: intrinsic evaluation, 2-D projections and bias scores."""

from collections.abc import Mapping, Sequence

import numpy as np
from matplotlib.axes import Axes
from matplotlib.ticker import PercentFormatter

from glove_edu.evaluate import Result
from glove_edu.lessons.common.diagrams import draw_text
from glove_edu.plots.canvas import COLORS, GRAY, WORD_COLOR, NotebookFigure, figure, word_style
from glove_edu.plots.words import label_points, word_map
from glove_edu.projection import project
from glove_edu.vectors import WordVectors

_LIGHT_GRAY = "#BBBBBB"
_SKY_BLUE = COLORS[5]


def plot_cosine_distribution(
    cosines: np.ndarray, highlighted: Mapping[str, float]
) -> NotebookFigure:
    """Plot a histogram of cosine similarities, with vertical lines at selected values.

    Parameters
    ----------
    cosines : ndarray of shape (n_pairs,)
        Cosine similarities of random word pairs.
    highlighted : mapping of str to float
        The label and the cosine of each vertical line.
    """
    fig, ax = figure("Cosines of random pairs of words", size=(9, 3.4))
    bin_counts, _, _ = ax.hist(cosines, bins=np.linspace(-0.5, 1, 76), color=_LIGHT_GRAY)
    max_count = np.max(bin_counts)
    for name, cosine in highlighted.items():
        ax.axvline(cosine, color=WORD_COLOR, lw=2)
        label = f"{name}\n{cosine:.2f}"
        draw_text(ax, cosine, 1.12 * max_count, label, va="bottom", color=WORD_COLOR, size=13)
    ax.set(xlabel="cosine", ylabel="random pairs", ylim=(0, 1.1 * max_count))
    return fig


def plot_analogy_accuracies(results: Mapping[str, Result]) -> NotebookFigure:
    """Plot the accuracy and 95% confidence interval of each of ``results``, labeled by its key."""
    fig, ax = figure("Shares of right answers", size=(8, 0.9 + 0.36 * len(results)))
    for row, result in enumerate(results.values()):
        ax.barh(row, result.score or 0, height=0.7, color=WORD_COLOR, alpha=0.45)
        ax.plot(result.interval or (0, 0), [row, row], "|-", color="black", markersize=9)
    ax.set_yticks(range(len(results)), list(results), size=13, **word_style())
    ax.set(xlabel="analogies correct", xlim=(0, 1.01), ylim=(len(results) - 0.5, -0.5))
    ax.xaxis.set_major_formatter(PercentFormatter(1, decimals=0))
    return fig


def plot_projections() -> NotebookFigure:
    """Illustrate PCA: project synthetic 2-D points onto a high- and a low-variance direction."""
    major_direction = (0.8, 0.6)
    minor_direction = (-0.6, 0.8)
    coordinates = np.array([[-2.5, -1.6, -0.4, 0.5, 1.5, 2.5], [0.2, -0.6, 0.7, -0.4, 0.5, -0.2]])
    points = coordinates.T @ np.array([major_direction, minor_direction])
    directions = {
        "the best line spreads the shadows": major_direction,
        "a poor line crowds them together": minor_direction,
    }
    fig, axes = figure("Shadows on two lines", 2, size=(9, 4))
    for ax, (title, direction) in zip(axes, directions.items(), strict=True):
        _draw_projection(ax, points, direction)
        ax.set_title(title, size=14)
    return fig


def _draw_projection(ax: Axes, points: np.ndarray, direction: tuple[float, float]) -> None:
    """Draw ``points`` (n, 2), their projections onto the unit ``direction``, and the residuals."""
    projections = np.outer(points @ direction, direction)
    residual_xs, residual_ys = np.stack([points, projections]).transpose(2, 0, 1)
    ax.axline((0, 0), direction, color="black")
    ax.plot(residual_xs, residual_ys, ":", color=GRAY)
    ax.scatter(points[:, 0], points[:, 1], s=50, c=WORD_COLOR, zorder=3)
    ax.scatter(projections[:, 0], projections[:, 1], s=50, c="black", marker="x", zorder=3)
    limit = 0.95 * np.linalg.norm(points, axis=1).max()
    ax.set(xlim=(-1.25 * limit, 1.25 * limit), ylim=(-limit, limit), aspect="equal")
    ax.set(xticks=[], yticks=[], frame_on=False)


def plot_word_groups(
    words: Sequence[str], points: np.ndarray, groups: Mapping[str, Sequence[str]], method: str
) -> NotebookFigure:
    """Plot projected words, colored by group, with equal scales on both axes.

    Parameters
    ----------
    words : sequence of str
        The label of each point.
    points : ndarray of shape (n_words, 2)
        The projected coordinates.
    groups : mapping of str to sequence of str
        The words of each named group.
    method : str
        The name of the projection, such as "PCA", used as the title.
    """
    _, ax = figure(f"Groups of words, mapped by {method}", size=(9, 5.2))
    ax.set_aspect("equal", adjustable="datalim")
    ax.set(xticks=[], yticks=[])
    return word_map(words, points, groups, method, ("", ""), ax, size=12)


def plot_similarity_ratings(
    result: Result, labeled_pairs: Sequence[tuple[str, str]]
) -> NotebookFigure:
    """Plot cosine similarity against human rating for each word pair of a benchmark.

    Parameters
    ----------
    result : Result
        The result of `evaluate.similarity`. Its items are (word, word, rating, cosine).
    labeled_pairs : sequence of (str, str)
        The word pairs to highlight and label.
    """
    pairs = [item[:2] for item in result.items]
    points = np.array([item[2:] for item in result.items])
    labeled_indices = [index for index, pair in enumerate(pairs) if pair in labeled_pairs]
    labels = [", ".join(pairs[index]) for index in labeled_indices]

    fig, ax = figure("Cosines against people's ratings", size=(7.5, 4.5))
    ax.scatter(*points.T, s=14, color=_SKY_BLUE, alpha=0.6, linewidths=0)
    ax.scatter(*points[labeled_indices].T, s=26, color="black", marker="s")
    ax.set(xlabel="people's mean rating", ylabel="cosine")
    ax.set_title(f"rank correlation {result.score:.2f}", size=14)
    ax.margins(x=0.15, y=0.1)
    label_points(ax, labels, points[labeled_indices], size=13)
    return fig


def plot_bias_scores(
    scores: Mapping[str, float], reference_interval: Sequence[float], axis_label: str
) -> NotebookFigure:
    """Plot the bias scores of words in sorted order, over a shaded reference interval.

    Parameters
    ----------
    scores : mapping of str to float
        Each word's cosine with a bias direction.
    reference_interval : (float, float)
        The central 95% of the scores of common words.
    axis_label : str
        The label of the x-axis.
    """
    words = sorted(scores, key=lambda word: scores[word])
    sorted_scores = [scores[word] for word in words]

    fig, ax = figure("Which way each word leans", size=(8, 0.9 + 0.24 * len(scores)))
    ax.axvspan(*reference_interval, color="#E8E8E8", label="95% of common words")
    ax.axvline(0, color=GRAY, linewidth=0.8)
    ax.scatter(sorted_scores, range(len(words)), s=50, c=WORD_COLOR, zorder=3)
    for row, (word, score) in enumerate(zip(words, sorted_scores, strict=True)):
        alignment = "left" if score > 0 else "right"
        draw_text(ax, score + 0.012 * np.sign(score), row, word, ha=alignment, size=13)
    ax.set(yticks=[], xlim=1.4 * np.abs(sorted_scores).max() * np.array([-1, 1]))
    ax.spines["left"].set_visible(False)
    ax.set_xlabel(axis_label, **word_style())
    fig.legend(loc="outside upper center", fontsize=12, frameon=False)
    return fig


def plot_tsne_map(vectors: WordVectors, title: str) -> NotebookFigure:
    """Project ``vectors`` with t-SNE and plot them with labels. Sized for a few hundred words."""
    fig, ax = figure(title, size=(10, 10))
    points = project(vectors, "tsne")
    ax.scatter(*points.T, s=12, color=_SKY_BLUE, alpha=0.7, linewidths=0)
    ax.set(xticks=[], yticks=[], xlabel="first t-SNE axis", ylabel="second t-SNE axis")
    ax.set_title(title, **word_style())
    label_points(ax, vectors.words, points, size=11)
    return fig
