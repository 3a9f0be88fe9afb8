"""The ``grade`` command."""

import argparse
import signal
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

import glove_edu as ge
from glove_edu.cli.outputs import is_same_as_any, validate_output_file
from glove_edu.support.files import check_destination, require_existing_path, resolve_codec
from glove_edu.support.threads import resolve_thread_count
from glove_edu.support.validation import MAX_THREADS, check_choice, check_integer, check_number

if TYPE_CHECKING:
    from glove_edu.teaching.grading.gradebook import Gradebook


@dataclass
class _OutputPaths:
    table: Path
    checkpoint: Path
    worksheet: Path | None = None
    feedback_zip: Path | None = None
    feedback_directory: Path | None = None


def run_grade(args: argparse.Namespace) -> None:
    """Grade a class. Every argument is validated before any submission runs."""
    from glove_edu.teaching.grading import feedback, worksheets
    from glove_edu.teaching.grading.downloads import detect_lesson, open_download
    from glove_edu.teaching.grading.gradebook import Gradebook, verify_sandbox
    from glove_edu.teaching.grading.grades import Settings
    from glove_edu.teaching.grading.rubric import build_rubric
    from glove_edu.teaching.grading.sandbox import Sandbox

    _validate_options(args)
    download = require_existing_path(args.submissions)
    checks_path = require_existing_path(args.checks).resolve() if args.checks else None
    worksheet_path = require_existing_path(args.worksheet) if args.worksheet else None
    included_paths = [require_existing_path(path).resolve() for path in args.include]
    input_paths = [path for path in (download, checks_path, worksheet_path) if path]
    outputs = _resolve_outputs(args, download, [*input_paths, *included_paths])
    private_paths = (*input_paths, *filter(None, vars(outputs).values()))
    included_files = _list_included_files(included_paths, private_paths, checks_path)
    sandbox = Sandbox(not args.no_sandbox, int(args.memory * 1e9), private_paths)

    with open_download(download, args.layout, args.zip_encoding) as submissions:
        lessons = args.lesson
        if not lessons and not checks_path:
            lessons = [detect_lesson(submissions, args.zip_encoding)]
        rubric = build_rubric(lessons, checks_path)
        worksheet = None
        if worksheet_path:
            worksheet = worksheets.read_worksheet(
                worksheet_path, submissions, args.worksheet_column
            )
        if outputs.feedback_zip:
            feedback.validate_feedback_zip(submissions)
        verify_sandbox(sandbox)
        settings = Settings(rubric, sandbox, args.timeout, included_files, args.zip_encoding)
        gradebook = Gradebook(submissions, settings)
        _grade_and_save(gradebook, outputs, resolve_thread_count(args.jobs))

    if worksheet and outputs.worksheet:
        worksheet.write_grades(gradebook, outputs.worksheet)
        print(
            f"Wrote {outputs.worksheet}, scaled to a maximum of {worksheet.max_grade}, to import."
        )
    if outputs.feedback_zip:
        feedback.write_feedback_zip(gradebook, outputs.feedback_zip)
        print(f"Wrote the feedback to {outputs.feedback_zip}, to upload.")
    if outputs.feedback_directory:
        feedback.write_feedback_directory(gradebook, outputs.feedback_directory)
        print(f"Wrote a feedback file for each student in {outputs.feedback_directory}.")
    if incomplete := [grade for grade in gradebook.grades if not grade.is_complete]:
        raise ValueError(
            f"{len(incomplete)} of {len(submissions)} students have no grade. The first note is "
            f"{incomplete[0].notes!r} Fix the cause, and repeat the command with --force."
        )
    outputs.checkpoint.unlink(missing_ok=True)


def _grade_and_save(gradebook: "Gradebook", outputs: _OutputPaths, job_count: int) -> None:
    """Grade, and save the table even if the run is interrupted."""
    previous_handler = signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        gradebook.grade_submissions(outputs.checkpoint, job_count)
    except KeyboardInterrupt:
        if gradebook.get_complete_grades():
            _save_table(gradebook, outputs.table)
            print("Interrupted. Repeat the command with --force to grade the remaining students.")
        raise
    finally:
        signal.signal(signal.SIGTERM, previous_handler)
    _save_table(gradebook, outputs.table)


def _save_table(gradebook: "Gradebook", path: Path) -> None:
    """Save the grades to ``path``, and print how many students passed each exercise."""
    from glove_edu.teaching.grading.reports import save_grades

    saved_path = save_grades(gradebook, path)
    grades = [grade for _, grade in gradebook.get_complete_grades()]
    rows = [
        (name, sum(grade.feedback[index].status == "passed" for grade in grades))
        for index, name in enumerate(gradebook.rubric.points)
    ]
    print(ge.Table(["exercise", "passed"], rows))
    if saved_path != path:
        print(f"{path} could not be written. It may be open in another program.")
    note_count = sum(bool(grade.notes) for grade in grades)
    print(
        f"Graded {len(grades)} of {len(gradebook.grades)} students into {saved_path}; "
        f"{note_count} have notes to read."
    )


