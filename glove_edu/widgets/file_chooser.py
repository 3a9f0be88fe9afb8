"""A file input that transfers files from the browser to the kernel in chunks.

ipywidgets' FileUpload sends a single message, which Jupyter silently drops if it exceeds 10 MB.
"""

from typing import Any

import anywidget
import traitlets as t

from glove_edu.widgets.assets import read_assets

MAX_MEGABYTES = 100
_MAX_LISTED_NAMES = 3
_NO_FILES_LABEL = "No files are chosen."


class FileChooser(anywidget.AnyWidget):
    """A button that selects files and uploads them.

    Attributes
    ----------
    value : tuple of dict
        The "name", "size" and "content" of each file. It is empty from the start of a transfer
        until the transfer is complete.
    error_message : str
        Why ``value`` is empty after a selection: the transfer is in progress, has failed, or
        exceeds the size limit. Otherwise "".
    label : str
        The status text beside the button.
    """

    _esm = read_assets("file_chooser.js")
    _max_bytes = t.Int(MAX_MEGABYTES * 10**6).tag(sync=True)
    label = t.Unicode(_NO_FILES_LABEL).tag(sync=True)
    value: Any = t.Any(())

    def __init__(self) -> None:
        super().__init__()
        self.error_message = ""
        self._pending_files: list[dict[str, Any]] = []
        self.on_msg(self._handle_transfer_message)

    def _handle_transfer_message(self, _: Any, message: dict[str, Any], buffers: list[Any]) -> None:
        """Handle one ``message`` from the browser, according to its "type".

        "start" lists the files, "chunk" appends ``buffers[0]`` to the file at "index", "end"
        completes the transfer, and "error" reports that the browser could not read a file.
        """
        match message:
            case {"type": "start", "files": files}:
                self._start_transfer(files)
            case {"type": "chunk", "index": index}:
                self._pending_files[index]["content"] += buffers[0]
            case {"type": "end"} if self._is_transfer_complete():
                self.value = tuple(self._pending_files)
                self._pending_files = []
            case _:
                self._clear_files("The files could not be read whole. Choose them again.")

    def _start_transfer(self, files: list[dict[str, Any]]) -> None:
        """Replace the previous files by empty buffers for ``files``, each a "name" and a "size"."""
        self._pending_files = [{**file, "content": bytearray()} for file in files]
        total_bytes = sum(file["size"] for file in files)
        if total_bytes > self._max_bytes:
            self._clear_files(
                f"That is {total_bytes / 1e6:,.1f} MB, and the limit here is {MAX_MEGABYTES} MB. "
                "Put the text beside this notebook, and read it with ge.Corpus.from_file."
            )
        else:
            self._clear_files("The files are still on their way. Wait until their names appear.")

    def _is_transfer_complete(self) -> bool:
        """Return whether every pending file has received its declared number of bytes."""
        return all(len(file["content"]) == file["size"] for file in self._pending_files)

    def _clear_files(self, error_message: str) -> None:
        """Empty ``value``, and show ``error_message`` as the reason."""
        self.value = ()  # first, because its observer resets the message and the label
        self.error_message = error_message
        self.label = error_message

    @t.observe("value")
    def _show_file_names(self, _: Any) -> None:
        """Clear ``error_message``, and list the first few file names in ``label``."""
        label = ", ".join(file["name"] for file in self.value[:_MAX_LISTED_NAMES])
        if len(self.value) > _MAX_LISTED_NAMES:
            label += f" and {len(self.value) - _MAX_LISTED_NAMES} more"
        self.error_message = ""
        self.label = label or _NO_FILES_LABEL
