"""Setting each control of an Explorer to other values, and verifying that its output changes."""

import ipywidgets as w
import numpy as np

from glove_edu.plots import NotebookFigure
from glove_edu.widgets.upload import Upload


def extract_displayed_data(explorer):
    """Return the geometry and text of an Explorer's figure, without titles, and its tables."""
    data = []
    for part in explorer.result_parts:
        if not isinstance(part, NotebookFigure):
            data.append(repr(part))
            continue
        for ax in part.axes:
            arrays = [line.get_xydata() for line in ax.lines]
            arrays += [image.get_array() for image in ax.images]
            arrays += [patch.get_verts() for patch in ax.patches]
            for collection in ax.collections:
                arrays += [collection.get_offsets(), *(p.vertices for p in collection.get_paths())]
            data += [np.asarray(array).tobytes() for array in arrays]
            data += [text.get_text() for text in ax.texts]
    return data


def list_test_values(control):
    """Return a control's extreme values, its options, or valid and invalid texts."""
    if isinstance(control, w.FloatLogSlider):
        return [control.base**control.min, control.base**control.max]
    if hasattr(control, "options"):
        values = [option[1] if isinstance(option, tuple) else option for option in control.options]
        if isinstance(control, w.SelectMultiple):
            return [(value,) for value in values]
        if not isinstance(control, w.Combobox):
            return values if len(values) <= 8 else [values[0], values[-1]]
    if hasattr(control, "max"):
        return [control.min, control.max]
    if isinstance(control.value, bool):
        return [not control.value]
    if isinstance(control.value, str):
        return ["", "zzqx", "<img src=x> $\\frac", "water", "green"]
    raise AssertionError(f"unsupported control: {control!r}")


def sweep_controls(explorer):
    """Assert that every control changes the output, and that only invalid text gives an error."""
    assert explorer.result_parts, f"{explorer.title} starts with an error: {explorer.message.value}"
    if isinstance(explorer, Upload):
        return  # its controls need a file, which its own tests provide
    initial_data = extract_displayed_data(explorer)
    for name, control in explorer.controls.items():
        initial_value = control.value
        values = list_test_values(control)
        has_changed = False
        for value in values:
            if value == initial_value:
                continue
            control.value = value
            if explorer.button:
                explorer.button.click()
            message = explorer.message.value
            assert "<img" not in message + explorer.text.value
            if not isinstance(control, w.Text | w.Textarea | w.Combobox):
                assert not message, f"{name}={value}: {message}"
            has_changed |= not message and extract_displayed_data(explorer) != initial_data
        assert has_changed or not values, f"{explorer.title}: {name} has no effect"
        control.value = initial_value


def move_each_control_once(explorer):
    """A quick substitute for `sweep_controls`, with one value for each control but text boxes."""
    assert explorer.result_parts, f"{explorer.title} starts with an error: {explorer.message.value}"
    if explorer.button:
        return  # its slow computation already ran when it was created
    for name, control in explorer.controls.items():
        values = [value for value in list_test_values(control) if value != control.value]
        if values and not isinstance(control, w.Text | w.Textarea):
            control.value = values[0]
            assert not explorer.message.value, f"{name}={values[0]}: {explorer.message.value}"
