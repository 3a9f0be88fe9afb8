"""The commands ``lab``, ``handouts`` and ``build``."""

import argparse
from pathlib import Path
from typing import Any


def run_lab(args: argparse.Namespace) -> None:
    """Update the learner's copies of the lessons, and serve them in JupyterLab."""
    from glove_edu.teaching.copies import Action, update_copies
    from glove_edu.teaching.lab import launch_jupyterlab, split_arguments

    headings = {
        Action.CREATED: "These notebooks were copied there:",
        Action.REFRESHED: "You had not edited these, so their new edition replaced them:",
        Action.MIGRATED: "Your edited notebooks are unchanged. These new editions have your work:",
        Action.FAILED: "These have a new edition, but the directory is not writable:",
    }
    directories, options = split_arguments(args.arguments)
    if len(directories) > 1:
        raise ValueError(f"Expected one directory; got {len(directories)}: {directories}.")
    directory = Path(directories[0] if directories else "lessons").expanduser()
    results = update_copies(directory)
    print(f"Your lessons are in {directory.resolve()}.")
    for action, heading in headings.items():
        if names := [f"  {result.path.name}" for result in results if result.action is action]:
            print(heading, *names, sep="\n", flush=True)
    launch_jupyterlab(results[0].path, options)


def run_handouts(args: argparse.Namespace) -> None:
    """Write the student and instructor editions, and the site."""
    from glove_edu.teaching.handouts import write_handouts

    for path in write_handouts(args.output_directory, args.lesson, args.force):
        print(f"Kept your edited {path}. Use --force to replace it.")
    print(
        f"Wrote student/, instructor/ and site/ in {args.output_directory}. Open site/index.html."
    )


def run_build(args: argparse.Namespace) -> None:
    """Execute the lessons' sources, and save the notebooks."""
    from glove_edu.teaching.build import build_notebooks

    for path in build_notebooks(args.lessons):
        print(f"Built {path.name}", flush=True)


def add_commands(subparsers: Any) -> None:
    """Add this module's commands to the ``subparsers`` of the main argument parser."""
    summary = "copy the lessons to a directory, never over your work, and open JupyterLab"
    epilog = "Other options, such as --no-browser and --port 8900, go to JupyterLab."
    parser = subparsers.add_parser("lab", help=summary, description=summary, epilog=epilog)
    parser.set_defaults(run=run_lab, accepts_unknown_options=True)
    parser.add_argument("directory", nargs="?", help="for your copies (default: lessons)")

    summary = "write student and instructor notebooks, reading pages and slides"
    parser = subparsers.add_parser("handouts", help=summary, description=summary)
    parser.set_defaults(run=run_handouts)
    parser.add_argument("output_directory", help="where student/, instructor/ and site/ go")
    parser.add_argument(
        "--lesson",
        action="extend",
        nargs="+",
        default=[],
        metavar="N",
        help="only these lessons, such as 02 03 (default: all)",
    )
    parser.add_argument("--force", action="store_true", help="replace files that you have edited")

    summary = "for authors: execute notebooks/source/, and rewrite the notebooks in notebooks/"
    parser = subparsers.add_parser("build", help=summary, description=summary)
    parser.set_defaults(run=run_build)
    parser.add_argument("lessons", nargs="*", metavar="N", help="such as 02 03 (default: all)")
