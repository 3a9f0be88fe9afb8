"""The checker's connection to a worker."""

import io
import json
import os
import tempfile
from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path
from types import FunctionType, GeneratorType
from typing import Any, NoReturn

import cloudpickle

from glove_edu.teaching.grading import protocol
from glove_edu.teaching.grading.errors import GraderError, WorkerError
from glove_edu.teaching.grading.processes import WorkerProcess
from glove_edu.teaching.grading.proxies import RemoteObject, create_exception, create_proxy
from glove_edu.teaching.grading.rubric import is_check_module
from glove_edu.teaching.grading.sandbox import Sandbox
from glove_edu.teaching.grading.shared_state import SharedState
from glove_edu.teaching.grading.timeouts import describe_timeout

_STARTUP_TIMEOUT = 120  # seconds


class WorkerClient:
    """Calls the methods of a `worker.Worker` in another process."""

    def __init__(self, process: WorkerProcess) -> None:
        self.process = process
        self._shared_state: SharedState | None = None
        self._callbacks: list[Callable[..., Any]] = []

    def send_request(self, method_name: str, *arguments: Any) -> Any:
        """Call a method of the worker, and return its result as plain data or proxies.

        Raises
        ------
        Exception
            A copy of any exception that the method raised.
        WorkerError
            If the worker crashed, exceeded a limit or sent an invalid reply.
        GraderError
            If an argument cannot be transferred.
        """
        message = (method_name, *arguments)
        while True:
            match self._exchange_messages(message):
                case "result", result:
                    return result
                case "error", (list(class_names), str(text), str(source_line), bool(is_blank)):
                    raise create_exception(class_names, text, source_line, is_blank)
                case "callback", (int(index), tuple(args), dict(kwargs)):
                    try:
                        message = ("return", self._callbacks[index](*args, **kwargs))
                    except Exception as error:
                        message = ("raise", error)
                case "invalid request", str(text):
                    raise GraderError(f"Cannot load a check's argument in the sandbox: {text}")
                case _:
                    self.abort_worker("sent an invalid reply to the grader")

    @contextmanager
    def share_state(self, directory: Path) -> Iterator[None]:
        """Keep ``directory``, the checker's copy of the input files, equal to the worker's.

        Temporary files are created inside it, so that a check can pass one to an answer.
        """
        self._shared_state = SharedState(directory)
        self._shared_state.apply_files(self.send_request("collect_changes")[0])  # from the cells
        temporary_directory = directory / ".tmp"
        temporary_directory.mkdir(exist_ok=True)
        previous, tempfile.tempdir = tempfile.tempdir, str(temporary_directory)
        try:
            yield
        finally:
            self._shared_state = None
            tempfile.tempdir = previous

    def apply_operator(
        self, name: str, target: Any, args: tuple[Any, ...], kwargs: dict[str, Any]
    ) -> Any:
        """Call `worker.Worker.apply_operator`, and synchronize any shared state around it."""
        state = self._shared_state
        if state is None or name != "call":
            return self.send_request("apply_operator", name, target, args, kwargs)
        args = tuple(_convert_path(value, state.directory) for value in args)
        kwargs = {key: _convert_path(value, state.directory) for key, value in kwargs.items()}
        self.send_request("apply_changes", state.collect_changes())
        reply = self.send_request("apply_operator", name, target, args, kwargs)
        state.apply_changes(*self.send_request("collect_changes"))
        return reply

    def abort_worker(self, failure: str) -> NoReturn:
        """Mark the worker as unusable, and raise `WorkerError` with the first recorded failure."""
        self.process.failure = self.process.failure or failure
        raise WorkerError(self.process.failure)

    def _exchange_messages(self, message: tuple[Any, ...]) -> tuple[Any, Any]:
        """Send ``message`` to the worker, and return its reply's kind and decoded value."""
        if self.process.failure:
            raise WorkerError(self.process.failure)
        buffer = io.BytesIO()
        try:
            _RequestPickler(buffer, self._callbacks).dump(message)
        except Exception as error:
            raise GraderError(f"Cannot send a check's argument to the sandbox: {error}") from None
        try:
            protocol.write_frame(self.process.requests, buffer.getvalue())
            frame = protocol.read_frame(self.process.replies, protocol.MAX_REPLY_BYTES)
            kind, tree = json.loads(frame)
            return kind, protocol.decode_value(tree, lambda item: create_proxy(self, *item))
        except (EOFError, OSError):
            self.abort_worker("crashed the Python process")
        except Exception:
            self.abort_worker("sent an invalid reply to the grader")


def _convert_path(value: Any, directory: Path) -> Any:
    """Make an absolute path inside ``directory`` relative, since the worker's copy is elsewhere."""
    if isinstance(value, str | Path) and str(value).startswith(f"{directory}{os.sep}"):
        relative_path = os.path.relpath(value)
        return relative_path if isinstance(value, str) else Path(relative_path)
    return value


class _RequestPickler(cloudpickle.Pickler):
    """Sends proxies, and the functions and generators that a check defines, by reference."""

    def __init__(self, file: io.BytesIO, callbacks: list[Callable[..., Any]]) -> None:
        super().__init__(file)
        self.callbacks = callbacks

    def persistent_id(self, value: Any) -> tuple[str, int] | None:
        """Return a reference for a proxy or a check's callback, or None to pickle ``value``."""
        if issubclass(type(value), RemoteObject):
            return "object", value._handle
        if isinstance(value, GeneratorType):
            self.callbacks.append(value.__next__)
            return "generator", len(self.callbacks) - 1
        if isinstance(value, FunctionType) and is_check_module(value.__module__):
            scope = value.__qualname__.rpartition(".")[0]
            if not scope or scope.endswith("<locals>"):  # a method is pickled with its class
                self.callbacks.append(value)
                return "function", len(self.callbacks) - 1
        return None


@contextmanager
def start_worker(
    sandbox: Sandbox, input_directory: Path, subdirectory: Path
) -> Iterator[WorkerClient]:
    """Yield the client of a new worker, and afterwards kill all of its processes.

    Parameters
    ----------
    sandbox : Sandbox
    input_directory : Path
        The files of which the worker gets a private copy.
    subdirectory : Path
        The working directory, relative to that copy.

    Raises
    ------
    GraderError
        If the worker does not start. No code of the submission has run by then.
    """
    with ExitStack() as stack:
        temporary = tempfile.TemporaryDirectory(ignore_cleanup_errors=True)
        scratch_directory = Path(stack.enter_context(temporary))
        error_log = scratch_directory / "stderr"
        error_log.touch()
        try:
            launch = sandbox.prepare_launch(input_directory, scratch_directory)
            process = WorkerProcess(launch, scratch_directory, sandbox.memory_bytes, error_log)
            client = WorkerClient(stack.enter_context(closing(process)))
            process.set_timeout(_STARTUP_TIMEOUT, describe_timeout(_STARTUP_TIMEOUT))
            paths = str(launch.input_directory), str(subdirectory)
            client.send_request("initialize_process", launch.user_id, launch.limits, *paths)
        except (Exception, WorkerError) as error:
            output = error_log.read_text("utf-8", "replace").strip().rpartition("\n")[2]
            raise GraderError(f"Cannot start a process for grading: {output or error}.") from None
        yield client
