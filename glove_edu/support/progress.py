"""Progress bars for terminals and notebooks."""

import os
import sys
from collections.abc import Iterable
from typing import Any


class _NotebookOutputStream:
    """A text stream for tqdm that updates one display output, which is empty once the bar closes.

    tqdm's own notebook bar is a widget, which shows as an error in a saved notebook.
    """

    encoding = "utf-8"

    def __init__(self) -> None:
        self._display_handle: Any = None

    def write(self, text: str) -> None:
        """Replace the displayed text with ``text``. Whitespace clears it."""
        from IPython.display import display

        mime_bundle = {"text/plain": text.strip()} if text.strip() else {}
        if self._display_handle:
            self._display_handle.update(mime_bundle, raw=True)
        elif mime_bundle:
            self._display_handle = display(mime_bundle, raw=True, display_id=True)

    def flush(self) -> None:
        """Do nothing, since `write` is unbuffered."""


def create_progress_bar(items: Iterable[Any] | None, label: str, **options: Any) -> Any:
    """Return a tqdm progress bar that appears after one second, in a terminal or a notebook.

    The environment variable ``TQDM_DISABLE=1`` disables it.

    Parameters
    ----------
    items : iterable or None
        What to iterate over. With None, the caller advances the bar with ``update``.
    label : str
        The text in front of the bar.
    **options
        Passed to tqdm, such as ``total`` and ``unit``.
    """
    from tqdm import tqdm

    ipython = sys.modules.get("IPython")
    is_notebook = ipython is not None and hasattr(ipython.get_ipython(), "kernel")
    if os.environ.get("TQDM_DISABLE") or not (is_notebook or sys.stderr.isatty()):
        return tqdm(items, disable=True)
    if is_notebook:
        options |= {"file": _NotebookOutputStream(), "position": 0, "ncols": 80}
    return tqdm(items, desc=label, delay=1, leave=False, **options)
