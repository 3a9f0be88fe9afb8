"""FastTextClassifier's defaults, compared with the fastText program and TF-IDF + linear SVM."""

import csv
import gzip
import random
import shutil
import subprocess
from pathlib import Path
from typing import NamedTuple

from sklearn.base import BaseEstimator
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.metrics import accuracy_score, f1_score
from sklearn.pipeline import make_pipeline
from sklearn.svm import LinearSVC

import glove_edu as ge
from benchmarks.measurement import (
    Metrics,
    measure_call,
    measure_seconds,
    print_comparison,
    run_in_subprocess,
)

# For each dataset, the options of each run of the fastText program.
FASTTEXT_OPTIONS = {
    "20 Newsgroups": ["-epoch 25 -lr 1", "-epoch 50 -lr 1"],
    "AG News": ["-epoch 5", "-epoch 5 -wordNgrams 2 -dim 10"],
    "100 articles": [],
    "1,000 articles": [],
}


class Split(NamedTuple):
    """The training set or the test set of a dataset."""

    texts: list[str]
    labels: list[str]


def read_articles(path: Path) -> list[list[str]]:
    """Return each article's paragraphs of 20 words or more, from gzipped Wikipedia text.

    A line of at most 5 words with no final punctuation is treated as a new article's title.
    """
    articles: list[list[str]] = [[]]
    with gzip.open(path, "rt", encoding="utf-8") as file:
        for line in map(str.strip, file):
            word_count = len(line.split())
            if 0 < word_count <= 5 and line[-1] not in '.:"':
                articles.append([])
            elif word_count >= 20:
                articles[-1].append(line)
    return articles


def sample_article_dataset(
    path: Path, n_classes: int, n_train: int, n_test: int
) -> tuple[Split, Split]:
    """Return a training set and a test set of Wikipedia paragraphs, labeled by article.

    Parameters
    ----------
    path : Path
        Gzipped Wikipedia text, one paragraph per line.
    n_classes : int
        The number of articles to sample.
    n_train, n_test : int
        The number of paragraphs per article in each set.
    """
    rng = random.Random(0)
    paragraph_count = n_train + n_test
    candidates = [article for article in read_articles(path) if len(article) >= paragraph_count]
    train = Split([], [])
    test = Split([], [])
    for class_index, article in enumerate(rng.sample(candidates, n_classes)):
        for index, paragraph in enumerate(rng.sample(article, paragraph_count)):
            split = train if index < n_train else test
            split.texts.append(paragraph)
            split.labels.append(str(class_index))
    return train, test


def load_ag_news_descriptions(path: Path) -> Split:
    """Read a gzipped AG News CSV file without its titles, which the training file lacks."""
    with gzip.open(path, "rt", encoding="utf-8") as file:
        descriptions = [row[2] for row in csv.reader(file)]
    _, labels = ge.datasets.load_ag_news(path)
    return Split(descriptions, labels)


def load_dataset(name: str, data_directory: Path) -> tuple[Split, Split]:
    """Return the training set and the test set of ``name``, a key of FASTTEXT_OPTIONS."""
    if name == "20 Newsgroups":
        path = data_directory / "20news-bydate.tar.gz"
        return (
            Split(*ge.datasets.load_newsgroups(path, "train", headers=True)),
            Split(*ge.datasets.load_newsgroups(path, "test", headers=True)),
        )
    if name == "AG News":
        return (
            load_ag_news_descriptions(data_directory / "ag_news/train_partial.csv.gz"),
            load_ag_news_descriptions(data_directory / "ag_news/test.csv.gz"),
        )
    path = data_directory / "enwiki-16m.txt.gz"
    if name == "100 articles":
        return sample_article_dataset(path, n_classes=100, n_train=30, n_test=10)
    return sample_article_dataset(path, n_classes=1000, n_train=9, n_test=3)


def score_predictions(y_true: list[str], y_pred: list[str]) -> Metrics:
    """Return the accuracy, and each class's F1 score if there are fewer than 10 classes."""
    metrics = {"accuracy": accuracy_score(y_true, y_pred)}
    classes = sorted(set(y_true))
    if len(classes) < 10:
        f1_scores = f1_score(y_true, y_pred, labels=classes, average=None)
        metrics |= {f"F1 {label}": f1 for label, f1 in zip(classes, f1_scores, strict=True)}
    return metrics


def measure_estimator(model: BaseEstimator, train: Split, test: Split) -> Metrics:
    """Return the cost of fitting ``model`` on ``train``, and its time and scores on ``test``."""
    _, metrics = measure_call(model.fit, train.texts, train.labels)
    predictions, prediction_metrics = measure_call(model.predict, test.texts)
    metrics["predict text"] = prediction_metrics["seconds"]
    if isinstance(model, ge.FastTextClassifier):
        tokenized_texts = [ge.tokenize(text) for text in test.texts]
        metrics["predict tokens"] = measure_seconds(model.predict, tokenized_texts)
    return metrics | score_predictions(test.labels, predictions)


def format_fasttext_lines(split: Split) -> list[str]:
    """Return the examples of ``split`` in fastText's input format, tokenized by `ge.tokenize`."""
    return [
        f"__label__{label} {' '.join(ge.tokenize(text))}\n"
        for text, label in zip(split.texts, split.labels, strict=True)
    ]


def measure_fasttext(options: str, train: Split, test: Split, directory: Path) -> Metrics:
    """Like `measure_estimator`, for ``fasttext supervised`` with ``options``, run in ``directory``.

    The training time excludes tokenization, and includes reading the tokens and saving the model.
    """
    training_lines = format_fasttext_lines(train)
    random.Random(0).shuffle(training_lines)  # fastText does not shuffle, and the posts are sorted
    (directory / "train").write_text("".join(training_lines), "utf-8")
    (directory / "test").write_text("".join(format_fasttext_lines(test)), "utf-8")

    command = f"fasttext supervised -input train -output model -thread 2 -verbose 0 {options}"
    _, metrics = measure_call(subprocess.check_call, command.split(), cwd=directory)
    command = "fasttext predict model.bin test"
    output, prediction_metrics = measure_call(
        subprocess.check_output, command.split(), cwd=directory, text=True
    )
    metrics["predict tokens"] = prediction_metrics["seconds"]
    return metrics | score_predictions(test.labels, output.replace("__label__", "").split())


def run_suite(data_directory: Path, temporary_directory: Path) -> None:
    """Print a comparison for each dataset. fastText is included if it is installed."""
    for dataset_name, fasttext_runs in FASTTEXT_OPTIONS.items():
        train, test = load_dataset(dataset_name, data_directory)
        models = {
            "glove_edu": ge.FastTextClassifier(n_threads=2),
            "TF-IDF + linear SVM": make_pipeline(TfidfVectorizer(sublinear_tf=True), LinearSVC()),
        }
        results = {
            name: run_in_subprocess(measure_estimator, model, train, test)
            for name, model in models.items()
        }
        if shutil.which("fasttext"):
            for options in fasttext_runs:
                results[f"fastText {options}"] = run_in_subprocess(
                    measure_fasttext, options, train, test, temporary_directory
                )
        print_comparison(f"Classifying {dataset_name}", results)
