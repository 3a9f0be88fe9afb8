"""Co-occurrence counting and GloVe training, compared with Stanford GloVe.

Stanford's programs communicate through files in the workload's directory: ``vocab``, ``counts``,
``shuffled`` and ``parameters.bin``.
"""

import subprocess
import sys
from pathlib import Path

import numpy as np
from scipy.sparse import csr_array

import glove_edu as ge
from benchmarks.measurement import (
    Metrics,
    Workload,
    measure_call,
    print_comparison,
    run_in_subprocess,
)
from glove_edu.models.glove.objective import Objective, Parameters

# These minimize Stanford's objective, so their losses are comparable with Stanford's.
STANDARD_GLOVE_FACTORIES = {
    "GloVe (ALS)": ge.GloVe,
    "GloVe (AdaGrad)": lambda: ge.GloVe(solver="adagrad"),
}
MODEL_FACTORIES = STANDARD_GLOVE_FACTORIES | {
    "GloVe with zeros": ge.GloVe.with_zeros,
    "LSA": ge.LSA,
}
# A record of the output of Stanford's cooccur. Its word indices start at 1.
STANFORD_RECORD_DTYPE = np.dtype([("row", "i4"), ("column", "i4"), ("count", "f8")])


def measure_stanford_program(
    build_directory: Path,
    workload: Workload,
    command: str,
    stdin_name: str | None = None,
    stdout_name: str = "log",
) -> Metrics:
    """Run one of Stanford's programs in the workload's directory, and return its cost.

    Parameters
    ----------
    build_directory : Path
        The directory of the executables.
    workload : Workload
    command : str
        The program's name and its options, separated by spaces.
    stdin_name, stdout_name : str, optional
        The names of the files for standard input (by default, the tokens) and standard output.
    """
    program, *options = command.split()
    stdin_path = workload.directory / stdin_name if stdin_name else workload.tokens_path
    with stdin_path.open() as stdin, (workload.directory / stdout_name).open("w") as stdout:
        _, metrics = measure_call(
            subprocess.check_call,
            [build_directory / program, *options],
            cwd=workload.directory,
            stdin=stdin,
            stdout=stdout,
            stderr=subprocess.DEVNULL,
        )
    return metrics


def combine_stage_metrics(*stages: Metrics) -> Metrics:
    """Return the total time and the peak memory of ``stages`` that run in sequence."""
    return {
        "seconds": sum(stage["seconds"] for stage in stages),
        "MB": max(stage["MB"] for stage in stages),
    }


def measure_stanford_counting(build_directory: Path, workload: Workload) -> Metrics:
    """Run Stanford's vocab_count and cooccur, and return their combined cost."""
    vocabulary_metrics = measure_stanford_program(
        build_directory, workload, "vocab_count -min-count 5", stdout_name="vocab"
    )
    command = f"cooccur -memory 4 -vocab-file vocab -window-size {workload.window}"
    counting_metrics = measure_stanford_program(
        build_directory, workload, command, stdout_name="counts"
    )
    return combine_stage_metrics(vocabulary_metrics, counting_metrics)


def map_stanford_vocabulary(workload: Workload, vocabulary: ge.Vocabulary) -> np.ndarray:
    """Return the index in ``vocabulary`` of each word in Stanford's vocab file, with shape (V,)."""
    lines = (workload.directory / "vocab").read_text("utf-8").split("\n")[:-1]
    return np.array([vocabulary[line.split(" ")[0]] for line in lines], np.int32)


def compute_max_relative_difference(workload: Workload, counts: ge.Cooccurrences) -> float:
    """Return the largest relative difference between an entry of ``counts`` and Stanford's.

    Raises
    ------
    AssertionError
        If the two matrices have different sparsity patterns.
    """
    records = np.fromfile(workload.directory / "counts", STANFORD_RECORD_DTYPE)
    indices = map_stanford_vocabulary(workload, counts.vocabulary)
    coordinates = indices[records["row"] - 1], indices[records["column"] - 1]
    expected = csr_array((records["count"], coordinates), counts.matrix.shape)
    np.testing.assert_array_equal(expected.indices, counts.matrix.indices)
    return np.abs(counts.matrix.data / expected.data - 1).max()


