"""The static site's slide decks and reading pages in Chromium, with external requests blocked."""

import re
import zipfile

import nbformat
import pytest

from glove_edu.course.sources import list_lesson_sources, list_notebook_sources
from tests.browser.lab import open_browser_page

pytestmark = pytest.mark.slow

# Returns the layout errors of the visible slide.
FIND_LAYOUT_ERRORS = """() => {
    const slides = [...document.querySelectorAll("section")].filter(s => s.checkVisibility());
    if (slides.length != 1) return [`${slides.length} slides are visible`];
    const content = slides[0].querySelector(".content");
    const bounds = content.getBoundingClientRect();
    const errors = new Set();
    if (bounds.left < 0 || bounds.right > 1280 || bounds.bottom > 720) errors.add("off screen");
    for (const element of content.querySelectorAll(":not(math *)")) {
        const box = element.getBoundingClientRect();
        const tagName = element.localName;
        if (!box.width) continue;
        if (box.left < bounds.left - 2 || box.right > bounds.right + 2 || box.top < bounds.top - 2
            || box.bottom > bounds.bottom + 2 || element.scrollWidth > element.clientWidth + 2)
            errors.add(`${tagName} overflows`);
        const fontSize = parseFloat(getComputedStyle(element).fontSize);
        const minFontSize = element.closest("pre, table, div.cell-output") ? 22 : 24;
        if (element.matches("p, li, pre, td") && fontSize < minFontSize)
            errors.add(`${tagName} is ${fontSize}px`);
        if (tagName == "img" && !(element.naturalWidth && box.height >= 300))
            errors.add("image is missing or under 300px high");
    }
    return [...errors];
}"""

# Returns the text of each element that scrolls horizontally but has no scroll hint.
FIND_OVERFLOW_WITHOUT_HINT = """() => [...document.querySelectorAll("main *")]
    .filter(element => element.scrollWidth > element.clientWidth + 1)
    .filter(element => getComputedStyle(element).overflowX == "auto")
    .filter(element => !element.previousElementSibling?.innerText?.includes("scroll sideways"))
    .map(element => element.innerText)"""


@pytest.fixture(scope="module")
def site_url(handouts_directory):
    return (handouts_directory / "site").as_uri()


@pytest.fixture(scope="module")
def page(chromium, site_url):
    with open_browser_page(site_url, 1280, 720) as page:
        script_errors = []
        page.on("pageerror", lambda error: script_errors.append(error))
        yield page
        assert not page.blocked_urls
        assert not script_errors


@pytest.mark.parametrize("name", [*(source.stem for source in list_lesson_sources()), "lecture"])
def test_every_slide_fits_and_is_legible(page, site_url, name):
    page.goto(f"{site_url}/{name}.slides.html")
    slide_count = page.locator("section").count()
    errors_by_slide = {}
    for slide_number in range(1, slide_count + 1):
        if errors := page.evaluate(FIND_LAYOUT_ERRORS):
            errors_by_slide[slide_number] = errors
        page.keyboard.press("ArrowRight")
    assert not errors_by_slide
    assert slide_count > 10
    assert page.url.endswith(f"#{slide_count}")


@pytest.mark.parametrize(
    "source", list_lesson_sources(), ids=lambda source: f"lesson{source.name[:2]}"
)
def test_page_loads_its_images_and_fits_the_viewport(page, site_url, source):
    page.goto(f"{site_url}/index.html")
    page.click(f"h2 a[href='{source.stem}.html']")
    page.wait_for_url(f"**/{source.stem}.html")
    assert page.evaluate("[...document.images].every(image => image.naturalWidth && image.alt)")
    try:
        for width in 1280, 390:
            page.set_viewport_size({"width": width, "height": 720})
            page.evaluate("document.querySelectorAll('details').forEach(d => d.open = true)")
            page.wait_for_timeout(100)
            assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")
            assert page.evaluate(FIND_OVERFLOW_WITHOUT_HINT) == []
    finally:
        page.set_viewport_size({"width": 1280, "height": 720})


def test_slider_selects_a_recorded_frame(page, site_url):
    page.goto(f"{site_url}/04_weighted_loss.html")
    player = page.locator(".player", has_text="x_max")
    initial_image = player.locator("img").get_attribute("src")
    initial_shares = re.findall(r"[\d.]+%", player.locator(".player-output").inner_text())
    player.get_by_label("α").press("Home")
    assert player.locator("img").get_attribute("src") != initial_image
    shares = re.findall(r"[\d.]+%", player.locator(".player-output").inner_text())
    assert shares[0] == shares[1] == initial_shares[0]  # alpha=0 gives uniform weights


def test_dropdown_selects_a_recorded_example(page, site_url):
    page.goto(f"{site_url}/02_ice_and_steam.html")
    page.get_by_label("word · against").select_option(index=1)
    assert "P(j | king)" in page.locator(".player .player-output").inner_text()


def test_projector_searches_without_a_kernel(page, site_url):
    page.goto(f"{site_url}/00_start_here.html")
    page.get_by_label("Find a word").fill("violin")
    page.get_by_label("Find a word").press("Enter")
    assert "cello" in page.locator(".gp-lists").inner_text()


def test_slide_settings_select_the_initial_options(page, site_url):
    page.goto(f"{site_url}/05_training.slides.html")
    label = page.locator(".player[data-initial-indices] label", has_text="turn")
    assert label.locator("output").text_content() == "4"


def test_stepper_button_does_not_advance_the_deck(page, site_url):
    page.goto(f"{site_url}/05_training.slides.html#3")
    slide = page.locator("section.current")
    initial_text = slide.locator(".player-output").inner_text()
    slide.get_by_role("button", name="Next").click()
    assert page.url.endswith("#3")
    assert slide.locator(".player-output").inner_text() != initial_text
    assert slide.locator("aside").is_hidden()
    page.keyboard.press("n")
    assert slide.locator("aside").is_visible()


def test_notebooks_download_from_a_file_url(page, site_url, tmp_path):
    page.goto(f"{site_url}/index.html")
    for link_text in "Notebook", "download all these lessons":
        with page.expect_download() as download_event:
            page.get_by_role("link", name=link_text, exact=True).first.click()
        download = download_event.value
        download.save_as(tmp_path / download.suggested_filename)
    assert nbformat.read(tmp_path / "00_start_here.ipynb", 4).cells[0].source.startswith("# 00")
    with zipfile.ZipFile(tmp_path / "lessons.zip") as archive:
        assert len(archive.namelist()) == len(list_notebook_sources())


def test_deck_prints_one_page_per_slide(page, site_url):
    page.goto(f"{site_url}/lecture.slides.html")
    pdf = page.pdf(prefer_css_page_size=True)
    assert len(re.findall(rb"/Type\s*/Page\b", pdf)) == page.locator("section").count()


def test_keys_clicks_and_url_fragment_navigate_a_deck(page, site_url):
    page.goto(f"{site_url}/{list_lesson_sources()[0].stem}.slides.html#5")
    slides = page.locator("section")
    key_presses = [
        ("ArrowLeft", 4),
        ("Space", 5),
        ("End", slides.count()),
        ("Home", 1),
        ("PageUp", 1),
    ]
    for key, expected_number in key_presses:
        page.keyboard.press(key)
        assert slides.nth(expected_number - 1).is_visible()
    page.mouse.click(1000, 300)
    page.reload()
    assert slides.nth(1).is_visible()
