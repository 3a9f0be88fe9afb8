"""Proxies for a submission's functions and objects, and local copies of its exceptions.

A proxy forwards calls, attribute access, indexing and iteration. It never forwards comparison or
arithmetic, so an object that claims to equal everything equals nothing.
"""

import builtins
import inspect
import linecache
import sys
from types import CodeType, FunctionType
from typing import TYPE_CHECKING, Any

import numpy as np

from glove_edu.course.exercises import Mistake, NotAttempted

if TYPE_CHECKING:
    from glove_edu.teaching.grading.client import WorkerClient

_EXCEPTION_TYPES: dict[str, type[Exception]] = {
    cls.__name__: cls
    for cls in (*vars(builtins).values(), Mistake, NotAttempted, np.linalg.LinAlgError)
    if isinstance(cls, type) and issubclass(cls, Exception) and not issubclass(cls, ExceptionGroup)
}
_FORWARDED_SPECIAL_ATTRIBUTES = ("__name__", "__qualname__", "__defaults__", "__dict__")


class RemoteObject:
    """An object in the worker."""

    __slots__ = ("_client", "_handle", "_installed_class")
    _client: "WorkerClient"
    _handle: int
    _installed_class: type

    def __init__(self, client: "WorkerClient", handle: int, installed_class: type) -> None:
        for name, value in zip(
            RemoteObject.__slots__, (client, handle, installed_class), strict=True
        ):
            object.__setattr__(self, name, value)

    def _apply_operator(self, name: str, /, *args: Any, **kwargs: Any) -> Any:
        """Apply the operator ``name`` in the worker, and replay its output and in-place updates."""
        try:
            reply = self._client.apply_operator(name, self, args, kwargs)
        except StopIteration as error:
            if name == "next":
                raise
            raise RuntimeError("StopIteration") from error  # it would end a check's map() early
        result, modified, output = reply
        print(output, end="")  # the runner discards it, unless the check captures it
        arguments = [*args, *kwargs.values()]
        for index, value in modified.items():
            _update_in_place(arguments[index], value)
        return result

    @property  # type: ignore[misc]
    def __class__(self) -> type:
        """The nearest base class that the checker has too, so that ``isinstance`` works."""
        return self._installed_class

    @property
    def __doc__(self) -> Any:  # type: ignore[override]
        return self._apply_operator("getattr", "__doc__")

    def __getattr__(self, name: str) -> Any:
        # numpy would dereference the address in a forwarded __array_interface__.
        if name.startswith("__") and name not in _FORWARDED_SPECIAL_ATTRIBUTES:
            raise AttributeError(f"{name} of an answer is not available to a check")
        return self._apply_operator("getattr", name)

    def __setattr__(self, name: str, value: Any) -> None:
        self._apply_operator("setattr", name, value)

    def __getitem__(self, key: Any) -> Any:
        return self._apply_operator("getitem", key)

    def __len__(self) -> int:
        return self._apply_operator("len")

    def __iter__(self) -> Any:
        return self._apply_operator("iter")

    def __next__(self) -> Any:
        return self._apply_operator("next")

    def __bool__(self) -> bool:
        return self._apply_operator("bool")

    def __float__(self) -> float:
        return self._apply_operator("float")

    def __str__(self) -> str:
        return self._apply_operator("str")

    def __repr__(self) -> str:
        return self._apply_operator("repr")


class RemoteCallable(RemoteObject):
    __slots__ = ()
    __doc__ = RemoteObject.__dict__["__doc__"]

    def __call__(self, /, *args: Any, **kwargs: Any) -> Any:
        return self._apply_operator("call", *args, **kwargs)

    @property
    def __signature__(self) -> inspect.Signature:
        """Support `inspect.signature`."""
        parameters = [
            inspect.Parameter(
                name, kind, default=default[0] if default else inspect.Parameter.empty
            )
            for name, kind, default in self._apply_operator("parameters")
        ]
        return inspect.Signature(parameters)

    @property
    def __code__(self) -> CodeType:
        """Support `inspect.getsource`, with the function's names but none of its bytecode."""
        source, names, local_names, argument_count = self._apply_operator("code")
        filename = f"<answer {id(self)}>"
        linecache.cache[filename] = (0, None, str(source).splitlines(keepends=True), filename)
        return (lambda: None).__code__.replace(
            co_filename=filename,
            co_firstlineno=1,
            co_names=names,
            co_varnames=local_names,
            co_nlocals=len(local_names),
            co_argcount=argument_count,
        )


class RemoteArray(RemoteObject):
    """An object that converts to an array, such as a data frame or a tensor."""

    __slots__ = ()

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> np.ndarray:
        return np.asarray(self._apply_operator("asarray"), dtype)


def create_proxy(
    client: "WorkerClient",
    handle: int,
    is_callable: bool,
    is_array: bool,
    class_names: list[list[str]],
) -> RemoteObject:
    """Return the proxy for a reference that `worker.Worker` created."""
    proxy_type = RemoteCallable if is_callable else RemoteArray if is_array else RemoteObject
    for module_name, class_name in class_names:  # nothing is imported on a worker's behalf
        cls = getattr(sys.modules.get(module_name), "__dict__", {}).get(class_name)
        if (module_name, class_name) == ("builtins", "function"):
            cls = FunctionType
        if isinstance(cls, type):
            return proxy_type(client, handle, cls)
    return proxy_type(client, handle, object)


def create_exception(
    class_names: list[Any], message: str, source_line: str, has_placeholder: bool
) -> Exception:
    """Return an exception with the remote one's name, message and nearest built-in base class."""
    names = [str(name) for name in class_names] or ["Exception"]
    base = next((_EXCEPTION_TYPES[name] for name in names if name in _EXCEPTION_TYPES), Exception)
    attributes = {
        "__str__": lambda self: message,
        "source_line": source_line,
        "has_placeholder": has_placeholder,
        "is_remote": True,
    }
    exception_type: Any = type(names[0], (base,), attributes)
    return exception_type.__new__(exception_type, message)  # constructors' signatures differ


def _update_in_place(target: Any, source: Any) -> Any:
    """Copy the worker's mutated ``source`` into the check's argument ``target``, and return that.

    If ``target`` cannot be updated in place, return ``source``.
    """
    if isinstance(target, np.ndarray) and type(source) is np.ndarray:
        if target.shape != source.shape or not target.flags.writeable:
            return source
        target[...] = source
    elif isinstance(target, list) and type(source) is list:
        target[:] = [*map(_update_in_place, target, source), *source[len(target) :]]
    elif isinstance(target, tuple) and isinstance(source, tuple):
        return (*map(_update_in_place, target, source), *source[len(target) :])
    elif isinstance(target, dict) and isinstance(source, dict):
        items = {key: _update_in_place(target.get(key), value) for key, value in source.items()}
        target.clear()
        target.update(items)
    elif isinstance(target, set) and type(source) is set:
        target.clear()
        target.update(source)
    else:
        return source
    return target
