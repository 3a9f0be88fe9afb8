"""The widgets' JavaScript and CSS files."""

from pathlib import Path


def read_assets(*relative_paths: str) -> str:
    """Return the concatenated text of files, given by their paths within this package.

    anywidget takes one ES module as a string, so scripts are concatenated instead of imported.
    """
    directory = Path(__file__).parent
    return "\n".join((directory / path).read_text("utf-8") for path in relative_paths)
