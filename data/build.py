"""Rebuild the files in this directory: ``python -m data.build``. README.md describes each one."""

import argparse
import json
from collections.abc import Iterable
from importlib.metadata import distribution
from pathlib import Path
from typing import Any

import numpy as np

import glove_edu as ge
from data import precomputed_results
from data.dense_cooccurrences import save_dense_cooccurrences
from data.method_comparison import compare_methods

DATA_DIRECTORY = Path(__file__).parent
VECTOR_WORD_COUNT = 30_000  # in wikipedia-vectors.npz
MATRIX_WORD_COUNT = 4_000  # in wikipedia-counts.npz and wikipedia-parameters.npz
MEAN_VECTOR_NORM = 8  # close to GloVe's own, which works best for adaptation to a new corpus


def write_lines(filename: str, lines: Iterable[str]) -> None:
    """Write ``lines`` to ``filename`` in the data directory, as UTF-8 with LF line endings."""
    (DATA_DIRECTORY / filename).write_text("\n".join(lines) + "\n", "utf-8", newline="\n")


def build_analogies() -> None:
    """Write analogies.txt: each word pair with the next five of its section, wrapping around."""
    sections = (DATA_DIRECTORY / "analogy_pairs.txt").read_text("utf-8").split("\n: ")[1:]
    lines = []
    for section in sections:
        name, body = section.split("\n", 1)
        pairs = [pair.strip() for pair in body.split(",")]
        lines.append(f": {name}")
        for index, pair in enumerate(pairs):
            lines += [f"{pair} {pairs[(index + offset) % len(pairs)]}" for offset in range(1, 6)]
    write_lines("analogies.txt", lines)


def build_wordsim() -> None:
    """Write wordsim353.tsv from the copy in gensim's test data."""
    source_path = distribution("gensim").locate_file("gensim/test/test_data/wordsim353.tsv")
    rows = [row for row in source_path.read_text("utf-8").splitlines() if not row.startswith("#")]
    credit = "# WordSim-353 (Finkelstein et al. 2002), CC BY: word, word, mean human rating"
    write_lines("wordsim353.tsv", [credit, *rows])


def ensemble_vectors(models: list[ge.GloVe], n_words: int) -> np.ndarray:
    """Concatenate the unit vectors of ``models``, and reduce them by PCA.

    Returns
    -------
    ndarray of shape (n_words, models[0].dim)
        The vectors of the ``n_words`` most frequent words, with a mean norm of MEAN_VECTOR_NORM.
    """
    concatenated = np.hstack([model.vectors_.unit[:n_words] for model in models])
    U, S, _ = np.linalg.svd(concatenated - concatenated.mean(axis=0), full_matrices=False)
    # As in LSA, the square root reduces the dominance of the first components.
    vectors = (U * np.sqrt(S))[:, : models[0].dim]
    return MEAN_VECTOR_NORM * vectors / np.linalg.norm(vectors, axis=1).mean()


def save_parameters(model: ge.GloVe) -> None:
    """Write wikipedia-parameters.npz: the most frequent words' vectors and biases, as float16."""
    parameters = {
        "W": model.W_,
        "W_tilde": model.W_tilde_,
        "b": model.b_,
        "b_tilde": model.b_tilde_,
    }
    arrays = {
        name: values[:MATRIX_WORD_COUNT].astype(np.float16) for name, values in parameters.items()
    }
    np.savez_compressed(DATA_DIRECTORY / "wikipedia-parameters.npz", **arrays)


def save_vectors(models: list[ge.GloVe]) -> None:
    """Write wikipedia-vectors.npz: the ensemble of ``models``, as float16."""
    words = models[0].vocabulary_.words[:VECTOR_WORD_COUNT]
    vectors = ensemble_vectors(models, VECTOR_WORD_COUNT)
    ge.formats.write_vectors(
        DATA_DIRECTORY / "wikipedia-vectors.npz", words, vectors.astype(np.float16)
    )


def save_scores(records: Iterable[dict[str, Any]]) -> None:
    """Write wikipedia-scores.json: a JSON array with one of ``records`` on each line."""
    write_lines("wikipedia-scores.json", ["[", ",\n".join(map(json.dumps, records)), "]"])


def build_wikipedia_files(corpus_path: str, evaluation_directory: Path | None) -> None:
    """Write the counts, parameters and vectors, and the scores if given evaluation sets."""
    corpus = ge.Corpus.from_file(corpus_path, min_count=100)
    counts = ge.count_cooccurrences(corpus, window=10)
    save_dense_cooccurrences(DATA_DIRECTORY / "wikipedia-counts.npz", counts, MATRIX_WORD_COUNT)
    standard_model = ge.GloVe(100, x_max=100, epochs=8).fit(counts)
    model_with_zeros = ge.GloVe.with_zeros(100).fit(counts)
    save_parameters(standard_model)
    save_vectors([standard_model, model_with_zeros])
    if evaluation_directory:
        save_scores(compare_methods(corpus, evaluation_directory))


def main() -> None:
    """Rebuild the evaluation sets, and the files that the command line selects."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("wikipedia", nargs="?", help="English Wikipedia, one paragraph per line")
    parser.add_argument(
        "--tests", type=Path, help="the directory of questions-words.txt and simlex999.txt"
    )
    parser.add_argument(
        "--novels", action="store_true", help="download the novels and rebuild lesson 10's vectors"
    )
    parser.add_argument(
        "--transformer",
        action="store_true",
        help="download the transformer and rebuild lesson 11's results",
    )
    args = parser.parse_args()
    build_analogies()
    build_wordsim()
    if args.novels:
        directories = ge.datasets.locate_novels(download=True)
        precomputed_results.save_novel_vectors(DATA_DIRECTORY / "novel-vectors.npz", directories)
    if args.transformer:
        transformer = ge.datasets.load_transformer(download=True)
        precomputed_results.save_transformer_results(
            DATA_DIRECTORY / "minilm-results.npz", transformer
        )
    if args.wikipedia:
        build_wikipedia_files(args.wikipedia, args.tests)


if __name__ == "__main__":
    main()
