"""Measuring wall-clock time and peak memory, and printing the results."""

import multiprocessing
import resource
import sys
import time
from collections.abc import Callable, Sequence
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import glove_edu as ge

Metrics = dict[str, Any]  # one row of a results table, by column name


@dataclass
class Workload:
    """A corpus, its evaluation sets and the hyperparameters that all implementations share.

    Attributes
    ----------
    name : str
        The corpus's name in table titles.
    tokens_path : Path
        One document per line, as space-separated tokens, so that every implementation gets the
        same tokens. The benchmarks write their intermediate files beside it.
    analogies_path, ratings_path : Path
        The analogy and word similarity evaluation sets.
    dim, n_threads : int
        The vector dimension and the thread count.
    window : int
        The window for co-occurrence counting. word2vec uses its own default.
    """

    name: str
    tokens_path: Path
    analogies_path: Path
    ratings_path: Path
    dim: int = 50
    n_threads: int = 2
    window: int = 15

    @property
    def directory(self) -> Path:
        """The directory for intermediate files."""
        return self.tokens_path.parent

    def load_corpus(self, min_count: int = 5) -> ge.Corpus:
        """Read ``tokens_path``, without the words that occur fewer than ``min_count`` times."""
        return ge.Corpus.from_file(self.tokens_path, min_count, str.split, document="line")

    def evaluate_vectors(self, vectors: ge.WordVectors) -> Metrics:
        """Return the analogy accuracy and the word similarity correlation of ``vectors``."""
        return {
            "analogies": ge.evaluate.analogies(vectors, self.analogies_path).score,
            "similarity": ge.evaluate.similarity(vectors, self.ratings_path).score,
        }

    def __str__(self) -> str:
        return f"{self.name}, {self.dim} dimensions, {self.n_threads} thread(s)"


def measure_call(function: Callable[..., Any], *args: Any, **kwargs: Any) -> tuple[Any, Metrics]:
    """Call ``function(*args, **kwargs)`` and measure its cost.

    Returns
    -------
    result : object
        The function's return value.
    metrics : dict
        "seconds" is the wall-clock time of the call. "MB" is the peak resident memory of this
        process or of a child since the process started; `run_in_subprocess` isolates it.
    """
    start_time = time.perf_counter()
    result = function(*args, **kwargs)
    seconds = time.perf_counter() - start_time
    peak_rss = max(
        resource.getrusage(resource.RUSAGE_SELF).ru_maxrss,
        resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss,
    )
    units_per_megabyte = 1e6 if sys.platform == "darwin" else 1e3
    return result, {"seconds": seconds, "MB": round(peak_rss / units_per_megabyte)}


def measure_seconds(function: Callable[..., Any], *args: Any, **kwargs: Any) -> float:
    """Return the wall-clock time of ``function(*args, **kwargs)``."""
    _, metrics = measure_call(function, *args, **kwargs)
    return metrics["seconds"]


def run_in_subprocess(function: Callable[..., Any], *args: Any) -> Any:
    """Return ``function(*args)``, called in a new process that has its own peak memory."""
    with ProcessPoolExecutor(1, multiprocessing.get_context("forkserver")) as executor:
        return executor.submit(function, *args).result()


def print_table(columns: list[str], rows: Sequence[Sequence[Any]], title: str = "") -> None:
    """Print ``rows`` under the headers ``columns``, followed by a blank line."""
    print(ge.Table(columns, rows, title), end="\n\n", flush=True)


def print_comparison(title: str, results: dict[str, Metrics]) -> None:
    """Print a row for each entry of ``results``, with its speedup over the first entry."""
    baseline_seconds = next(iter(results.values()))["seconds"]
    columns = list(dict.fromkeys(column for metrics in results.values() for column in metrics))
    rows = [
        (name, baseline_seconds / metrics["seconds"], *map(metrics.get, columns))
        for name, metrics in results.items()
    ]
    print_table(["", "speedup", *columns], rows, title)
