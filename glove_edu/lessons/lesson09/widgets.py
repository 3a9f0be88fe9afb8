"""Widget for lesson 09: the ranking of the methods by benchmark and corpus size."""

from collections.abc import Sequence

import ipywidgets

from glove_edu.lessons.lesson09.figures import CORPUS_SIZE_LABELS, BenchmarkRun, plot_ranking
from glove_edu.plots import NotebookFigure
from glove_edu.widgets.explorer import Explorer

# Dropdown option -> (key in a BenchmarkRun, axis label)
_BENCHMARKS = {
    "analogies (held out)": ("odd analogies", "share of analogies correct"),
    "SimLex (held out)": ("SimLex", "rank correlation with people's ratings"),
    "WordSim (practice)": ("WordSim", "rank correlation with people's ratings"),
}


def create_ranking_explorer(runs: Sequence[BenchmarkRun]) -> Explorer:
    """Create a widget that ranks the methods on a selected benchmark and corpus size.

    Parameters
    ----------
    runs : sequence of BenchmarkRun
        One run for each method and each of the three corpus sizes.
    """
    token_counts = sorted({run["tokens"] for run in runs})
    size_options = list(zip(CORPUS_SIZE_LABELS, token_counts, strict=True))

    def draw(benchmark: str, token_count: int) -> NotebookFigure:
        """Return the ranking on ``benchmark`` of the runs trained on ``token_count`` tokens."""
        benchmark_key, axis_label = _BENCHMARKS[benchmark]
        selected_runs = [run for run in runs if run["tokens"] == token_count]
        return plot_ranking(selected_runs, benchmark_key, axis_label)

    return Explorer(
        "the scoreboard",
        draw,
        benchmark=ipywidgets.Dropdown(options=list(_BENCHMARKS), description="test"),
        token_count=ipywidgets.SelectionSlider(
            options=size_options, value=token_counts[-1], description="tokens"
        ),
    )
