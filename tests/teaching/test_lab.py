"""The command that serves a learner's notebooks."""

import json
import os
import socket
import subprocess
import sys
from urllib.request import ProxyHandler, Request, build_opener

import nbformat
import pytest

from glove_edu.course.sources import list_notebook_sources
from glove_edu.support.outputs import WIDGET_VIEW
from tests.browser.lab import read_server_address
from tests.teaching.support import create_notebook_with_widgets


@pytest.mark.slow
def test_lab_serves_the_lessons_on_the_given_port_and_saves_static_widgets(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as unused_socket:
        port = unused_socket.getsockname()[1]
    env = os.environ | {"JUPYTER_RUNTIME_DIR": str(tmp_path / "run"), "JUPYTER_TOKEN": "secret"}
    command = [sys.executable, "-m", "glove_edu", "lab", "--port", str(port), "--no-browser"]
    client = build_opener(ProxyHandler({}))
    model = json.dumps({"type": "notebook", "content": create_notebook_with_widgets()}).encode()
    with subprocess.Popen([*command, "--ip", "127.0.0.1"], cwd=tmp_path, env=env) as server:
        try:
            url = read_server_address(tmp_path / "run", server)
            with client.open(f"{url}api/contents?token=secret") as response:
                served_names = {item["name"] for item in json.load(response)["content"]}
            request = Request(f"{url}api/contents/a.ipynb?token=secret", model, method="PUT")
            client.open(request).close()
        finally:
            server.terminate()
    assert f":{port}/" in url
    assert served_names == {f"{source.stem}.ipynb" for source in list_notebook_sources()}
    saved = nbformat.read(tmp_path / "lessons" / "a.ipynb", 4)
    assert WIDGET_VIEW not in saved.cells[1].outputs[0].data
