"""Chinese segmentation, script merging, and the same segmentation at prediction time."""

import copy
import pickle

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.base import clone

import glove_edu as ge
from tests.text.support import create_one_hot_vectors

pytest.importorskip("rjieba")


def read_documents(texts, **options):
    return [" ".join(words) for words in ge.Corpus.from_texts(texts, 1, **options).documents()]


def list_embedded_words(vectors, text):
    return {vectors.words[i] for i in np.flatnonzero(vectors.sentence_vectors([text])[0])}


@pytest.mark.parametrize("repeat_count", [1, 50])
@pytest.mark.parametrize(
    "expected",
    [
        "黄蓉 对 郭靖 说道",
        "黃蓉 對 郭靖 說道",
        "段誉 和 萧峰 来 了",
        "冰 是 固体",
        "冰 是 固體",
        "猫 吃 鱼",
        "今天 天气 很 好",
        "乾隆 的 頭髮",
    ],
)
def test_names_are_words_and_one_character_words_stay_apart(expected, repeat_count):
    text = expected.replace(" ", "") + "。"
    assert ge.tokenize(text) == expected.split()
    assert read_documents([text] * repeat_count) == [expected] * repeat_count


def test_name_is_the_same_word_in_every_sentence():
    """The dictionary has 郭靖见, 黄蓉笑 and 郭靖喜 as entries, and prefers 过来 to 杨过."""
    expected = ["黄蓉 对 郭靖 说道", "郭靖 见", "黄蓉 笑 了", "郭靖 喜欢 黄蓉", "黄蓉 說"]
    expected += ["杨过 对 黄蓉 说道", "杨过 来 了"]
    texts = [line.replace(" ", "") + "。" for line in expected]
    assert read_documents(texts * 20) == expected * 20


def test_incidental_name_in_english_text_is_a_word():
    assert read_documents(["she is 黄蓉 " + "and so on " * 200])[0].startswith("she is 黄蓉 and")


def test_rare_fragment_does_not_split_a_frequent_dictionary_name():
    documents = read_documents(["江泽民发表讲话。"] * 10 + ["江泽是谁？"])
    assert documents[0] == "江泽民 发表 讲话"


@pytest.mark.parametrize(
    "lines",
    [
        ["郭靖 喜欢 区块链"],
        ["郭靖 喜歡 區塊鏈", "區塊鏈", "中華人民共和國駐美國大使館 發表 聲明"],
        ["2001年 a股 和 t恤 都 涨价 了", "黄 蓉 是 两个 字"],
    ],
)
def test_presegmented_text_is_unchanged(lines, tmp_path):
    assert read_documents(lines) == lines
    assert ge.tokenize(lines[0]) == lines[0].split()
    (tmp_path / "text.txt").write_text("\n".join(lines).replace(" ", "\u3000") + " 。", "utf-8")
    corpus = ge.Corpus.from_file(tmp_path / "text.txt")
    assert list(map(" ".join, corpus.documents())) == lines


def test_raw_headline_with_digits_is_not_detected_as_presegmented():
    documents = read_documents(["水是液体，冰是固体。"] * 5 + ["投资38亿 建5座新桥"])
    assert documents[-1].startswith("投资 38 亿")


def test_segmented_and_raw_lines_can_share_a_corpus():
    for segmented_count, raw_count in (20, 1), (1, 20):
        texts = ["我 喜欢 区块链"] * segmented_count + ["水是液体。"] * raw_count
        expected = ["我 喜欢 区块链"] * segmented_count + ["水 是 液体"] * raw_count
        assert read_documents(texts) == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("我们在学校学习 他们在家里休息", "我们 在 学校 学习 他们 在 家里 休息"),
        ("我用 Python 写代码", "我 用 python 写 代码"),
    ],
)
def test_spaces_in_raw_text_do_not_stop_segmentation(text, expected):
    assert read_documents([text]) == [expected]


