"""Precomputing a widget's output for each combination of settings, for playback without a kernel.

This module runs inside the lesson's kernel. templates/player.js plays its recordings.
"""

import base64
import io
import json
from collections.abc import Mapping, Sequence
from itertools import product
from pathlib import Path
from typing import Any, NamedTuple

import ipywidgets
import numpy as np
from PIL import Image

from glove_edu.plots import NotebookFigure
from glove_edu.widgets.controls import Stepper
from glove_edu.widgets.explorer import Explorer, render_html
from glove_edu.widgets.projector import Projector

_MAX_SLIDER_VALUE_COUNT = 12  # a slider with more values is subsampled
_SUBSAMPLED_VALUE_COUNT = 7
_SEARCHABLE_WORD_COUNT = 3000


class _PlayerControl(NamedTuple):
    """One control of a recorded Explorer, as the web page shows it."""

    key: str  # the control's key in `Explorer.controls`, by which slides select it
    label: str
    kind: str  # "stepper", "slider" or "dropdown"
    options: dict[str, dict[str, Any]]  # {option text: keyword arguments for `Explorer.draw`}


def record_widget(widget: Explorer | Projector, examples: Sequence[str] = ()) -> dict[str, Any]:
    """Return the JSON-serializable data that a web page needs to show a widget.

    Parameters
    ----------
    widget : Explorer or Projector
    examples : sequence of str
        Further inputs for an Explorer's text boxes. Each has one value for every box, in order,
        separated by "|".

    Returns
    -------
    dict
        For a Projector, ``html`` is a self-contained HTML fragment. For an Explorer, ``controls``
        lists each control's ``key``, ``label``, ``kind``, ``options`` and ``initial_index``, and
        ``frames`` lists the ``image`` and ``html`` for every combination of options, with the
        last control varying fastest.
    """
    if isinstance(widget, Projector):
        return {"html": widget.to_html(searchable=_SEARCHABLE_WORD_COUNT)}
    controls = _create_player_controls(widget, examples)
    frames = []
    for options in product(*(control.options.values() for control in controls)):
        arguments = {key: value for option in options for key, value in option.items()}
        frames.append(_render_frame(widget, arguments))
    current_values = {key: control.value for key, control in widget.controls.items()}
    return {
        "controls": [_serialize_control(control, current_values) for control in controls],
        "frames": frames,
    }


def save_recording(widget: Explorer | Projector, examples: Sequence[str], path: str) -> None:
    """Write the result of ``record_widget(widget, examples)`` to ``path`` as JSON."""
    Path(path).write_text(json.dumps(record_widget(widget, examples)), "utf-8")


def _create_player_controls(explorer: Explorer, examples: Sequence[str]) -> list[_PlayerControl]:
    """Convert the controls of ``explorer``. Its text boxes become one dropdown of ``examples``."""
    text_boxes = {}
    controls = []
    for key, control in explorer.controls.items():
        if isinstance(control, ipywidgets.Text):
            text_boxes[key] = control
        else:
            controls.append(_convert_control(key, control))
    if text_boxes:
        controls.insert(0, _convert_text_boxes(text_boxes, examples))
    return controls


def _convert_text_boxes(
    text_boxes: Mapping[str, ipywidgets.Text], examples: Sequence[str]
) -> _PlayerControl:
    """Return a dropdown of the current values of ``text_boxes``, then of each of ``examples``.

    Its key is that of the first text box.
    """
    keys = list(text_boxes)
    rows = [[text_box.value for text_box in text_boxes.values()]]
    rows += [example.split("|") for example in examples]
    options = {" · ".join(row): dict(zip(keys, row, strict=True)) for row in rows}
    label = " · ".join(text_box.description for text_box in text_boxes.values())
    return _PlayerControl(keys[0], label, "dropdown", options)


def _convert_control(key: str, control: Any) -> _PlayerControl:
    """Convert the Stepper, slider or selection widget that an Explorer has under ``key``."""
    options = {text: {key: value} for text, value in _list_options(control)}
    if isinstance(control, Stepper):
        return _PlayerControl(key, control.slider.description, "stepper", options)
    kind = "dropdown" if isinstance(control, ipywidgets.Dropdown) else "slider"
    return _PlayerControl(key, control.description, kind, options)


def _list_options(control: Any) -> list[tuple[str, Any]]:
    """Return the (text, value) pairs to record for a selection widget or a numeric ``control``."""
    if not hasattr(control, "options"):
        return [(f"{value:g}", value) for value in _sample_slider_values(control)]
    return [
        option if isinstance(option, tuple) else (str(option), option) for option in control.options
    ]


def _sample_slider_values(slider: Any) -> list[float]:
    """Return evenly spaced values of ``slider``, and its current value, in ascending order."""
    grid = np.arange(slider.min, slider.max + 1e-9, getattr(slider, "step", 1))
    if len(grid) > _MAX_SLIDER_VALUE_COUNT:
        indices = np.linspace(0, len(grid) - 1, _SUBSAMPLED_VALUE_COUNT).round().astype(int)
        grid = grid[indices]
    value_type = type(slider.value)
    return sorted({value_type(round(value, 6)) for value in [*grid, slider.value]})


def _serialize_control(
    control: _PlayerControl, current_values: Mapping[str, Any]
) -> dict[str, Any]:
    """Return the JSON data of ``control``, initially at the option matching ``current_values``."""
    is_current = [option.items() <= current_values.items() for option in control.options.values()]
    return {
        "key": control.key,
        "label": control.label,
        "kind": control.kind,
        "options": list(control.options),
        "initial_index": is_current.index(True),
    }


def _render_frame(explorer: Explorer, arguments: Mapping[str, Any]) -> dict[str, str | None]:
    """Call ``explorer.draw(**arguments)``, and return its output as ``image`` and ``html``.

    ``image`` is the figure's data URL, or None if there is no figure.
    """
    result = explorer.draw(**arguments)
    outputs = result if isinstance(result, tuple) else (result,)
    figure = next((output for output in outputs if isinstance(output, NotebookFigure)), None)
    return {
        "image": None if figure is None else _encode_webp_url(figure),
        "html": "".join(render_html(output) for output in outputs if output is not figure),
    }


def _encode_webp_url(figure: NotebookFigure) -> str:
    """Return a data URL of ``figure`` as a lossy WebP image."""
    image = Image.open(io.BytesIO(figure.to_png())).convert("RGB")
    buffer = io.BytesIO()
    image.save(buffer, "webp", quality=70, method=3)
    return f"data:image/webp;base64,{base64.b64encode(buffer.getvalue()).decode()}"
