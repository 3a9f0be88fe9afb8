"""The upload widget in JupyterLab."""

import gzip

import pytest
from playwright.sync_api import expect

from tests.browser.lab import assert_no_errors_or_external_requests, run_cell

pytestmark = pytest.mark.slow

UPLOAD_CELL = "from glove_edu.widgets.upload import Upload\nupload = Upload()\nupload"


@pytest.fixture
def widget(lab_server):
    """The locator of a new upload widget, in a notebook whose second cell prints its results."""
    path = lab_server.create_notebook(UPLOAD_CELL, "print(upload.corpus, upload.vectors)")
    with lab_server.run_notebook(path) as page:
        yield page.locator(".glove-widget")


def select_files(widget, *paths):
    with widget.page.expect_file_chooser() as file_chooser:
        widget.get_by_role("button", name="Choose files").click()
    file_chooser.value.set_files(paths)


def click_train(widget):
    widget.get_by_role("button", name="Train").click()


def test_large_file_trains_oversized_file_is_rejected_and_next_file_trains(widget, tmp_path):
    status_label = widget.get_by_role("status")
    large_path = tmp_path / "large.txt"
    large_path.write_bytes(b"the elephants remember rivers\n" * 400_000)  # over Jupyter's 10 MiB
    select_files(widget, large_path)
    expect(status_label).to_have_text("large.txt")
    click_train(widget)
    expect(widget).to_contain_text("Corpus of 1,600,000 tokens")

    oversized_path = tmp_path / "oversized.txt"
    with oversized_path.open("wb") as file:
        file.truncate(150_000_000)
    select_files(widget, oversized_path)
    expect(status_label).to_contain_text("That is 150.0 MB")
    click_train(widget)
    expect(widget.locator("p", has_text="That is 150.0 MB")).to_be_visible()
    expect(widget.locator(".glove-faded", has_text="large.txt")).to_be_visible()

    small_path = tmp_path / "small.txt"
    for token_count in 4, 6:  # the same file, before and after an edit
        small_path.write_text("red fish " * (token_count // 2))
        select_files(widget, small_path)
        expect(widget).to_contain_text("Press Train when")
        expect(status_label).to_have_text("small.txt")
        click_train(widget)
        expect(widget).to_contain_text(f"small.txt: Corpus of {token_count} tokens")
        expect(widget.locator(".glove-faded")).to_have_count(0)


def test_encoding_error_is_recoverable_and_results_reach_the_next_cell(widget, tmp_path):
    utf8_path = tmp_path / "tigers.txt"
    utf8_path.write_bytes(b"the tiger hunts deer\n")
    cp1252_path = tmp_path / "old cats.txt.gz"
    cp1252_path.write_bytes(gzip.compress("the cat visits the café\n".encode("cp1252")))
    select_files(widget, utf8_path, cp1252_path)
    expect(widget).to_contain_text("tigers.txt, old cats.txt.gz")

    click_train(widget)
    expect(widget).to_contain_text("old cats.txt.gz is not utf-8 text")
    widget.get_by_label("encoding").select_option("cp1252")
    click_train(widget)
    expect(widget).to_contain_text("Corpus of 9 tokens")
    expect(widget).to_contain_text("café")
    expect(widget).not_to_contain_text("is not utf-8")

    cell = run_cell(widget.page, "print(upload.corpus")
    expect(cell.locator(".jp-OutputArea")).to_contain_text("WordVectors: 7 words")
    assert_no_errors_or_external_requests(widget.page)
