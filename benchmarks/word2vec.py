"""word2vec and subword vectors, compared with gensim and the fastText program.

Every implementation trains for its default of 5 epochs. Some variants also get a time-to-quality
measurement: glove_edu trains from scratch for 1 epoch, 2 epochs and so on, until both of its scores
are at least gensim's. Only that last run is timed, so the result excludes the search for the epoch
count. It compares one seed with one run of gensim.
"""

import shutil
import subprocess
from typing import NamedTuple

import glove_edu as ge
from benchmarks.measurement import (
    Metrics,
    Workload,
    measure_call,
    print_comparison,
    run_in_subprocess,
)


class Variant(NamedTuple):
    """A model configuration, and whether its time to reach gensim's scores is measured."""

    architecture: str
    loss: str
    uses_subwords: bool = False
    measures_time_to_quality: bool = False


MAX_EPOCHS = 8
VARIANTS = {
    "skip-gram": Variant("skipgram", "negative"),
    "CBOW": Variant("cbow", "negative", measures_time_to_quality=True),
    "skip-gram, hierarchical": Variant("skipgram", "hierarchical", measures_time_to_quality=True),
    "CBOW, hierarchical": Variant("cbow", "hierarchical", measures_time_to_quality=True),
    "subwords": Variant("skipgram", "negative", uses_subwords=True),
}


def measure_glove_edu(variant: Variant, workload: Workload, epochs: int = 5) -> Metrics:
    """Train ``variant`` for ``epochs`` with glove_edu, and return its cost and scores."""
    model_class = ge.FastText if variant.uses_subwords else ge.Word2Vec
    model = model_class(
        workload.dim,
        architecture=variant.architecture,
        loss=variant.loss,
        epochs=epochs,
        n_threads=workload.n_threads,
    )
    # The time includes reading the corpus, as it does for gensim and fastText.
    _, metrics = measure_call(lambda: model.fit(workload.load_corpus()))
    return metrics | {"epochs": epochs} | workload.evaluate_vectors(model.vectors_)


def measure_gensim(variant: Variant, workload: Workload) -> Metrics:
    """Train ``variant`` with gensim in corpus_file mode, and return its cost and scores."""
    from gensim.models import FastText, Word2Vec

    model_class = FastText if variant.uses_subwords else Word2Vec
    hyperparameters = {
        "sg": int(variant.architecture == "skipgram"),
        "vector_size": workload.dim,
        "workers": workload.n_threads,
        "sample": 1e-4 if variant.uses_subwords else 1e-3,
    }
    if variant.loss == "hierarchical":
        hyperparameters |= {"hs": 1, "negative": 0}
    model, metrics = measure_call(
        model_class, corpus_file=str(workload.tokens_path), **hyperparameters
    )
    vectors = ge.WordVectors(model.wv.index_to_key, model.wv.vectors)
    return metrics | workload.evaluate_vectors(vectors)


def measure_fasttext(workload: Workload) -> Metrics:
    """Train subword vectors with the fastText program, and return its cost and scores."""
    output_prefix = workload.directory / "subwords"
    command = ["fasttext", "skipgram", "-input", workload.tokens_path, "-output", output_prefix]
    command += f"-dim {workload.dim} -thread {workload.n_threads} -verbose 0".split()
    _, metrics = measure_call(subprocess.check_call, command)
    return metrics | workload.evaluate_vectors(ge.WordVectors.load(f"{output_prefix}.vec"))


def measure_time_to_quality(
    variant: Variant, workload: Workload, target_metrics: Metrics, default_metrics: Metrics
) -> dict[str, Metrics]:
    """Find the fewest epochs with which glove_edu reaches both scores of ``target_metrics``.

    ``default_metrics`` is the result for the default epoch count, which is reused.

    Returns
    -------
    dict
        One labeled row: the first run that reaches the target, or else the run with MAX_EPOCHS.
    """
    for epochs in range(1, MAX_EPOCHS + 1):
        if epochs == default_metrics["epochs"]:
            metrics = default_metrics
        else:
            metrics = run_in_subprocess(measure_glove_edu, variant, workload, epochs)
        score_names = "analogies", "similarity"
        if all((metrics[name] or 0) >= (target_metrics[name] or 0) for name in score_names):
            return {"glove_edu, to gensim's scores": metrics}
    return {"glove_edu, still below gensim's scores": metrics}


def run_suite(workload: Workload) -> None:
    """Print a comparison for each variant. fastText is included if it is installed."""
    for name, variant in VARIANTS.items():
        results = {"gensim": run_in_subprocess(measure_gensim, variant, workload)}
        if variant.uses_subwords and shutil.which("fasttext"):
            results["fastText"] = run_in_subprocess(measure_fasttext, workload)
        results["glove_edu"] = run_in_subprocess(measure_glove_edu, variant, workload)
        if variant.measures_time_to_quality:
            results |= measure_time_to_quality(
                variant, workload, results["gensim"], results["glove_edu"]
            )
        print_comparison(f"{name}: {workload}", results)
