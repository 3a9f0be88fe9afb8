"""Scatter plots of words, with greedy collision-free label placement."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.backends.backend_agg import RendererAgg
from matplotlib.font_manager import FontProperties

from glove_edu.plots.canvas import (
    COLORS,
    GROUP_COLORS,
    MARKERS,
    NotebookFigure,
    figure,
    word_style,
)

# Candidate offsets from a point to its label's lower left corner, in label widths and heights,
# in order of preference.
_LABEL_OFFSETS = np.array(
    [(0, -0.5), (-1, -0.5), (-0.5, 0), (-0.5, -1), (0, 0), (0, -1), (-1, 0), (-1, -1)]
)
_LABEL_GAP_POINTS = 4  # between a label and its own marker
_MARKER_RADIUS_POINTS = 2
_MIN_SEPARATION_PIXELS = 3  # between a label and any obstacle
_MAX_MARKER_OBSTACLES = 80  # in a plot with more points, labels may cover markers


def _finalize_layout(ax: Axes) -> None:
    """Apply the pending layout, autoscaling and aspect ratio, so that ``ax.transData`` is final."""
    fig: Any = ax.figure
    if layout_engine := fig.get_layout_engine():
        layout_engine.execute(fig)
    ax.autoscale_view()
    ax.apply_aspect()


def _find_free_box(candidates: np.ndarray, obstacles: np.ndarray, bounds: np.ndarray) -> int | None:
    """Return the index of the first candidate inside ``bounds`` that overlaps no obstacle.

    Every box is (left, bottom, right, top) in pixels. The shapes are (n_candidates, 4),
    (n_obstacles, 4) and (4,). The result is None if no candidate is free.
    """
    lower_left = candidates[:, :2]
    upper_right = candidates[:, 2:]
    is_inside = (lower_left >= bounds[:2]).all(axis=1) & (upper_right <= bounds[2:]).all(axis=1)
    is_after = lower_left[:, None] > obstacles[:, 2:] + _MIN_SEPARATION_PIXELS
    is_before = upper_right[:, None] < obstacles[:, :2] - _MIN_SEPARATION_PIXELS
    is_disjoint = (is_after | is_before).any(axis=2)  # separation along either axis suffices
    is_free = is_inside & is_disjoint.all(axis=1)
    return int(is_free.argmax()) if is_free.any() else None


def label_points(
    ax: Axes, words: Sequence[str], points: Any, colors: Any = "#222222", size: float = 11
) -> list[str]:
    """Annotate points with words, omitting any label that cannot be placed without overlap.

    Call it after the limits, titles and legend are set, because placement is computed in pixels.

    Parameters
    ----------
    ax : Axes
    words : sequence of str
        The labels, in order of priority.
    points : array-like of shape (n_words, 2)
        Data coordinates.
    colors : str or sequence of colors
        One color for all labels, or one per word.
    size : float
        Font size in points.

    Returns
    -------
    list of str
        The words that were labeled.
    """
    _finalize_layout(ax)
    dpi = ax.figure.dpi
    pixels_per_point = dpi / 72
    renderer = RendererAgg(1, 1, dpi)  # used only to measure text
    font = FontProperties(family=word_style()["fontfamily"], size=size)
    positions = ax.transData.transform(np.asarray(points, float).reshape(-1, 2))
    if isinstance(colors, str):
        colors = [colors] * len(words)

    markers = positions if len(positions) <= _MAX_MARKER_OBSTACLES else positions[:0]
    marker_radius = _MARKER_RADIUS_POINTS * pixels_per_point
    obstacles = np.hstack([markers - marker_radius, markers + marker_radius])
    if legend := ax.get_legend():
        obstacles = np.vstack([obstacles, legend.get_window_extent(renderer).extents])

    gaps = (2 * _LABEL_OFFSETS + 1) * _LABEL_GAP_POINTS * pixels_per_point
    labeled_words = []
    for word, point, position, color in zip(words, points, positions, colors, strict=True):
        text_width = renderer.get_text_width_height_descent(word, font, ismath=False)[0]
        label_size = np.array([text_width, size * pixels_per_point])
        offsets = _LABEL_OFFSETS * label_size + gaps
        candidates = np.hstack([position + offsets, position + offsets + label_size])
        index = _find_free_box(candidates, obstacles, np.asarray(ax.bbox.extents))
        if index is None:
            continue
        obstacles = np.vstack([obstacles, candidates[index]])
        ax.annotate(
            word,
            point,
            xytext=offsets[index] / pixels_per_point,
            textcoords="offset points",
            va="bottom",
            color=color,
            fontsize=size,
            in_layout=False,
            bbox={"fc": "white", "ec": "none", "alpha": 0.7, "pad": 0},  # legible over lines
            **word_style(),
        )
        labeled_words.append(word)
    return labeled_words


def get_group_indices(words: Sequence[str], groups: Mapping[str, Sequence[str]]) -> list[int]:
    """Return, for each of ``words``, the index of the last of ``groups`` that has it, or -1."""
    index_by_word = {word: index for index, group in enumerate(groups.values()) for word in group}
    return [index_by_word.get(word, -1) for word in words]


def _scatter_groups(
    ax: Axes, points: np.ndarray, group_indices: np.ndarray, group_names: list[str]
) -> None:
    """Plot the ``points`` of each group with its own color and marker, and add a legend."""
    handles = []
    for index in range(len(group_names)):
        x, y = points[group_indices == index].T
        style = index % len(GROUP_COLORS)
        handles.append(ax.scatter(x, y, s=30, color=GROUP_COLORS[style], marker=MARKERS[style]))
    is_only_subplot = len(ax.figure.axes) == 1  # then the legend fits beside the axes
    location: Any = {"loc": "upper left", "bbox_to_anchor": (1, 1)} if is_only_subplot else {}
    for text in ax.legend(handles, group_names, fontsize=12, **location).get_texts():
        text.update(word_style())


def word_map(
    words: Sequence[str],
    points: Any,
    groups: Mapping[str, Sequence[str]] | None = None,
    title: str = "",
    axis_labels: tuple[str, str] = ("first axis", "second axis"),
    ax: Any = None,
    size: float = 11,
) -> NotebookFigure:
    """Draw a scatter plot of labeled words.

    Parameters
    ----------
    words : sequence of str
    points : array-like of shape (n_words, 2)
    groups : mapping of str to sequence of str, optional
        The words of each group. A group has its own color, marker and legend entry, and its
        words are labeled first.
    title : str
    axis_labels : (str, str)
        Labels of the x and y axes.
    ax : Axes, optional
        Where to draw. By default a new figure is created.
    size : float
        Font size of the labels, in points.

    Returns
    -------
    NotebookFigure
        The figure that contains the axes.
    """
    if ax is None:
        _, ax = figure(title or "A map of words", size=(7.5, 5.5))
    points = np.asarray(points, float)
    group_indices = np.array(get_group_indices(words, groups or {}))
    is_ungrouped = group_indices < 0
    ax.scatter(*points[is_ungrouped].T, s=14, color="#999999" if groups else COLORS[0])
    if groups:
        _scatter_groups(ax, points, group_indices, list(groups))
    ax.margins(0.12)
    ax.set_title(title, size=14, **word_style())
    ax.set_xlabel(axis_labels[0], **word_style())
    ax.set_ylabel(axis_labels[1], **word_style())
    label_order = np.argsort(is_ungrouped, kind="stable")
    label_points(ax, [words[index] for index in label_order], points[label_order], size=size)
    return ax.figure
