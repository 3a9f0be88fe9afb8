"""Figures for lesson 07: context windows, negative sampling, shifted PMI and Huffman trees."""

from collections.abc import Mapping, Sequence

import numpy as np
from matplotlib.axes import Axes

from glove_edu.lessons.common.diagrams import draw_arrow, draw_text
from glove_edu.lessons.common.text_paths import draw_text_paths
from glove_edu.models.neural.huffman import HuffmanTree
from glove_edu.plots.canvas import (
    COLORS,
    CONTEXT_COLOR,
    GRAY,
    WORD_COLOR,
    NotebookFigure,
    figure,
    word_style,
)

NEGATIVE_SAMPLING_LEARNING_RATE = 0.5

_LIGHT_GRAY = "#BBBBBB"
_HIGHLIGHT_COLOR = COLORS[1]
_MIN_SENTENCE_WIDTH = 50  # in characters
_MAX_SCATTER_POINTS = 3000


def plot_context_window(
    tokens: Sequence[str],
    kept_positions: Sequence[int],
    center_position: int,
    context_positions: Sequence[int],
    cbow: bool,
) -> NotebookFigure:
    """Plot a sentence with arrows from the input tokens to the predicted tokens.

    Parameters
    ----------
    tokens : sequence of str
        The sentence. All positions are indices into it.
    kept_positions : sequence of int
        The tokens that subsampling kept. The others are struck through.
    center_position : int
        The center of the window.
    context_positions : sequence of int
        The other tokens in the window.
    cbow : bool
        Whether the context predicts the center (CBOW), or the reverse (skip-gram).
    """
    margins = {"left": 0.01, "right": 0.99, "bottom": 0.02, "top": 0.98}
    fig, ax = figure("A window over a sentence", size=(8, 1.7), margins=margins)
    widths = np.array([len(token) + 2 for token in tokens])
    xs = np.cumsum(widths) - widths / 2
    total_width = max(widths.sum(), _MIN_SENTENCE_WIDTH)
    font_size = min(15, 900 / total_width)

    colors = dict.fromkeys(context_positions, WORD_COLOR if cbow else CONTEXT_COLOR)
    colors[center_position] = CONTEXT_COLOR if cbow else WORD_COLOR
    for position, (x, token) in enumerate(zip(xs, tokens, strict=True)):
        is_kept = position in kept_positions
        color = colors.get(position, "black") if is_kept else _LIGHT_GRAY
        ax.text(x, 0, token, ha="center", size=font_size, color=color, **word_style())
        if not is_kept:
            ax.plot([x - len(token) / 2, x + len(token) / 2], [0.05, 0.05], color=GRAY)
    for position in context_positions:
        _draw_prediction_arrow(ax, xs[center_position], xs[position], total_width, cbow)
    ax.set(xlim=(0, total_width), ylim=(-0.15, 1))
    ax.set_axis_off()
    return fig


def _draw_prediction_arrow(
    ax: Axes, center_x: float, context_x: float, total_width: float, cbow: bool
) -> None:
    """Draw an arc from the center token to a context token, or the reverse if ``cbow``.

    Arcs that are long relative to ``total_width`` are flattened to stay inside the axes.
    """
    offset = context_x - center_x
    curvature = -np.sign(offset) * min(0.6, 0.25 * total_width / abs(offset))
    arrow_style = {
        "arrowstyle": "<|-" if cbow else "-|>",
        "connectionstyle": f"arc3,rad={curvature}",
        "color": GRAY,
        "lw": 2,
    }
    ax.annotate("", (context_x, 0.16), (center_x + 0.04 * offset, 0.16), arrowprops=arrow_style)


