"""Converting a notebook to a reading page."""

import pytest

from glove_edu.teaching.editions import create_edition
from glove_edu.teaching.site.pages import Page, is_feedback_code


@pytest.mark.parametrize(
    ("code", "expected"),
    [
        ('check("row_totals", row_totals)', True),
        ('# A comment.\ncheck(\n    "row_totals", row_totals\n)\nprogress("02")', True),
        ('totals = X.sum(axis=1)\ncheck("totals", totals)', False),
        ('text = """\ncheck("row_totals")\n"""', False),
        ('model.check("row_totals")', False),
        ("%time model.fit(corpus)", False),
        ("# Only a comment.", False),
    ],
)
def test_feedback_code_has_only_check_and_progress_calls(code, expected):
    assert is_feedback_code(code) == expected


def test_duplicate_cell_name_is_rejected(lesson_source):
    edited_text = lesson_source.read_text("utf-8").replace('name="imports"', 'name="greeting"')
    lesson_source.write_text(edited_text, "utf-8")
    with pytest.raises(ValueError, match="unique in 00_sample.py; got name='greeting'"):
        Page(lesson_source, create_edition(lesson_source), [], {})
