"""Selecting the columns of CSV and TSV tables, by header name or by index."""

import csv
import io
import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

import glove_edu as ge
from tests.text.support import SAMPLE_DOCUMENTS, read_corpus, read_examples, write_file


@pytest.mark.parametrize(
    "table",
    [
        'id,text\n1,"The café, sells\nice."\n2,Don\'t touch the steam\n',
        "My tweets\n\n Text ;id\nThe café, sells ice;1\n;\nDon't touch the steam;2\n",
        "text\nThe café, sells ice\nDon't touch the steam\n",
    ],
)
def test_csv_column_is_selected_by_name(tmp_path, table):
    assert (
        list(read_corpus(tmp_path, table, "a.csv", column="text").documents()) == SAMPLE_DOCUMENTS
    )


@pytest.mark.parametrize(
    ("table", "column", "message"),
    [
        ("id,text\n1,a b\n", None, "is a table.*column="),
        ("id,text\n1,a b\n", "body", "'body'.*id,text"),
        ("id,text\n1,a b\n2,c, d\n", "text", "line 3"),
        ('id,text\n1,"a b\n2,c d\n', "text", "line 2.*quot"),
    ],
)
def test_malformed_table_or_missing_column_is_rejected(tmp_path, table, column, message):
    with pytest.raises(ValueError, match=message):
        read_corpus(tmp_path, table, "a.csv", column=column)


@pytest.mark.parametrize("column", [2, -1, True])
def test_invalid_column_index_is_rejected(tmp_path, column):
    with pytest.raises(ValueError, match="a.csv: row 1 has 2 cell.*from 0 to 1"):
        read_corpus(tmp_path, "7,good film\n", "a.csv", column=column)


def test_empty_table_is_reported_as_empty(tmp_path):
    with pytest.raises(ValueError, match="a.csv is empty"):
        ge.read_labelled(write_file(tmp_path, "a.csv", "\n"))


@pytest.mark.parametrize(
    "rows",
    [
        ["Easy to call, text, and browse", "Small, light, cheap"],
        ["Good phone", "call; text; browse"],
        ["I can call,text,browse", 'It said, "hi" twice'],
    ],
)
def test_single_column_table_keeps_delimiters_in_its_cells(tmp_path, rows):
    corpus = read_corpus(
        tmp_path, "\n".join(["text", *rows]), "a.csv", column="text", tokenizer=str.split
    )
    assert list(corpus.documents()) == [row.split() for row in rows]


@pytest.mark.parametrize("title", ["Text", "Text,", "Text\n"])
def test_title_above_the_header_is_skipped(tmp_path, title):
    corpus = read_corpus(tmp_path, f"{title}\nid,text\n1,a b\n", "a.csv", column="text")
    assert list(corpus.documents()) == [["a", "b"]]


def test_tsv_accepts_quoted_cells_and_literal_quotes(tmp_path):
    quoted = 'text\tlabel\n"good\nfilm"\tpos\n"a ""bad""\tone"\tneg\n'
    assert read_examples(tmp_path, quoted, "a.tsv") == (
        ["good\nfilm", 'a "bad"\tone'],
        ["pos", "neg"],
    )
    assert read_examples(tmp_path, quoted.replace("good", ""), "a.tsv")[0][0] == "film"
    cell_resembling_rows = quoted + '"\tso\nso"\tpos\n'
    assert read_examples(tmp_path, cell_resembling_rows, "a.tsv")[0][2:] == ["so\nso"]
    texts = ['"Great film', "dull", 'he said so"', '"Fine" he said', '"never closed']
    rows = "".join(f"{number % 2}\t{text}\n" for number, text in enumerate(texts))
    assert read_examples(tmp_path, "label\ttext\n" + rows, "a.tsv")[0] == texts


def test_long_cell_is_read_and_the_csv_field_size_limit_is_restored(tmp_path):
    previous_limit = csv.field_size_limit(1000)
    try:
        corpus = read_corpus(tmp_path, f'id,text\n1,"{"a b " * 50_000}"\n', "a.csv", column="text")
        assert (len(corpus), csv.field_size_limit()) == (100_000, 1000)
    finally:
        csv.field_size_limit(previous_limit)


@pytest.mark.parametrize("delimiter", "\t;,")
@given(
    texts=st.lists(st.text('aé ,"\n', max_size=9).map("x{}y".format), min_size=2, max_size=5),
    order=st.permutations(["id", "text", "label"]),
    quoting=st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
)
def test_names_and_indices_round_trip_csv_writer_output(
    tmp_path_factory, delimiter, texts, order, quoting
):
    labels = [str(index % 2) for index in range(len(texts))]
    body = io.StringIO()
    writer = csv.DictWriter(body, order, delimiter=delimiter, quoting=quoting)
    for text, label in zip(texts, labels, strict=True):
        writer.writerow({"id": 7, "text": text, "label": label})
    directory = tmp_path_factory.getbasetemp()
    path = write_file(directory, "a.csv", body.getvalue())
    assert ge.read_labelled(path, order.index("text"), order.index("label")) == (texts, labels)
    path = write_file(directory, "a.csv", delimiter.join(order) + "\n" + body.getvalue())
    assert ge.read_labelled(path) == (texts, labels)


@pytest.mark.parametrize("name", ["a.csv", "a.tsv", "a.jsonl"])
@given(
    st.lists(st.text('aé ,;"\n\\', max_size=9), min_size=2, max_size=5).filter(
        lambda texts: "".join(texts).strip()
    )
)
def test_arbitrary_texts_round_trip_through_each_table_format(tmp_path_factory, name, texts):
    rows = [{"id": index, "text": text, "label": index % 2} for index, text in enumerate(texts)]
    file = io.StringIO()
    if name == "a.jsonl":
        file.writelines(json.dumps(row) + "\n" for row in rows)
    else:
        table = csv.DictWriter(file, list(rows[0]), delimiter="," if name == "a.csv" else "\t")
        table.writeheader()
        table.writerows(rows)
    actual = read_examples(tmp_path_factory.getbasetemp(), file.getvalue(), name)
    assert actual == ([text.strip() for text in texts], [str(row["label"]) for row in rows])
