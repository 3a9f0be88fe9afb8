"""fastText's hashing and out-of-vocabulary vectors."""

import shutil
import subprocess

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import glove_edu as ge
from glove_edu.models.fasttext.hashing import (
    extract_character_ngrams,
    hash_strings,
    hash_word_ngrams,
)
from tests.environment import require_dependency


def compute_fnv1a(text):
    result = 2166136261
    for byte in text.encode():
        signed_byte = byte - 256 * (byte > 127)
        result = ((result ^ signed_byte) * 16777619) % 2**32
    return result


@given(st.lists(st.text(max_size=8), max_size=5))
def test_vectorized_hashes_match_naive_implementation(words):
    assert hash_strings(words).tolist() == [compute_fnv1a(word) for word in words]


def test_ngrams_and_buckets_match_the_reference_implementation(tmp_path):
    executable = require_dependency(shutil.which("fasttext"), "fasttext")
    bucket_count = 997

    def run_fasttext(arguments, stdin=""):
        options = {"cwd": tmp_path, "encoding": "utf-8", "stderr": subprocess.DEVNULL}
        output = subprocess.check_output([executable, *arguments.split()], input=stdin, **options)
        return output.splitlines()

    (tmp_path / "text").write_text("__label__x añb 冰水 añb 冰水\n" * 5, "utf-8")
    run_fasttext(
        "supervised -input text -output model -minn 1 -maxn 4 -wordNgrams 2 -dim 4 -thread 1 "
        f"-bucket {bucket_count}"
    )
    table = np.loadtxt(run_fasttext("dump model.bin input")[1:])
    dictionary = run_fasttext("dump model.bin dict")
    words = [line.split()[0] for line in dictionary if line.endswith("word")]
    for word in "right", "naïve", "固体🧊":
        fields = np.array([line.split() for line in run_fasttext(f"print-ngrams model.bin {word}")])
        ngrams = fields[:, 0].tolist()
        assert ngrams == extract_character_ngrams(word, 1, 4)
        rows = len(words) + hash_strings(ngrams) % bucket_count
        np.testing.assert_allclose(table[rows], fields[:, 1:].astype(float), rtol=1e-3)

    tokens = ["añb", "冰水", "</s>"]
    ngrams = extract_character_ngrams("añb", 1, 4) + extract_character_ngrams("冰水", 1, 4)
    hashes = hash_word_ngrams(hash_strings(tokens), 2).tolist() + hash_strings(ngrams).tolist()
    rows = [words.index(token) for token in tokens]
    rows += [len(words) + ngram_hash % bucket_count for ngram_hash in hashes]
    (output,) = run_fasttext("print-sentence-vectors model.bin", "añb 冰水\n")
    np.testing.assert_allclose(table[rows].mean(axis=0), np.array(output.split(), float), atol=1e-4)


@pytest.mark.slow
def test_out_of_vocabulary_vectors_survive_a_round_trip(small_corpus, tmp_path):
    model = ge.FastText(20, epochs=5, n_threads=1).fit(small_corpus)
    assert "plantss" not in model.vectors_
    assert {"plant", "plants"} & {word for word, _ in model.vectors_.most_similar("plantss", 3)}
    model.save(tmp_path / "model.npz")
    loaded = ge.FastText.load(tmp_path / "model.npz")
    np.testing.assert_array_equal(loaded.vectors_["plantss"], model.vectors_["plantss"])
    with pytest.raises(KeyError, match="not in the vocabulary"):
        loaded.vectors_["冰"]
    with pytest.raises(ValueError, match="FastText.load"):
        ge.GloVe.load(tmp_path / "model.npz")
