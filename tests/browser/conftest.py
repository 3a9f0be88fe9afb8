"""One JupyterLab server and one Chromium process for all browser tests."""

import pytest

from tests.browser.lab import open_browser, start_lab_server


@pytest.fixture(scope="package", autouse=True)
def browser(chromium):
    """The browser that every `open_browser_page` in this package uses.

    Its scope is not the session, because Playwright's event loop counts as running in the main
    thread until it stops, which would make ``asyncio.run`` fail in the tests of other packages.
    """
    with open_browser() as browser:
        yield browser


@pytest.fixture(scope="session")
def lab_server(chromium):
    with start_lab_server() as server:
        yield server