@pytest.mark.parametrize(
    ("simplified_count", "traditional_count", "expected"),
    [
        (3, 2, "中国 的 经济"),
        (2, 3, "中國 的 經濟"),
        (500, 1, "中国 的 经济"),
        (0, 2, "中國 的 經濟"),
    ],
)
def test_scripts_are_merged_into_the_most_frequent_spelling(
    simplified_count, traditional_count, expected
):
    texts = ["中国的经济。"] * simplified_count + ["中國的經濟。"] * traditional_count
    corpus = ge.Corpus.from_texts(texts, min_count=1)
    assert set(corpus.vocabulary) == set(expected.split())
    assert corpus.vocabulary.counts.tolist() == [len(texts)] * 3


def test_scripts_are_merged_in_segmented_text_but_not_with_a_custom_tokenizer():
    texts = ["随着 中国 发展", "随着 中国 发展", "隨著 中國 發展"]
    assert read_documents(texts) == [texts[0]] * 3
    assert read_documents(texts, tokenizer=str.split) == texts


def test_traditional_text_keeps_words_that_simplification_conflates():
    texts = ["這 碗 麵 很 好吃", "這 一 面 很 白", "頭 髮 和 發 音"]
    assert read_documents(texts) == texts


def test_query_in_the_other_script_finds_the_word():
    vectors = create_one_hot_vectors("中國 经济 發 髮")
    assert vectors.vocabulary.find("中国") == "中國"
    assert vectors.vocabulary.find("髮") == "髮"
    assert "经济" not in dict(vectors.most_similar("經濟"))
    assert list_embedded_words(vectors, "中国的經濟") == {"中國", "经济"}


@pytest.mark.parametrize(
    ("words", "expected"),
    [
        (["区块链"], "我 喜欢 区块链"),
        (["區塊鏈"], "我 喜欢 区块链"),
        (["区块链"], "我 喜歡 區塊鏈"),
        (["Ａ股"], "他 买 了 a股"),
        (["郭靖"], "郭靖 见"),
    ],
)
def test_user_dictionary_changes_the_segmentation(words, expected, tmp_path):
    tokenizer = pickle.loads(pickle.dumps(ge.ChineseTokenizer(words)))
    text = expected.replace(" ", "")
    assert tokenizer(text) == expected.split() != ge.tokenize(text)
    (tmp_path / "text.txt").write_text(text, "utf-8")
    corpus = ge.Corpus.from_file(tmp_path / "text.txt", tokenizer=tokenizer)
    assert list(corpus.documents()) == [expected.split()]


@pytest.mark.parametrize("words", ["区块链", ["区块链 5 n"], ["python"], [None], [""]])
def test_invalid_word_list_is_rejected(words):
    with pytest.raises(ValueError, match="words must be"):
        ge.ChineseTokenizer(words)


@pytest.mark.parametrize(
    ("words", "text", "expected"),
    [
        ("喜欢 区块 链 区块链", "喜欢区块链", "喜欢 区块链"),
        ("郭 靖 欢 郭靖 喜欢 区块链", "郭靖喜欢区块链！", "郭靖 喜欢 区块链"),
        ("黄 蓉 说道", "黄蓉说道", "黄 蓉 说道"),
        ("中华 人民 共和国", "中华人民共和国", "中华 人民 共和国"),
        ("固 体 冰", "冰是固体", "冰 固 体"),
        ("马 虎 固体", "马虎的固体", "固体"),
        ("a 股 a股 上涨", "A股上涨", "a股 上涨"),
        ("区块链 技术 区块链_技术", "学区块链技术", "区块链_技术"),
    ],
)
def test_sentence_vectors_reproduce_the_segmentation_of_the_vocabulary(words, text, expected):
    assert list_embedded_words(create_one_hot_vectors(words), text) == set(expected.split())


def test_embedder_reproduces_the_training_tokens_after_saving_and_cloning(tmp_path):
    texts = ["黄蓉对郭靖说道。", "郭靖道：今天天气很好。", "黃蓉笑了，中國的經濟很好。"] * 5
    corpus = ge.Corpus.from_texts(texts)
    ge.WordVectors(corpus.vocabulary, np.eye(len(corpus.vocabulary))).save(tmp_path / "v.txt")
    vectors = ge.WordVectors.load(tmp_path / "v.txt")
    expected = [np.mean([vectors[w] for w in words], axis=0) for words in corpus.documents()]
    embedder = ge.TextEmbedder(vectors)
    np.testing.assert_allclose(embedder.transform(texts), expected)
    for duplicate in clone(embedder), pickle.loads(pickle.dumps(embedder)):
        np.testing.assert_allclose(duplicate.transform(texts), expected)


