"""One display path for ipywidgets 7 (Colab) and ipywidgets 8."""

from collections.abc import Callable
from typing import Any

from IPython.display import display

from glove_edu.support.outputs import WIDGET_METADATA_KEY


class MimeBundleDisplay:
    """Mixin that displays a widget's ``_repr_mimebundle_``, including its static fallback.

    ipywidgets 7 defines an ``_ipython_display_`` that ignores that bundle, so list this class
    before the widget base class. The output must go through `display`: that is where Colab
    attaches the widget manager that anywidget needs.
    """

    _repr_mimebundle_: Callable[..., Any]

    def _ipython_display_(self) -> None:
        """Display the MIME bundle, with metadata that identifies it as this package's widget."""
        data, metadata = self._repr_mimebundle_()
        display(data, metadata=metadata | {WIDGET_METADATA_KEY: True}, raw=True)
