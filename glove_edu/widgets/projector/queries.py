"""The projector's nearest-neighbor and analogy queries, evaluated on every frame."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

from glove_edu.vectors import WordVectors

_QUERY_METHODS: dict[str, Callable[..., Any]] = {
    "select": WordVectors.most_similar,
    "analogy": WordVectors.analogy,
}


@dataclass
class QueryResult:
    """The result of one query in every frame, so that a replay needs no round trip to the kernel.

    Attributes
    ----------
    query : list of str
        The selected word, or the three words of an analogy.
    matches : list of list of (str, float)
        For each frame, the best words and their cosine similarities, in descending order.
    """

    query: list[str]
    matches: list[list[tuple[str, float]]]

    def get_words(self, epoch: int) -> list[str]:
        """Return the query's words, followed by its matches in the frame at index ``epoch``."""
        return [*self.query, *(word for word, _ in self.matches[epoch])]


def run_queries(
    frames: Sequence[WordVectors], select: str | None, analogy: list[str] | None
) -> tuple[dict[str, QueryResult], list[str]]:
    """Find the neighbors of ``select`` and solve ``analogy`` in each of the ``frames``.

    Returns
    -------
    results : dict of str to QueryResult
        Has the keys "select" and "analogy", except for a query that is unset or fails.
    error_messages : list of str
        One for each query that has an out-of-vocabulary word.
    """
    results = {}
    error_messages = []
    queries = {"select": [select] if select else None, "analogy": analogy}
    for name, query in queries.items():
        if not query:
            continue
        try:
            matches = [list(_QUERY_METHODS[name](frame, *query)) for frame in frames]
        except KeyError as error:
            error_messages.append(str(error))
        else:
            results[name] = QueryResult(query, matches)
    return results, error_messages


def list_result_words(results: dict[str, QueryResult], epochs: Sequence[int]) -> list[str]:
    """Return the distinct query words and matches of all ``results`` in the frames ``epochs``."""
    words = []
    for result in results.values():
        for epoch in epochs:
            words += result.get_words(epoch)
    return list(dict.fromkeys(words))
