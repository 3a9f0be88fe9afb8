"""Short labels drawn as one collection of cached glyph paths, which is faster than Text artists."""

from collections.abc import Sequence
from functools import lru_cache
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import PathCollection
from matplotlib.path import Path
from matplotlib.textpath import TextPath
from matplotlib.transforms import Affine2D

_POINTS_PER_INCH = 72


@lru_cache(1000)
def _create_centered_path(label: str, size: float) -> Path:
    """Return the outline of ``label`` at font ``size``, in points from its bounding box center."""
    path = TextPath((0, 0), label, size=size)
    vertices = np.asarray(path.vertices)[path.codes != Path.CLOSEPOLY]
    center = (vertices.min(axis=0) + vertices.max(axis=0)) / 2
    return Path(path.vertices - center, path.codes)


def draw_text_paths(
    ax: Axes, labels: Sequence[str], x: Any, y: Any, colors: Any = "black", size: float = 12
) -> None:
    """Draw each label centered on its point.

    Parameters
    ----------
    labels : sequence of str
        Numbers or fixed strings. Not for text from a user: there is no fallback font, and
        ``$...$`` is parsed as mathtext.
    x, y : array-like of shape (len(labels),)
        Data coordinates.
    colors : color, or a sequence with one for each label
    size : float, default=12
        Font size, in points.
    """
    paths = PathCollection(
        [_create_centered_path(label, size) for label in labels],
        offsets=np.column_stack([x, y]),
        offset_transform=ax.transData,
        transform=Affine2D().scale(ax.figure.dpi / _POINTS_PER_INCH),
        facecolors=colors,
        linewidths=0,
    )
    ax.add_collection(paths, autolim=False)
