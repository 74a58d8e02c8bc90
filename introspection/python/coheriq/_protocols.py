# SPDX-License-Identifier: LGPL-2.1-or-later
"""Makes NumPy's ufuncs and functions write an engine's array, and not just a copy of it."""

import contextlib
import functools
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

import numpy
from numpy.typing import NDArray

# The functions that write their first argument, and that argument's name.
_WRITERS = {
    "copyto": "dst",
    "fill_diagonal": "a",
    "nan_to_num": "x",
    "place": "arr",
    "put": "a",
    "put_along_axis": "arr",
    "putmask": "a",
}

# The functions that give views of an ndarray, but would begin by copying anything else.
_VIEWERS = {
    "apply_along_axis",
    "atleast_1d",
    "atleast_2d",
    "atleast_3d",
    "broadcast_arrays",
    "einsum",
    "expand_dims",
    "fliplr",
    "flipud",
    "matrix_transpose",
    "ravel",
    "real_if_close",
    "rot90",
    "sliding_window_view",
}

_MODULES = ("numpy", "numpy.lib.stride_tricks")
_NDARRAY = numpy.empty(0)


class WriteThrough:
    """The base of what NumPy can write only by way of `_updating`."""

    __slots__ = ()

    def _updating(self) -> contextlib.AbstractContextManager[NDArray[Any]]:
        """Gives a writable ndarray, whose elements are the array's afterwards."""
        raise NotImplementedError

    def __array_ufunc__(self, ufunc: Any, method: Any, *inputs: Any, **options: Any) -> Any:
        outputs = options.get("out", ())
        # ufunc.at writes its first input.
        with _Twins.of(inputs[:1] if method == "at" else outputs) as twins:
            for name, value in options.items():
                options[name] = twins.on_host(value)
            return twins.restore(getattr(ufunc, method)(*map(twins.on_host, inputs), **options))

    def __array_function__(self, func: Any, types: Iterable[type], args: Any, kwargs: Any) -> Any:
        name = func.__name__ if func.__module__ in _MODULES else None
        written = [kwargs.get("out")]
        if name in _WRITERS and (name != "nan_to_num" or not _copies(*args, **kwargs)):
            written.append(args[0] if args else kwargs.get(_WRITERS[name]))

        # Another library's arrays take their turn, and know only NumPy's.
        is_foreign = not all(issubclass(kind, numpy.ndarray | WriteThrough) for kind in types)
        if is_foreign or any(isinstance(target, WriteThrough) for target in written):
            return call_writing(written, func, args, kwargs)

        if name in _VIEWERS:
            args = tuple(_view(x) if isinstance(x, WriteThrough) else x for x in args)
        return _NDARRAY.__array_function__(func, (), args, kwargs)


def call_writing(written: Sequence[object], function: Any, args: Any, options: Any) -> Any:
    """Calls a function that knows only ndarrays, and writes those arguments that are `written`."""
    with _Twins.of(written) as twins:
        plain = [twins.on_host(value) for value in args]
        named = {key: twins.on_host(value) for key, value in options.items()}
        return twins.restore(function(*plain, **named))


def accepting_out(method: Any) -> Any:
    """Wraps a method of ndarray, so that its `out` may be an engine's array."""

    @functools.wraps(method)
    def wrapper(*args: Any, **options: Any) -> Any:
        if isinstance(options.get("out"), WriteThrough):
            return call_writing([options["out"]], method, args, options)
        return method(*args, **options)

    return wrapper


def _view(array: Any) -> Any:
    return array[...]


def _copies(x: object, copy: bool = True, *args: object, **options: object) -> bool:
    """Takes the arguments of `nan_to_num`."""
    return copy


class _Twins:
    """The ndarrays that stand for the arrays that one call of NumPy's writes."""

    def __init__(self) -> None:
        self._pairs: list[tuple[WriteThrough, NDArray[Any]]] = []

    @classmethod
    @contextlib.contextmanager
    def of(cls, targets: Sequence[object]) -> Iterator["_Twins"]:
        twins = cls()
        with contextlib.ExitStack() as stack:
            for target in targets:
                if isinstance(target, WriteThrough):
                    twins._pairs.append((target, stack.enter_context(target._updating())))
            yield twins

    def on_host(self, value: Any) -> Any:
        if type(value) in (tuple, list):
            return type(value)(map(self.on_host, value))
        for target, twin in self._pairs:
            if value is target:
                return twin
        return numpy.asarray(value) if isinstance(value, WriteThrough) else value

    def restore(self, result: Any) -> Any:
        if type(result) is tuple:
            return tuple(map(self.restore, result))
        return next((target for target, twin in self._pairs if result is twin), result)
