"""Removing Project Gutenberg's header and license, and WikiExtractor's markup."""

import html
import re
from collections.abc import Iterable, Iterator
from pathlib import Path

from glove_edu.support.errors import ParameterError
from glove_edu.text.json_lines import starts_with_json_object

_GUTENBERG_MARKER = re.compile(  # a long title wraps onto a second line
    r"^ *\*\*\* ?(START|END) OF TH(?:E|IS) PROJECT GUTENBERG(?:.*\*\*\*|.*\n.*\*\*\*|.*)", re.M
)
_MAX_BOILERPLATE_LENGTH = 50_000  # the license and the next book's header have about 20,000
_WIKIEXTRACTOR_FIELDS = ("id", "url", "title", "text")
_DOC_LINE = re.compile(r"^(?:<doc id=.*|</doc>.*)", re.M)
_INLINE_TAG = re.compile(r'</?[a-z]+(?: +[\w-]+="[^"\n]*")* */?>')


def strip_gutenberg_boilerplate(path: Path, blocks: Iterable[str]) -> Iterator[str]:
    """Yield each of ``blocks`` without the text outside the books' START and END markers.

    Text without markers is unchanged. A header is recognized only in the first block, or after the
    END marker of another book.

    Raises
    ------
    ParameterError
        If more text would be removed than a header and a license contain. ``path`` is used only in
        the message.
    """
    is_boilerplate = False
    boilerplate_length = 0
    for block_index, block in enumerate(blocks):
        markers, segments = _split_at_markers(block)
        if block_index == 0 and markers[:1] == ["START"]:
            is_boilerplate = True
        kept_segments = []
        for marker, segment in zip([None, *markers], segments, strict=True):
            if marker:
                is_boilerplate = marker == "END"
                boilerplate_length = 0
                kept_segments.append("\n")
            if is_boilerplate:
                boilerplate_length += len(segment)
            else:
                kept_segments.append(segment)
            if boilerplate_length > _MAX_BOILERPLATE_LENGTH:
                raise ParameterError(
                    path,
                    f": over {_MAX_BOILERPLATE_LENGTH:,} characters are outside the Project "
                    "Gutenberg START and END markers, which is more than a header and a license. "
                    "Save that text as a separate file.",
                )
        yield "".join(kept_segments)


def _split_at_markers(block: str) -> tuple[list[str], list[str]]:
    """Return the n Gutenberg markers ("START" or "END") and the n + 1 segments around them."""
    if "GUTENBERG" not in block:  # much faster than the regular expression
        return [], [block]
    parts = _GUTENBERG_MARKER.split(block)
    return parts[1::2], parts[::2]


def is_wikiextractor_json(text: str) -> bool:
    """Return whether ``text`` starts with a record of WikiExtractor's JSON Lines output."""
    if not starts_with_json_object(text):
        return False
    first_line = text.partition("\n")[0]
    return all(f'"{field}":' in first_line for field in _WIKIEXTRACTOR_FIELDS)


def is_wikiextractor_xml(text: str) -> bool:
    """Return whether ``text`` starts with one of WikiExtractor's ``<doc>`` blocks."""
    return bool(re.match(r'\s*<doc id="[^"]*" [^\n]*url=', text))


def strip_wikiextractor_markup(text: str) -> str:
    """Remove the ``<doc>`` lines, the HTML escapes, and inline tags such as links.

    >>> strip_wikiextractor_markup('&lt;a href="Ice"&gt;Ice&lt;/a&gt; &amp; steam')
    'Ice & steam'
    """
    text = html.unescape(_DOC_LINE.sub("", text)).replace("<br>", " ")
    return _INLINE_TAG.sub("", text)
