"""The ``train``, ``similar`` and ``evaluate`` commands."""

import argparse
import math
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

import glove_edu as ge
from glove_edu.cli.flags import format_errors_with_flags
from glove_edu.cli.outputs import is_same_as_any, validate_output_file
from glove_edu.support.errors import ParameterError
from glove_edu.support.files import open_text, read_lines, require_existing_path
from glove_edu.support.validation import (
    MAX_DIM,
    MAX_EPOCHS,
    MAX_THREADS,
    MAX_WINDOW,
    MAX_WORD_LENGTH,
    check_integer,
)

if TYPE_CHECKING:
    from glove_edu.counts.matrix import Cooccurrences
    from glove_edu.text.corpus import Corpus
    from glove_edu.text.tokens import Tokenizer
    from glove_edu.vectors import WordVectors

_COUNT_BASED_MODELS = ("glove", "glove-zeros", "lsa")
MODELS = (*_COUNT_BASED_MODELS, "skipgram", "cbow", "fasttext")
_DEFAULT_COUNT_BASED_WINDOW = 10
_DEFAULT_PREDICTIVE_WINDOW = 5
_TRAIN_EPILOG = (
    f"limits: {MAX_DIM:,} dimensions, a window of {MAX_WINDOW}, {MAX_EPOCHS:,} epochs and "
    f"{MAX_WORD_LENGTH:,} characters without a space. Everything is held in memory: 16 million "
    "tokens take under 1 GB with the defaults."
)


def run_train(args: argparse.Namespace) -> None:
    """Train a model on a corpus, and save it. The options are validated before any text is read."""
    _validate_integer_options(args)
    output_format = ge.formats.resolve_output_format(args.output)
    _validate_outputs(args, output_format)
    with format_errors_with_flags():
        model = _create_model(args)
        model.fit(_load_training_data(args, output_format))
    if output_format == "native":
        model.save(args.output)
    else:
        model.vectors_.save(args.output)
    print(f"Saved {len(model.vectors_):,} vectors of {args.dim} dimensions to {args.output}")


def _validate_integer_options(args: argparse.Namespace) -> None:
    """Raise ValueError if an integer option of ``train`` is out of range."""
    for flag, value, minimum, maximum in [
        ("--dim", args.dim, 1, MAX_DIM),
        ("--window", args.window, 1, MAX_WINDOW),
        ("--epochs", args.epochs, 1, MAX_EPOCHS),
        ("--threads", args.threads, 1, MAX_THREADS),
        ("--min-count", args.min_count, 1, math.inf),
        ("--max-words", args.max_words, 1, math.inf),
        ("--seed", args.seed, 0, math.inf),
    ]:
        if value is not None:
            check_integer(flag, value, minimum, maximum)


def _validate_outputs(args: argparse.Namespace, output_format: str) -> None:
    """Apply `validate_output_file` to each file that ``train`` writes in ``output_format``."""
    from glove_edu.formats.projector import get_metadata_path

    paths = [Path(args.output)]
    if output_format == "projector":
        paths.append(get_metadata_path(paths[0]))
    for path in paths:
        validate_output_file(path, partial(_is_training_input, args), args.force)


def _is_training_input(args: argparse.Namespace, path: Path) -> bool:
    """Return whether ``path`` is the --words file or part of the corpus, now or once it exists."""
    from glove_edu.text.directories import is_read_as_input

    if is_read_as_input(
        require_existing_path(args.corpus), path, select_tables=args.column is not None
    ):
        return True
    return bool(args.words) and is_same_as_any([require_existing_path(args.words)], path)


def _create_model(args: argparse.Namespace) -> Any:
    """Return the unfitted estimator that --model selects."""
    parameters = {"dim": args.dim, "random_state": args.seed, "n_threads": args.threads}
    if args.model == "lsa":
        if args.epochs:
            raise ValueError("--model lsa has no epochs. Remove --epochs.")
        return ge.LSA(**parameters)
    parameters["epochs"] = args.epochs
    if args.model == "glove":
        return ge.GloVe(**parameters)
    if args.model == "glove-zeros":
        return ge.GloVe.with_zeros(**parameters)
    parameters["window"] = args.window or _DEFAULT_PREDICTIVE_WINDOW
    if args.model == "fasttext":
        return ge.FastText(**parameters)
    return ge.Word2Vec(architecture=args.model, **parameters)