@pytest.mark.parametrize("text", ["郭靖喜欢区块链", "郭靖 喜欢 区块链", "郭靖喜歡區塊鏈。"])
@pytest.mark.slow
def test_classifier_predicts_with_its_training_segmentation(text, tmp_path):
    model = ge.FastTextClassifier(word_ngrams=2).fit(["郭靖 喜欢 区块链", "黄蓉 讨厌 区块"], [0, 1])
    model.save(tmp_path / "model.npz")
    expected = model.predict_proba([["郭靖", "喜欢", "区块链"]])
    for classifier in model, ge.FastTextClassifier.load(tmp_path / "model.npz"):
        np.testing.assert_allclose(classifier.predict_proba([text]), expected)
        contributions = dict(copy.deepcopy(classifier).explain(text))
        assert {"郭靖", "区块链", "喜欢 区块链"} <= contributions.keys()


def test_unknown_word_in_another_script_reports_english_vectors():
    vectors = ge.datasets.load_vectors()
    for word in "冰", "лёд", "こおり":
        with pytest.raises(KeyError, match="These vectors are English"):
            vectors.most_similar(word)


def test_other_vectors_are_not_reported_as_english():
    with pytest.raises(KeyError, match="in the Latin script"):
        create_one_hot_vectors("der die und eis")["冰"]
    with pytest.raises(KeyError, match="more frequent"):
        create_one_hot_vectors("the of and 水 固体")["冰"]


def test_without_rjieba_only_unsegmented_chinese_is_rejected(monkeypatch):
    from glove_edu.text import encoder, query
    from glove_edu.text.chinese import characters, segmenter, spans

    for module in characters, spans, segmenter, encoder, query:
        monkeypatch.setattr(module, "has_chinese_support", lambda: False)
    with pytest.raises(ValueError, match="pip install rjieba"):
        ge.Corpus.from_texts(["冰是固体。水是液体。"])
    with pytest.raises(ValueError, match="pip install rjieba"):
        create_one_hot_vectors("冰 固体").sentence_vectors(["冰是固体"])
    assert read_documents(["冰 是 固体"]) == ["冰 是 固体"]
    assert "冰 块" in read_documents(["ice is written 冰块 in Chinese " + "and so on " * 9])[0]


@pytest.mark.slow
@given(st.lists(st.text("冰是黄蓉郭靖道区块链乾隆國𠀀〇⺀a1é 。#|\n", max_size=20), max_size=8))
def test_segmentation_keeps_every_character_in_its_document(texts):
    texts = [*texts, "a b"]
    expected = ["".join(filter(str.isalnum, text)) for text in texts]
    assert ["".join(ge.tokenize(text)) for text in texts] == expected
    documents = [document.replace(" ", "") for document in read_documents(texts)]
    assert documents == list(filter(None, expected))


def test_batch_length_does_not_change_the_tokens(monkeypatch):
    texts = ["ice 冰是固体 and 黄蓉 said", "no Chinese", "", "黄蓉对郭靖说道。\n郭靖道。"] * 5
    expected = ["ice 冰 是 固体 and 黄蓉 said", "no chinese", "黄蓉 对 郭靖 说道 郭靖 道"] * 5
    for batch_length in 1, 20, 10_000:
        monkeypatch.setattr("glove_edu.text.chinese.spans.BATCH_LENGTH", batch_length)
        assert read_documents(texts) == expected


def test_corpus_segments_each_sentence():
    corpus = ge.Corpus.from_texts(["冰是固体。水是液体。"])
    assert list(corpus.documents()) == [["冰", "是", "固体", "水", "是", "液体"]]


@pytest.mark.parametrize(
    "words", ["我們 在 學校 學習 電腦", "我们 在 学校 学习 电脑", "這個 國家 的 經濟 發展"]
)
def test_tokenize_segments_both_scripts(words):
    assert ge.tokenize(words.replace(" ", "")) == words.split()
