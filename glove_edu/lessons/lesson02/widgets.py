"""The widget for lesson 02: probability ratios for any two words and any probes."""

from collections.abc import Mapping

import ipywidgets

from glove_edu.counts.matrix import Cooccurrences
from glove_edu.lessons.lesson02.figures import plot_ratio_intervals
from glove_edu.plots import NotebookFigure
from glove_edu.support.tables import Table
from glove_edu.widgets.controls import WordBox
from glove_edu.widgets.explorer import Explorer

MAX_PROBES = 12


def create_ratio_explorer(
    sources: Mapping[str, Cooccurrences], a: str, b: str, probes: str
) -> Explorer:
    """Create a widget that plots and tabulates P(j | a) / P(j | b) for each probe j.

    Parameters
    ----------
    sources : mapping of str to Cooccurrences
        The counts to choose from, by corpus name.
    a, b : str
        The initial words.
    probes : str
        The initial probe words, separated by spaces or commas.
    """

    def draw(source: str, a: str, b: str, probes: str) -> tuple[NotebookFigure, Table]:
        probe_words = probes.split()
        if len(probe_words) > MAX_PROBES:
            raise ValueError(f"Type {MAX_PROBES} probe words at most.")
        if a == b:
            raise ValueError("A word against itself gives 1 for every probe. Change one of them.")
        table = sources[source].ratios(a, b, probe_words)
        return plot_ratio_intervals(a, b, {source: table}), table

    vocabularies = [counts.vocabulary for counts in sources.values()]
    return Explorer(
        "ratios for any two words",
        draw,
        source=ipywidgets.Dropdown(
            options=list(sources), description="text", layout={"width": "12em"}
        ),
        a=WordBox(a, "word", *vocabularies, width="12em"),
        b=WordBox(b, "against", *vocabularies, width="13em"),
        probes=WordBox(probes, "probes", *vocabularies, several=True, width="40em"),
    )
