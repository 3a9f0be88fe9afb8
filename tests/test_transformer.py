"""The numpy transformer, against ONNX Runtime and the tokenizers package.

GLOVE_EDU_MINILM names a cache directory, into which the model and its ONNX export are downloaded.
"""

import os
import subprocess
import sys
from contextlib import contextmanager
from importlib import import_module, util

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import glove_edu as ge
from data.precomputed_results import SENTENCES
from glove_edu.course.sources import get_lesson_source
from glove_edu.datasets import minilm
from glove_edu.datasets.downloads import Remote, fetch_file
from glove_edu.teaching.editions import get_built_path
from glove_edu.transformer import Transformer, tokenize_wordpiece
from tests.environment import REPOSITORY_ROOT, require_dependency

ONNX = Remote(
    "https://huggingface.co/Xenova/all-MiniLM-L6-v2/resolve/main/onnx/model.onnx",
    "sha256:759c3cd2b7fe7e93933ad23c4c9181b7396442a2ed746ec7c1d46192c469c46e",
    91,
)
TOKENIZER = Remote(
    "https://huggingface.co/sentence-transformers/all-MiniLM-L6-v2/resolve/main/tokenizer.json",
    "sha256:be50c3628f2bf5bb5e3a7f17b1f74611b2561a3a27eeab05e5aa30f411572037",
    1,
)
TEXTS = [
    *SENTENCES,
    "",
    "Don't naïvely unfreeze 3.5kg of Ångström's e-mails — “now”!",
    "冰是固体 and\tice\u00a0costs $5+€4 \u200b😀 " + "x" * 101,
    "The [MASK] is cold.[SEP]a[UNK]b [mask] ice\ue000berg \uf8ff ΟΔΟΣ 二〇二四",
    "The riverbank flooded. " * 20,
]
TEXT_FRAGMENTS = [*"aZé9 .[]\t\xa0\u200b\ue000\0Σİ冰〇々あ€", "[MASK]", "[CLS]", "MASK", "ice"]


@pytest.fixture(scope="module")
def model_cache():
    return require_dependency(os.environ.get("GLOVE_EDU_MINILM"), "minilm")


@contextmanager
def use_cache(directory):
    with pytest.MonkeyPatch.context() as monkeypatch:
        monkeypatch.setenv("GLOVE_EDU_CACHE", directory)
        yield


def import_reference_package(name):
    require_dependency(util.find_spec(name), "minilm")
    return import_module(name)


@pytest.fixture(scope="module")
def model(model_cache):
    with use_cache(model_cache):
        return ge.datasets.load_transformer(download=True)


@pytest.fixture(scope="module")
def reference_tokenizer(model_cache):
    tokenizers = import_reference_package("tokenizers")
    with use_cache(model_cache):
        path = fetch_file("tokenizer.json", TOKENIZER, download=True)
    return tokenizers.Tokenizer.from_file(str(path)).compile()


def assert_tokens_match(text, vocabulary, reference_tokenizer):
    expected = [index for index in reference_tokenizer.encode(text).ids if index]  # 0 is [PAD]
    assert vocabulary.get_indices(tokenize_wordpiece(text, vocabulary)).tolist() == expected


@pytest.mark.slow
def test_tokens_match_reference_tokenizer(model, reference_tokenizer):
    for text in TEXTS:
        assert_tokens_match(text, model.vocabulary, reference_tokenizer)


@pytest.mark.slow
def test_last_layer_matches_onnx_runtime(model, model_cache):
    onnxruntime = import_reference_package("onnxruntime")
    with use_cache(model_cache):
        session = onnxruntime.InferenceSession(fetch_file("model.onnx", ONNX, download=True))
    for tokens, states, _ in map(model.read, TEXTS):
        ids = model.vocabulary.get_indices(tokens)[None]
        inputs = {"input_ids": ids, "attention_mask": 0 * ids + 1, "token_type_ids": 0 * ids}
        np.testing.assert_allclose(states[-1], session.run(None, inputs)[0][0], atol=1e-4, rtol=0)