def _load_training_data(args: argparse.Namespace, output_format: str) -> "Corpus | Cooccurrences":
    """Return the input of ``fit``: co-occurrence counts for a count-based model, or the corpus."""
    if args.model not in _COUNT_BASED_MODELS:
        return _read_corpus(args, output_format)
    window = args.window or _DEFAULT_COUNT_BASED_WINDOW
    # No variable refers to the corpus, so it can be freed as soon as it has been counted.
    return ge.count_cooccurrences(
        _read_corpus(args, output_format), window, keep_text=False, n_threads=args.threads
    )


def _read_corpus(args: argparse.Namespace, output_format: str) -> "Corpus":
    """Read the corpus, print its summary, and check that ``output_format`` supports its words."""
    corpus = ge.Corpus.from_file(
        args.corpus,
        args.min_count,
        _create_tokenizer(args),
        max_words=args.max_words,
        document=args.document,
        column=args.column,
        encoding=args.encoding,
    )
    print(corpus)
    ge.formats.check_words(corpus.vocabulary.words, output_format)
    return corpus


def _create_tokenizer(args: argparse.Namespace) -> "Tokenizer | None":
    """Return the tokenizer for --pretokenized or --words, or None for the default one."""
    if args.words is None:
        return str.split if args.pretokenized else None
    if args.pretokenized:
        raise ValueError("--words has no effect with --pretokenized. Pass only one of them.")
    with open_text(args.words, args.encoding) as file:
        # In jieba's dictionaries, a frequency and a tag follow the word.
        words = [line.split()[0] for line in read_lines(args.words, file) if line.strip()]
    try:
        return ge.ChineseTokenizer(words)
    except ValueError as error:
        raise ParameterError(f"{args.words}: ", *error.args) from None


def run_similar(args: argparse.Namespace) -> None:
    """Print the nearest neighbors of a word."""
    print(_load_vectors(args).most_similar(args.word, args.n))


def run_evaluate(args: argparse.Namespace) -> None:
    """Print the scores on the given test sets, or on the two bundled ones if none is given."""
    vectors = _load_vectors(args)
    if not args.analogies and not args.similarity:
        _print_result(
            "The course's analogy questions (model-labelled)",
            ge.evaluate.analogies(vectors, top=args.top),
        )
        _print_result("WordSim-353", ge.evaluate.similarity(vectors))
        return
    encoding = args.test_encoding
    with format_errors_with_flags("--test-encoding"):
        for path in args.analogies:
            _print_result(path, ge.evaluate.analogies(vectors, path, args.top, encoding=encoding))
        for path in args.similarity:
            result = ge.evaluate.similarity(vectors, path, columns=args.columns, encoding=encoding)
            _print_result(path, result)


def _print_result(title: str, result: object) -> None:
    """Print ``result`` under ``title``, followed by a blank line."""
    print(f"{title}\n{result}\n")


def _load_vectors(args: argparse.Namespace) -> "WordVectors":
    """Load the vector file. A FastText model keeps its subword vectors, unless --limit is given."""
    from glove_edu.formats import native

    path = require_existing_path(args.file)
    if args.limit is None and native.read_class_name(path) == "FastText":
        return ge.FastText.load(path).vectors_
    with format_errors_with_flags():
        return ge.WordVectors.load(
            path,
            args.limit,
            format=args.format,
            member=args.member,
            encoding=args.encoding,
            errors=args.errors,
            skip_bad_rows=args.skip_bad_rows,
        )


def add_commands(subparsers: argparse._SubParsersAction) -> None:
    """Register ``train``, ``similar`` and ``evaluate`` with ``subparsers``."""
    _add_train_command(subparsers)
    _add_similar_command(subparsers)
    _add_evaluate_command(subparsers)