def plot_negative_sampling_step(
    word: str,
    h: np.ndarray,
    context_words: Sequence[str],
    context_vectors: np.ndarray,
    errors: np.ndarray,
) -> NotebookFigure:
    """Plot 2-D context vectors with the updates that one negative-sampling step applies to them.

    Parameters
    ----------
    word : str
        The input word.
    h : ndarray of shape (2,)
        The input word's vector.
    context_words : sequence of str
        The positive context, followed by the negative samples.
    context_vectors : ndarray of shape (n_contexts, 2)
        The vectors of ``context_words`` before the step.
    errors : ndarray of shape (n_contexts,)
        Each context's predicted probability minus its label.
    """
    margins = {"left": 0.01, "right": 0.99, "bottom": 0.01, "top": 0.99}
    fig, ax = figure("One step of negative sampling", size=(8.8, 4.4), margins=margins)
    draw_arrow(ax, (0, 0), h, WORD_COLOR, lw=4)
    draw_text(ax, h[0] + 0.06, h[1], f"{word}, h", ha="left", color=WORD_COLOR, size=15)
    for index, (context_word, vector) in enumerate(
        zip(context_words, context_vectors, strict=True)
    ):
        is_positive = index == 0
        updated_vector = vector - NEGATIVE_SAMPLING_LEARNING_RATE * errors[index] * h
        draw_arrow(ax, (0, 0), vector, CONTEXT_COLOR, linestyle="-" if is_positive else "--")
        draw_arrow(ax, vector, updated_vector, "black", lw=1.5)
        label = f"{context_word} ({'real' if is_positive else 'noise'})"
        x, y = vector
        draw_text(ax, x, y + 0.26 * np.sign(y), label, color=CONTEXT_COLOR)
    ax.set(xlim=(-3.5, 3.5), ylim=(-1.75, 1.75))
    ax.set_axis_off()
    return fig


def plot_scores_against_pmi(panels: Mapping[str, tuple[np.ndarray, np.ndarray]]) -> NotebookFigure:
    """Plot trained dot products against shifted PMI, with the identity line for reference.

    Parameters
    ----------
    panels : mapping of str to (ndarray, ndarray)
        For each panel's title, the shifted PMI and the dot products, both of shape (n_pairs,).
    """
    fig, _ = figure(
        "Dot products against shifted PMI", len(panels), size=(9, 3.4), sharex=True, sharey=True
    )
    for ax, (title, (shifted_pmi, scores)) in zip(fig.axes, panels.items(), strict=True):
        stride = 1 + len(shifted_pmi) // _MAX_SCATTER_POINTS
        ax.scatter(shifted_pmi[::stride], scores[::stride], s=5, alpha=0.25, linewidths=0)
        ax.axline((0, 0), slope=1, color=_HIGHLIGHT_COLOR, linewidth=1, label="equal")
        ax.set_title(title, size=14)
        ax.set_xlabel("shifted PMI")
    fig.axes[0].set_ylabel("trained dot product")
    fig.axes[-1].legend(loc="lower right", frameon=False, fontsize=12)
    return fig


def plot_huffman_tree(
    tree: HuffmanTree, words: Sequence[str], counts: np.ndarray, highlighted_word: str
) -> NotebookFigure:
    """Plot a small Huffman tree with the count of each node, and highlight one word's path.

    Parameters
    ----------
    tree : HuffmanTree
        The tree built from ``counts``.
    words : sequence of str
        The label of each leaf.
    counts : ndarray of shape (n_words,)
        The count of each word.
    highlighted_word : str
        The word whose path from the root is highlighted.
    """
    fig, ax = figure(f"A Huffman tree, and the path to {highlighted_word}", size=(7.5, 3.4))
    V = len(words)  # nodes below V are leaves; node V + n is inner node n
    leaf = words.index(highlighted_word)
    path_nodes = {leaf, *(V + tree.nodes[leaf, : tree.depths[leaf]])}
    leaf_xs = iter(range(V))

    def draw_subtree(node: int, depth: int) -> tuple[float, int]:
        """Draw ``node`` and its descendants. Return the node's x coordinate and total count."""
        if node < V:
            x = float(next(leaf_xs))
            count = counts[node]
            ax.text(x, -depth - 0.35, words[node], ha="center", va="top", size=12, **word_style())
        else:
            left, right = tree.children[node - V]
            left_x, left_count = draw_subtree(left, depth + 1)
            right_x, right_count = draw_subtree(right, depth + 1)
            x = (left_x + right_x) / 2
            count = left_count + right_count
            _draw_tree_edge(ax, x, left_x, depth, "no  ", highlighted=left in path_nodes)
            _draw_tree_edge(ax, x, right_x, depth, "  yes", highlighted=right in path_nodes)
        box = {"boxstyle": "square" if node < V else "circle", "facecolor": "white"}
        ax.text(x, -depth, str(count), ha="center", va="center", bbox=box, size=12)
        return x, count

    root = 2 * V - 2
    draw_subtree(root, depth=0)
    ax.set(xlim=(-0.6, V - 0.4), ylim=(-tree.depths.max() - 0.7, 0.3))
    ax.set_axis_off()
    return fig


