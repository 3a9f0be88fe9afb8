"""Drive JupyterLab in Chromium. To run a notebook and take screenshots of it:

python -m tests.browser.lab notebooks/02_ice_and_steam.ipynb OUTPUT_DIRECTORY
"""

import json
import os
import secrets
import shutil
import subprocess
import sys
import tempfile
import time
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

import nbformat
from playwright.sync_api import expect, sync_playwright

from glove_edu.teaching.kernels import UNATTENDED_ENVIRONMENT
from tests.environment import REPOSITORY_ROOT

TIMEOUT_MILLISECONDS = 120_000
expect.set_options(timeout=TIMEOUT_MILLISECONDS)

CHROMIUM = (
    os.environ.get("CHROMIUM") or shutil.which("chromium") or shutil.which("chromium-browser")
)
CHROMIUM_ARGUMENTS = [
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-quic",
]
JUPYTERLAB_ARGUMENTS = [
    "--no-browser",
    "--allow-root",
    "--ip=127.0.0.1",
    "--port=0",
    "--LabApp.expose_app_in_browser=True",
    "--LabApp.extension_manager=readonly",
]
JUPYTERLAB_SETTINGS = {
    "notebook-extension/tracker": {"windowingMode": "none"},  # keep every cell in the DOM
    "apputils-extension/notification": {"fetchNews": "false"},
}
SCREENSHOT_STRIDE_PIXELS = 1200

# JavaScript expressions.
NOTEBOOK_PANEL = "window.jupyterapp?.shell.currentWidget"
KERNEL = f"{NOTEBOOK_PANEL}?.sessionContext?.session?.kernel"
ARE_OUTPUTS_RENDERED = """() =>
    [...document.querySelectorAll(".jp-OutputArea-output")]
        .every(output => !output.textContent.startsWith("Loading widget"))
    && [...document.querySelectorAll(".glove-widget")].every(widget => widget.childElementCount)
    && [...document.images].every(image => image.complete)"""

_open_browsers = []


@contextmanager
def open_browser():
    """Yield Chromium. Nested calls share one, because Playwright cannot start twice in a thread."""
    if _open_browsers:
        yield _open_browsers[0]
        return
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=CHROMIUM, args=CHROMIUM_ARGUMENTS)
        _open_browsers.append(browser)
        try:
            yield browser
        finally:
            _open_browsers.clear()
            browser.close()


@contextmanager
def open_browser_page(allowed_prefix, width=1280, height=1400):
    """Yield a page in a new browser context, which loads only URLs with ``allowed_prefix``.

    Other requests are aborted, and their URLs are appended to ``page.blocked_urls``.
    """
    with open_browser() as browser:
        page = browser.new_page(viewport={"width": width, "height": height})
        page.set_default_timeout(TIMEOUT_MILLISECONDS)
        page.blocked_urls = []

        def block_request(route):
            page.blocked_urls.append(route.request.url)
            route.abort()

        allowed_prefixes = (allowed_prefix, "blob:", "data:")
        page.route(lambda url: not url.startswith(allowed_prefixes), block_request)
        try:
            yield page
        finally:
            page.close()


@dataclass
class LabServer:
    """A running JupyterLab server, which serves the files under ``root_directory``."""

    url: str
    token: str
    root_directory: Path

    def create_directory(self):
        """Return a new empty directory under the root, to isolate a notebook and its progress."""
        return Path(tempfile.mkdtemp(prefix="test", dir=self.root_directory))

    def create_notebook(self, *cell_sources):
        """Write a notebook of code cells in a new directory, and return its path."""
        cells = [nbformat.v4.new_code_cell(source) for source in cell_sources]
        notebook = nbformat.v4.new_notebook(cells=cells)
        notebook.metadata.kernelspec = {"name": "python3", "display_name": "Python 3"}
        path = self.create_directory() / "notebook.ipynb"
        nbformat.write(notebook, path)
        return path

    @contextmanager
    def open_notebook(self, path, **viewport):
        """Yield a page that shows the notebook at ``path``, and shut down its kernel afterwards."""
        relative_path = path.relative_to(self.root_directory).as_posix()
        workspace = secrets.token_hex(8)  # a new one, so that no earlier tabs are restored
        with open_browser_page(self.url, **viewport) as page:
            page.goto(
                f"{self.url}lab/workspaces/{workspace}/tree/{relative_path}?token={self.token}"
            )
            try:
                wait_for_idle_kernel(page)
                execute_command(page, "application:toggle-left-area")
                yield page
            finally:
                page.evaluate(f"{NOTEBOOK_PANEL}?.sessionContext?.shutdown()")

    @contextmanager
    def run_notebook(self, path, **viewport):
        """Like `open_notebook`, but run all cells before yielding the page."""
        with self.open_notebook(path, **viewport) as page:
            execute_command(page, "notebook:clear-all-cell-outputs")
            execute_command(page, "notebook:run-all-cells")
            yield page


