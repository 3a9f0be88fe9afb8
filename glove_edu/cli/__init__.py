"""The ``glove-edu`` command. Subcommands import their dependencies lazily, to keep --help fast."""

import argparse
import io
import sys
import warnings
from typing import Any

from glove_edu.cli import course, grade, vectors


def create_parser() -> argparse.ArgumentParser:
    """Return the argument parser, with the subcommands that each module's ``add_commands`` adds.

    Each subparser sets the default ``run`` to a function of the parsed arguments. One that also
    sets ``accepts_unknown_options=True`` finds its unparsed command line in ``args.arguments``.
    """
    parser = argparse.ArgumentParser(
        "glove-edu", description="Learn about word vectors, and train them."
    )
    parser.set_defaults(accepts_unknown_options=False)
    subparsers = parser.add_subparsers(required=True, metavar="COMMAND", title="commands")
    course.add_commands(subparsers)
    grade.add_commands(subparsers)
    vectors.add_commands(subparsers)
    return parser


def _parse_arguments(argv: list[str]) -> argparse.Namespace:
    """Parse ``argv``. Unknown options exit with status 2, unless the subcommand accepts them."""
    parser = create_parser()
    args, unknown_arguments = parser.parse_known_args(argv)
    if unknown_arguments and not args.accepts_unknown_options:
        parser.error(f"unrecognized arguments: {' '.join(unknown_arguments)}")
    args.arguments = argv[1:]
    return args


def _print_diagnostic(message: object, *_: Any) -> None:
    """Print ``message`` to stderr. It ignores the further arguments of ``warnings.showwarning``."""
    print(f"glove-edu: {message}", file=sys.stderr)


def main(argv: list[str] | None = None) -> int:
    """Run a subcommand. Invalid input prints one message instead of a traceback.

    Parameters
    ----------
    argv : list of str, optional
        The arguments after the program's name. By default, ``sys.argv[1:]``.

    Returns
    -------
    int
        The exit status: 0 for success, 1 for an error, and 130 after Ctrl-C.
    """
    for stream in sys.stdout, sys.stderr:
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")  # the locale may not encode every word
    args = _parse_arguments(sys.argv[1:] if argv is None else argv)
    try:
        with warnings.catch_warnings():
            warnings.showwarning = _print_diagnostic  # type: ignore[assignment]
            args.run(args)
    except (ValueError, KeyError, OSError) as error:
        _print_diagnostic(error)
        return 1
    except MemoryError:
        _print_diagnostic("out of memory. Use a smaller corpus, --window or --dim.")
        return 1
    except KeyboardInterrupt:
        return 130
    return 0
