"""Widgets that query word vectors for nearest neighbors and analogies."""

from collections.abc import Sequence

import numpy as np
from matplotlib.axes import Axes
from matplotlib.patches import Circle

from glove_edu.lessons.common.diagrams import draw_arrow, draw_text
from glove_edu.lessons.common.geometry import compute_plane_basis
from glove_edu.plots.canvas import GRAY, WORD_COLOR, NotebookFigure, figure
from glove_edu.support.tables import Table
from glove_edu.vectors import WordVectors, normalize_rows
from glove_edu.widgets.controls import WordBox
from glove_edu.widgets.explorer import Explorer


def create_neighbor_explorer(vectors: WordVectors, word: str) -> Explorer:
    """Create a widget that lists a word's six nearest neighbors, initially those of ``word``."""

    def draw(word: str) -> Table:
        return vectors.most_similar(word, 6)

    return Explorer("a word's neighbours", draw, word=WordBox(word, "word", vectors.vocabulary))


def create_analogy_explorer(vectors: WordVectors, a: str, b: str, c: str) -> Explorer:
    """Create a widget that solves and plots "a is to b as c is to what?", from initial words."""

    def draw(a: str, b: str, c: str) -> tuple[NotebookFigure, str]:
        if a == b:
            raise ValueError("A step needs two different words. Change the first or the second.")
        summary = _describe_analogy(vectors, a, b, c)
        return plot_analogy(vectors, a, b, c), summary

    return Explorer(
        "an analogy",
        draw,
        a=WordBox(a, "from", vectors.vocabulary, width="12em"),
        b=WordBox(b, "to", vectors.vocabulary, width="12em"),
        c=WordBox(c, "now from", vectors.vocabulary, width="12em"),
    )


def _describe_analogy(vectors: WordVectors, a: str, b: str, c: str) -> str:
    """Return text with the three best answers, and any query word that would outrank them."""
    answers = [f"{word} ({cosine:.2f})" for word, cosine in vectors.analogy(a, b, c, n=3)]
    summary = f"Best answers, with cosines: {', '.join(answers)}."
    nearest_word, _ = vectors.analogy(a, b, c, n=1, exclude_given=False)[0]
    if nearest_word in (a, b, c):
        summary += f" If your three words were allowed as answers, “{nearest_word}” would win."
    return summary


def plot_analogy(vectors: WordVectors, a: str, b: str, c: str) -> NotebookFigure:
    """Plot the offset b - a, the prediction c + (b - a), and the best answer to the analogy.

    The unit vectors are projected onto the plane through c, the prediction and the answer, so the
    distances between those three are exact. The origin is c. A circle around the prediction passes
    through the answer. The words a and b are translated to below that circle.
    """
    answer, _ = vectors.analogy(a, b, c, n=1)[0]
    words = [a, b, c, answer]
    w_a, w_b, w_c, w_answer = normalize_rows(np.array([vectors[word] for word in words]))
    basis = compute_plane_basis(w_b - w_a, w_answer - w_c)
    offset = (w_b - w_a) @ basis
    answer_point = (w_answer - w_c) @ basis
    radius = float(np.linalg.norm(answer_point - offset))
    a_point = np.array([0, -radius - 0.22])

    margins = {"left": 0.01, "right": 0.99, "bottom": 0.01, "top": 0.99}
    fig, ax = figure(f"From {c}, the step from {a} to {b}", size=(7.7, 4.4), margins=margins)
    half_height = max(radius + 0.28, offset[0] / 1.4)
    ax.set_xlim(offset[0] - 1.95 * half_height, offset[0] + 1.55 * half_height)
    ax.set_ylim(-half_height - 0.14, half_height - 0.14)
    ax.set_axis_off()

    ax.add_patch(Circle(offset, radius, fc="#EEF4F8", ec=GRAY, linestyle=":"))
    draw_arrow(ax, a_point, a_point + offset, GRAY, shrinkB=5)
    draw_arrow(ax, (0, 0), offset, GRAY, shrinkB=5)
    _draw_analogy_words(ax, words, np.array([a_point, a_point + offset, (0, 0), answer_point]))
    ax.scatter(*offset, color="black", marker="x", s=90, zorder=4)

    offset_note = "(only the step: not these words' true places)"
    draw_text(ax, offset[0] / 2, a_point[1] - 0.13, offset_note, size=12, color=GRAY)
    draw_text(ax, offset[0] + 0.06, 0, "you land\nhere", ha="left")
    circle_note = "every other\nword is outside\nthis circle"
    note_x = offset[0] + 1.5 * half_height
    draw_text(ax, note_x, 0.65 * half_height, circle_note, ha="right", size=12, color=GRAY)
    return fig


def _draw_analogy_words(ax: Axes, words: Sequence[str], points: np.ndarray) -> None:
    """Draw the ``words`` a, b, c and the answer as labeled dots at ``points``, shape (4, 2)."""
    colors = [GRAY, GRAY, WORD_COLOR, WORD_COLOR]
    alignments = ["right", "left", "right", "right"]
    ax.scatter(points[:, 0], points[:, 1], color=colors, s=70, zorder=4)
    for word, (x, y), color, alignment in zip(words, points, colors, alignments, strict=True):
        gap = 0.06 if alignment == "left" else -0.06
        draw_text(ax, x + gap, y, word, ha=alignment, size=15, color=color)
