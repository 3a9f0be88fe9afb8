"""`Table` aligns its columns by display width, and escapes its content."""

import pytest

import glove_edu as ge


@pytest.mark.parametrize(
    ("word", "expected_row"),
    [
        ("固体", "固体       35"),
        ("水蒸气", "水蒸气     35"),
        ("ＧＤＰ", "ＧＤＰ     35"),
        ("얼음", "얼음       35"),
        ("cafe\u0301", "cafe\u0301       35"),
    ],
)
def test_cells_are_padded_by_display_width(word, expected_row):
    table = ge.Table(["word", "count"], [("steams", 1200), (word, 35)])
    assert repr(table).split("\n") == ["word    count", "steams  1,200", expected_row]


def test_wide_header_sets_the_column_width():
    assert repr(ge.Table(["词", "出现次数"], [("a", 7)])) == "词  出现次数\na          7"


def test_html_and_control_characters_are_escaped():
    table = ge.Table(["<b>"], [("<img src=x>",), ("$x^$",), ("\x1b[31m",)], "<i>")
    html = table._repr_html_()
    for tag in "<img", "<b>", "<i>":
        assert tag not in html
    assert "&lt;img src=x&gt;" in html
    assert "\x1b" not in repr(table)
