"""Tabular results, rendered as HTML in a notebook and as aligned text in a terminal."""

import math
from collections.abc import Iterable, Sequence
from html import escape
from numbers import Integral, Real
from typing import Any


def format_cell(value: Any) -> str:
    """Format ``value`` for display.

    Integers and large numbers get thousands separators. Other numbers get three significant
    digits, or two below 0.01.

    >>> [format_cell(x) for x in (12345, 0.08512, 1.9e-4, 1234.5678, math.inf, math.nan)]
    ['12,345', '0.0851', '0.00019', '1,235', 'infinite', 'undefined']
    """
    if value is None:
        return "-"
    if isinstance(value, bool) or not isinstance(value, Real):
        return str(value)
    number = float(value)
    if math.isnan(number):
        return "undefined"
    if math.isinf(number):
        return "infinite" if number > 0 else "-infinite"
    if isinstance(value, Integral) or abs(number) >= 999.5:
        return f"{number:,.0f}"
    return f"{number:.2g}" if abs(number) < 0.01 else f"{number:.3g}"


def _escape_control_characters(text: str) -> str:
    """Return ``text`` with backslash escapes, so that a terminal does not interpret it."""
    return text if text.isprintable() else repr(text)[1:-1]


def _measure_width(text: str) -> int:
    """Return the terminal columns that printable text occupies: two for a Chinese character."""
    if text.isascii():
        return len(text)
    from wcwidth import wcswidth  # imported lazily, since its tables are slow to load

    return wcswidth(text)


def _pad_cell(cell: str, width: int, alignment: str) -> str:
    """Pad ``cell`` with spaces to ``width`` terminal columns, aligned "left" or "right"."""
    padding = " " * (width - _measure_width(cell))
    return cell + padding if alignment == "left" else padding + cell


def _render_html_row(cells: list[str], alignments: list[str], tag: str) -> str:
    """Return a ``<tr>`` element with each cell escaped inside ``tag``, which is "th" or "td"."""
    elements = (
        f'<{tag} style="text-align:{alignment};padding:.3em .7em">{escape(cell)}</{tag}>'
        for cell, alignment in zip(cells, alignments, strict=True)
    )
    return f"<tr>{''.join(elements)}</tr>"


class Table(list):
    """A list of rows with column names.

    Parameters
    ----------
    columns : sequence of str
        The column names.
    rows : iterable of sequences
        Each has one value per column, which is displayed with `format_cell`.
    caption : str
        Displayed above the table.

    Examples
    --------
    >>> Table(["word", "count"], [("ice", 1200), ("steam", 35)])
    word   count
    ice    1,200
    steam     35
    """

    def __init__(self, columns: Sequence[str], rows: Iterable[Any], caption: str = "") -> None:
        super().__init__(rows)
        self.columns = list(columns)
        self.caption = caption

    def _format_rows(self) -> list[list[str]]:
        """Return the header and then every row, with each value as text."""
        return [self.columns] + [list(map(format_cell, row)) for row in self]

    def _choose_alignments(self) -> list[str]:
        """Return "left" for each column that holds only strings, and "right" for the others."""
        return [
            "left" if all(isinstance(row[index], str) for row in self) else "right"
            for index in range(len(self.columns))
        ]

    def __repr__(self) -> str:
        rows = [list(map(_escape_control_characters, row)) for row in self._format_rows()]
        alignments = self._choose_alignments()
        widths = [max(map(_measure_width, column)) for column in zip(*rows, strict=True)]
        lines = ["  ".join(map(_pad_cell, row, widths, alignments)).rstrip() for row in rows]
        return "\n".join([self.caption, *lines] if self.caption else lines)

    def _repr_html_(self) -> str:
        header, *rows = self._format_rows()
        alignments = self._choose_alignments()
        caption = f"<p>{escape(self.caption)}</p>" if self.caption else ""
        head = _render_html_row(header, alignments, "th")
        body = "".join(_render_html_row(row, alignments, "td") for row in rows)
        # The classes stop MathJax from typesetting a word such as $x$.
        return (
            f'<div class="tex2jax_ignore mathjax_ignore" style="line-height:1.4">{caption}'
            '<table style="margin-left:0">'
            f"<thead>{head}</thead><tbody>{body}</tbody></table></div>"
        )
