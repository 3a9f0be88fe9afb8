"""Validating in-memory texts."""

import numpy as np
import pytest

import glove_edu as ge
from tests.text.support import SAMPLE_DOCUMENTS, SAMPLE_RECORDS, SAMPLE_TEXT


def test_any_iterable_of_texts_is_accepted():
    for texts in (
        (line for line in SAMPLE_TEXT.splitlines()),
        SAMPLE_TEXT.splitlines(),
        SAMPLE_DOCUMENTS,
        map(iter, SAMPLE_DOCUMENTS),
    ):
        assert list(ge.Corpus.from_texts(texts).documents()) == SAMPLE_DOCUMENTS
    for texts in SAMPLE_TEXT, [b"a b"], ["a b", None], [[1, 2]]:
        with pytest.raises(ValueError, match="text|token"):
            ge.Corpus.from_texts(texts)


def test_records_require_column():
    for table in SAMPLE_RECORDS, {"id": [0, 1], "text": SAMPLE_TEXT.splitlines()}:
        assert list(ge.Corpus.from_texts(table, column="text").documents()) == SAMPLE_DOCUMENTS
        for column in None, "body":
            with pytest.raises(ValueError, match=r"\['id', 'text'\]"):
                ge.Corpus.from_texts(table, column=column)


def test_single_column_array_is_equivalent_to_a_list():
    column = np.array(SAMPLE_TEXT.splitlines())[:, None]
    assert list(ge.Corpus.from_texts(column).documents()) == SAMPLE_DOCUMENTS
    assert list(ge.Corpus.from_texts(np.array(SAMPLE_DOCUMENTS)).documents()) == SAMPLE_DOCUMENTS
    vectors = ge.WordVectors(["ice", "steam"], np.eye(2))
    np.testing.assert_array_equal(vectors.sentence_vectors(column), np.eye(2))
    model = ge.FastTextClassifier().fit(column, ["cold", "hot"])
    np.testing.assert_array_equal(model.predict_proba(column), model.predict_proba(column[:, 0]))
    for function in vectors.sentence_vectors, model.predict:
        with pytest.raises(ValueError, match="list of one string"):
            function(column.tolist())


def test_data_frame_requires_column_unless_it_has_only_one():
    frame = pytest.importorskip("pandas").DataFrame(SAMPLE_RECORDS)
    assert list(ge.Corpus.from_texts(frame[["text"]]).documents()) == SAMPLE_DOCUMENTS
    assert list(ge.Corpus.from_texts(frame, column="text").documents()) == SAMPLE_DOCUMENTS
    with pytest.raises(ValueError, match=r"\['id', 'text'\]"):
        ge.Corpus.from_texts(frame)
