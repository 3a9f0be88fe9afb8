"""Figures for lesson 11: the transformer's architecture, attention, and word senses by layer."""

from collections.abc import Mapping, Sequence

import numpy as np
from matplotlib.axes import Axes
from matplotlib.patches import Rectangle
from scipy.special import softmax

from glove_edu.lessons.common.diagrams import create_diagram, draw_arrow, draw_box, draw_text
from glove_edu.lessons.common.flow_diagrams import (
    CELL_HEIGHT,
    MATRIX_TOP,
    draw_heading,
    draw_number_grid,
    fade_right_of,
)
from glove_edu.lessons.common.matrix_blocks import MatrixBlock, draw_heatmap
from glove_edu.lessons.common.text_paths import draw_text_paths
from glove_edu.plots.canvas import (
    CONTEXT_COLOR,
    COUNT_COLOR,
    GRAY,
    MARKERS,
    WORD_COLOR,
    NotebookFigure,
    figure,
    word_style,
)
from glove_edu.transformer import TransformerOutput

# Layout of the architecture diagram, in inches from its top left corner.
_HEADING_Y = 0.4
_HEATMAP_TOP = 0.85
_HEATMAP_CELL_SIZE = 0.3
_DISPLAYED_DIMENSIONS = 5

# The right edge of each step in the diagram of the attention computation, in inches.
_ATTENTION_STEP_EDGES = (1.97, 5.08, 7.2, 11)


def plot_transformer_architecture(output: TransformerOutput) -> NotebookFigure:
    """Plot a diagram of the tokens, input embeddings, layers and final states of ``output``."""
    center_y = _HEATMAP_TOP + len(output.tokens) * _HEATMAP_CELL_SIZE / 2
    fig, ax = create_diagram(
        "From tokens to vectors that know their sentence", 10, 2 * center_y - 0.7
    )
    draw_text(ax, 0.85, _HEADING_Y, "1. tokens", size=13, weight="bold")
    for row, token in enumerate(output.tokens):
        y = _HEATMAP_TOP + (row + 0.5) * _HEATMAP_CELL_SIZE
        draw_text(ax, 1.2, y, token, ha="right", size=13)
    _draw_hidden_states(ax, output.states[0], 2.1, "2. one row each,\nfrom a table")
    _draw_layer_stack(ax, len(output.attention), center_y)
    _draw_hidden_states(ax, output.states[-1], 8.0, "4. one vector each,\nin this sentence")
    for arrow_x in [1.45, 3.72, 7.42]:
        draw_arrow(ax, (arrow_x, center_y), (arrow_x + 0.45, center_y))
    return fig


def _draw_hidden_states(ax: Axes, states: np.ndarray, left: float, heading: str) -> None:
    """Draw the first columns of ``states`` (n_tokens, dim) as a heatmap under a ``heading``."""
    block = MatrixBlock("", states[:, :_DISPLAYED_DIMENSIONS], WORD_COLOR)
    draw_heatmap(ax, block, left, _HEATMAP_TOP, _HEATMAP_CELL_SIZE)
    center_x = left + _DISPLAYED_DIMENSIONS / 2 * _HEATMAP_CELL_SIZE
    draw_text(ax, center_x, _HEADING_Y, heading, size=13, weight="bold")


def _draw_layer_stack(ax: Axes, layer_count: int, center_y: float) -> None:
    """Draw one layer's attention and feed-forward blocks, under a heading with ``layer_count``."""
    center_x = 5.8
    heading = f"3. a stack of {layer_count} layers,\neach with its own matrices"
    attention_label = "attention: each token\ncollects from the others"
    feed_forward_label = "a small network works\non each token alone"
    draw_text(ax, center_x, _HEADING_Y, heading, size=13, weight="bold")
    ax.add_patch(Rectangle((center_x - 1.5, center_y - 1.05), 3, 2.1, fc="#F3F5F8", ec=GRAY))
    draw_box(ax, center_x, center_y - 0.5, attention_label, CONTEXT_COLOR, size=13)
    draw_box(ax, center_x, center_y + 0.5, feed_forward_label, GRAY, size=13)
    draw_arrow(ax, (center_x, center_y - 0.17), (center_x, center_y + 0.17))


