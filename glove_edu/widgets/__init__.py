"""Jupyter widgets that work on any data. `projector` and `upload` are imported separately."""

from glove_edu.widgets.controls import Stepper, WordBox, sentence_box
from glove_edu.widgets.explorer import Explorer

__all__ = ["Explorer", "Stepper", "WordBox", "sentence_box"]
