"""Grading one submission: choosing the notebooks that count, and collecting their results."""

import tempfile
from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path

from glove_edu.course.exercises import Feedback
from glove_edu.teaching.grading.errors import GraderError, format_names
from glove_edu.teaching.grading.layouts import Submission, is_notebook
from glove_edu.teaching.grading.rubric import Rubric, load_check_functions
from glove_edu.teaching.grading.runner import NotebookRun
from glove_edu.teaching.grading.sandbox import Sandbox
from glove_edu.teaching.grading.submissions import (
    MAX_MEGABYTES,
    Notebook,
    SubmissionContents,
    copy_input_files,
    read_submission,
)

MAX_NOTEBOOK_COUNT = 5  # that are run for one student and one group of exercises
_MAX_NOTE_COUNT = 10


@dataclass(frozen=True)
class Settings:
    """The parameters of a grading run.

    Attributes
    ----------
    rubric : Rubric
    sandbox : Sandbox
    timeout : float
        Seconds for each cell and each check.
    included_files : mapping of Path to Path
        The lecturer's files for every notebook: the source path, by path relative to the notebook.
    zip_encoding : str or None
        The encoding of file names in zips that are not UTF-8.
    """

    rubric: Rubric
    sandbox: Sandbox = Sandbox()
    timeout: float = 30
    included_files: Mapping[Path, Path] = field(default_factory=dict)
    zip_encoding: str | None = None


@dataclass
class Grade:
    """One student's results. ``feedback`` is empty if the student could not be graded."""

    feedback: list[Feedback]
    notes: str
    file: str = ""  # the notebooks that selected, as paths in the download

    @property
    def is_complete(self) -> bool:
        """Whether the submission was graded, as opposed to interrupted or failed in the grader."""
        return bool(self.feedback)

    def get_scores(self, rubric: Rubric) -> list[float]:
        """Return the points earned for each exercise."""
        return [
            rubric.points[item.name] if item.status == "passed" else 0 for item in self.feedback
        ]


@dataclass
class _NotebookResult:
    notebook: Notebook
    feedback: dict[str, Feedback]
    notes: list[str]

    def compute_rank(self, names: list[str], rubric: Rubric) -> tuple[float, int, int]:
        """Return a sort key: the points, then the numbers of passed and of attempted exercises."""
        statuses = [self.feedback[name].status for name in names]
        passed = [name for name in names if self.feedback[name].status == "passed"]
        return sum(rubric.points[name] for name in passed), len(passed), statuses.count("failed")


def grade_submission(submission: Submission, settings: Settings) -> Grade:
    """Grade one student. A fault of the grader gives an incomplete grade, never a low one."""
    try:
        with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch_directory:
            contents = read_submission(submission, Path(scratch_directory), settings.zip_encoding)
            return _grade_contents(contents, settings)
    except (GraderError, OSError) as error:
        return Grade([], f"Not graded: {error}")


def _grade_contents(contents: SubmissionContents, settings: Settings) -> Grade:
    """Return the grade for one student's files, from their best notebook for each exercise group.

    A group is the exercises that the same notebooks mention. The best notebook is used, and not the
    latest, because a platform's export has no dates.
    """
    rubric = settings.rubric
    results: dict[Notebook, _NotebookResult] = {}  # a notebook runs at most once
    selected: dict[Notebook, _NotebookResult] = {}
    feedback = {name: Feedback(name, "not attempted", "") for name in rubric.points}
    for notebooks, names in _group_exercises(contents.notebooks, list(rubric.points)):
        candidates = []
        # An import can define an answer that no notebook mentions.
        for notebook in notebooks[:MAX_NOTEBOOK_COUNT] or list(selected):
            if notebook not in results:
                results[notebook] = _run_notebook(notebook, settings)
            candidates.append(results[notebook])
            if all(results[notebook].feedback[name].status == "passed" for name in names):
                break
        if candidates:
            best = max(candidates, key=lambda result: result.compute_rank(names, rubric))
            selected[best.notebook] = best
            feedback |= {name: best.feedback[name] for name in names}

    notes = _collect_notes(contents, list(selected.values()))
    origins = [notebook.file.origin for notebook in selected]
    origins = origins or [file.origin for file in contents.files if is_notebook(file.path)][:1]
    return Grade(list(feedback.values()), " ".join(notes), "; ".join(origins))


def _group_exercises(
    notebooks: list[Notebook], names: list[str]
) -> list[tuple[tuple[Notebook, ...], list[str]]]:
    """Group the exercises by the notebooks that mention them, with the unmentioned ones last.

    Drafts of one lesson mention the same exercises, and notebooks of two lessons different ones.
    """
    ranked = sorted(notebooks, key=lambda notebook: -notebook.count_mentions(names))
    groups = defaultdict(list)
    for name in names:
        groups[tuple(notebook for notebook in ranked if notebook.count_mentions([name]))].append(
            name
        )
    return sorted(groups.items(), key=lambda group: not group[0])


def _run_notebook(notebook: Notebook, settings: Settings) -> _NotebookResult:
    """Execute ``notebook`` among copies of its input files, and run the rubric's checks on it."""
    rubric = settings.rubric
    try:
        # Executing the checks file again resets its global state, such as a random generator.
        functions = load_check_functions(rubric.lessons, rubric.checks_path)
    except ValueError as error:
        raise GraderError(error) from None
    subdirectory = notebook.file.destination.parent
    included_files = {subdirectory / name: path for name, path in settings.included_files.items()}
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch_directory:
        input_directory = Path(scratch_directory) / "input"
        (input_directory / subdirectory).mkdir(parents=True)
        omitted = copy_input_files(included_files, input_directory)
        omitted += copy_input_files(notebook.input_files, input_directory)
        run = NotebookRun(notebook.cells, functions, rubric, settings.timeout, input_directory)
        run.grade_notebook(settings.sandbox, subdirectory)
    notes = run.get_notes()
    if omitted:
        names = format_names(path.as_posix() for path in omitted)
        notes.insert(
            0, f"The notebook ran without {names}: the limit is {MAX_MEGABYTES} MB in all."
        )
    return _NotebookResult(notebook, run.feedback, notes)


def _collect_notes(contents: SubmissionContents, selected: list[_NotebookResult]) -> list[str]:
    """Return the lecturer's notes on a submission, of which the ``selected`` notebooks scored."""
    selected_names = [result.notebook.file.name for result in selected]
    notebook_names = [notebook.file.name for notebook in contents.notebooks]
    other_names = [name for name in notebook_names if name not in selected_names]
    notes = []
    if not notebook_names:
        names = format_names(file.name for file in contents.files) or "nothing"
        notes.append(f"There is no readable notebook. Handed in: {names}.")
    elif not selected:
        names = format_names(notebook_names)
        notes.append(f"The submission, {names}, has none of the exercises. Is it another lesson's?")
    elif other_names or contents.notes:
        others = f", and not {format_names(other_names)}" if other_names else ""
        notes.append(f"Graded {format_names(selected_names)}{others}.")
    notes += contents.notes
    for result in selected:
        prefix = f"In {result.notebook.file.name!r}: " if len(selected) > 1 else ""
        notes += [prefix + note for note in result.notes]
    if len(notes) > _MAX_NOTE_COUNT:
        notes[_MAX_NOTE_COUNT:] = [f"There are {len(notes) - _MAX_NOTE_COUNT} more problems."]
    return notes
