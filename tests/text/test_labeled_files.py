"""Reading training data for the classifier."""

import pytest

import glove_edu as ge


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.txt", "__label__1 good film\r\n\r\nbad, sad __label__2"),
        ("a.csv", '"1","good","film"\n\n"2","","bad, sad"\n'),
        ("a.csv", 'label,text\n1,good film\n2,"bad, sad"\n'),
        ("a.CSV", "\ufeffReviews;;\n\nid;TEXT;Label\n7;good film;1\n;;\n8;bad, sad;2\n"),
        ("a.tsv", "text\tlabel\ngood film\t1\nbad, sad\t2\n"),
    ],
)
def test_labeled_file_formats(tmp_path, name, content):
    (tmp_path / name).write_bytes(content.encode())
    assert ge.read_labelled(tmp_path / name) == (["good film", "bad, sad"], ["1", "2"])


def test_one_directory_per_class(tmp_path):
    for label, text in ("pos", "good"), ("neg", "bad"):
        (tmp_path / label).mkdir()
        (tmp_path / label / "1.txt").write_text(text)
    assert ge.read_labelled(tmp_path) == (["bad", "good"], ["neg", "pos"])


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.txt", "__label__neg bad\ngood film__label__pos\n", "line 2"),
        ("a.txt", "__label__neg bad\ngood film\n", "line 2"),
        ("a.txt", "__label__a __label__b both\n", "line 1.*one label"),
        ("a.txt", "__label__neg bad\n__label__neg sad\n", "line 2.*two classes"),
        ("a.csv", "label,text\npos,good\n,bad\n", "line 3.*missing"),
        ("a.csv", "label,text\npos,good\nPos,fine\n", "line 3.*one way"),
        ("a.csv", "class,review\npos,good\n", "header.*class,review"),
        ("a.csv", "1,good\nbad,2\n", "line 2.*class number"),
    ],
)
def test_invalid_labeled_file_is_rejected(tmp_path, name, content, message):
    (tmp_path / name).write_text(content)
    with pytest.raises(ValueError, match=message):
        ge.read_labelled(tmp_path / name)
