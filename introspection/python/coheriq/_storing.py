# SPDX-License-Identifier: LGPL-2.1-or-later
"""Stores a call's arguments in a recorded program, as docs/recording.md describes."""

import functools
import json
import pickle
import re
import signal
import sys
import tokenize
import traceback
import types
from collections.abc import Callable
from typing import Any

from . import _helper
from ._core import _
from ._domain import domains
from ._errors import printable

MAX_SHOWN = 40
TRAILER_BYTES = 4

# A copy of one of these would stand for the program's own pipe or lock, or draw a warning.
_LIVE_MODULES = ("multiprocessing", "itertools", "threading")
_GUARD = re.compile(r"""^if\W+(__name__\s*==\s*["']__main__|__main__["']\s*==\s*__name__)""", re.M)


class _Unstorable(Exception):
    """Its text is the whole reason."""


def restore_layout(values: Any, strides: tuple[int, ...], is_writable: bool) -> Any:
    """Returns an array of these values with these strides. Recordings refer to this by name."""
    numpy = sys.modules["numpy"]
    reaches = [(length - 1) * stride for length, stride in zip(values.shape, strides, strict=True)]
    memory = numpy.empty(sum(map(abs, reaches)) + values.itemsize, numpy.uint8)
    start = -sum(reach for reach in reaches if reach < 0)

    array = numpy.ndarray(values.shape, values.dtype, memory, start, strides)
    array[...] = values
    array.flags.writeable = is_writable
    return array


class _Pickler(pickle.Pickler):
    """Also notes what a replay must know before it unpickles."""

    def __init__(self, write: Callable[[Any], None], domain: str) -> None:
        super().__init__(types.SimpleNamespace(write=write), protocol=5)
        self.modules: set[str] = set()
        self.containers: set[str] = set()
        self.is_single = False
        self._domain = domain
        self._numpy: Any = sys.modules.get("numpy")

    def reducer_override(self, value: Any) -> Any:
        if isinstance(value, type | types.FunctionType):
            self._note_definition(value)
        elif str(type(value).__module__).partition(".")[0] in _LIVE_MODULES:
            raise TypeError(_("a {} belongs to its process").format(type(value).__name__))

        numpy = self._numpy
        if numpy is not None and isinstance(value, numpy.ndarray | numpy.generic):
            self.is_single |= value.dtype.char in "efF"
            # Pickle would close the gaps, and an engine may treat the two differently.
            if type(value) is numpy.ndarray and not (value.flags.forc or value.dtype.hasobject):
                return restore_layout, (value.copy(), value.strides, value.flags.writeable)

        return NotImplemented

    def _note_definition(self, definition: Any) -> None:
        module = str(definition.__module__)
        if module not in _helper.SCRIPT_NAMES:
            self.modules.add(module)
        elif not _helper.runs_script(self._domain):
            raise TypeError(_("{} is defined in the script").format(definition.__name__))

        for name, candidate in domains[self._domain].candidates.items():
            if isinstance(definition, type) and candidate.reference in definition.__mro__:
                self.containers.add(name)


def _show(value: Any) -> str:
    """Describes an argument briefly, and without running the program's code."""
    cls, numpy = type(value), sys.modules.get("numpy")
    if numpy is not None and cls is numpy.ndarray:
        gaps = "" if value.flags.forc else " " + _("with gaps")
        return f"{value.dtype}[{', '.join(map(str, value.shape))}]{gaps}"
    if cls in (str, bytes):
        return repr(value) if len(value) <= MAX_SHOWN else f"{cls.__name__}[{len(value)}]"
    if cls in (list, tuple) and len(value) <= 4 and set(map(type, value)) <= {int, float}:
        return "[" + ", ".join(map(_show, value)) + "]"
    if cls in (list, tuple, dict, set, bytearray):
        return f"{cls.__name__}[{len(value)}]"
    if cls in (type(None), bool, float, complex) or (cls is int and value.bit_length() <= 64):
        return repr(value)
    if numpy is not None and cls.__module__ == "numpy" and isinstance(value, numpy.number):
        return str(value)
    return value.__name__ if cls in (type, types.FunctionType) else f"<{cls.__name__}>"


@functools.cache
def _is_script_guarded() -> bool:
    try:
        with tokenize.open(str(sys.modules["__main__"].__file__)) as file:
            return _GUARD.search(file.read()) is not None
    except (AttributeError, OSError, SyntaxError, ValueError):
        return False


def _reach_domain(domain: str) -> None:
    """A helper imports a script that defines the domain, which must not run the program again."""
    origin = domains[domain].materialized_by
    is_in_script = origin is not None and origin.module in _helper.SCRIPT_NAMES
    if (is_in_script or _helper.runs_script(domain)) and not _is_script_guarded():
        raise _Unstorable(
            _(
                "The script defines the domain, so a replay would run it again. Move the domain to "
                'a module, or put the rest under “if __name__ == "__main__":”'
            )
        )
    if is_in_script:
        _helper.require_script(domain)


def _came_from_signal(error: Exception) -> bool:
    handlers = [signal.getsignal(number) for number in signal.valid_signals()]
    codes = {getattr(handler, "__code__", None) for handler in handlers}
    return any(frame.f_code in codes for frame, _line in traceback.walk_tb(error.__traceback__))


def store(
    domain: str,
    candidate: str,
    values: tuple[Any, ...],
    keywords: tuple[str, ...] | None,
    write: Callable[[Any], None],
) -> str | Exception | None:
    """Returns why the call cannot be stored, or an exception that is meant for the program."""
    n_positional = len(values) - len(keywords or ())
    args = values[:n_positional]
    kwargs = dict(zip(keywords or (), values[n_positional:], strict=True))

    try:
        _reach_domain(domain)
        if isinstance(domains[domain].candidates[candidate].reference, type):
            raise _Unstorable(_("It makes a container, whose methods are not recorded"))

        pickler = _Pickler(write, domain)
        pickler.dump((args, kwargs))
        shown = [*map(_show, args), *(f"{key}={_show(value)}" for key, value in kwargs.items())]
        trailer = {
            "text": printable(f"{candidate}({', '.join(shown)})"[: 8 * MAX_SHOWN]),
            "modules": sorted(pickler.modules),
            "containers": sorted(pickler.containers),
            "single": pickler.is_single,
        }
        encoded = json.dumps(trailer).encode()
        write(encoded + len(encoded).to_bytes(TRAILER_BYTES, "little"))
    except _Unstorable as error:
        return str(error)
    except Exception as error:
        if _came_from_signal(error):
            return error
        # Addresses would make each reason a new one.
        cause = re.sub(r" at 0x[0-9a-f]+", "", str(error) or type(error).__name__)
        return printable(_("An argument cannot be stored: {}").format(cause))
    return None