def write_lab_configuration(directory):
    """Write JupyterLab's settings under ``directory``, and return the variables that use them."""
    for plugin, settings in JUPYTERLAB_SETTINGS.items():
        path = directory / "settings" / "@jupyterlab" / f"{plugin}.jupyterlab-settings"
        path.parent.mkdir(parents=True)
        path.write_text(json.dumps(settings))
    # Installing the package does this too, but this checkout may not be the installed one.
    shutil.copytree(
        REPOSITORY_ROOT / "jupyter-config", directory / "config" / "jupyter_server_config.d"
    )
    return {
        "JUPYTER_CONFIG_DIR": str(directory / "config"),
        "JUPYTER_RUNTIME_DIR": str(directory / "runtime"),
        "JUPYTERLAB_SETTINGS_DIR": str(directory / "settings"),
        "JUPYTERLAB_WORKSPACES_DIR": str(directory / "workspaces"),
    }


@contextmanager
def start_lab_server():
    """Start JupyterLab on a free loopback port, in a temporary directory, and yield a LabServer."""
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as temporary_directory:
        directory = Path(temporary_directory)
        root_directory = directory / "notebooks"
        root_directory.mkdir()
        token = secrets.token_hex()
        environment = {
            name: value for name, value in os.environ.items() if name not in UNATTENDED_ENVIRONMENT
        }
        environment |= write_lab_configuration(directory)
        environment["JUPYTER_TOKEN"] = token
        process = subprocess.Popen(
            [sys.executable, "-m", "jupyterlab", *JUPYTERLAB_ARGUMENTS],
            cwd=root_directory,
            env=environment,
            stderr=subprocess.DEVNULL,
        )
        try:
            url = read_server_address(directory / "runtime", process)
            yield LabServer(url, token, root_directory)
        finally:
            process.terminate()
            process.wait(60)


def read_server_address(runtime_directory, process):
    """Wait until the Jupyter server ``process`` writes its runtime file, and return its URL."""
    deadline = time.monotonic() + TIMEOUT_MILLISECONDS / 1000
    while time.monotonic() < deadline:
        assert process.poll() is None, f"JupyterLab exited with status {process.returncode}"
        for path in runtime_directory.glob("jpserver-*.json"):
            with suppress(ValueError):  # the file may be incomplete
                return json.loads(path.read_text())["url"]
        time.sleep(0.05)
    raise TimeoutError(f"JupyterLab wrote no server file in {runtime_directory}")


def execute_command(page, command_id, **arguments):
    """Execute a JupyterLab command, and wait until it completes."""
    page.evaluate(
        "([id, args]) => jupyterapp.commands.execute(id, args).then(() => null)",
        [command_id, arguments],
    )


def wait_for_idle_kernel(page):
    page.wait_for_function(
        f"{KERNEL}?.connectionStatus == 'connected' && {KERNEL}.status == 'idle'"
    )


def wait_for_repaint(page):
    page.evaluate("new Promise(done => requestAnimationFrame(() => requestAnimationFrame(done)))")


def run_cell(page, source_fragment):
    """Start the code cell that contains ``source_fragment``, and return its locator."""
    cell = page.locator(".jp-CodeCell", has_text=source_fragment)
    cell.locator(".cm-content").click()
    page.keyboard.press("Control+Enter")
    return cell


def assert_no_errors_or_external_requests(page):
    """Assert that no cell shows a traceback or a warning, and that no request was blocked."""
    assert page.locator("[data-mime-type='application/vnd.jupyter.stderr']").all_inner_texts() == []
    assert page.blocked_urls == []


def save_screenshots(notebook_path, output_directory):
    """Run a copy of a notebook, and save screenshots of it from top to bottom."""
    output_directory.mkdir(parents=True, exist_ok=True)
    with start_lab_server() as server:
        path = Path(shutil.copy(notebook_path, server.create_directory()))
        with server.run_notebook(path) as page:
            page.wait_for_function(ARE_OUTPUTS_RENDERED)
            page.evaluate("document.querySelectorAll('details').forEach(d => d.open = true)")
            wait_for_repaint(page)
            scroller = page.locator(".jp-WindowedPanel-outer")
            offsets = range(0, scroller.evaluate("e => e.scrollHeight"), SCREENSHOT_STRIDE_PIXELS)
            for index, offset in enumerate(offsets):
                scroller.evaluate(f"e => e.scrollTop = {offset}")
                wait_for_repaint(page)
                page.screenshot(path=output_directory / f"{index:02}.png")
            print(f"{len(offsets)} screenshots in {output_directory}")
            print(f"Blocked requests: {page.blocked_urls}")


if __name__ == "__main__":
    save_screenshots(Path(sys.argv[1]), Path(sys.argv[2]))
