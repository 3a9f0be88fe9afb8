"""Reading and validating labeled texts."""

import pytest

import glove_edu as ge
from tests.text.support import read_examples, write_file

AG_NEWS_ROWS = '3,Shares fall,"Markets slid, again."\n2,Cup final,A draw.\n'


@pytest.mark.parametrize(
    ("name", "content", "columns", "expected"),
    [
        ("a.txt", "球队赢了\t7\n股价跌了\t3\n", (0, 1), (["球队赢了", "股价跌了"], ["7", "3"])),
        ("sms", "ham\tsee you, Al\nspam\twin\n", (1, 0), (["see you, Al", "win"], ["ham", "spam"])),
        ("a.csv", "good, fun;pos\nbad;neg\n", (0, 1), (["good, fun", "bad"], ["pos", "neg"])),
        ("a.csv", "70,Go,a,b\n70,Chess,c,d\n", ([2, 3], 1), (["a b", "c d"], ["Go", "Chess"])),
    ],
)
def test_headerless_table_requires_column_indices(tmp_path, name, content, columns, expected):
    path = write_file(tmp_path, name, content)
    with pytest.raises(ValueError, match=f"{name} has no header.*indices, as in text=1, label=0"):
        ge.read_labelled(path)
    assert ge.read_labelled(path, *columns) == expected


@pytest.mark.parametrize(
    ("row", "identifiers"),
    [
        ("{},Chess,good,remark\n", range(70, 75)),
        ("{},Chess,good,remark\n", range(1, 6)),
        ("{};good;remark\n", range(70, 75)),
        ('"{}","good","remark"\n', range(1, 40)),
    ],
)
def test_repeated_identifiers_are_not_classes(tmp_path, row, identifiers):
    path = write_file(tmp_path, "a.csv", "".join(row.format(n) * 4 for n in identifiers))
    with pytest.raises(ValueError, match="a.csv.*text=1, label=0"):
        ge.read_labelled(path)


@pytest.mark.parametrize(
    "content",
    [
        "0,pos,good film\n1,neg,bad film\n",
        "1;pos;good\n2;neg;bad\n3;pos;fine\n",
        "907,good,pos\n15,bad,neg\n33,fine,pos\n",
    ],
)
def test_row_numbers_are_not_labels(tmp_path, content):
    with pytest.raises(ValueError, match="(row numbers|no header).*text=1, label=0"):
        read_examples(tmp_path, content)


def test_header_is_not_read_as_an_example(tmp_path):
    path = write_file(tmp_path, "a.csv", "class,review\n" + "pos,good\nneg,bad\n" * 2)
    with pytest.raises(ValueError, match="'class'.*header"):
        ge.read_labelled(path, text=1, label=0)


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("__label__体育,球队{} 赢 了\n", "line 1.*__label__体育,球队0"),
        ("__label__体育，球队{} 赢 了\n", "line 1.*__label__体育，球队0"),
        ("__label__pos;film{} is good\n", "line 1.*__label__pos;film0"),
        ("__label__体育球队{} 赢 了\n", "only once, such as '体育球队0'"),
    ],
)
def test_label_joined_to_its_text_is_reported(tmp_path, line, message):
    with pytest.raises(ValueError, match=message):
        ge.read_labelled(write_file(tmp_path, "a.txt", "".join(map(line.format, range(30)))))


@pytest.mark.parametrize(
    "header", ["Class Index,Title,Description\n", '\ufeff"class index","title","description"\r\n']
)
def test_ag_news_loads_with_or_without_a_header(tmp_path, header):
    assert read_examples(tmp_path, AG_NEWS_ROWS) == read_examples(tmp_path, header + AG_NEWS_ROWS)
    assert ge.datasets.load_ag_news(tmp_path / "a.csv")[1] == ["Business", "Sports"]
    titles, _ = read_examples(tmp_path, header + AG_NEWS_ROWS, text="title", label="class index")
    assert titles == ["Shares fall", "Cup final"]


@pytest.mark.parametrize("line_end", ["\n", ",\n", "\r\n"])
def test_ag_news_loads_with_trailing_delimiters_and_quoted_tabs(tmp_path, line_end):
    rows = ['"3","Oil\tup","It rose."', '"2","Cup","A draw."', ""]
    texts, labels = ge.read_labelled(write_file(tmp_path, "a.csv", line_end.join(rows)))
    assert (texts, labels) == (["Oil\tup It rose.", "Cup A draw."], ["3", "2"])


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        ("pos,good\npos.,fine\n", "line 3.*one way"),
        ("pos,good\nｐｏｓ,fine\n", "line 3.*one way"),
        ("pos,\nneg,\n", "every text is empty"),
    ],
)
def test_inconsistent_label_or_empty_text_column_is_rejected(tmp_path, rows, message):
    with pytest.raises(ValueError, match=message):
        read_examples(tmp_path, "label,text\n" + rows)


def test_class_directory_warns_about_skipped_files(tmp_path):
    for name in "pos/1.txt", "pos/2.html", "neg/1.txt":
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text("a film")
    with pytest.warns(UserWarning, match="2.html"):
        assert ge.read_labelled(tmp_path)[1] == ["neg", "pos"]
