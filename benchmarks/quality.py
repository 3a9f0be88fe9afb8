"""Quality without a reference implementation: GloVe with zeros, Chinese, and domain adaptation."""

from pathlib import Path

import numpy as np

import glove_edu as ge
from benchmarks.measurement import measure_call, measure_seconds, print_table
from data.method_comparison import split_analogy_file


def report_count_based_models(
    evaluation_directory: Path, temporary_directory: Path, wikipedia: ge.Corpus
) -> None:
    """Compare GloVe, GloVe with zeros and LSA, on ``wikipedia`` and on Webster's dictionary.

    The defaults were tuned on the even analogy lines and WordSim. The odd lines and SimLex are
    held out.
    """
    questions_path = evaluation_directory / "questions-words.txt"
    analogy_paths = [questions_path, *split_analogy_file(questions_path, temporary_directory)]
    rating_paths = [evaluation_directory / "wordsim353.tsv", evaluation_directory / "simlex999.txt"]
    rows = []
    for corpus_name, corpus in ("Wikipedia", wikipedia), ("Webster", ge.datasets.load_corpus()):
        counts, counting_metrics = measure_call(ge.count_cooccurrences, corpus, n_threads=2)
        for model in ge.GloVe(), ge.GloVe.with_zeros(), ge.LSA():
            model.set_params(n_threads=2)
            seconds = counting_metrics["seconds"] + measure_seconds(model.fit, counts)
            scores = [ge.evaluate.analogies(model.vectors_, path).score for path in analogy_paths]
            scores += [ge.evaluate.similarity(model.vectors_, path).score for path in rating_paths]
            rows.append((corpus_name, repr(model), seconds, *scores))
    columns = ["corpus", "model", "seconds", "analogies", "even", "odd", "WordSim", "SimLex"]
    print_table(columns, rows, "Counting and training, window 10")


def report_chinese_scores(data_directory: Path) -> None:
    """Print the scores and some nearest neighbors of GloVe models trained on Chinese Wikipedia."""
    counts = ge.count_cooccurrences(ge.Corpus.from_file(data_directory / "zhwiki.txt.gz"))
    for model in ge.GloVe(), ge.GloVe.with_zeros():
        vectors = model.fit(counts).vectors_
        print(model)
        print(ge.evaluate.similarity(vectors, data_directory / "evaluation/zh-wordsim240.txt"))
        analogies = ge.evaluate.analogies(vectors, data_directory / "evaluation/zh-analogies.txt")
        print(f"analogies {analogies.score:.1%}, coverage {analogies.coverage:.0%}")
        for word in "物理", "北京", "音乐":
            print(word, format_neighbors(vectors, word, 4))


def format_neighbors(vectors: ge.WordVectors, word: str, neighbor_count: int) -> str:
    """Return the ``neighbor_count`` nearest neighbors of ``word``, separated by spaces."""
    return " ".join(neighbor for neighbor, _ in vectors.most_similar(word, neighbor_count))


def report_domain_adaptation(data_directory: Path) -> None:
    """Adapt the bundled vectors to 400 posts on computers and hockey, and evaluate on 400 more."""
    all_posts, groups = ge.datasets.load_newsgroups(data_directory / "20news-bydate.tar.gz")
    posts = [
        post
        for post, group in zip(all_posts, groups, strict=True)
        if group.startswith(("comp.sys", "rec.sport.hockey"))
    ]
    shuffled_posts = [posts[index] for index in np.random.default_rng(0).permutation(len(posts))]
    training_counts = ge.count_cooccurrences(ge.Corpus.from_texts(shuffled_posts[:400]))
    held_out_counts = ge.count_cooccurrences(ge.Corpus.from_texts(shuffled_posts[400:800]))
    pretrained = ge.datasets.load_vectors()
    query_words = ["leafs", "puck"]
    rows = []
    for create_model in ge.GloVe, ge.GloVe.with_zeros:
        for hyperparameters in {"anchor": 1e6}, {}:  # with anchor=1e6, only the biases adapt
            model = create_model(pretrained.dim, **hyperparameters)
            vectors = model.fit(training_counts, init=pretrained).vectors_
            wordsim_score = ge.evaluate.similarity(vectors).score
            neighbors = [format_neighbors(vectors, word, 3) for word in query_words]
            rows.append((repr(model), model.loss(held_out_counts), wordsim_score, *neighbors))
    print_table(["model", "held-out loss", "WordSim", *query_words], rows)


def run_suite(data_directory: Path, temporary_directory: Path, wikipedia: ge.Corpus) -> None:
    """Print every report. ``wikipedia`` is the English corpus from ``data_directory``."""
    report_count_based_models(data_directory / "evaluation", temporary_directory, wikipedia)
    report_chinese_scores(data_directory)
    report_domain_adaptation(data_directory)