def _add_train_command(subparsers: argparse._SubParsersAction) -> None:
    """Add the ``train`` command and its arguments to ``subparsers``."""
    summary = "train word vectors on your own text"
    parser = subparsers.add_parser("train", help=summary, description=summary, epilog=_TRAIN_EPILOG)
    parser.set_defaults(run=run_train)
    add = parser.add_argument
    add("corpus", help="a text, CSV, TSV or JSON Lines file, or a directory; also .gz, .bz2, .xz")
    add(
        "-o",
        "--output",
        required=True,
        metavar="FILE",
        help=".txt or .vec for text, .bin for word2vec binary, .npz for the whole model",
    )
    add("--force", action="store_true", help="replace the output if it exists")
    add(
        "--model",
        choices=MODELS,
        default="glove-zeros",
        help="default: glove-zeros, which suits your own text; glove is the paper's loss",
    )
    add("--dim", type=int, default=50, metavar="N", help="dimensions per vector (default: 50)")
    add(
        "--window",
        type=int,
        metavar="N",
        help="context words on each side (default: 10; 5 for skipgram, cbow and fasttext)",
    )
    add("--min-count", type=int, metavar="N", help="drop rarer words (default: 5; 1 if tiny)")
    add("--max-words", type=int, metavar="N", help="keep only the N most frequent words")
    add("--epochs", type=int, metavar="N", help="passes over the data (default: the model's)")
    add(
        "--document",
        choices=("auto", "line", "paragraph", "file"),
        default="auto",
        help="the unit that no window crosses (default: paragraphs of wrapped prose, else lines)",
    )
    add("--column", metavar="NAME", help="the column or JSON field that holds the text")
    add(
        "--column-index",
        dest="column",
        type=int,
        metavar="N",
        help="that column's 0-based index, in a table without a header",
    )
    add("--encoding", help="the text's encoding, such as cp1252 or gb18030 (default: UTF-8)")
    add("--pretokenized", action="store_true", help="split at whitespace only, and keep case")
    add("--words", metavar="FILE", help="Chinese words to keep whole, one per line")
    add("--seed", type=int, default=0, metavar="N", help="the same seed gives the same vectors")
    add("--threads", type=int, metavar="N", help="default: the available CPUs, 8 at most")


def _add_similar_command(subparsers: argparse._SubParsersAction) -> None:
    """Add the ``similar`` command and its arguments to ``subparsers``."""
    summary = "list a word's nearest neighbors"
    parser = subparsers.add_parser("similar", help=summary, description=summary)
    parser.set_defaults(run=run_similar)
    _add_vector_file_arguments(parser)
    parser.add_argument("word")
    parser.add_argument("-n", type=int, default=10, help="the number of neighbors (default: 10)")


def _add_evaluate_command(subparsers: argparse._SubParsersAction) -> None:
    """Add the ``evaluate`` command and its arguments to ``subparsers``."""
    summary = "score vectors on analogies and on human similarity ratings"
    parser = subparsers.add_parser("evaluate", help=summary, description=summary)
    parser.set_defaults(run=run_evaluate)
    _add_vector_file_arguments(parser)
    add = parser.add_argument
    add("--analogies", action="append", default=[], metavar="FILE", help="in Mikolov's format")
    add("--similarity", action="append", default=[], metavar="FILE", help="word, word and rating")
    add("--columns", nargs=3, metavar="NAME", help="the column names of word, word and rating")
    add(
        "--column-indices",
        dest="columns",
        nargs=3,
        type=int,
        metavar="N",
        help="those columns' 0-based indices, in a table without a header",
    )
    add("--test-encoding", metavar="ENCODING", help="the test files' encoding (default: UTF-8)")
    add("--top", type=int, default=30_000, metavar="N", help="words in analogies (default: 30000)")


def _add_vector_file_arguments(parser: argparse.ArgumentParser) -> None:
    """Add the arguments that `_load_vectors` reads."""
    add = parser.add_argument
    add("file", help="GloVe, word2vec, fastText .vec or .npz vectors, optionally compressed")
    add("--limit", type=int, metavar="N", help="read only the first N words")
    add("--format", choices=("glove", "word2vec", "binary"), help="default: detected")
    add("--member", metavar="NAME", help="the file to read from a .zip")
    add("--encoding", help="the words' encoding (default: UTF-8)")
    add(
        "--errors",
        choices=("strict", "replace"),
        default="strict",
        help="replace: load words with undecodable bytes too",
    )
    add("--skip-bad-rows", action="store_true", help="skip invalid rows, and count them")
