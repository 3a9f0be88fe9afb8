"""Kernel shutdown after a signal or a failing cell."""

import os
import signal
import subprocess
import sys
import time
from contextlib import suppress
from functools import partial

import psutil
import pytest
from nbclient.exceptions import CellExecutionError, DeadKernelError
from nbformat import v4

from glove_edu.teaching.kernels import execute_notebook

pytestmark = pytest.mark.slow
linux_only = pytest.mark.skipif(sys.platform != "linux", reason="reads memory maps in /proc")


def wait_until(condition):
    deadline = time.monotonic() + 120
    while not (result := condition()):
        assert time.monotonic() < deadline, "timed out"
        time.sleep(0.02)
    return result


def find_kernel(parent, loaded_library):
    """Return the kernel process under ``parent`` that has mapped ``loaded_library``, or None."""
    for child in psutil.Process(parent.pid).children():
        with suppress(psutil.NoSuchProcess):  # imports start short-lived processes
            is_kernel = "ipykernel_launcher" in child.cmdline()
            if is_kernel and any(loaded_library in region.path for region in child.memory_maps()):
                return child
    return None


def has_exited(process):
    try:
        return process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


@pytest.fixture
def handouts_process(tmp_path):
    """The handouts command in a process group of its own, as a shell starts it."""
    with subprocess.Popen(
        [sys.executable, "-m", "glove_edu", "handouts", tmp_path, "--lesson", "05"],
        stderr=subprocess.PIPE,
        text=True,
        process_group=0,
        preexec_fn=partial(signal.signal, signal.SIGINT, signal.SIG_DFL),
    ) as process:
        yield process
        process.kill()


@linux_only
@pytest.mark.parametrize("library", ["zmq", "numpy"], ids=["kernel starting", "cell running"])
def test_sigint_terminates_handouts_with_status_130(handouts_process, library, tmp_path):
    kernel = wait_until(lambda: find_kernel(handouts_process, library))
    os.killpg(handouts_process.pid, signal.SIGINT)
    _, stderr = handouts_process.communicate(timeout=120)
    assert (handouts_process.returncode, stderr) == (130, "")
    assert has_exited(kernel)
    assert not list(tmp_path.iterdir())


@linux_only
def test_sigterm_terminates_handouts_and_its_kernel(handouts_process):
    kernel = wait_until(lambda: find_kernel(handouts_process, "numpy"))
    handouts_process.terminate()
    _, stderr = handouts_process.communicate(timeout=120)
    assert handouts_process.returncode == -signal.SIGTERM
    assert "Traceback" not in stderr
    wait_until(lambda: has_exited(kernel))


@pytest.mark.parametrize(
    ("source", "error_type"),
    [("1 / 0", CellExecutionError), ("import os; os._exit(1)", DeadKernelError)],
)
def test_failing_cell_raises_and_leaves_no_kernel(source, error_type):
    children_before = set(psutil.Process().children())
    with pytest.raises(error_type):
        execute_notebook(v4.new_notebook(cells=[v4.new_code_cell(source)]))
    assert set(psutil.Process().children()) <= children_before
