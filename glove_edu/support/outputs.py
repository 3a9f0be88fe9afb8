"""How the course's widgets are identified in a notebook's outputs."""

from collections.abc import Mapping
from typing import Any

WIDGET_VIEW = "application/vnd.jupyter.widget-view+json"
WIDGET_METADATA_KEY = "glove_edu_widget"


def is_widget_output(output: Mapping[str, Any]) -> bool:
    """Return whether a cell's output is one of this package's widgets, live or static."""
    return bool(output.get("metadata", {}).get(WIDGET_METADATA_KEY))
