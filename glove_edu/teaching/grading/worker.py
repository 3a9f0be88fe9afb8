"""The process that executes one notebook, and answers the checker's requests.

Once the first cell has run, the submission controls this process. It holds no check and no grade.
"""

import inspect
import io
import json
import operator
import os
import pickle
import shutil
import sys
from collections.abc import Callable, Iterator
from contextlib import redirect_stdout
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
from IPython.core.interactiveshell import InteractiveShell
from traitlets.config import Config

from glove_edu import course
from glove_edu.course import exercises, solutions, starters
from glove_edu.teaching.grading import protocol, slicing
from glove_edu.teaching.grading.errors import MAX_MESSAGE_LENGTH
from glove_edu.teaching.grading.shared_state import SharedState
from glove_edu.teaching.grading.timeouts import TimeoutInterrupt, describe_timeout, interrupt_after


def _list_parameters(function: Callable[..., Any]) -> list[tuple[Any, ...]]:
    """Return the name, the kind and a list of zero or one default for each parameter."""
    parameters = inspect.signature(function).parameters.values()
    return [(p.name, p.kind, [] if p.default is p.empty else [p.default]) for p in parameters]


def _describe_code(function: Callable[..., Any]) -> tuple[Any, ...]:
    """Return the source, global names, local names and argument count of ``function``."""
    code = function.__code__
    return inspect.getsource(function), code.co_names, code.co_varnames, code.co_argcount


_OPERATORS: dict[str, Callable[..., Any]] = {
    "call": operator.call,
    "getattr": getattr,
    "setattr": setattr,
    "getitem": operator.getitem,
    "asarray": np.asarray,
    "code": _describe_code,
    "parameters": _list_parameters,
    **{function.__name__: function for function in (len, iter, next, repr, str, float, bool)},  # type: ignore[attr-defined]
}
_MAX_OUTPUT_LENGTH = 1_000_000  # characters
_MUTABLE_TYPES = (np.ndarray, list, tuple, dict, set)  # a tuple can hold mutable items


class _TruncatedOutput(io.StringIO):
    """Keeps the start of what an answer prints, for a check that captures it."""

    def write(self, text: str) -> int:
        super().write(text[: _MAX_OUTPUT_LENGTH - self.tell()])
        return len(text)


class _HeadlessShell(InteractiveShell):
    """An IPython shell without a frontend."""

    system = InteractiveShell.system_raw

    def enable_gui(self, gui: str | None = None) -> None:
        """Accept ``%matplotlib``, which needs no event loop here."""

    def ask_exit(self) -> None:
        """Ignore ``exit()``, so that later cells still run."""

    def showtraceback(self, *args: Any, **kwargs: Any) -> None:
        """Skip the formatting of tracebacks, since the output is discarded."""


def _get_own_answer(lesson: str, name: str, namespace: dict[str, Any]) -> Any:
    """Replace `get_answer_or_solution`: a submission never receives the course's solutions."""
    return namespace.get(name, lambda *args, **kwargs: ...)


def _disable_course_helpers() -> None:
    """Turn the notebook's own checks into no-ops, so that a looping answer times out only once."""
    for module in course, exercises:
        vars(module)["check"] = lambda name, answer: exercises.Feedback(name, "not attempted", "")
        vars(module)["progress"] = lambda lesson: None
    for module in course, solutions:
        vars(module)["get_answer_or_solution"] = _get_own_answer