def test_stored_results_match_the_model(model):
    stored = minilm.StoredResults()
    assert np.vecdot(stored.table.unit, model.table.subset(stored.table).unit).min() > 0.999
    for sentence in SENTENCES:
        for attend in True, False:
            expected = model.read(sentence, attend)
            actual = stored.read(sentence, attend)
            np.testing.assert_allclose(actual.states, expected.states, rtol=1e-3, atol=1e-4)
            np.testing.assert_allclose(actual.attention, expected.attention, rtol=1e-3, atol=1e-4)


def test_text_over_the_token_limit_is_rejected(model):
    with pytest.raises(ValueError, match="limit is 512"):
        model.read("word " * 511)


@pytest.mark.slow
def test_lesson_11_runs_with_the_model(model, model_cache, tmp_path, monkeypatch):
    """The other tests of the lesson use the stored results."""
    monkeypatch.setenv("GLOVE_EDU_CACHE", model_cache)
    assert isinstance(minilm.load_transformer_or_stored_results(), type(model))
    notebook_path = get_built_path(get_lesson_source("11"))
    command = [sys.executable, "-m", "pytest", "-q", "--nbval-lax", notebook_path]
    process = subprocess.run(command, cwd=REPOSITORY_ROOT, capture_output=True, encoding="utf-8")
    assert process.returncode == 0, process.stdout


def test_stored_results_reject_a_new_sentence(tmp_path, monkeypatch):
    monkeypatch.setenv("GLOVE_EDU_CACHE", str(tmp_path))
    stored = minilm.load_transformer_or_stored_results()
    assert "stored" in repr(stored) and not list(tmp_path.iterdir())
    with pytest.raises(ValueError, match="DOWNLOAD = True"):
        stored.read("another sentence")


def test_invalid_path_does_not_fall_back_to_stored_results(tmp_path):
    from safetensors.numpy import save_file

    with pytest.raises(FileNotFoundError, match="model.safetensors"):
        minilm.load_transformer_or_stored_results(tmp_path)
    (tmp_path / "vocab.txt").write_text("a\nb\n")
    (tmp_path / "model.safetensors").write_text("version https://git-lfs")
    with pytest.raises(ValueError, match="not a valid safetensors file"):
        minilm.load_transformer_or_stored_results(tmp_path)
    save_file({"weight": np.zeros(2)}, tmp_path / "model.safetensors")
    with pytest.raises(ValueError, match="not the files of"):
        minilm.load_transformer_or_stored_results(tmp_path)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("the [MASK] floats", "the [MASK] floats"),
        ("ice.[SEP]steam[UNK]", "ice . [SEP] steam [UNK]"),
        ("[mask]", "[ mask ]"),
        ("ice \ue000 steam", "ice steam"),
        ("i\uf8ffce\U000f0000", "ice"),
    ],
)
def test_special_tokens_stay_whole_and_private_use_characters_are_dropped(text, expected):
    assert minilm.StoredResults().split(text) == ["[CLS]", *expected.split(), "[SEP]"]


@pytest.mark.parametrize(("layer", "head"), [(0, 12), (6, 0), (0, -1), (0, 1.5)])
def test_out_of_range_head_is_rejected(layer, head):
    weights = {"embeddings.word_embeddings.weight": np.ones((1, 384))}
    for part in "query", "key", "value":
        weights[f"encoder.layer.0.attention.self.{part}.weight"] = np.ones((384, 384))
        weights[f"encoder.layer.0.attention.self.{part}.bias"] = np.ones(384)
    transformer = Transformer(["a"], weights)
    assert transformer.head(0, 11)[0][0].shape == (384, 32)
    with pytest.raises(ValueError, match="(layer|head) must be an integer from 0 to"):
        transformer.head(layer, head)


@given(text=st.lists(st.sampled_from(TEXT_FRAGMENTS), max_size=12).map("".join))
def test_generated_text_matches_reference_tokenizer(model, reference_tokenizer, text):
    assert_tokens_match(text, model.vocabulary, reference_tokenizer)
