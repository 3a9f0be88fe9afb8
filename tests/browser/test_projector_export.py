"""An exported projector, opened from disk with no kernel and no network."""

import numpy as np
import pytest
from playwright.sync_api import expect

import glove_edu as ge
from glove_edu.widgets.projector import Projector
from tests.browser.lab import open_browser_page

pytestmark = pytest.mark.slow

SPECIAL_WORDS = [
    "</script><img src=x onerror=document.title='run'>",
    "<!--",
    "__proto__",
    "$x^2$",
    "冰",
]


@pytest.fixture
def open_export(tmp_path):
    """A function that saves a projector with the given options, and returns its page."""
    path = tmp_path / "map.html"
    with open_browser_page(tmp_path.as_uri(), 1280, 800) as page:
        errors = []
        page.on("pageerror", lambda error: errors.append(error))

        def save_and_open(projector, **options):
            projector.save(path, **options)
            page.goto(path.as_uri())
            return page

        yield save_and_open
        assert not page.blocked_urls
        assert not errors


def search_word(page, word):
    """Submit ``word`` in the search form, and return the locator of the listed neighbors."""
    page.get_by_label("Find a word").fill(word)
    page.get_by_label("Find a word").press("Enter")
    return page.locator(".gp-lists span")


@pytest.mark.parametrize("method", ["pca", "tsne"])
def test_search_and_click_list_neighbors_from_the_full_vocabulary(open_export, method):
    vectors = ge.datasets.load_vectors()
    projector = Projector(vectors, words=["ice", "snow", "piano", "violin"], method=method)
    page = open_export(projector, searchable=50)
    frequent_word = vectors.words[49]  # searchable, but not plotted
    for query, word in (" Ice", "ice"), (frequent_word, frequent_word):
        expect(search_word(page, query)).to_have_text(list(dict(vectors.most_similar(word))))
    expect(search_word(page, "zzqx")).to_have_count(0)
    expect(page.locator(".gp-message")).to_contain_text("zzqx")

    root = page.locator(".glove-projector")
    label = root.evaluate("({plot}) => (plot.zoomToFit(false), plot.draw(), plot.labels[0])")
    root.locator("canvas").click(position={"x": label["x"] + 4, "y": label["y"] + 7})
    expect(page.locator(".gp-lists h4")).to_have_text(f"Nearest to {label['word']}")
    expect(page.get_by_role("button", name="t-SNE")).to_be_hidden()


def test_default_export_searches_only_plotted_words_and_says_so(open_export):
    words = ["mr_darcy", "cafe\u0301", "tea", "secret"]
    vectors = ge.WordVectors(words, [[1, 0], [1, 1], [0, 1], [1, 0.1]])
    page = open_export(Projector(vectors, words=words[:3]))
    expect(search_word(page, "Mr. Darcy")).to_have_text(words[1:3])
    expect(page.locator(".gp-lists h4")).to_have_text("Nearest to mr_darcy, among the saved words")
    expect(search_word(page, "secret")).to_have_count(0)
    expect(search_word(page, "Caf\u00e9")).to_have_count(2)


def test_words_are_not_parsed_as_markup(open_export):
    vectors = ge.WordVectors(SPECIAL_WORDS, np.eye(5) + np.arange(5))
    groups = {SPECIAL_WORDS[0]: SPECIAL_WORDS[:2]}
    page = open_export(Projector(vectors, groups=groups, select=SPECIAL_WORDS[1]))
    for word in SPECIAL_WORDS:
        expect(search_word(page, word)).to_have_text(list(dict(vectors.most_similar(word))))
    assert page.title() == "A map of words"
    assert page.locator("img").count() == 0
