"""Chinese word segmentation on the test sets of the SIGHAN 2005 bakeoff, compared with jieba."""

from collections.abc import Iterable
from itertools import accumulate, chain, pairwise
from pathlib import Path

import regex

import glove_edu as ge
from benchmarks.measurement import print_table

GOLD_FILES = "pku_test_gold", "cityu_test_gold", "msr_test_gold", "as_testing_gold"
_HAN_WORDS = regex.compile(r"\p{Han}+(?:[ \u3000]+\p{Han}+)*")


def compute_f1(expected: Iterable[list[str]], predicted: Iterable[list[str]]) -> float:
    """Return the F1 score over words. A word is correct if both of its boundaries are."""
    expected_spans, predicted_spans = (
        set(pairwise(accumulate(map(len, chain.from_iterable(clauses)), initial=0)))
        for clauses in (expected, predicted)
    )
    return 2 * len(expected_spans & predicted_spans) / (len(expected_spans) + len(predicted_spans))


def report_segmentation(gold_directory: Path) -> None:
    """Score runs of Han characters only, since the tokenizers treat punctuation differently."""
    import rjieba

    rows = []
    for name in GOLD_FILES:
        gold_text = (gold_directory / f"{name}.utf8").read_text("utf-8-sig")
        expected = [clause.split() for clause in _HAN_WORDS.findall(gold_text)]
        clauses = list(map("".join, expected))
        predictions = (
            ge.Corpus.from_texts(clauses, min_count=1).documents(),
            map(ge.tokenize, clauses),
            (rjieba.cut(clause, hmm=True) for clause in clauses),
            (rjieba.cut(clause, hmm=False) for clause in clauses),
        )
        rows.append((name, *(compute_f1(expected, predicted) for predicted in predictions)))
    columns = ["gold standard", "Corpus", "tokenize", "jieba", "jieba without HMM"]
    print_table(columns, rows, "F1 of word segmentation")
