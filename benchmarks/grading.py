"""Time the grading of a synthetic class against plain execution, and verify every grade.

python -m benchmarks.grading 02 05 08
"""

import argparse
import copy
import csv
import json
import os
import random
import subprocess
import sys
import tempfile
import time
import zipfile
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import nbformat
from nbclient import NotebookClient

from benchmarks.synthetic_class import EXPERIMENTS, SyntheticStudent, generate_class
from glove_edu.support.threads import resolve_thread_count
from glove_edu.teaching.kernels import UNATTENDED_ENVIRONMENT

CELL_TIMEOUT = 30  # seconds; the grader's default
SINGLE_THREAD_ENVIRONMENT = dict.fromkeys(
    ["LOKY_MAX_CPU_COUNT", "OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS"], "1"
)


def time_grading(students: list[SyntheticStudent]) -> float:
    """Return the seconds that ``glove-edu grade`` takes on a Moodle zip, with default options."""
    with tempfile.TemporaryDirectory() as directory:
        with zipfile.ZipFile(Path(directory, "class.zip"), "w") as archive:
            for number, student in enumerate(students, start=1):
                name = f"Student {number}_{number}_assignsubmission_file/lesson.ipynb"
                archive.writestr(name, nbformat.writes(student.notebook))
        command = ["grade", "class.zip", "-o", "grades.csv", "--feedback", "feedback.zip"]
        start = time.perf_counter()
        subprocess.check_output([sys.executable, "-m", "glove_edu", *command], cwd=directory)
        duration = time.perf_counter() - start
        with Path(directory, "grades.csv").open(encoding="utf-8-sig", newline="") as file:
            rows = sorted(csv.DictReader(file), key=lambda row: int(row["id"]))
    for row, student in zip(rows, students, strict=True):
        scores = {name: int(row[name]) for name in student.expected_scores}
        assert scores == student.expected_scores, row
    return duration


def execute_notebook(student: SyntheticStudent) -> None:
    """Run every cell in a Jupyter kernel, and verify the results of the notebook's own checks."""
    notebook = copy.deepcopy(student.notebook)
    notebook.cells.append(
        nbformat.v4.new_code_cell(
            "import json\nprint(json.dumps({name: int(check(name, globals()[name]).status == "
            f"'passed') for name in {list(student.expected_scores)}}}))"
        )
    )
    client = NotebookClient(
        notebook, timeout=CELL_TIMEOUT, allow_errors=True, interrupt_on_timeout=True
    )
    with tempfile.TemporaryDirectory() as directory:
        client.execute(
            cwd=directory, env=os.environ | UNATTENDED_ENVIRONMENT | SINGLE_THREAD_ENVIRONMENT
        )
    assert json.loads(notebook.cells[-1].outputs[-1].text) == student.expected_scores


def time_plain_execution(students: list[SyntheticStudent]) -> float:
    """Return the seconds to execute the notebooks, as many at a time as the grader does."""
    start = time.perf_counter()
    with ProcessPoolExecutor(resolve_thread_count()) as executor:
        list(executor.map(execute_notebook, students))
    return time.perf_counter() - start


def main() -> None:
    """Print the grading time and the plain execution time of each selected lesson."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("lessons", nargs="+", choices=EXPERIMENTS)
    parser.add_argument("--students", type=int, default=100)
    parser.add_argument("--sample", type=int, help="execute only this many, and extrapolate")
    args = parser.parse_args()
    print("lesson  grading  plain execution  ratio")
    for lesson in args.lessons:
        students = generate_class(lesson, args.students)
        grading_seconds = time_grading(students)
        sample = random.Random(0).sample(students, args.sample or len(students))
        plain_seconds = time_plain_execution(sample) * len(students) / len(sample)
        ratio = plain_seconds / grading_seconds
        print(
            f"{lesson:6} {grading_seconds:6.0f} s {plain_seconds:14.0f} s {ratio:6.1f}", flush=True
        )


if __name__ == "__main__":
    main()
