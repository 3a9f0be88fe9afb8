"""The checks that nbval_plugin.py executes inside a lesson's kernel."""

import socket
import warnings

from glove_edu.course import check
from glove_edu.teaching.site.frames import save_recording
from glove_edu.widgets import Explorer
from tests.lessons.sweep import sweep_controls

__all__ = [
    "assert_no_warnings",
    "assert_passes",
    "save_recording",
    "start_monitoring",
    "sweep_explorers",
]

_explorers = []
_warning_messages = []


def start_monitoring():
    """Disable network connections, and from now on record every Explorer and warning."""
    initialize_explorer = Explorer.__init__

    def record_explorer(explorer, *args, **kwargs):
        initialize_explorer(explorer, *args, **kwargs)
        _explorers.append(explorer)

    def reject_connection(*args):
        raise AssertionError("a lesson used the network")

    Explorer.__init__ = record_explorer
    socket.socket.connect = reject_connection
    warnings.showwarning = lambda message, *_: _warning_messages.append(repr(message))


def sweep_explorers():
    for explorer in list(_explorers):
        sweep_controls(explorer)


def assert_passes(name, answer):
    feedback = check(name, answer)
    assert feedback.status == "passed", feedback


def assert_no_warnings():
    assert not _warning_messages, _warning_messages