def measure_counting(workload: Workload, compare_with_stanford: bool) -> Metrics:
    """Return the cost of reading and counting; optionally, the difference from Stanford's too."""
    counts, metrics = measure_call(
        lambda: ge.count_cooccurrences(
            workload.load_corpus(), workload.window, n_threads=workload.n_threads
        )
    )
    if compare_with_stanford:
        metrics["largest relative difference"] = compute_max_relative_difference(workload, counts)
    return metrics | {"nonzero entries": counts.matrix.nnz}


def load_stanford_parameters(workload: Workload, vocabulary: ge.Vocabulary) -> Parameters:
    """Read the vectors and biases that Stanford's trainer saved, in the order of ``vocabulary``."""
    values = np.fromfile(workload.directory / "parameters.bin").reshape(2, -1, workload.dim + 1)
    order = np.argsort(map_stanford_vocabulary(workload, vocabulary))
    words, contexts = values[:, order].astype(np.float32)  # each row is a vector, then its bias
    return Parameters(words[:, :-1], contexts[:, :-1], words[:, -1], contexts[:, -1])


def measure_stanford_training(build_directory: Path, workload: Workload) -> Metrics:
    """Run Stanford's trainer on the shuffled counts, and return its cost, scores and loss."""
    command = (
        f"glove -threads {workload.n_threads} -vector-size {workload.dim} -x-max 10 -iter 15 "
        "-binary 1 -input-file shuffled -vocab-file vocab -save-file parameters"
    )
    metrics = measure_stanford_program(build_directory, workload, command)
    counts = ge.count_cooccurrences(workload.load_corpus(), workload.window)
    parameters = load_stanford_parameters(workload, counts.vocabulary)
    vectors = ge.WordVectors(counts.vocabulary, parameters.W + parameters.W_tilde)
    # Stanford prints a running loss, which is not the loss of the final parameters.
    loss = Objective().compute_loss(parameters, counts.matrix)
    return metrics | workload.evaluate_vectors(vectors) | {"loss": loss}


def measure_training(model_name: str, workload: Workload) -> Metrics:
    """Fit ``MODEL_FACTORIES[model_name]``, and return its cost, scores and any comparable loss."""
    counts = ge.count_cooccurrences(workload.load_corpus(), workload.window)
    model = MODEL_FACTORIES[model_name]()
    model.set_params(dim=workload.dim, n_threads=workload.n_threads)
    _, metrics = measure_call(model.fit, counts)
    metrics |= workload.evaluate_vectors(model.vectors_)
    if model_name in STANDARD_GLOVE_FACTORIES:
        metrics["loss"] = model.loss(counts)
    return metrics


def measure_train_command(workload: Workload) -> Metrics:
    """Return the cost of ``glove-edu train --model glove``, from the text to the saved vectors."""
    options = (
        f"--model glove --dim {workload.dim} --window {workload.window} "
        f"--threads {workload.n_threads} -o vectors.txt --force"
    )
    command = [sys.executable, "-m", "glove_edu", "train", workload.tokens_path, *options.split()]
    _, metrics = measure_call(subprocess.check_output, command, cwd=workload.directory)
    return metrics


def run_suite(workload: Workload, build_directories: list[Path]) -> None:
    """Print comparisons of counting, training and the end-to-end pipeline.

    ``build_directories`` hold builds of Stanford GloVe, and may be empty. Speedups are relative to
    the first build.
    """
    counting = {}
    if build_directories:
        first_build = build_directories[0]
        counting["Stanford"] = run_in_subprocess(measure_stanford_counting, first_build, workload)
        shuffling_metrics = run_in_subprocess(
            measure_stanford_program,
            first_build,
            workload,
            "shuffle -memory 4",
            "counts",
            "shuffled",
        )
    counting["glove_edu"] = run_in_subprocess(measure_counting, workload, bool(build_directories))
    print_comparison(f"Vocabulary and counts: {workload}, window {workload.window}", counting)

    training = {}
    end_to_end = {}
    for build_directory in build_directories:
        name = f"Stanford ({Path(*build_directory.parts[-2:])})"
        training[name] = run_in_subprocess(measure_stanford_training, build_directory, workload)
        end_to_end[name] = combine_stage_metrics(
            counting["Stanford"], shuffling_metrics, training[name]
        )
    for name in MODEL_FACTORIES:
        training[name] = run_in_subprocess(measure_training, name, workload)
    print_comparison(f"Training on counts: {workload}", training)

    end_to_end["glove-edu train"] = run_in_subprocess(measure_train_command, workload)
    print_comparison(f"Text to saved vectors: {workload}", end_to_end)
