"""The result of an evaluation: a score, its confidence interval and the test set's coverage."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from glove_edu.evaluate.bootstrap import compute_percentile_interval
from glove_edu.support.tables import Table


@dataclass(repr=False)
class Result:
    """The performance of word vectors on one test set.

    Attributes
    ----------
    name : str
        The name of the test or section.
    score : float or None
        The accuracy, or Spearman's correlation. None if the coverage is too low.
    total : int
        The number of items in the test set, including those with out-of-vocabulary words.
    items : Table
        Every item that was evaluated, with the vectors' prediction.
    compute_bootstrap_scores : callable
        Returns the score of each bootstrap resample. It runs on the first use of `interval`.
    reason : str
        Why ``score`` is None, or "".
    sections : dict of str to Result
        For analogies, the result of each category of questions.
    """

    name: str
    score: float | None
    total: int
    items: Table
    compute_bootstrap_scores: Callable[[], np.ndarray]
    reason: str = ""
    sections: dict[str, "Result"] = field(default_factory=dict)

    @property
    def coverage(self) -> float:
        """The fraction of the test set that was evaluated, from 0 to 1."""
        return len(self.items) / self.total

    @cached_property
    def interval(self) -> tuple[float, float] | None:
        """The score's 95% bootstrap confidence interval over test items; None without a score."""
        if self.score is None:
            return None
        return compute_percentile_interval(self.compute_bootstrap_scores())

    def to_table(self) -> Table:
        """Return a summary with one row per section, and a last row for the whole test set."""
        sections = [] if self.score is None else self.sections.values()
        rows = [result._format_row() for result in [*sections, self]]
        return Table(["test", "score", "95% interval", "coverage"], rows, self.reason)

    def _format_row(self) -> tuple[str, str, str, str]:
        """Return the name, score, interval and coverage as text."""
        score = "no score" if self.score is None else f"{self.score:.3f}"
        interval = "{:.3f} to {:.3f}".format(*self.interval) if self.interval else "-"
        coverage = f"{self.coverage:.0%} ({len(self.items):,} of {self.total:,})"
        return self.name, score, interval, coverage

    def __repr__(self) -> str:
        return repr(self.to_table())

    def _repr_html_(self) -> str:
        return self.to_table()._repr_html_()
