"""The projector as a matplotlib figure, for notebooks that are read without a kernel."""

from collections.abc import Mapping, Sequence

import numpy as np
from matplotlib.axes import Axes

from glove_edu.plots import NotebookFigure, figure, word_map

_MAX_WORDS_WITHOUT_SAMPLING = 80
_SAMPLING_GRID_SCALE = (6.9, 7.9)  # maps [0, 1] to 7 columns and 8 rows


def _sample_words_by_grid(words: Sequence[str], points: np.ndarray) -> list[str]:
    """Return the first word in each cell of a grid over ``points``, or all of a short list."""
    if len(words) <= _MAX_WORDS_WITHOUT_SAMPLING:
        return list(words)
    normalized = (points - points.min(axis=0)) / (np.ptp(points, axis=0) + 1e-9)
    cells = np.floor(normalized * _SAMPLING_GRID_SCALE)
    _, first_indices = np.unique(cells, axis=0, return_index=True)
    return [words[index] for index in sorted(first_indices)]


def _draw_analogy_arrows(
    ax: Axes, positions: Mapping[str, np.ndarray], analogy_words: Sequence[str]
) -> None:
    """Draw a → b and c → d for ``analogy_words`` (a, b, c, d), where both ends have positions."""
    for start, end in analogy_words[:2], analogy_words[2:]:
        if start in positions and end in positions:
            style = {"arrowstyle": "-|>", "color": "#222222", "linewidth": 1.5}
            ax.annotate("", tuple(positions[end]), tuple(positions[start]), arrowprops=style)


def _draw_neighbor_lines(
    ax: Axes, positions: Mapping[str, np.ndarray], word: str, neighbors: Sequence[str]
) -> None:
    """Draw a line from ``word`` to each of its ``neighbors``, where both ends have positions."""
    for neighbor in neighbors:
        if word in positions and neighbor in positions:
            x, y = np.array([positions[word], positions[neighbor]]).T
            ax.plot(x, y, color="#555555", linewidth=0.6, zorder=1)


def plot_projection(
    words: Sequence[str],
    positions: Mapping[str, np.ndarray],
    groups: Mapping[str, Sequence[str]],
    axis_labels: tuple[str, str],
    *,
    epoch: int | None,
    neighbor_words: Sequence[str],
    analogy_words: Sequence[str],
) -> NotebookFigure:
    """Draw one frame of a projector, with its query results highlighted.

    Parameters
    ----------
    words : sequence of str
        The words to draw as background points, in order of labeling priority.
    positions : mapping of str to ndarray of shape (2,)
        The coordinates of ``words`` and of the query results that can be drawn.
    groups : mapping of str to sequence of str
        The words of each colored group. Words without a position are omitted.
    axis_labels : (str, str)
    epoch : int or None
        Shown in the title, unless it is None.
    neighbor_words : sequence of str
        The selected word followed by its neighbors. Ignored if there are no neighbors.
    analogy_words : sequence of str
        The three query words followed by their matches. Ignored if there are no matches.
    """
    points = np.array([positions[word] for word in words])
    fig, ax = figure("A map of words", size=(9.5, 5.5))
    ax.scatter(*points.T, s=6, color="#CCCCCC", linewidths=0)

    titles = [] if epoch is None else [f"epoch {epoch}"]
    highlighted: list[str] = []
    if len(analogy_words) > 3:
        a, b, c, d = analogy_words[:4]
        titles.append(f"{a} is to {b} as {c} is to {d}")
        highlighted += [a, b, c, d]
        _draw_analogy_arrows(ax, positions, [a, b, c, d])
    if len(neighbor_words) > 1:
        selected, *neighbors = neighbor_words
        titles.append(f"the nearest words to {selected}")
        highlighted += neighbor_words
        _draw_neighbor_lines(ax, positions, selected, neighbors)
    highlighted = [word for word in highlighted if word in positions]

    plotted_groups = {
        name: [word for word in group if word in positions] for name, group in groups.items()
    }
    if highlighted and not plotted_groups:
        plotted_groups = {"asked and found": highlighted}
    grouped = [word for group in plotted_groups.values() for word in group]
    labeled = list(dict.fromkeys(highlighted + grouped + _sample_words_by_grid(words, points)))
    labeled_points = [positions[word] for word in labeled]
    word_map(labeled, labeled_points, plotted_groups, "; ".join(titles), axis_labels, ax, size=12)
    return fig
