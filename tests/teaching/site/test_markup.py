"""Rendering Markdown and cell outputs as HTML."""

from nbformat import v4

from glove_edu.teaching.site.markup import render_markdown, render_output


def test_equation_keeps_its_rows_and_number():
    latex = r"\begin{aligned} a &= \tilde w \\ b &< 2 \end{aligned} \tag{8}"
    [paragraph] = render_markdown(f"$${latex}$$")
    assert [len(row.select("mtd")) for row in paragraph.select("mtr")] == [2, 2]
    assert paragraph.select_one("math + span").text == "(8)"
    assert paragraph.mover
    assert "<" in paragraph.text
    assert "&" not in paragraph.text
    assert "(1)" not in paragraph.text


def test_stream_output_is_escaped():
    element = render_output(v4.new_output("stream", text="<script>$x$</script>"))
    assert "&lt;script&gt;$x$" in str(element)
