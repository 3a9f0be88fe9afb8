"""A synthetic class whose grades are known before grading."""

import random
from dataclasses import dataclass

import nbformat
from nbformat.v4 import new_code_cell

from glove_edu.course.registry import list_exercises
from glove_edu.course.sources import get_lesson_source
from glove_edu.teaching.editions import create_edition

# For each exercise, a part of its solution and a replacement that makes the solution wrong.
MISTAKES = {
    "context_probabilities": (", keepdims=True", ""),
    "probe_ratio": ("X[other].sum()", "X[word].sum()"),
    "distance_weighted_counts": ("1 / distance", "1"),
    "telling_probes": ("-p_a", "p_a"),
    "weighted_errors": ("predictions - log_X", "log_X - predictions"),
    "tile_gradients": ("R.T @ W", "-R.T @ W"),
    "train_glove": ("b_tilde[j] -=", "b_tilde[i] -="),
    "adagrad_update": ("np.sqrt(squares)", "squares"),
    "best_word_bias": (" / np.sum(f)", ""),
    "centre_words": ("b_tilde + W_tilde", "b_tilde - W_tilde"),
    "label_probabilities": (".mean(", ".sum("),
    "spelling_pieces": (" + 1)", ")"),
    "f1_by_class": ("2 * ", ""),
    "words_and_bigrams": ("tokens + ", ""),
    "log_odds_shares": (" / len(ids)", ""),
}
PREREQUISITES = {"train_glove": ["weighted_errors", "tile_gradients"]}
# For each lesson: a word in its demonstrations and another to try, a cell that explores with the
# lesson's own functions, and one that plots a demonstration's result with other functions.
EXPERIMENTS = {
    "02": ('"bird"', '"horse"', 'webster.passages("ice", "cold")', "wiki.totals"),
    "05": ('"music"', '"river"', 'mine.most_similar("king")', "model.loss_history_"),
    "08": ('"electricty"', '"magnetizm"', 'fasttext.vectors_.most_similar("ice")', "confusion"),
}


@dataclass
class SyntheticStudent:
    """A submitted notebook, and its expected score (0 or 1) for each exercise name."""

    notebook: nbformat.NotebookNode
    expected_scores: dict[str, int]


def generate_class(lesson: str, student_count: int, seed: int = 0) -> list[SyntheticStudent]:
    """Return students with a seeded mix of correct, wrong and blank answers, and other edits.

    Half change a word in the demonstrations, a quarter add a cell, a twentieth plot a trained
    result, and one in a hundred leaves an infinite loop.
    """
    generator = random.Random(seed)
    original_word, new_word, exploration, plotted_value = EXPERIMENTS[lesson]
    students = []
    for index in range(student_count):
        student = _generate_answers(lesson, generator)
        cells = student.notebook.cells
        if index % 2 == 0:
            for cell in cells:
                cell.source = cell.source.replace(original_word, new_word)
        if index % 4 == 1:
            cells.append(new_code_cell(exploration))
        if index % 20 == 3:
            cells.append(
                new_code_cell(f"import matplotlib.pyplot as plt\nplt.plot({plotted_value})")
            )
        if index % 100 == 50:
            cells.append(new_code_cell("import time\nwhile True:\n    time.sleep(1)"))
        students.append(student)
    return students


def _generate_answers(lesson: str, generator: random.Random) -> SyntheticStudent:
    """Return a student whose answers in ``lesson`` are 70% correct, 20% wrong and 10% blank."""
    submission = create_edition(get_lesson_source(lesson), "student")
    solved = create_edition(get_lesson_source(lesson), "instructor")
    cells, solutions = (
        [cell for cell in edition.cells if "exercise" in cell.metadata.get("tags", [])]
        for edition in (submission, solved)
    )
    scores: dict[str, int] = {}
    for cell, solution in zip(cells, solutions, strict=True):
        [name] = [name for name in list_exercises(lesson) if f"def {name}(" in solution.source]
        [kind] = generator.choices(["correct", "wrong", "blank"], [7, 2, 1])
        if kind == "correct":
            cell.source = solution.source
        elif kind == "wrong":
            cell.source = solution.source.replace(*MISTAKES[name])
        scores[name] = int(kind == "correct" and all(map(scores.get, PREREQUISITES.get(name, []))))
    return SyntheticStudent(submission, scores)