def _validate_options(args: argparse.Namespace) -> None:
    """Raise ValueError if an option is out of range, or lacks an option that it requires."""
    from glove_edu.teaching.grading.filenames import LAYOUTS

    check_choice("--layout", args.layout, LAYOUTS)
    check_number("--timeout", args.timeout, 1, 3600)
    check_number("--memory", args.memory, 0.5, 1000)
    if args.jobs is not None:
        check_integer("--jobs", args.jobs, 1, MAX_THREADS)
    if args.worksheet_column and not args.worksheet:
        raise ValueError("--worksheet-column requires --worksheet.")
    try:
        resolve_codec(args.zip_encoding)
    except ValueError:
        raise ValueError(
            f"--zip-encoding must be an encoding such as gbk or cp850; got {args.zip_encoding!r}."
        ) from None


def _list_included_files(
    paths: list[Path], private_paths: tuple[Path, ...], checks_path: Path | None
) -> dict[Path, Path]:
    """Return the files of ``--include``, by their path relative to a notebook."""
    from glove_edu.teaching.grading.layouts import list_files
    from glove_edu.teaching.grading.submissions import MAX_MEGABYTES

    for path in paths:
        is_private = any(private.resolve().is_relative_to(path) for private in private_paths)
        if is_private and path != checks_path:  # notebooks may import checks that are public
            raise ValueError(
                f"--include {path} would give the students submissions, checks or grades."
            )
    files = {file.relative_to(path.parent): file for path in paths for file in list_files(path)}
    megabytes = sum(file.stat().st_size for file in files.values()) / 1e6
    if megabytes > MAX_MEGABYTES:
        raise ValueError(f"--include is limited to {MAX_MEGABYTES} MB; got {megabytes:,.0f} MB.")
    return files


def _resolve_outputs(args: argparse.Namespace, download: Path, inputs: list[Path]) -> _OutputPaths:
    """Return the validated output paths, which must not overwrite ``inputs`` or ``download``."""
    is_input = partial(is_same_as_any, inputs)
    table = validate_output_file(args.output, is_input, args.force)
    outputs = _OutputPaths(table, table.with_name(f".{table.name}.checkpoint"))
    if args.worksheet:
        path = table.with_name(f"{table.stem}-worksheet.csv")
        outputs.worksheet = validate_output_file(path, is_input, args.force)
    if not args.feedback:
        return outputs
    path = Path(args.feedback).expanduser().resolve()
    if path == table:
        raise ValueError(f"--feedback {args.feedback} is also --output. Choose another name.")
    if path.is_relative_to(download.resolve()):
        raise ValueError(f"--feedback {args.feedback} is among the submissions. Put it elsewhere.")
    if path.suffix.lower() == ".zip":
        outputs.feedback_zip = validate_output_file(path, is_input, args.force)
        return outputs
    if path.is_file():
        raise ValueError(f"--feedback {args.feedback} is a file. Pass a directory or a .zip name.")
    if not args.force and any(path.glob("*.txt")):
        raise ValueError(
            f"{args.feedback} already holds text files. Choose another directory, or replace the "
            "feedback there with --force."
        )
    check_destination(path / "feedback.txt" if path.is_dir() else path)
    outputs.feedback_directory = path
    return outputs


def add_commands(subparsers: argparse._SubParsersAction) -> None:
    """Register ``grade`` with ``subparsers``."""
    summary = "run the notebooks that a class submitted, each in a sandbox, and check the answers"
    parser = subparsers.add_parser(
        "grade",
        help=summary,
        description=summary,
        epilog="docs/grading.md describes the layouts, the limits and what the sandbox guarantees.",
    )
    parser.set_defaults(run=run_grade)
    add = parser.add_argument
    add("submissions", help="Moodle's or Canvas's download, or your own: a directory or a zip")
    add("-o", "--output", required=True, metavar="FILE", help="the CSV file to write")
    add("--feedback", metavar="PATH", help="a directory for text files, or a .zip for the platform")
    add("--worksheet", metavar="FILE", help="the platform's exported sheet; a copy is filled in")
    add(
        "--worksheet-column",
        metavar="NAME",
        help="the assignment in Canvas's sheet, or Moodle's word for 'Grade'",
    )
    add(
        "--lesson",
        action="append",
        default=[],
        metavar="N",
        help="repeat it for several lessons (default: the one that most students answer)",
    )
    add("--checks", metavar="FILE", help="a Python file of your own @exercise checks")
    add(
        "--include",
        action="append",
        default=[],
        metavar="PATH",
        help="a file or directory to copy beside every notebook; can be repeated",
    )
    add(
        "--layout",
        default="auto",
        help="for ambiguous file names: canvas, canvas-groups, canvas-quiz, files or directories",
    )
    add("--zip-encoding", metavar="NAME", help="of file names in a zip from Windows, such as gbk")
    add(
        "--timeout",
        type=float,
        default=30,
        metavar="SECONDS",
        help="for each cell and each check (default: 30); a notebook gets 20 times this",
    )
    add("--memory", type=float, default=2, metavar="GB", help="for each student (default: 2)")
    add("--jobs", type=int, metavar="N", help="students at once (default: the CPUs, 8 at most)")
    add("--no-sandbox", action="store_true", help="let notebooks reach your files and the network")
    add("--force", action="store_true", help="replace existing output files")
