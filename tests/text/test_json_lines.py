"""Selecting the fields of JSON Lines."""

import pytest

from tests.text.support import SAMPLE_DOCUMENTS, SAMPLE_JSON_LINES, read_corpus


@pytest.mark.parametrize("name", ["a.jsonl", "a.ndjson", "a.txt"])
def test_field_is_selected_regardless_of_suffix_and_letter_case(tmp_path, name):
    content = SAMPLE_JSON_LINES + '\n{"text": null}\n'
    assert list(read_corpus(tmp_path, content, name, column="Text").documents()) == SAMPLE_DOCUMENTS
    for column in None, "body":
        with pytest.raises(ValueError, match=r"\['id', 'text'\]"):
            read_corpus(tmp_path, content, name, column=column)


@pytest.mark.parametrize("line", ['{"text": "cut', '["a b"]', '{"text": ["a", "b"]}', '{"id": 3}'])
def test_invalid_record_reports_its_line(tmp_path, line):
    with pytest.raises(ValueError, match="a.jsonl, line 3"):
        read_corpus(tmp_path, SAMPLE_JSON_LINES + line, "a.jsonl", column="text")