def _draw_tree_edge(
    ax: Axes, parent_x: float, child_x: float, parent_depth: int, label: str, highlighted: bool
) -> None:
    """Draw the edge from a node to its child. Only a ``highlighted`` edge shows its ``label``."""
    xs = [parent_x, child_x]
    ys = [-parent_depth, -parent_depth - 1]
    if not highlighted:
        ax.plot(xs, ys, color=_LIGHT_GRAY, linewidth=1.5)
        return
    ax.plot(xs, ys, color=_HIGHLIGHT_COLOR, linewidth=3)
    alignment = "right" if child_x < parent_x else "left"
    label_x = (parent_x + child_x) / 2
    ax.text(label_x, -parent_depth - 0.45, label, ha=alignment, color=_HIGHLIGHT_COLOR, size=12)


def plot_huffman_path(
    word: str, branch_signs: np.ndarray, probabilities: np.ndarray, sibling_labels: Sequence[str]
) -> NotebookFigure:
    """Plot a word's path from the root of a Huffman tree, with the probability of each branch.

    Parameters
    ----------
    word : str
        The leaf at the end of the path.
    branch_signs : ndarray of shape (depth,)
        The branch taken at each inner node: +1 for "yes" and -1 for "no".
    probabilities : ndarray of shape (depth,)
        The probability that the model assigns to each branch taken.
    sibling_labels : sequence of str
        For each inner node, a description of the subtree that the path does not enter.
    """
    margins = {"left": 0.02, "right": 0.97, "bottom": 0.12, "top": 0.93, "wspace": 0.05}
    fig, (path_ax, bar_ax) = figure(
        "A word's path through the tree", 2, size=(9, 4.8), margins=margins, width_ratios=(3, 2)
    )
    _draw_path(path_ax, word, branch_signs, sibling_labels)

    depth = len(branch_signs)
    # Thick lines render faster than the rectangles of barh.
    bar_ax.hlines(np.arange(depth), 0, probabilities, COLORS[0], linewidth=170 / (depth + 1.2))
    bar_ax.axvline(0.5, color=GRAY, linestyle=":")
    bar_ax.set(xlim=(0, 1), ylim=path_ax.get_ylim(), xticks=[0, 0.5, 1], yticks=[])
    bar_ax.set_xlabel("probability of the turn taken")
    return fig


def _draw_path(
    ax: Axes, word: str, branch_signs: np.ndarray, sibling_labels: Sequence[str]
) -> None:
    """Draw the root-to-leaf path of `plot_huffman_path` as a vertical line, one level per row."""
    depth = len(branch_signs)
    levels = np.arange(depth)
    ax.hlines(levels, 0, 0.2, color=_LIGHT_GRAY)
    ax.plot(np.zeros(depth + 1), range(depth + 1), "o-", color=_HIGHLIGHT_COLOR, linewidth=2.5)
    branch_labels = ["yes" if sign > 0 else "no" for sign in branch_signs]
    draw_text_paths(ax, branch_labels, [-0.07] * depth, levels + 0.5)
    for level, label in enumerate(sibling_labels):
        ax.text(0.22, level, label, va="center", clip_on=True, size=12, **word_style())
    ax.text(0.03, depth, word, va="center", color=_HIGHLIGHT_COLOR, size=13, **word_style())
    ax.set(xlim=(-0.12, 1.2), ylim=(depth + 0.6, -0.6))
    ax.set_title("each turn, and the words that it leaves behind", size=12, y=1)
    ax.set_axis_off()