def plot_attention_weights(
    tokens: Sequence[str], query_position: int, weights: np.ndarray
) -> NotebookFigure:
    """Plot one token's attention as lines whose widths show the weights.

    Parameters
    ----------
    tokens : sequence of str
        The sentence.
    query_position : int
        The index in ``tokens`` of the attending token.
    weights : ndarray of shape (n_tokens,)
        Its attention weight on each token.
    """
    fig, ax = create_diagram("One token collects from the others", 10, 2.7)
    widths = np.array([len(token) + 3.5 for token in tokens])
    xs = 0.1 + 9.8 * (np.cumsum(widths) - widths / 2) / widths.sum()
    query_x = xs[query_position]
    font_size = min(14, 1150 / widths.sum())
    for x, token, weight in zip(xs, tokens, weights, strict=True):
        draw_text(ax, x, 0.3, token, color=CONTEXT_COLOR, size=font_size)
        line_width = 0.3 + 22 * weight
        ax.plot(
            [x, query_x], [0.95, 2.1], color=CONTEXT_COLOR, lw=line_width, solid_capstyle="round"
        )
    draw_text_paths(ax, [f"{weight:.2f}" for weight in weights], xs, [0.65] * len(xs))
    draw_box(ax, query_x, 2.3, tokens[query_position], WORD_COLOR, filled=True, size=15)
    return fig


def plot_attention_computation(
    tokens: Sequence[str], query: np.ndarray, keys: np.ndarray, values: np.ndarray, step: int
) -> NotebookFigure:
    """Plot the unscaled dot-product attention of the last token, with all intermediate values.

    Parameters
    ----------
    tokens : sequence of str
        The sentence.
    query : ndarray of shape (2,)
        The query of the last token.
    keys, values : ndarray of shape (n_tokens, 2)
        The key and the value of each token.
    step : int
        The last step in full color: 1 (query), 2 (scores), 3 (softmax) or 4 (weighted sum).
    """
    scores = keys @ query
    weights = softmax(scores)
    center_y = MATRIX_TOP + len(tokens) * CELL_HEIGHT / 2
    single_row_top = center_y - CELL_HEIGHT / 2
    fig, ax = create_diagram("One head of attention, in small numbers", 11, 2 * center_y - 0.8)

    draw_heading(ax, 1.4, "1. query")
    draw_text(ax, 0.8, center_y, tokens[-1], ha="right", size=13, color=WORD_COLOR)
    draw_number_grid(ax, query[None], 0.88, single_row_top, WORD_COLOR)
    row_ys = _draw_score_step(ax, tokens, keys, scores)
    _draw_softmax_step(ax, weights, row_ys)
    _draw_weighted_sum_step(ax, weights, values, row_ys, single_row_top)

    for arrow_x in [2.0, 5.1, 8.95]:
        draw_arrow(ax, (arrow_x, center_y), (arrow_x + 0.4, center_y))
    column_xs = {"keys": 3.72, "scores": 4.76, "shares": 6.1, "values": 8.17, "collected": 10.12}
    for label, x in column_xs.items():
        draw_text(ax, x, 0.75, label, size=13)
    fade_right_of(ax, _ATTENTION_STEP_EDGES[step - 1])
    return fig


def _draw_score_step(
    ax: Axes, tokens: Sequence[str], keys: np.ndarray, scores: np.ndarray
) -> np.ndarray:
    """Draw one row per token with its key and attention score. Return each row's y coordinate."""
    draw_heading(ax, 4.1, "2. dot products")
    row_ys = draw_number_grid(ax, keys, 3.2, MATRIX_TOP, CONTEXT_COLOR).y_centers
    for token, y in zip(tokens, row_ys, strict=True):
        draw_text(ax, 3.12, y, token, ha="right", size=13, color=CONTEXT_COLOR)
    draw_number_grid(ax, scores[:, None], 4.5, MATRIX_TOP, GRAY)
    return row_ys


