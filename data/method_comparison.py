"""Evaluate every method on three corpus sizes. README.md describes the protocol."""

import tempfile
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import Any

import glove_edu as ge

Scores = dict[str, dict[str, Any]]  # "score", "interval" and "items", by evaluation set

COUNT_BASED_METHODS = {
    "PPMI + SVD": ge.LSA,
    "GloVe": ge.GloVe,
    "GloVe with zeros": ge.GloVe.with_zeros,
}
PREDICTIVE_METHODS = {
    "skip-gram": ge.Word2Vec,
    "CBOW": partial(ge.Word2Vec, architecture="cbow"),
    "fastText": ge.FastText,
}
SAMPLE_SIZES = (3_000_000, 16_000_000, 10**12)  # in tokens; the last selects the whole corpus
WINDOWS = (2, 5, 10)
MAX_WORDS = 30_000


def train_vectors(method: str, corpus: ge.Corpus, window: int) -> ge.WordVectors:
    """Train the method named ``method`` on ``corpus``, with all defaults but ``window``."""
    if method in COUNT_BASED_METHODS:
        return COUNT_BASED_METHODS[method]().fit(ge.count_cooccurrences(corpus, window)).vectors_
    return PREDICTIVE_METHODS[method](window=window).fit(corpus).vectors_


def split_analogy_file(path: Path, output_directory: Path) -> tuple[Path, Path]:
    """Write the even and the odd lines of ``path``, numbered from 1, and return the two paths."""
    lines = path.read_text("utf-8").splitlines(keepends=True)
    even_path = output_directory / "even analogies"
    odd_path = output_directory / "odd analogies"
    even_path.write_text("".join(lines[1::2]), "utf-8")
    odd_path.write_text("".join(lines[::2]), "utf-8")
    return even_path, odd_path


def evaluate_vectors(vectors: ge.WordVectors, evaluation_directory: Path) -> Scores:
    """Return the score, confidence interval and item count of ``vectors`` on four evaluation sets.

    ``evaluation_directory`` holds questions-words.txt and simlex999.txt.
    """
    questions_path = evaluation_directory / "questions-words.txt"
    with tempfile.TemporaryDirectory() as directory:
        even_path, odd_path = split_analogy_file(questions_path, Path(directory))
        results = {
            "even analogies": ge.evaluate.analogies(vectors, even_path),
            "odd analogies": ge.evaluate.analogies(vectors, odd_path),
            "WordSim": ge.evaluate.similarity(vectors),
            "SimLex": ge.evaluate.similarity(vectors, evaluation_directory / "simlex999.txt"),
        }
    return {
        name: {
            "score": round(result.score, 4),
            "interval": [round(bound, 4) for bound in result.interval],
            "items": len(result.items),
        }
        for name, result in results.items()
    }


def select_best_window(scores_by_window: dict[int, Scores]) -> int:
    """Return the window with the highest sum of validation scores: even analogies and WordSim."""

    def compute_validation_score(window: int) -> float:
        scores = scores_by_window[window]
        return scores["even analogies"]["score"] + scores["WordSim"]["score"]

    return max(scores_by_window, key=compute_validation_score)


def compare_methods(corpus: ge.Corpus, evaluation_directory: Path) -> Iterator[dict[str, Any]]:
    """Yield a record of wikipedia-scores.json for each method, sample of ``corpus`` and window.

    All runs are evaluated on the words that every sample has. The largest sample uses only the
    best window of the preceding one.
    """
    samples = [corpus.sample(size, max_words=MAX_WORDS) for size in SAMPLE_SIZES]
    shared_words = [
        word
        for word in samples[-1].vocabulary
        if all(word in sample.vocabulary for sample in samples)
    ]
    for method in COUNT_BASED_METHODS | PREDICTIVE_METHODS:
        best_window = None
        for sample in samples:
            windows = [best_window] if sample is samples[-1] else WINDOWS
            scores_by_window = {}
            for window in windows:
                vectors = train_vectors(method, sample, window).subset(shared_words)
                scores_by_window[window] = evaluate_vectors(vectors, evaluation_directory)
            best_window = select_best_window(scores_by_window)
            for window, scores in scores_by_window.items():
                yield {
                    "method": method,
                    "tokens": len(sample),
                    "window": window,
                    "chosen": window == best_window,
                    **scores,
                }
