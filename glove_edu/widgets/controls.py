"""Controls for an Explorer that ipywidgets does not provide."""

from collections.abc import Sequence
from typing import Any

import anywidget
import ipywidgets as w
import traitlets as t

from glove_edu.text.vocabulary import Vocabulary
from glove_edu.widgets.assets import read_assets


def canonicalize_word(word: str, vocabularies: Sequence[Vocabulary]) -> str:
    """Return ``word`` in the spelling of the first matching vocabulary, or stripped if none."""
    for vocabulary in vocabularies:
        index = vocabulary.find_index(word)
        if index is not None:
            return vocabulary.words[index]
    return word.strip()


class WordBox(w.Text):
    """A text input that rewrites its value in a vocabulary's spelling: "Ice" becomes "ice".

    Parameters
    ----------
    value : str
        The initial text.
    description : str
        The label.
    *vocabularies : Vocabulary
        Searched in order. A word that none of them has is kept as typed.
    several : bool
        Accept a list of words separated by spaces or commas. ``value`` joins them with spaces.
    width : str
        A CSS length.
    placeholder : str
        Shown while the input is empty. Without one, an Explorer rejects empty input.
    """

    def __init__(
        self,
        value: str,
        description: str,
        *vocabularies: Vocabulary,
        several: bool = False,
        width: str = "16em",
        placeholder: str = "",
    ) -> None:
        self.vocabularies = vocabularies
        self.several = several
        layout = {"width": width, "max_width": "95%"}
        super().__init__(value, description=description, placeholder=placeholder, layout=layout)
        self.continuous_update = False

    def check_word_count(self) -> None:
        """Raise ValueError if a required word is missing, or one word is expected but not given."""
        if not self.value and not self.placeholder:
            raise ValueError(f"Type a word in the box marked “{self.description}”.")
        is_in_vocabulary = any(self.value in vocabulary for vocabulary in self.vocabularies)
        if " " in self.value and not self.several and not is_in_vocabulary:
            raise ValueError(f"Type only one word in the box marked “{self.description}”.")

    @t.validate("value")
    def _canonicalize_value(self, proposal: Any) -> str:
        """Return the proposed text with each word in its vocabulary's spelling."""
        words = proposal.value.replace(",", " ").split() if self.several else [proposal.value]
        return " ".join(canonicalize_word(word, self.vocabularies) for word in words)

    def set_state(self, sync_data: dict[str, Any]) -> None:
        """Apply ``sync_data`` from the browser, and send the value back if it was rewritten.

        Typing "Ice" over "ice" leaves the trait unchanged, so ipywidgets would send no update.
        """
        super().set_state(sync_data)
        if sync_data.get("value", self.value) != self.value:
            self.send_state("value")


def sentence_box(value: str, description: str) -> w.Text:
    """Create a wide text input, labeled ``description``, whose ``value`` updates on Enter."""
    layout = {"width": "560px", "max_width": "95%"}
    return w.Text(value, description=description, continuous_update=False, layout=layout)


class Stepper(w.HBox):
    """An integer slider with Back and Next buttons, for stepping through an algorithm.

    Parameters
    ----------
    steps : int
        The last step, stored as ``max``. An Explorer's ``draw`` may assign ``max`` when the number
        of steps depends on another control.
    description : str
        The slider's label.
    value : int
        The initial step, clamped to the range.
    first : int
        The first step, stored as ``min``.
    """

    value = t.Int()
    max = t.Int()

    def __init__(
        self, steps: int, description: str = "step", value: int = 0, first: int = 1
    ) -> None:
        self.min = first
        style = {"description_width": "initial"}
        self.slider = w.IntSlider(value, first, steps, description=description, style=style)
        self.back = w.Button(description="Back", layout={"width": "5em"})
        self.next = w.Button(description="Next", layout={"width": "5em"})
        super().__init__([self.back, self.next, self.slider])
        self.back.on_click(lambda _: self._move_slider(-1))
        self.next.on_click(lambda _: self._move_slider(1))
        # Two directional links, because t.link forbids an observer to change the linked value.
        for name in "max", "value":
            t.dlink((self.slider, name), (self, name))
            t.dlink((self, name), (self.slider, name))

    def _move_slider(self, offset: int) -> None:
        """Move the slider by ``offset`` steps."""
        self.slider.value = self.value + offset

    @t.validate("value")
    def _clamp_value(self, proposal: Any) -> int:
        """Return the proposed step, limited to the range from ``min`` to ``max``."""
        return min(max(proposal.value, self.min), self.max)

    @t.observe("value", "max")
    def _update_buttons(self, _: Any) -> None:
        """Disable Back at the first step and Next at the last."""
        self.back.disabled = self.value <= self.min
        self.next.disabled = self.value >= self.max


class RunButton(anywidget.AnyWidget):
    """A button that sets ``busy`` when clicked, and is disabled until Python clears ``busy``.

    The browser disables it, because a busy kernel would queue further clicks and run them later.
    """

    _esm = read_assets("run_button.js")
    description = t.Unicode().tag(sync=True)
    busy = t.Bool(False).tag(sync=True)

    def click(self) -> None:
        """Simulate a click."""
        self.busy = True


class KernelMonitor(anywidget.AnyWidget):
    """An invisible widget that marks its parent as disconnected when the kernel is shut down."""

    _esm = (
        read_assets("kernel_monitor.js")
        + "export default { render: ({ el }) => observeKernelShutdown(el) };"
    )
