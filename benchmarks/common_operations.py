"""The "everyday" suite: file I/O, queries, evaluation, phrase detection, the CLI and scaling."""

import subprocess
import sys
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import glove_edu as ge
from benchmarks.measurement import (
    Metrics,
    Workload,
    measure_call,
    measure_seconds,
    print_comparison,
    print_table,
    run_in_subprocess,
)
from glove_edu.cli.vectors import MODELS
from glove_edu.explain import why_close
from glove_edu.projection import project
from glove_edu.widgets.projector import Projector

Operation = Callable[[], Any]
SINGLE_RUN_THRESHOLD = 2  # seconds; an operation that takes gensim longer is not repeated


def measure_best_time(operation: Operation, repeat_count: int = 3) -> float:
    """Return the minimum time, in seconds, of ``repeat_count`` calls of ``operation``."""
    return min(measure_seconds(operation) for _ in range(repeat_count))


def create_operation_pairs(
    vectors: ge.WordVectors, workload: Workload
) -> dict[str, tuple[Operation, Operation]]:
    """Return gensim's and glove_edu's version of each operation on ``vectors``, by name.

    Run them in order, because each load reads the file of the preceding save.
    """
    from gensim.models import KeyedVectors

    text_path = str(workload.directory / "gensim-comparison.txt")
    binary_path = str(workload.directory / "gensim-comparison.bin")
    analogies_path = str(workload.analogies_path)
    ratings_path = str(workload.ratings_path)
    query_words = vectors.words[:300]
    vectors.save(binary_path)
    keyed_vectors = KeyedVectors.load_word2vec_format(binary_path, binary=True)
    return {
        "save text": (
            lambda: keyed_vectors.save_word2vec_format(text_path),
            lambda: vectors.save(text_path),
        ),
        "load text": (
            lambda: KeyedVectors.load_word2vec_format(text_path),
            lambda: ge.WordVectors.load(text_path),
        ),
        "save binary": (
            lambda: keyed_vectors.save_word2vec_format(binary_path, binary=True),
            lambda: vectors.save(binary_path),
        ),
        "load binary": (
            lambda: KeyedVectors.load_word2vec_format(binary_path, binary=True),
            lambda: ge.WordVectors.load(binary_path),
        ),
        "300 nearest-neighbor queries": (
            lambda: [keyed_vectors.most_similar(word) for word in query_words],
            lambda: [vectors.most_similar(word) for word in query_words],
        ),
        "300 analogies": (
            lambda: [
                keyed_vectors.most_similar(["king", word], ["man"], 5) for word in query_words
            ],
            lambda: [vectors.analogy("man", "king", word) for word in query_words],
        ),
        "similarity score": (
            lambda: keyed_vectors.evaluate_word_pairs(ratings_path)[1][0],
            lambda: ge.evaluate.similarity(vectors, ratings_path).score,
        ),
        "analogy score": (
            lambda: keyed_vectors.evaluate_word_analogies(analogies_path)[0],
            lambda: ge.evaluate.analogies(vectors, analogies_path).score,
        ),
    }


def report_vector_operations(workload: Workload) -> None:
    """Compare file I/O, queries and evaluation with gensim's, on the bundled vectors."""
    vectors = ge.datasets.load_vectors()
    rows = []
    for name, (gensim_operation, operation) in create_operation_pairs(vectors, workload).items():
        gensim_result, gensim_metrics = measure_call(gensim_operation)
        result, metrics = measure_call(operation)
        if gensim_metrics["seconds"] > SINGLE_RUN_THRESHOLD:
            gensim_seconds = gensim_metrics["seconds"]
            seconds = metrics["seconds"]
        else:
            gensim_seconds = measure_best_time(gensim_operation)
            seconds = measure_best_time(operation)
        scores = f"{gensim_result:.6f} and {result:.6f}" if name.endswith("score") else ""
        rows.append((name, gensim_seconds, seconds, gensim_seconds / seconds, scores))
    print_table(["", "gensim", "glove_edu", "speedup", "scores"], rows, f"Seconds for {vectors}")


def report_phrase_detection(workload: Workload) -> None:
    """Compare phrase detection with gensim's. Both start from tokens that are in memory."""
    from gensim.models import Phrases

    corpus = workload.load_corpus(min_count=1)
    documents = list(corpus.documents())

    def join_phrases_with_gensim() -> list[list[str]]:
        phrases = Phrases(documents, 10, 0.5, max_vocab_size=10**9, scoring="npmi").freeze()
        return [phrases[document] for document in documents]

    expected_documents, gensim_metrics = measure_call(join_phrases_with_gensim)
    joined_corpus, metrics = measure_call(corpus.with_phrases)
    metrics["documents that differ"] = sum(
        expected != actual
        for expected, actual in zip(expected_documents, joined_corpus.documents(), strict=True)
    )
    print_comparison(f"Phrases: {workload.name}", {"gensim": gensim_metrics, "glove_edu": metrics})


