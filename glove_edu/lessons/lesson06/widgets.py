"""Widget for lesson 06: the shared contexts that explain the similarity of two words."""

from glove_edu.counts.matrix import Cooccurrences
from glove_edu.explain import why_close
from glove_edu.support.tables import Table
from glove_edu.vectors import WordVectors
from glove_edu.widgets.controls import WordBox
from glove_edu.widgets.explorer import Explorer


def create_shared_contexts_explorer(
    counts: Cooccurrences, vectors: WordVectors, a: str = "ship", b: str = ""
) -> Explorer:
    """Create a widget that shows the cosine of two words and the contexts that they share.

    Parameters
    ----------
    counts : Cooccurrences
        The counts in which `why_close` finds the shared contexts.
    vectors : WordVectors
        Vectors trained on ``counts``.
    a, b : str
        The initial words. If ``b`` is empty, the nearest neighbor of ``a`` is used.
    """

    def draw(a: str, b: str) -> tuple[str, Table]:
        """Return a summary sentence and the table of contexts shared by ``a`` and ``b``."""
        neighbors = [word for word, _ in vectors.most_similar(a, 6)]
        b = b or neighbors[0]
        summary = (
            f"Nearest to {a!r}: {', '.join(neighbors)}. "
            f"Its cosine with {b!r} is {vectors.similarity(a, b):.2f}."
        )
        return summary, why_close(counts, a, b)

    return Explorer(
        "why two words are close",
        draw,
        a=WordBox(a, "word", vectors.vocabulary),
        b=WordBox(b, "and", vectors.vocabulary, placeholder="its nearest word"),
    )
