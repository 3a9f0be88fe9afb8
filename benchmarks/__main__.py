"""Compare glove_edu with Stanford GloVe, gensim and fastText on time, peak memory and quality.

glove, word2vec: the full Wikipedia corpus, 50 dimensions, 2 threads. The baselines are slow.
wide: every trainer on samples of other corpora, with other dimensions and thread counts.
"""

import argparse
import tempfile
from collections.abc import Iterable
from itertools import islice
from pathlib import Path

import glove_edu as ge
from benchmarks import (
    classifier,
    common_operations,
    glove,
    lessons,
    quality,
    segmentation,
    word2vec,
)
from benchmarks.measurement import Workload

DEFAULT_SUITES = ("wide", "quality", "classifier", "everyday", "lessons")
SUITES = ("glove", "word2vec", "segmentation", *DEFAULT_SUITES)
WIKIPEDIA_SUITES = {"glove", "word2vec", "wide", "quality", "everyday"}
# The file names of each language's analogy and word similarity evaluation sets.
EVALUATION_FILES = {
    "English": ("questions-words.txt", "wordsim353.tsv"),
    "Chinese": ("zh-analogies.txt", "zh-wordsim240.txt"),
}


def parse_arguments() -> argparse.Namespace:
    """Return the command-line arguments."""
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("data", type=Path, help="the data directory; see docs/performance.md")
    parser.add_argument(
        "--stanford",
        type=Path,
        nargs="*",
        default=[],
        metavar="DIRECTORY",
        help="build directories of Stanford GloVe, the standard build first",
    )
    parser.add_argument(
        "--only",
        nargs="+",
        choices=SUITES,
        default=DEFAULT_SUITES,
        help="default: all but glove, word2vec and segmentation",
    )
    return parser.parse_args()


class WorkloadFactory:
    """Creates workloads, with evaluation sets from ``data_directory``.

    Each workload gets a new subdirectory of ``temporary_directory``.
    """

    def __init__(self, data_directory: Path, temporary_directory: Path) -> None:
        self.data_directory = data_directory
        self.temporary_directory = temporary_directory

    def create_workload(
        self,
        name: str,
        documents: Iterable[list[str]],
        language: str = "English",
        **hyperparameters: int,
    ) -> Workload:
        """Write tokenized ``documents`` to a file, and return the workload that reads it.

        ``language`` is a key of EVALUATION_FILES. ``name`` and ``hyperparameters`` are attributes
        of `Workload`.
        """
        tokens_path = Path(tempfile.mkdtemp(dir=self.temporary_directory)) / "tokens.txt"
        with tokens_path.open("w", encoding="utf-8") as file:
            file.writelines(" ".join(tokens) + "\n" for tokens in documents)
        evaluation_paths = [
            self.data_directory / "evaluation" / filename for filename in EVALUATION_FILES[language]
        ]
        return Workload(name, tokens_path, *evaluation_paths, **hyperparameters)


def create_small_workloads(factory: WorkloadFactory, wikipedia: ge.Corpus) -> list[Workload]:
    """Return the workloads of the "wide" suite: Chinese, newsgroups and part of ``wikipedia``."""
    posts, _ = ge.datasets.load_newsgroups(factory.data_directory / "20news-bydate.tar.gz")
    newsgroups = ge.Corpus.from_texts(posts).sample(500_000)
    chinese = ge.Corpus.from_file(factory.data_directory / "zhwiki.txt.gz").sample(700_000)
    last_documents = islice(wikipedia.documents(), wikipedia.n_documents - 5000, None)
    return [
        factory.create_workload("Chinese", chinese.documents(), "Chinese", dim=100, window=10),
        factory.create_workload(
            "newsgroups", newsgroups.documents(), dim=100, n_threads=1, window=10
        ),
        factory.create_workload("Wikipedia's last documents", last_documents, dim=300, window=10),
    ]


def run_suites(
    suites: set[str],
    data_directory: Path,
    build_directories: list[Path],
    temporary_directory: Path,
) -> None:
    """Run ``suites`` in a fixed order. ``build_directories`` hold Stanford GloVe's executables."""
    factory = WorkloadFactory(data_directory, temporary_directory)
    if suites & WIKIPEDIA_SUITES:
        wikipedia = ge.Corpus.from_file(data_directory / "enwiki-16m.txt.gz")
        full_workload = factory.create_workload("Wikipedia", wikipedia.documents())
    if "glove" in suites:
        glove.run_suite(full_workload, build_directories)
    if "word2vec" in suites:
        word2vec.run_suite(full_workload)
    if "wide" in suites:
        for workload in create_small_workloads(factory, wikipedia):
            glove.run_suite(workload, build_directories)
            word2vec.run_suite(workload)
    if "quality" in suites:
        quality.run_suite(data_directory, temporary_directory, wikipedia)
    if "segmentation" in suites:
        segmentation.report_segmentation(data_directory / "sighan")
    if "classifier" in suites:
        classifier.run_suite(data_directory, temporary_directory)
    if "everyday" in suites:
        small_workload = factory.create_workload(
            "a million tokens of Wikipedia", wikipedia.sample(1_000_000).documents()
        )
        common_operations.run_suite(full_workload, small_workload)
    if "lessons" in suites:
        lessons.run_suite()


def main() -> None:
    """Run the suites that the command line selects."""
    args = parse_arguments()
    build_directories = [directory.resolve() for directory in args.stanford]
    with tempfile.TemporaryDirectory() as directory:
        run_suites(set(args.only), args.data.resolve(), build_directories, Path(directory))


if __name__ == "__main__":
    main()
