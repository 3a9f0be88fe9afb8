"""Figure creation, and the colors and fonts that all figures share."""

import base64
import io
from functools import cache, lru_cache
from threading import Lock
from typing import Any

import numpy as np
from matplotlib import font_manager
from matplotlib.backends.backend_agg import FigureCanvasAgg, RendererAgg
from matplotlib.figure import Figure
from PIL import Image

# Okabe and Ito's colorblind-safe palette: blue, vermilion, green, purple, orange, sky blue, gray.
COLORS = ("#0072B2", "#D55E00", "#009E73", "#CC79A7", "#E69F00", "#56B4E9", "#666666")
WORD_COLOR = COLORS[0]
CONTEXT_COLOR = COLORS[1]
COUNT_COLOR = COLORS[2]
GRAY = COLORS[6]
GROUP_COLORS = COLORS[:6]  # gray is reserved for points that belong to no group
MARKERS = "os^DvPX"  # one marker per color, so that no figure relies on color alone

_RENDER_DPI = 120
_SCREEN_DPI = 96
_CJK_FONTS = (
    "Noto Sans CJK SC",
    "Noto Sans CJK JP",
    "Source Han Sans SC",
    "WenQuanYi Zen Hei",
    "Microsoft YaHei",
    "SimHei",
    "PingFang SC",
    "Hiragino Sans GB",
    "Arial Unicode MS",
)
_renderer_lock = Lock()


@lru_cache(maxsize=4)
def _get_renderer(width: int, height: int, dpi: float) -> RendererAgg:
    """Return a shared renderer, because matplotlib caches text layout and mathtext per renderer."""
    return RendererAgg(width, height, dpi)


class NotebookFigure(Figure):
    """A matplotlib Figure that a notebook displays as a PNG image, without pyplot.

    Attributes
    ----------
    description : str
        Alternative text, stored as the output's ``text/plain`` representation.
    """

    description = "A figure"

    def to_png(self) -> bytes:
        """Render the figure and return the contents of a PNG file."""
        canvas = FigureCanvasAgg(self)
        renderer = _get_renderer(*canvas.get_width_height(physical=True), self.dpi)
        with _renderer_lock:  # a kernel may handle widget messages in another thread
            renderer.clear()
            self.draw(renderer)
            image = Image.fromarray(np.asarray(renderer.buffer_rgba())).convert("RGB")
        buffer = io.BytesIO()
        image.save(buffer, "png", compress_level=2)
        return buffer.getvalue()

    @property
    def screen_width(self) -> int:
        """The display width in CSS pixels."""
        return round(self.get_figwidth() * _SCREEN_DPI)

    def _repr_mimebundle_(self, **options: Any) -> tuple[dict[str, str], dict[str, Any]]:
        """Return IPython's (data, metadata) for the PNG image and its alternative text."""
        data = {
            "image/png": base64.b64encode(self.to_png()).decode(),
            "text/plain": self.description,
        }
        return data, {"image/png": {"width": self.screen_width}}


def figure(
    description: str,
    columns: int = 1,
    rows: int = 1,
    size: tuple[float, float] = (7.5, 4),
    margins: dict[str, float] | None = None,
    **options: Any,
) -> tuple[NotebookFigure, Any]:
    """Create a styled figure and its axes, like ``plt.subplots`` but with no global state.

    Parameters
    ----------
    description : str
        Alternative text for the image.
    columns, rows : int
        Shape of the subplot grid.
    size : (float, float)
        Width and height in inches.
    margins : dict, optional
        ``GridSpec`` parameters such as left, right, bottom, top and wspace. Fixed margins render
        twice as fast as the default constrained layout, so widgets should set them.
    **options
        Passed to ``Figure.subplots``.

    Returns
    -------
    fig : NotebookFigure
    axes : Axes or array of Axes
    """
    fig = NotebookFigure(figsize=size, dpi=_RENDER_DPI, layout=None if margins else "constrained")
    fig.description = description
    axes = fig.subplots(rows, columns, gridspec_kw=dict(margins or {}), **options)
    for ax in fig.axes:
        ax.set_prop_cycle(color=COLORS)
        ax.spines[["top", "right"]].set_visible(False)
        ax.xaxis.label.set_fontsize(13)
        ax.yaxis.label.set_fontsize(13)
        ax.tick_params(labelsize=12)
    return fig, axes


@cache
def word_style() -> dict[str, Any]:
    """Return ``Text`` properties for arbitrary words: no mathtext, and a CJK fallback font."""
    installed_fonts = {font.name for font in font_manager.fontManager.ttflist}
    cjk_fonts = [name for name in _CJK_FONTS if name in installed_fonts]
    return {"parse_math": False, "fontfamily": ["DejaVu Sans", *cjk_fonts[:1]]}
