"""Tokenization, Unicode normalization, and the token length limit."""

import unicodedata

import pytest
from hypothesis import given
from hypothesis import strategies as st

import glove_edu as ge
from tests.text.support import create_one_hot_vectors

OVERLONG_TOKEN = "x" * 1_000_001


@pytest.mark.parametrize(
    "text", ["лёд и пар", "πάγος και ατμός", "बर्फ़ और भाप", "ثَلْج و بُخار", "می\u200cروم خانه"]
)
def test_combining_marks_and_joiners_do_not_split_words(text):
    assert ge.tokenize(text) == unicodedata.normalize("NFC", text).split()


def test_unsegmented_thai_requires_a_tokenizer():
    with pytest.raises(ValueError, match="tokenizer"):
        ge.Corpus.from_texts(["น้ำแข็งเป็นของแข็ง น้ำเป็นของเหลว"])


@pytest.mark.parametrize(
    ("variant", "plain"),
    [
        ("ＧＤＰ ２００８", "gdp 2008"),
        ("İstanbul İZMİR", "istanbul izmir"),
        ("كتــاب ﻛﺘﺎﺏ", "كتاب كتاب"),
        ("ﬁne oﬃce", "fine office"),
        ("𝐁𝐨𝐥𝐝 H₂O", "bold h2o"),
        ("ｶﾀｶﾅ ｄｏｎ＇ｔ", "カタカナ don't"),
        ("word\u2060joiner mark\u200eed", "wordjoiner marked"),
        ("Cola™ 5½", "cola 5 1 2"),
    ],
)
def test_spelling_variants_are_one_word(variant, plain, tmp_path):
    assert ge.tokenize(variant) == plain.split()
    (tmp_path / "text.txt").write_text(variant, "utf-8")
    for corpus in ge.Corpus.from_texts([variant]), ge.Corpus.from_file(tmp_path / "text.txt"):
        assert list(corpus.documents()) == [plain.split()]


@given(st.text("aZ éÅﬁＧ２İıßẞǅ𝐀①²\u0301\u0307\u0323한ـ'’", max_size=20))
def test_tokens_do_not_depend_on_the_normal_form(text):
    tokens = ge.tokenize(text)
    assert all(unicodedata.is_normalized("NFKC", token) for token in tokens)
    for form in "NFC", "NFD", "NFKC", "NFKD":
        assert ge.tokenize(unicodedata.normalize(form, text)) == tokens


@pytest.mark.parametrize(
    "process_input",
    [
        lambda: ge.Corpus.from_texts(["a b", OVERLONG_TOKEN]),
        lambda: ge.Corpus.from_texts([["a", OVERLONG_TOKEN]]),
        lambda: ge.Corpus.from_texts([{"text": "a " + OVERLONG_TOKEN}], column="text"),
        lambda: ge.Corpus.from_texts(["a " + OVERLONG_TOKEN], tokenizer=str.split),
        lambda: ge.tokenize("冰" * 1_000_001),
        lambda: ge.FastTextClassifier().fit(["a", OVERLONG_TOKEN], [0, 1]),
        lambda: ge.FastTextClassifier().fit(["a", "b"], [0, 1]).predict([OVERLONG_TOKEN]),
        lambda: create_one_hot_vectors(["a"]).sentence_vectors([OVERLONG_TOKEN]),
        lambda: create_one_hot_vectors(["a"]).sentence_vectors([["a", OVERLONG_TOKEN]]),
    ],
)
def test_token_length_limit_applies_to_in_memory_texts(process_input):
    with pytest.raises(ValueError, match="1,000,000 characters without a space"):
        process_input()


def test_token_at_the_length_limit_is_read():
    assert len(ge.Corpus.from_texts(["a " + OVERLONG_TOKEN[1:]])) == 2
