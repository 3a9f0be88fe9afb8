"""A timeout for code in the main thread."""

import signal
from collections.abc import Iterator
from contextlib import contextmanager
from typing import NoReturn

GRACE_PERIOD = 2  # seconds between an interrupt and the termination of the worker


class TimeoutInterrupt(KeyboardInterrupt):
    """Raised in code that has exceeded its timeout."""


def _raise_timeout(*_: object) -> NoReturn:
    """Raise `TimeoutInterrupt`. This is a signal handler."""
    raise TimeoutInterrupt


@contextmanager
def interrupt_after(timeout: float) -> Iterator[None]:
    """Raise `TimeoutInterrupt` in the block after ``timeout`` seconds, except on Windows."""
    if not hasattr(signal, "setitimer"):
        yield
        return
    signal.signal(signal.SIGALRM, _raise_timeout)
    signal.setitimer(signal.ITIMER_REAL, timeout)
    try:
        yield
    finally:
        signal.setitimer(signal.ITIMER_REAL, 0)


def describe_timeout(timeout: float) -> str:
    """Return the verb phrase that notes and feedback use for a timeout."""
    return f"did not finish in {timeout:g} seconds"
