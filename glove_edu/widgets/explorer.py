"""A widget that calls a function again whenever one of its controls changes."""

import base64
import gc
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from html import escape
from typing import Any

import ipywidgets as w

from glove_edu.plots import NotebookFigure
from glove_edu.support.outputs import WIDGET_VIEW
from glove_edu.widgets.assets import read_assets
from glove_edu.widgets.controls import KernelMonitor, RunButton, Stepper, WordBox
from glove_edu.widgets.display import MimeBundleDisplay

_STYLE_ELEMENT = f"<style>{read_assets('shared.css')}</style>"
_STALE_CSS_CLASS = "glove-faded"
_WARNING_COLOR = "#D55E00"


def render_html(part: Any) -> str:
    """Return ``part`` as HTML: an escaped paragraph for a string, or else its ``_repr_html_``."""
    if isinstance(part, str):
        return f'<p class="tex2jax_ignore mathjax_ignore">{escape(part)}</p>'
    return part._repr_html_()


def _find_figure(parts: tuple[Any, ...]) -> NotebookFigure | None:
    """Return the first figure among the ``parts`` of a result, or None."""
    return next((part for part in parts if isinstance(part, NotebookFigure)), None)


@contextmanager
def _pause_garbage_collection() -> Iterator[None]:
    """Disable the cyclic garbage collector for the duration of one redraw.

    A figure is thousands of objects in reference cycles. Collections during its construction would
    promote them to the oldest generation, which causes frequent full collections of about 0.2 s.
    """
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()


