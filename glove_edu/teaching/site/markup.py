"""Rendering Markdown, LaTeX, code and cell outputs as HTML that needs no external resources."""

import re
from collections.abc import Mapping
from html import escape
from typing import Any

from bs4 import BeautifulSoup, Tag
from jinja2.utils import htmlsafe_json_dumps
from latex2mathml.converter import convert
from nbconvert.filters import strip_ansi
from nbconvert.filters.markdown_mistune import IPythonRenderer, MarkdownWithMath
from nbformat import NotebookNode
from pygments import highlight
from pygments.formatters import HtmlFormatter
from pygments.lexers import PythonLexer

_DEFAULT_IMAGE_WIDTH = 720  # CSS pixels
_EQUATION_TAG = re.compile(r"\\tag\{(.*?)\}")
_FUNCTION_NAME = "<mi>(?:log|exp|cos|sin)</mi>"
_THIN_SPACE = '<mspace width="0.17em"></mspace>'
_MATHML_SUBSTITUTIONS = (
    # Some fonts do not stretch an underbrace to its full width, so CSS draws it.
    (r"<mo[^>]*>&#x0?23DF;</mo></munder>", '<mspace class="brace"></mspace></munder>'),
    # The prime glyph is already a superscript, and some fonts raise it again in <msup>.
    (r"<msup>(<mi>\w</mi>)<mi>&#x02032;</mi></msup>", r"<mrow>\1<mtext>&#x02032;</mtext></mrow>"),
    # latex2mathml omits TeX's spacing for a unary minus, a slash and a function's argument.
    (r"(&#x000(?:28|2C|3D|5B);</mo>)<mo>(?=&#x02212;)", r'\1<mo form="prefix">'),
    (r"<mo>(?=&#x0002F;)", '<mo lspace="0" rspace="0">'),
    (rf"({_FUNCTION_NAME})(?=<(?:mi|mn|msub|mfrac|mover)\b)", rf"<mrow>\1{_THIN_SPACE}</mrow>"),
)


def render_markdown(text: str) -> list[Tag]:
    """Return the nonempty top-level HTML elements of the Markdown ``text``, with LaTeX as MathML.

    Elements of class "in-notebook" are removed, because their instructions require a kernel.
    """
    renderer = _MathMLRenderer(escape=False, exclude_anchor_links=True)
    document = BeautifulSoup(MarkdownWithMath(renderer).render(text), "html.parser")
    for element in document.select(".in-notebook"):
        element.decompose()
    for table in document.select("table"):
        table.wrap(document.new_tag("div", attrs={"class": "scroll-container"}))
    return [node for node in document.children if isinstance(node, Tag) and node.text.strip()]


def render_code(code: str) -> Tag:
    """Return the Python ``code`` as a syntax-highlighted ``<pre>`` element."""
    highlighted = highlight(code, PythonLexer(), HtmlFormatter(nowrap=True)).rstrip()
    return _parse_element(f'<pre class="highlight">{highlighted}</pre>')


def render_output(output: NotebookNode) -> Tag | None:
    """Render a cell's ``output`` as an image, HTML or plain text, in that order of preference.

    Return None if it has none of these.
    """
    data = output.get("data", {})
    text = escape(strip_ansi(output.get("text") or data.get("text/plain", "")).rstrip())
    if image_html := _format_image(output, text):
        return _parse_element(f"<figure>{image_html}</figure>")
    if "text/html" in data:
        return _parse_element(f'<div class="cell-output">{data["text/html"]}</div>')
    if text:
        return _parse_element(f'<pre class="cell-output">{text}</pre>')
    return None


def render_widget(output: NotebookNode, recording: Mapping[str, Any]) -> Tag:
    """Return an element that is interactive without a kernel.

    Parameters
    ----------
    output : NotebookNode
        The widget's static output, which is displayed until player.js runs.
    recording : mapping
        The result of `frames.record_widget`. A Projector's recording includes its own script.
    """
    if "html" in recording:
        return _parse_element(f'<div class="projector">{recording["html"]}</div>')
    image_html = _format_image(output, escape(output.data["text/plain"]))
    text_html = f'<div class="player-output">{output.data.get("text/html", "")}</div>'
    script_html = f'<script type="application/json">{htmlsafe_json_dumps(recording)}</script>'
    return _parse_element(f'<figure class="player">{image_html}{text_html}{script_html}</figure>')


def _parse_element(html: str) -> Tag:
    """Parse ``html``, which must consist of one top-level element."""
    document = BeautifulSoup(html, "html.parser")
    return next(node for node in document.children if isinstance(node, Tag))


def _format_image(output: NotebookNode, escaped_alt_text: str) -> str:
    """Return an ``<img>`` tag that embeds the PNG of ``output``, or "" if it has none."""
    if "image/png" not in output.get("data", {}):
        return ""
    width = output.metadata.get("image/png", {}).get("width", _DEFAULT_IMAGE_WIDTH)
    url = f"data:image/png;base64,{output.data['image/png']}"
    return f'<img alt="{escaped_alt_text}" width="{width}" src="{url}">'


def _convert_to_mathml(latex: str, display: str) -> str:
    """Convert ``latex`` to a ``<math>`` element whose ``display`` is "inline" or "block"."""
    # latex2mathml supports the align* environment, but not aligned.
    latex = re.sub(r"\\(begin|end)\{aligned\}", r"\\\1{align*}", latex)
    mathml = convert(latex, display=display)
    for pattern, replacement in _MATHML_SUBSTITUTIONS:
        mathml = re.sub(pattern, replacement, mathml)
    return mathml


class _MathMLRenderer(IPythonRenderer):
    """nbconvert's Markdown renderer, emitting MathML instead of LaTeX for MathJax."""

    def inline_math(self, body: str) -> str:
        """Render the LaTeX ``body`` of ``$...$``."""
        return _convert_to_mathml(body, "inline")

    def block_math(self, body: str) -> str:
        """Render the LaTeX ``body`` of ``$$...$$``, followed by its equation number, if any."""
        mathml = _convert_to_mathml(_EQUATION_TAG.sub("", body), "block")
        numbers = "".join(f"<span>({escape(tag)})</span>" for tag in _EQUATION_TAG.findall(body))
        return f'<span class="equation">{mathml}{numbers}</span>'

    def latex_environment(self, name: str, body: str) -> str:
        """Render the LaTeX environment ``name``, with its ``body``, as a block equation."""
        return self.block_math(f"\\begin{{{name}}}{body}\\end{{{name}}}")
