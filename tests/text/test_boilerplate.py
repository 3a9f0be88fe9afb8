"""Removing Project Gutenberg's header and license, and WikiExtractor's markup."""

import bz2
import html
import json
import textwrap

import pytest

import glove_edu as ge
from tests.text.support import read_corpus

PARAGRAPH = (
    "It was cold, and the ice on the river lay thick; nobody came to the mill that day. " * 4
)
BOOK = "\n\n".join([textwrap.fill(PARAGRAPH, 70)] * 5) + "\n"
HEADER = "The Project Gutenberg eBook of Frost\n\nTitle: Frost\n\nLanguage: English\n\n"
START = "*** START OF THE PROJECT GUTENBERG EBOOK FROST ***\n"
END = START.replace("START", "END")
LICENSE = "\nSection 1. Terms of use of Project Gutenberg-tm electronic works.\n" * 280
BOOK_WITH_BOILERPLATE = HEADER + START + BOOK + END + LICENSE


def assert_same_corpus(corpus, expected):
    assert list(corpus.documents()) == list(expected.documents())
    assert corpus.document == expected.document


@pytest.mark.parametrize(
    "content",
    [
        BOOK_WITH_BOILERPLATE,
        "\ufeff" + BOOK_WITH_BOILERPLATE.replace("\n", "\r\n"),
        BOOK_WITH_BOILERPLATE.replace("*** ", "***").replace("OF THE", "OF THIS"),
        BOOK_WITH_BOILERPLATE.replace("FROST ***", "FROST, OR THE\nFROZEN MILL ***"),
        BOOK + END + LICENSE,
        HEADER + START + BOOK,
    ],
    ids=["plain", "windows", "older markers", "wrapped title", "no header", "no license"],
)
def test_gutenberg_book_is_the_text_between_its_markers(tmp_path, content):
    assert_same_corpus(read_corpus(tmp_path, content), read_corpus(tmp_path, BOOK))


def test_every_header_and_license_of_concatenated_books_is_removed(tmp_path):
    assert_same_corpus(
        read_corpus(tmp_path, BOOK_WITH_BOILERPLATE * 40), read_corpus(tmp_path, (BOOK + "\n") * 40)
    )


@pytest.mark.parametrize(
    "content", [BOOK_WITH_BOILERPLATE + BOOK * 50, BOOK * 50 + BOOK_WITH_BOILERPLATE], ids=range(2)
)
def test_long_text_outside_the_markers_is_rejected(tmp_path, content):
    with pytest.raises(ValueError, match="text.txt.*outside the Project Gutenberg"):
        read_corpus(tmp_path, content)


def test_mention_of_gutenberg_is_ordinary_text(tmp_path):
    lines = ["See the START OF THE PROJECT GUTENBERG story.", "*** THE END ***"]
    assert list(read_corpus(tmp_path, "\n".join(lines)).documents()) == list(
        map(ge.tokenize, lines)
    )


def test_license_is_removed_in_class_directories(tmp_path):
    for author in "austen", "dickens":
        (tmp_path / author).mkdir()
        (tmp_path / author / "book.txt").write_text(BOOK_WITH_BOILERPLATE)
    assert ge.read_labelled(tmp_path)[0] == [BOOK.strip()] * 2


ARTICLES = ["Ice\n\nIce is frozen water.\nIt floats & melts at < 1 degree.", "Steam\n\nA hot gas."]
URL = "https://en.wikipedia.org/wiki?curid=7"


def format_doc(text):
    return f'<doc id="7" url="{URL}" title="The "Ice"">\n{text}\n\n</doc>\n'


def format_json(text):
    return json.dumps({"id": "7", "revid": "9", "url": URL, "title": "Ice", "text": text}) + "\n"


def add_link(text):
    return html.escape(text.replace("water", '<a href="Liquid%20water">water</a>'), quote=False)


@pytest.mark.parametrize("format_article", [format_doc, format_json])
@pytest.mark.parametrize("escape", [str, add_link])
def test_wikiextractor_output_gives_the_article_texts(tmp_path, format_article, escape):
    expected = read_corpus(tmp_path, "\n".join(ARTICLES * 2))
    content = "".join(format_article(escape(article)) for article in ARTICLES).encode()
    directory = tmp_path / "text" / "AA"
    directory.mkdir(parents=True)
    (directory / "wiki_00").write_bytes(content)
    (directory / "wiki_01.bz2").write_bytes(bz2.compress(content))
    assert_same_corpus(ge.Corpus.from_file(tmp_path / "text"), expected)
    assert_same_corpus(read_corpus(tmp_path, content * 2, "wiki_00"), expected)


def test_wikiextractor_json_is_read_past_the_first_block(tmp_path):
    corpus = read_corpus(tmp_path, format_json("Ice is cold.") * 2000, "wiki_00")
    assert list(corpus.documents()) == [["ice", "is", "cold"]] * 2000


def test_column_is_read_from_a_directory_of_files_without_suffixes(tmp_path):
    (tmp_path / "wiki_00").write_text("".join(map(format_json, ARTICLES)))
    corpus = ge.Corpus.from_file(tmp_path, column="text")
    assert list(corpus.documents()) == list(map(ge.tokenize, ARTICLES))


@pytest.mark.parametrize(
    "content",
    [
        '<mediawiki xml:lang="en">\n<page>\n<title>Ice</title>\n',
        '<?xml version="1.0"?>\n<corpus>Ice is cold',
        "<DOC>\n<DOCNO> 7 </DOCNO>\n<TEXT>Ice is cold</TEXT>\n</DOC>\n",
        "<p>Ice is cold</p>",
    ],
)
def test_other_markup_is_rejected(tmp_path, content):
    with pytest.raises(ValueError, match="dump is XML or HTML"):
        read_corpus(tmp_path, content, "dump")


@pytest.mark.parametrize(
    ("name", "content"),
    [("a.txt", "<s> ice is cold </s>"), ("a.txt", "<unk> is cold"), ("a.md", "<b>Ice</b> is cold")],
)
def test_angle_brackets_alone_are_not_markup(tmp_path, name, content):
    assert list(read_corpus(tmp_path, content, name, tokenizer=str.split).documents()) == [
        content.split()
    ]