class Explorer(MimeBundleDisplay, w.VBox):
    """Controls above the result of ``draw(**values)``, which is recomputed when a value changes.

    A result that does not match the controls' current values is faded. A kernel interrupt restores
    the values of the last result. ``interact`` and ``Output`` are not used, because they hide
    errors and nbval cannot compare their output.

    Parameters
    ----------
    title : str
        Identifies the widget in its plain-text representation.
    draw : callable
        Takes one keyword argument per control. Returns a NotebookFigure, a Table, a string, or a
        tuple of these with at most one figure. A ValueError or KeyError is shown as a message.
    button : str, optional
        The label of a button. If given, ``draw`` runs on a click instead of on every change.
    **controls : ipywidgets.Widget
        Widgets with a ``value`` trait, by the name of the parameter of ``draw``.

    Attributes
    ----------
    result_parts : tuple
        The parts of the displayed result. Empty until ``draw`` first succeeds.
    message, image, text : ipywidgets.Widget
        The status message, the result's figure, and its other parts.
    """

    def __init__(
        self, title: str, draw: Callable[..., Any], button: str = "", **controls: w.Widget
    ) -> None:
        self.title = title
        self.draw = draw
        self.controls = controls
        self.result_parts: tuple[Any, ...] = ()
        self._result_values = (
            self._get_control_values()
        )  # the arguments that produced `result_parts`
        self._is_refreshing = False
        self.message = w.HTML()
        self.text = w.HTML()
        self.image = w.Image(format="png", layout={"max_width": "100%", "display": "none"})
        self.button = RunButton(description=button) if button else None
        toolbar = self._create_toolbar()
        style = w.HTML(_STYLE_ELEMENT, layout={"display": "none"})
        super().__init__([toolbar, self.message, self.image, self.text, style, KernelMonitor()])
        self.layout.align_items = "flex-start"
        self.add_class("glove-widget")
        self.refresh()

    @property
    def is_stale(self) -> bool:
        """Whether the displayed result was computed from other values than the current ones."""
        return bool(self.result_parts) and self._get_control_values() != self._result_values

    def refresh(self) -> None:
        """Call ``draw`` with the controls' current values, and display its result or its error.

        Exceptions other than ValueError and KeyError are displayed and then re-raised.
        """
        try:
            self._is_refreshing = True
            for control in self.controls.values():
                if isinstance(control, WordBox):
                    control.check_word_count()
            self._show_result(self._call_draw(self._get_control_values()))
        except (ValueError, KeyError) as error:
            self._show_message(str(error), _WARNING_COLOR)
        except KeyboardInterrupt:
            for name, value in self._result_values.items():
                self.controls[name].value = value
            self._show_message(
                "Stopped. The controls are back at the settings of the last result.", _WARNING_COLOR
            )
            raise
        except Exception as error:  # Jupyter would show this only in its log
            self._show_message(f"This failed with {type(error).__name__}: {error}", _WARNING_COLOR)
            raise
        finally:
            self._is_refreshing = False

    def _create_toolbar(self) -> w.HBox:
        """Return a row of the controls and the button, with their event handlers attached."""
        children = list(self.controls.values())
        for control in children:
            if hasattr(getattr(control, "style", None), "description_width"):
                control.style.description_width = "initial"  # never truncate a label
            control.observe(self._handle_control_change, "value")
        if self.button:
            self.button.observe(self._handle_button_click, "busy")
            children.append(self.button)
        layout = {"flex_flow": "row wrap", "grid_gap": "2px 16px", "width": "100%"}
        return w.HBox(children, layout=layout)

    def _get_control_values(self) -> dict[str, Any]:
        """Return the current keyword arguments for ``draw``."""
        return {name: control.value for name, control in self.controls.items()}

    def _handle_control_change(self, _: Any) -> None:
        """Refresh the result or, if there is a button, prompt for a click."""
        if self._is_refreshing:  # `draw` or the interrupt handler changed the control
            return
        if not self.button:
            with _pause_garbage_collection():
                self.refresh()
        elif self.is_stale:
            self._show_message(f"Press {self.button.description} when you are ready.")
        else:
            self._show_message("")

    def _handle_button_click(self, change: Any) -> None:
        """Refresh when the button's ``busy`` trait becomes true, then enable the button again."""
        if not change.new:
            return
        try:
            self._show_message("Working… To stop, interrupt the kernel with the ■ button.")
            self.refresh()
        finally:
            change.owner.busy = False

    def _call_draw(self, values: dict[str, Any]) -> tuple[Any, ...]:
        """Return the result of ``draw(**values)`` as a tuple of parts."""
        result = self.draw(**values)
        return result if isinstance(result, tuple) else (result,)

    def _show_result(self, parts: tuple[Any, ...]) -> None:
        """Display ``parts`` as the result for the current values, and clear the message."""
        # Render before assigning anything, so that a failure leaves the previous result intact.
        html = "".join(render_html(part) for part in parts if not isinstance(part, NotebookFigure))
        fig = _find_figure(parts)
        if fig:
            png = fig.to_png()
            self.image.width = str(fig.screen_width)
            self.image.value = png
        self.image.layout.display = None if fig else "none"
        self.text.value = html
        self.result_parts = parts
        self._result_values = self._get_control_values()
        self._show_message("")

    def _show_message(self, message: str, color: str = "inherit") -> None:
        """Display ``message`` in a CSS ``color`` above the result, and fade a stale result."""
        is_stale = self.is_stale
        if is_stale:
            message += " The faded result belongs to earlier settings."
        self.message.value = message and f'<div style="color:{color}">{render_html(message)}</div>'
        for output in self.image, self.text:
            if is_stale:
                output.add_class(_STALE_CSS_CLASS)
            else:
                output.remove_class(_STALE_CSS_CLASS)

    def _render_static_png(self) -> bytes:
        """Return the displayed figure as a PNG, redrawn with every Stepper at its last step."""
        last_steps = {
            name: control.max
            for name, control in self.controls.items()
            if isinstance(control, Stepper)
        }
        if not last_steps:
            return self.image.value
        fig = _find_figure(self._call_draw(self._result_values | last_steps))
        return fig.to_png() if fig else self.image.value

    def _repr_mimebundle_(self, **options: Any) -> tuple[dict[str, Any], dict[str, Any]]:
        """Return (data, metadata) for the widget view and a fallback that needs no kernel."""
        data = {
            WIDGET_VIEW: {"version_major": 2, "version_minor": 0, "model_id": self.model_id},
            "text/plain": f"Interactive: {self.title}",
        }
        fig = _find_figure(self.result_parts)
        if not fig:
            return data | {"text/html": self.text.value}, {}
        encoded_png = base64.b64encode(self._render_static_png()).decode()
        return data | {"image/png": encoded_png}, {"image/png": {"width": fig.screen_width}}
