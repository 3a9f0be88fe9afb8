"""The ``train``, ``similar`` and ``evaluate`` commands."""

import gc
import weakref
from pathlib import Path

import pytest

import glove_edu as ge
from glove_edu.cli import main
from glove_edu.cli.vectors import MODELS
from tests.cli.support import run_rejected_command


@pytest.mark.parametrize("model", MODELS)
def test_similar_queries_the_output_of_train(model, capsys):
    assert main(f"train text.txt -o v.txt --model {model} --dim 4 --window 2".split()) == 0
    assert "one per line" in capsys.readouterr().out
    assert main(["similar", "v.txt", "ice", "-n", "3"]) == 0
    expected = ge.WordVectors.load("v.txt").most_similar("ice", 3)
    assert capsys.readouterr().out.strip() == repr(expected)


def test_npz_output_keeps_subword_vectors(capsys):
    assert main(["train", "text.txt", "-o", "m.npz", "--model", "fasttext"]) == 0
    assert main(["similar", "m.npz", "steamy"]) == 0
    assert "steam" in capsys.readouterr().out


@pytest.mark.parametrize(
    ("options", "expected_message"),
    [
        ("-o v.npz.gz", "Remove the .gz"),
        ("-o v.txt --threads 0", "--threads"),
        ("-o v.txt --max-words 0", "--max-words"),
        ("-o v.txt --model lsa --epochs 2", "no epochs"),
    ],
)
def test_invalid_options_are_rejected_before_the_corpus_is_read(options, expected_message, capsys):
    assert expected_message in run_rejected_command(f"train text.txt {options}", capsys)


@pytest.mark.parametrize(
    ("word", "output"), [("\ufeffThe", "v.txt"), ("a\x07", "v.bin"), ("\x1b[0m", "v.vec.gz")]
)
def test_unwritable_word_is_rejected_before_training(word, output, monkeypatch, capsys):
    Path("t.txt").write_text(f"a b\n{word} c\n", "utf-8")
    monkeypatch.setattr(ge.GloVe, "fit", lambda *args: pytest.fail("fit was called"))
    assert main(["train", "t.txt", "--pretokenized", "-o", output]) == 1
    assert "Save as .npz" in capsys.readouterr().err


def test_default_model_is_glove_zeros():
    assert main(["train", "books", "-o", "default.txt"]) == 0
    assert main(["train", "books", "-o", "zeros.txt", "--model", "glove-zeros"]) == 0
    assert Path("default.txt").read_bytes() == Path("zeros.txt").read_bytes()


def test_max_words_keeps_the_most_frequent_words():
    assert main(["train", "books", "-o", "v.txt", "--max-words", "3"]) == 0
    assert ge.WordVectors.load("v.txt").words == ["is", "water", "ice"]


def test_corpus_is_freed_before_a_count_based_model_is_fitted(monkeypatch):
    original_count = ge.count_cooccurrences
    original_fit = ge.GloVe.fit
    corpus_references = []
    corpora_during_fit = []

    def count_and_track_corpus(corpus, *args, **options):
        corpus_references.append(weakref.ref(corpus))
        return original_count(corpus, *args, **options)

    def record_corpora_and_fit(model, counts):
        gc.collect()
        corpora_during_fit.extend(reference() for reference in corpus_references)
        return original_fit(model, counts)

    monkeypatch.setattr(ge, "count_cooccurrences", count_and_track_corpus)
    monkeypatch.setattr(ge.GloVe, "fit", record_corpora_and_fit)
    assert main(["train", "books", "-o", "v.txt"]) == 0
    assert corpora_during_fit == [None]


def test_words_option_prevents_segmentation_of_its_words(capsys):
    pytest.importorskip("rjieba")
    Path("t.txt").write_text("我们研究固体水。", "utf-8")
    Path("words.txt").write_text("固体水 3 n\n\n", "utf-8")
    command = "train t.txt -o v.txt --force"
    assert "only one" in run_rejected_command(f"{command} --words words.txt --pretokenized", capsys)
    assert "a.txt: Each item" in run_rejected_command(f"{command} --words books/a.txt", capsys)
    for flags, is_one_token in ("", False), ("--words words.txt", True):
        assert main(f"{command} {flags}".split()) == 0
        assert ("固体水" in ge.WordVectors.load("v.txt").words) == is_one_token


def test_evaluate_prints_scores_and_coverage(capsys):
    vectors = ge.datasets.load_vectors().subset(3000)
    vectors.save("v.bin")
    assert main(["evaluate", "v.bin"]) == 0
    output = capsys.readouterr().out
    assert repr(ge.evaluate.similarity(vectors)) in output
    assert "plural" in output