class Worker:
    """Serves requests on the standard streams, which it then hides from the notebook."""

    def __init__(self) -> None:
        self.pid = os.getpid()
        self.requests = os.fdopen(os.dup(0), "rb")
        self.replies = os.fdopen(os.dup(1), "wb")
        self.objects: dict[int, Any] = {}  # by id(); the checker holds references to them
        null_descriptor = os.open(os.devnull, os.O_RDWR)
        for descriptor in 0, 1, 2:
            os.dup2(null_descriptor, descriptor)

    def serve_requests(self) -> Any:
        """Handle requests until the checker sends the outcome of a callback, and return that."""
        while True:
            frame = protocol.read_frame(self.requests)
            unpickler = _RequestUnpickler(frame, self)
            try:
                method_name, *arguments = unpickler.load()
            except Exception as error:
                self._send_reply("invalid request", f"{type(error).__name__}: {error}")
                continue
            if method_name == "return":
                return arguments[0]
            if method_name == "raise":
                raise arguments[0]
            try:
                self._send_reply("result", getattr(self, method_name)(*arguments))
            except BaseException as error:
                self._send_reply("error", _describe_exception(error, arguments))

    def _send_reply(self, kind: str, value: Any) -> None:
        """Write ``kind`` and the encoded ``value`` to the checker, as one JSON frame."""
        if os.getpid() != self.pid:  # the notebook has forked
            os._exit(0)
        payload = json.dumps([kind, self._encode_value(value)]).encode()
        if len(payload) > protocol.MAX_REPLY_BYTES:
            raise ValueError(f"the encoded result exceeds {protocol.MAX_REPLY_BYTES // 10**6} MB")
        protocol.write_frame(self.replies, payload)

    def _encode_value(self, value: Any) -> Any:
        """Return ``value`` as JSON-compatible data, with references for non-plain objects."""
        return protocol.encode_value(value, self._create_reference)

    def _create_reference(self, value: Any) -> list[Any]:
        """Keep ``value`` alive, and return the arguments for `proxies.create_proxy`."""
        self.objects[id(value)] = value
        class_names = [[cls.__module__, cls.__name__] for cls in type(value).__mro__]
        return [id(value), callable(value), hasattr(type(value), "__array__"), class_names]

    def call_checker(self, callback_index: int, /, *args: Any, **kwargs: Any) -> Any:
        """Call a function that a check passed as an argument. Its code stays in the checker."""
        self._send_reply("callback", (callback_index, args, kwargs))
        return self.serve_requests()

    def initialize_process(
        self, user_id: int | None, limits: dict[str, int], input_directory: str, subdirectory: str
    ) -> None:
        """Drop privileges, set resource limits, and enter a copy of the submission's files."""
        if user_id is not None:
            os.setgroups([])
            os.setgid(user_id)
            os.setuid(user_id)
        for name, limit in limits.items():
            import resource  # limits is empty on Windows, which lacks this module

            hard_limit = resource.getrlimit(getattr(resource, name))[1]
            if hard_limit == resource.RLIM_INFINITY or limit < hard_limit:
                resource.setrlimit(getattr(resource, name), (limit, limit))
        config = Config()
        config.HistoryManager.enabled = False
        config.InteractiveShell.ast_node_interactivity = "none"
        self.shell = _HeadlessShell.instance(config=config)
        _disable_course_helpers()
        self.shared_state = SharedState(shutil.copytree(input_directory, Path.home() / "work"))
        working_directory = self.shared_state.directory / subdirectory
        os.chdir(working_directory)
        sys.path.append(str(working_directory))  # last, so that it shadows no installed package

    slice_notebook = staticmethod(slicing.slice_notebook)

    def run_cell(self, source: str, timeout: float) -> str:
        """Execute a cell. Return a verb phrase that describes its error, or an empty string."""
        try:
            with interrupt_after(timeout):
                result = self.shell.run_cell(source, silent=True)
            error = result.error_before_exec or result.error_in_exec
        except TimeoutInterrupt as interrupt:
            error = interrupt
        if isinstance(error, TimeoutInterrupt):
            return describe_timeout(timeout)
        return "" if error is None else f"raised {type(error).__name__}: {error}"

    def is_defined(self, name: str) -> bool:
        """Return whether the notebook has defined the global ``name``."""
        return name in self.shell.user_ns

    def get_answer(self, name: str) -> Any:
        """Return the value of the notebook's global ``name``."""
        return self.shell.user_ns[name]

    def collect_changes(self) -> Any:
        """See `SharedState.collect_changes`."""
        return self.shared_state.collect_changes()

    def apply_changes(self, changes: Any) -> None:
        """See `SharedState.apply_changes`."""
        self.shared_state.apply_changes(*changes)

    def apply_operator(
        self, name: str, target: Any, args: tuple[Any, ...], kwargs: dict[str, Any]
    ) -> tuple[Any, dict[int, Any], str]:
        """Return an operator's result, the arguments that it modified by index, and its output."""
        arguments = [*args, *kwargs.values()]
        snapshots = {
            index: json.dumps(self._encode_value(argument))
            for index, argument in enumerate(arguments)
            if isinstance(argument, _MUTABLE_TYPES)
        }
        with redirect_stdout(_TruncatedOutput()) as output:
            result = _OPERATORS[name](target, *args, **kwargs)
        modified = {
            index: arguments[index]
            for index, snapshot in snapshots.items()
            if json.dumps(self._encode_value(arguments[index])) != snapshot
        }
        return result, modified, output.getvalue()


class _RequestUnpickler(pickle.Unpickler):
    """Resolves the persistent IDs that `client.WorkerClient` writes."""

    def __init__(self, frame: bytes, worker: Worker) -> None:
        super().__init__(io.BytesIO(frame))
        self.worker = worker

    def persistent_load(self, persistent_id: tuple[str, int]) -> Any:
        """Return the worker's object, or a stub that calls back into the checker."""
        kind, index = persistent_id
        if kind == "object":
            return self.worker.objects[index]
        callback = partial(self.worker.call_checker, index)
        return _iterate_callback(callback) if kind == "generator" else callback


def _iterate_callback(get_next_item: Callable[[], Any]) -> Iterator[Any]:
    """Yield the results of ``get_next_item`` until it raises StopIteration."""
    while True:
        try:
            yield get_next_item()
        except StopIteration:
            return


def _describe_exception(error: BaseException, arguments: list[Any]) -> tuple[Any, ...]:
    """Return the arguments of `proxies.create_exception` for an error that a request raised."""
    class_names = [cls.__name__ for cls in type(error).__mro__]
    source_line = "".join(exercises.find_error_line(error, argument) for argument in arguments)
    has_placeholder = any(map(starters.has_placeholder, arguments))
    return class_names, str(error)[:MAX_MESSAGE_LENGTH], source_line, has_placeholder


if __name__ == "__main__":
    Worker().serve_requests()