def _draw_softmax_step(ax: Axes, weights: np.ndarray, row_ys: np.ndarray) -> None:
    """Draw the attention ``weights`` as numbers and bars, at the y coordinates ``row_ys``."""
    draw_heading(ax, 6.35, "3. softmax")
    draw_text_paths(ax, [f"{weight:.2f}" for weight in weights], [5.85] * len(row_ys), row_ys)
    ax.hlines(row_ys, 6.15, 6.15 + 1.2 * weights, COUNT_COLOR, lw=16)


def _draw_weighted_sum_step(
    ax: Axes, weights: np.ndarray, values: np.ndarray, row_ys: np.ndarray, output_top: float
) -> None:
    """Draw ``values`` in the rows at ``row_ys``, and ``weights @ values`` at ``output_top``."""
    draw_heading(ax, 9.1, "4. mix the values")
    draw_text_paths(ax, ["×"] * len(row_ys), [7.4] * len(row_ys), row_ys)
    draw_number_grid(ax, values, 7.65, MATRIX_TOP, CONTEXT_COLOR)
    draw_number_grid(ax, (weights @ values)[None], 9.6, output_top, WORD_COLOR)


def plot_contextual_cosines(
    sentences: Sequence[str], cosines: np.ndarray, title: str
) -> NotebookFigure:
    """Plot a heatmap of the cosines between one word's vectors in several sentences.

    Parameters
    ----------
    sentences : sequence of str
        The row labels. The first half use one sense of the word, and the second half another.
        The two within-sense blocks are outlined.
    cosines : ndarray of shape (n_sentences, n_sentences)
        The pairwise cosine similarities.
    title : str
        The title of the figure.
    """
    margins = {"left": 0.55, "right": 0.99, "bottom": 0.09, "top": 0.9}
    fig, ax = figure("One word in several sentences", size=(9.5, 3.9), margins=margins)
    ax.imshow(cosines, cmap="Blues", vmin=0.72, vmax=1.02, aspect="auto")
    rows, columns = np.indices(cosines.shape).reshape(2, -1)
    labels = [f"{cosine:.2f}" for cosine in cosines.ravel()]
    label_colors = ["white" if cosine > 0.895 else "black" for cosine in cosines.ravel()]
    draw_text_paths(ax, labels, columns, rows, label_colors)

    block_size = len(sentences) / 2
    for start in [-0.5, block_size - 0.5]:
        outline = Rectangle((start, start), block_size, block_size, fill=False, lw=3, clip_on=False)
        ax.add_patch(outline)
    for index, sentence in enumerate(sentences):
        draw_text(ax, -0.6, index, f"{sentence}  {index + 1}", ha="right", size=13)
        draw_text(ax, index, len(sentences) - 0.2, str(index + 1), size=13)
    ax.set(xticks=[], yticks=[], frame_on=False)
    ax.set_title(title, size=14, y=1, **word_style())
    return fig


def plot_sense_separation(separations: Mapping[str, Sequence[float]]) -> NotebookFigure:
    """Plot the separation of two word senses against the layer index.

    Parameters
    ----------
    separations : mapping of str to sequence of float
        For each legend label, the result of `compute_sense_separation` at each layer. Only the
        first two entries are plotted: the model and its control.
    """
    fig, ax = figure("The gap between two senses, layer by layer", size=(7.5, 3.4))
    colors = (WORD_COLOR, GRAY)
    for (label, values), marker, color in zip(separations.items(), MARKERS, colors, strict=False):
        ax.plot(values, marker=marker, color=color, lw=2.5, label=label)
    ax.set(xlabel="after layer", ylabel="gap between the senses")
    ax.legend(fontsize=13, frameon=False)
    return fig
