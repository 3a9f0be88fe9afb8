"""Widget for lesson 10: a word's stable nearest neighbors in several corpora."""

from collections import Counter
from collections.abc import Mapping, Sequence

from glove_edu.support.tables import Table
from glove_edu.vectors import WordVectors
from glove_edu.widgets.controls import WordBox
from glove_edu.widgets.explorer import Explorer

_NEIGHBOR_COUNT = 8


def create_stable_neighbor_explorer(
    runs_by_corpus: Mapping[str, Sequence[WordVectors]], word: str
) -> Explorer:
    """Create a widget that lists, per corpus, the neighbors of a word in a majority of the runs.

    Parameters
    ----------
    runs_by_corpus : mapping of str to sequence of WordVectors
        For each corpus name, the vectors of several training runs, such as bootstrap resamples.
    word : str
        The initial word.
    """

    def draw(word: str) -> Table:
        """Return a table with the stable neighbors of ``word`` in each corpus."""
        rows = [
            (name, _format_stable_neighbors(runs, word)) for name, runs in runs_by_corpus.items()
        ]
        return Table(["text", f"among the {_NEIGHBOR_COUNT} nearest to {word}, in most runs"], rows)

    vocabularies = [runs[0].vocabulary for runs in runs_by_corpus.values()]
    return Explorer("one word in two texts", draw, word=WordBox(word, "word", *vocabularies))


def _format_stable_neighbors(runs: Sequence[WordVectors], word: str) -> str:
    """Return the neighbors of ``word`` in more than half of ``runs``, or why there are none."""
    run_counts: Counter[str] = Counter()
    for vectors in runs:
        if word in vectors:
            neighbors = vectors.most_similar(word, _NEIGHBOR_COUNT)
            run_counts.update(neighbor for neighbor, _ in neighbors)
    stable_neighbors = [
        neighbor for neighbor, count in run_counts.most_common() if count > len(runs) / 2
    ]
    if stable_neighbors:
        return ", ".join(stable_neighbors)
    return "(none survives)" if word in runs[0] else "(too rare)"
