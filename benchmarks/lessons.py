"""Each lesson's execution time and peak memory, and the latency of its widgets.

The widget classes are imported inside the functions, so that they do not add to the peak memory
of the process that executes a notebook.
"""

import contextlib
import io
import runpy
import statistics
from datetime import UTC, datetime
from itertools import islice
from pathlib import Path
from typing import Any, NamedTuple
from unittest.mock import patch

from benchmarks.measurement import (
    Metrics,
    measure_call,
    measure_seconds,
    print_table,
    run_in_subprocess,
)
from glove_edu.course.sources import list_lesson_sources
from glove_edu.datasets import webster
from glove_edu.teaching.editions import create_edition

# The attributes to set on a projector, in order. Clicking a word also sets "select".
_PROJECTOR_UPDATES = {
    "select": ["water", "the", "green", "zzqx"],
    "analogy": [("man", "king", "woman"), ("good", "better", "bad"), ("the", "zzqx", "of")],
    "method": ["axes"],
    "axes": [[["old", "new"], ["cold", "hot"]], [["good", "bad"], ["low", "high"]]],
}


class WidgetLatency(NamedTuple):
    """A widget's response times in Python, which exclude the browser's rendering."""

    title: str
    has_button: bool
    seconds: list[float]


def measure_notebook_execution(source_path: Path) -> Metrics:
    """Return the cost of executing the lesson at ``source_path`` in a new Jupyter kernel."""
    from glove_edu.teaching.build import execute_and_clean_notebook

    _, metrics = measure_call(execute_and_clean_notebook, create_edition(source_path))
    return metrics


def _time_control_changes(explorer: Any) -> list[float]:
    """Return the seconds to set each control of ``explorer`` to its test values and to reset it.

    Rejected values draw nothing and would lower the median, so they count only if they are slower
    than the median of the accepted values.
    """
    from ipywidgets import Text

    from tests.lessons.sweep import list_test_values

    accepted_times = []
    rejected_times = []
    for control in explorer.controls.values():
        values = list(list_test_values(control))
        if isinstance(control, Text):
            values.append("the")  # the most frequent word
        for value in [*values, control.value]:
            if value == control.value:
                continue
            seconds = measure_seconds(setattr, control, "value", value)
            if explorer.message.value:
                rejected_times.append(seconds)
            else:
                accepted_times.append(seconds)
    median = statistics.median(accepted_times)
    return accepted_times + [seconds for seconds in rejected_times if seconds > median]


def _time_button_clicks(explorer: Any) -> list[float]:
    """Return the seconds of three runs of ``explorer``. An upload widget is given a file first."""
    if "files" in explorer.controls:
        explorer.controls["files"].value = [_create_upload()]
    times = [measure_seconds(explorer.refresh) for _ in range(3)]
    assert not explorer.message.value, explorer.message.value
    return times


def _time_projector_updates(projector: Any) -> list[float]:
    """Return the seconds that ``projector`` takes for each value in _PROJECTOR_UPDATES."""
    return [
        measure_seconds(setattr, projector, attribute, value)
        for attribute, values in _PROJECTOR_UPDATES.items()
        for value in values
    ]


def _create_upload() -> dict[str, Any]:
    """Return a FileUpload entry with 0.5 MB of the dictionary, about the size of a novel."""
    content = memoryview("\n".join(islice(webster.iterate_passages(), 10_000)).encode())
    return {
        "name": "text.txt",
        "type": "text/plain",
        "size": len(content),
        "content": content,
        "last_modified": datetime.now(UTC),
    }


def measure_widget_latencies(source_path: Path) -> list[WidgetLatency]:
    """Run the lesson at ``source_path``, and time each Explorer and Projector that it creates."""
    from glove_edu.widgets import Explorer
    from glove_edu.widgets.projector import Projector

    # The constructors call these methods, so the mocks record every instance.
    with (
        patch.object(Explorer, "refresh", autospec=True, side_effect=Explorer.refresh) as refresh,
        patch.object(Projector, "show", autospec=True, side_effect=Projector.show) as show,
        contextlib.redirect_stdout(io.StringIO()),
    ):
        # The reference keeps the lesson's variables in memory, as a kernel does.
        _namespace = runpy.run_path(str(source_path), {"display": lambda *objects: None})

    lesson_number = source_path.name[:2]
    latencies = []
    for explorer in dict.fromkeys(call.args[0] for call in refresh.call_args_list):
        has_button = bool(explorer.button)
        times = _time_button_clicks(explorer) if has_button else _time_control_changes(explorer)
        latencies.append(WidgetLatency(f"{lesson_number} {explorer.title}", has_button, times))
    for projector in dict.fromkeys(call.args[0] for call in show.call_args_list):
        title = f"{lesson_number} the projector, {len(projector.words):,} words"
        latencies.append(WidgetLatency(title, False, _time_projector_updates(projector)))
    return latencies


def report_notebook_execution() -> None:
    """Print each lesson's execution time and peak memory, then the total time and the maximum."""
    rows = []
    for source_path in list_lesson_sources():
        metrics = run_in_subprocess(measure_notebook_execution, source_path)
        rows.append((source_path.stem, metrics["seconds"], metrics["MB"]))
    _, durations, memory_peaks = zip(*rows, strict=True)
    rows.append(("all", sum(durations), max(memory_peaks)))
    print_table(["lesson", "seconds", "MB"], rows)


def report_widget_latencies() -> None:
    """Print the median and maximum latency of the live widgets, then of those with a button."""
    live_rows = []
    button_rows = []
    for source_path in list_lesson_sources():
        for latency in run_in_subprocess(measure_widget_latencies, source_path):
            median = statistics.median(latency.seconds)
            maximum = max(latency.seconds)
            if latency.has_button:
                button_rows.append((latency.title, median, maximum))
            else:
                live_rows.append((latency.title, 1000 * median, 1000 * maximum))
    print_table(["widget", "median ms", "maximum ms"], live_rows)
    print_table(["button", "median seconds", "maximum seconds"], button_rows)


def run_suite() -> None:
    """Print the execution costs and the widget latencies of all lessons."""
    report_notebook_execution()
    report_widget_latencies()
