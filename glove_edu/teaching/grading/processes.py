"""A worker's process tree: starting it, enforcing its limits, and terminating it."""

import math
import subprocess
import threading
import time
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

import psutil

from glove_edu.teaching.grading.sandbox import MAX_PROCESS_COUNT, Launch

_POLL_INTERVAL = 0.1  # seconds
_TERMINATION_TIMEOUT = 10  # seconds


def terminate_processes(processes: Iterable[psutil.Process], scratch_directory: Path) -> None:
    """Kill ``processes``, and every process whose HOME is in ``scratch_directory``.

    HOME identifies a daemon that has left the process tree, which is possible without a sandbox.
    """
    deadline = time.monotonic() + _TERMINATION_TIMEOUT
    remaining = set(processes)
    while time.monotonic() < deadline:
        for process in psutil.process_iter():
            with suppress(psutil.Error, OSError):
                if Path(process.environ().get("HOME", "")).is_relative_to(scratch_directory):
                    remaining.add(process)
        remaining = set(filter(_kill_process, remaining))
        if not remaining:
            return
        time.sleep(0.005)


def _kill_process(process: psutil.Process) -> bool:
    """Send SIGKILL. Return whether the process was still running."""
    try:
        process.kill()
        return process.status() != psutil.STATUS_ZOMBIE
    except psutil.Error:
        return False


def list_descendants(root: psutil.Process) -> list[psutil.Process]:
    """Return the processes below ``root``, or none if it has exited."""
    try:
        return root.children(recursive=True)
    except psutil.Error:
        return []


class WorkerProcess:
    """A running worker, with a watchdog thread that kills it when it exceeds a limit.

    Attributes
    ----------
    failure : str
        A verb phrase that says why the worker was killed, or an empty string.
    """

    def __init__(
        self, launch: Launch, scratch_directory: Path, memory_bytes: int, error_log: Path
    ) -> None:
        self.failure = ""
        self._scratch_directory = scratch_directory
        self._memory_bytes = memory_bytes
        self._deadline = (math.inf, "")
        with error_log.open("wb") as stderr:
            self._process = psutil.Popen(
                launch.command,
                env=launch.environment,
                cwd=scratch_directory,
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=stderr,
                start_new_session=True,  # Ctrl-C in the terminal must not fail an answer
            )
        self.requests = self._process.stdin
        self.replies = self._process.stdout
        self._closed = threading.Event()
        self._watchdog = threading.Thread(target=self._enforce_limits, daemon=True)
        self._watchdog.start()

    def set_timeout(self, timeout: float, failure: str) -> None:
        """Kill the worker after ``timeout`` seconds, unless this is called again before."""
        self._deadline = (time.monotonic() + timeout, failure)

    def _enforce_limits(self) -> None:
        """Poll the worker until it is closed or exceeds a limit, then kill it and its children."""
        while not self._closed.wait(_POLL_INTERVAL):
            if violation := self._find_violation():
                self.failure = self.failure or violation
                break
        terminate_processes(
            [self._process, *list_descendants(self._process)], self._scratch_directory
        )

    def _find_violation(self) -> str:
        """Return a verb phrase for the worker's crash or exceeded limit, or an empty string."""
        deadline, failure = self._deadline
        if time.monotonic() > deadline:
            return failure
        if self._process.poll() is not None:  # a forked child may still hold the pipes open
            return "crashed the Python process"
        descendants = list_descendants(self._process)
        if len(descendants) > MAX_PROCESS_COUNT:  # the kernel enforces it only in a sandbox
            return f"started more than {MAX_PROCESS_COUNT} processes"
        resident_bytes = 0
        for process in self._process, *descendants:
            with suppress(psutil.Error):
                resident_bytes += process.memory_info().rss
        if resident_bytes > self._memory_bytes:
            return f"used more than {self._memory_bytes / 1e9:g} GB of memory"
        return ""

    def close(self) -> None:
        """Kill the worker and all that it started, and wait until they have exited."""
        self._closed.set()
        self._watchdog.join()
        self._process.wait()
        for stream in self.requests, self.replies:
            with suppress(OSError):
                stream.close()