def report_startup_times(directory: Path) -> None:
    """Time the import and the short commands, on the bundled vectors saved in ``directory``."""
    vectors_path = directory / "bundled-vectors.txt"
    ge.datasets.load_vectors().save(vectors_path)
    python_arguments = {
        "import glove_edu": ["-c", "import glove_edu"],
        "glove-edu --help": ["-m", "glove_edu", "--help"],
        "glove-edu similar": ["-m", "glove_edu", "similar", vectors_path, "ice"],
        "glove-edu evaluate": ["-m", "glove_edu", "evaluate", vectors_path],
    }
    results = {}
    for name, arguments in python_arguments.items():
        run_python = partial(subprocess.check_output, [sys.executable, *arguments])
        results[name] = {"seconds": measure_best_time(run_python)}
    print_comparison("Commands", results)


def report_long_commands(workload: Workload) -> None:
    """Measure ``train`` for every model, ``handouts`` and ``grade``, each from a cold start."""

    def measure_command(*arguments: str | Path) -> Metrics:
        command = [sys.executable, "-m", "glove_edu", *arguments]
        run_command = partial(subprocess.check_output, command, cwd=workload.directory)
        _, metrics = run_in_subprocess(measure_call, run_command)
        return metrics

    results = {}
    for model in MODELS:
        results[f"train --model {model}"] = measure_command(
            "train", workload.tokens_path, "--model", model, "-o", "model.npz", "--force"
        )
    results["handouts --lesson 02"] = measure_command("handouts", "class", "--lesson", "02")
    results["grade one notebook"] = measure_command("grade", "class/instructor", "-o", "grades.csv")
    print_comparison(f"Commands, on {workload.name}", results)


def report_other_features(workload: Workload) -> None:
    """Time the library features that have no reference implementation."""
    vectors = ge.datasets.load_vectors()
    counts = ge.count_cooccurrences(workload.load_corpus())
    lines = workload.tokens_path.read_text("utf-8").split("\n")
    model = ge.FastText(epochs=1).fit(counts.corpus)
    model_path = workload.directory / "model.npz"
    page_path = workload.directory / "projector.html"
    operations = {
        "ratios": lambda: counts.ratios("he", "she", ["his", "her", "the"]),
        "passages": lambda: counts.passages("he", "his"),
        "why_close": lambda: why_close(counts, "he", "she"),
        "PPMI": lambda: ge.ppmi(counts.matrix),
        f"{len(lines):,} sentence vectors": lambda: vectors.sentence_vectors(lines),
        "phrases": counts.corpus.with_phrases,
        "bootstrap resample": counts.corpus.resample,
        "align 30,000 words": lambda: vectors.aligned_to(vectors),
        "save a projector of 1,000 words": lambda: Projector(vectors).save(page_path),
        "PCA of 10,000 words": lambda: project(vectors.subset(10_000)),
        "t-SNE of 300 words": lambda: project(vectors.subset(300), "tsne"),
        "100 out-of-vocabulary words": lambda: [model.vectors_[f"unseen{n}"] for n in range(100)],
        "save a subword model": lambda: model.save(model_path),
        "load a subword model": lambda: ge.FastText.load(model_path),
    }
    rows = [(name, measure_best_time(operation)) for name, operation in operations.items()]
    print_table(["", "seconds"], rows, f"Other features, on {workload.name}")


def measure_pipeline(text_path: Path) -> Metrics:
    """Return the cost of reading ``text_path``, counting, fitting GloVe and saving the vectors."""
    model = ge.GloVe(n_threads=2)

    def run_pipeline() -> ge.Cooccurrences:
        counts = ge.count_cooccurrences(ge.Corpus.from_file(text_path), n_threads=2)
        model.fit(counts).vectors_.save(text_path.with_name("scaling.txt"))
        return counts

    counts, metrics = measure_call(run_pipeline)
    return metrics | {"tokens": len(counts.corpus), "nonzero entries": counts.matrix.nnz}


def report_scaling(workload: Workload) -> None:
    """Measure the GloVe pipeline on the first 10%, 30% and 100% of the documents."""
    lines = workload.tokens_path.read_text("utf-8").splitlines(keepends=True)
    subset_path = workload.directory / "subset.txt"
    results = {}
    for fraction in 0.1, 0.3, 1:
        subset_path.write_text("".join(lines[: int(fraction * len(lines))]), "utf-8")
        results[f"{fraction:.0%}"] = run_in_subprocess(measure_pipeline, subset_path)
    print_comparison(f"Text to saved vectors, window 10: {workload.name}", results)


def run_suite(full_workload: Workload, small_workload: Workload) -> None:
    """Print every report. Those that train slow models use ``small_workload``."""
    report_vector_operations(full_workload)
    report_phrase_detection(full_workload)
    report_startup_times(full_workload.directory)
    report_long_commands(small_workload)
    report_other_features(small_workload)
    report_scaling(full_workload)
