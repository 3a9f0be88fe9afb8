"""Explains the similarity of two words by their shared contexts, with passages from the corpus.

Count-based vectors are similar when their words have similar context distributions. The
explanation lists the contexts with which both words co-occur more often than independence predicts.
"""

from typing import NamedTuple

import numpy as np

from glove_edu.counts.matrix import Cooccurrences
from glove_edu.support.tables import Table
from glove_edu.support.validation import check_integer

_MIN_EVIDENCE = 2  # with add-one smoothing, a single co-occurrence cannot exceed this


class SharedContext(NamedTuple):
    """A context word of both a and b. The passages are None if the counts have no corpus."""

    context: str
    evidence: float
    passage_a: str | None
    passage_b: str | None


def why_close(counts: Cooccurrences, a: str, b: str, n: int = 8) -> Table:
    """List the contexts that two words share, with an example passage for each word.

    The evidence of word i for context k is the smoothed observed-to-expected ratio
    (X_ik + 1) / (E_ik + 1), where E_ik is the row total times the column total over the grand
    total. A context scores the minimum of the two words' evidence, and is listed if that exceeds 2.
    Stop words, which co-occur with more than half of the vocabulary, are omitted.

    This uses the counts, not a model: two rare words can have similar vectors and share no context.

    Parameters
    ----------
    counts : Cooccurrences
    a, b : str
        Two different words.
    n : int
        The maximum number of contexts.

    Returns
    -------
    Table
        Rows of `SharedContext`, by descending evidence.

    Examples
    --------
    >>> import glove_edu as ge
    >>> texts = ["hot tea", "hot coffee", "wet dog", "old door"] * 5
    >>> counts = ge.count_cooccurrences(ge.Corpus.from_texts(texts))
    >>> why_close(counts, "tea", "coffee")
    Contexts that 'tea' and 'coffee' share: 1 of 1
    context  evidence  with tea     with coffee
    hot          2.67  [hot] [tea]  [hot] [coffee]
    """
    if not isinstance(counts, Cooccurrences):
        raise ValueError(
            f"counts must be Cooccurrences, not vectors; got {type(counts).__name__}. "
            "Pass count_cooccurrences(corpus)."
        )
    check_integer("n", n, 1)
    if counts.vocabulary[a] == counts.vocabulary[b]:
        raise ValueError(f"a and b must be two different words; got {a!r} twice.")
    evidence = _compute_shared_evidence(counts, a, b)
    shared_count = int(np.count_nonzero(evidence > _MIN_EVIDENCE))

    rows = []
    for index in np.argsort(-evidence, kind="stable")[: min(n, shared_count)]:
        context = counts.vocabulary.words[index]
        passage_a = _find_closest_passage(counts, a, context)
        passage_b = _find_closest_passage(counts, b, context)
        rows.append(SharedContext(context, float(evidence[index]), passage_a, passage_b))
    if rows:
        caption = f"Contexts that {a!r} and {b!r} share: {len(rows)} of {shared_count:,}"
    else:
        caption = f"{a!r} and {b!r} share no context clearly more often than chance."
    return Table(["context", "evidence", f"with {a}", f"with {b}"], rows, caption)


def _compute_shared_evidence(counts: Cooccurrences, a: str, b: str) -> np.ndarray:
    """Return the `why_close` score of every context: (V,), 0 for ``a``, ``b`` and stop words."""
    observed = np.stack([counts.row(a), counts.row(b)])
    expected = np.outer(observed.sum(axis=1), counts.column_totals / counts.column_totals.sum())
    evidence = ((observed + 1) / (expected + 1)).min(axis=0)
    evidence[[counts.vocabulary[a], counts.vocabulary[b]]] = 0
    nonzeros_per_row = np.diff(counts.matrix.indptr)
    evidence[nonzeros_per_row > len(evidence) / 2] = 0
    return evidence


def _find_closest_passage(counts: Cooccurrences, word: str, context: str) -> str | None:
    """Return the first passage with ``word`` nearest to ``context``, or None without a corpus."""
    if counts.corpus is None:
        return None
    position_pairs = counts.find_pair_positions(word, context)
    distances = np.abs(position_pairs[:, 0] - position_pairs[:, 1])
    positions = position_pairs[distances.argmin()].tolist()
    return counts.corpus.passage(positions[0], width=3, marked=positions)
