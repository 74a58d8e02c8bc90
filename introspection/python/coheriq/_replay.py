# SPDX-License-Identifier: LGPL-2.1-or-later
"""Runs a Python domain's stored call, in a helper process."""

import contextlib
import functools
import importlib
import json
import pickle
import sys
import zlib
from typing import Any

from ._core import REFERENCE, _, native
from ._domain import DomainState, domains
from ._errors import CoheriqError, Unchecked, printable
from ._lazy import Finisher
from ._results import Converter, Opaque
from ._storing import TRAILER_BYTES
from ._workload import Workload

TOLERANCE = 1e-9
# For a call that has an argument in single precision. The core uses it for such a result too.
SINGLE_TOLERANCE = 5e-5
# The program may have taken a few items of an iterator that has no end.
MAX_ITEMS = 100_000


@functools.cache
def _import(module: str) -> None:
    # If this matters, unpickling fails and says so.
    with contextlib.suppress(Exception):
        importlib.import_module(module)


def _find_rules(state: DomainState, candidate: str, is_single: bool) -> tuple[float, Any]:
    """Returns the tolerance and the judge that the domain's workloads have for a candidate."""
    workloads = [arguments for arguments, _origin in state.workloads.values()]
    own = [w for w in workloads if candidate == (w[3][2] or w[3][0])]
    tolerances = [w[2] for w in own or workloads if own or w[3][2] is None] or [TOLERANCE]
    judge = next((w[1] for w in own if w[1] is not None), None)

    if is_single and max(tolerances) > 0:
        return max(*tolerances, SINGLE_TOLERANCE), judge
    return min(tolerances) if own else max(tolerances), judge


class _ResultConverter(Converter):
    """An engine may have a class of its own in place of a container, with other fields."""

    containers: tuple[type, ...] = ()

    def _convert(self, value: Any) -> Any:
        if isinstance(value, self.containers):
            return Opaque(_("It is a container, whose methods are not recorded"))
        return super()._convert(value)


class Replay(Workload):
    """The methods behind the `CoheriqWorkload` of one call. Its size and seed mean nothing."""

    def __init__(self, domain: str, candidate: str, stored: memoryview) -> None:
        state = domains[domain]
        if candidate not in state.candidates:
            raise Unchecked(_("The domain no longer has this candidate"))

        end = len(stored) - TRAILER_BYTES
        start = end - int.from_bytes(stored[end:], "little")
        trailer = json.loads(bytes(stored[start:end]))
        tolerance, judge = _find_rules(state, candidate, trailer["single"])
        description: Any = (candidate, trailer["text"], candidate, [], [], [])
        super().__init__(state.candidates.values(), self._load, judge, tolerance, description)

        self._domain = domain
        self._candidate = state.candidates[candidate]
        self._pickled = stored[:start]
        self._containers = trailer["containers"]
        self._arguments: dict[str, Any] = {}
        self._before: dict[str, Any] | None = None

        # The program had imported these, so they are no part of an engine's start-up.
        self._candidate.load_reference()
        for module in trailer["modules"]:
            _import(module)

    def _load(self, size: int, seed: int) -> Any:
        for name in self._containers:
            if native.find_owner(self._domain, name) != REFERENCE:
                message = _("The engine replaces the container {}, and an argument has one")
                raise Unchecked(message.format(name))

        helper = sys.modules["__main__"]
        sys.modules["__main__"] = sys.modules.get("__mp_main__", helper)
        try:
            args, kwargs = pickle.loads(self._pickled)
        except Exception as error:
            raise Unchecked(_("An argument cannot be restored: {!r}").format(error)) from None
        finally:
            sys.modules["__main__"] = helper

        self._arguments = {printable(str(k)): v for k, v in (*enumerate(args, 1), *kwargs.items())}
        return functools.partial(self._candidate.forwarder, *args, **kwargs)

    def prepare(self, size: int, seed: int) -> None:
        # The earlier arguments go first, since they may be gigabytes.
        self._arguments, self._before, self._result, self._solve = {}, None, None, object
        self._solve = self._load(size, seed)

    def _fingerprint(self, value: Any) -> Any:
        numpy = sys.modules.get("numpy")
        if numpy is not None and type(value) is numpy.ndarray and value.dtype.kind in "biufc":
            return value.shape, value.dtype, zlib.crc32(value.ravel("K").view("B"))
        return Converter(self._tolerance, may_iterate=False).convert(value)

    def get_arguments(self) -> dict[str, Any]:
        """The core calls this before and after a run that it checks."""
        now = {name: self._fingerprint(value) for name, value in self._arguments.items()}
        before, self._before = self._before, now if self._before is None else None
        converter = Converter(self._tolerance, may_iterate=False)
        return {
            name: converter.convert(self._arguments[name])
            for name in before or ()
            if before is not None and before[name] != now[name]
        }

    def run(self) -> None:
        try:
            self._result = None
            self._result = self._solve()
            # Only a checked run searches all of the result for lazy parts.
            if self._before is not None:
                finisher = Finisher(max_items=MAX_ITEMS)
                self._result = finisher.finish(self._result)
                self._lazy_depth = finisher.depth
            elif self._lazy_depth >= 0:
                self._result = Finisher(self._lazy_depth, MAX_ITEMS).finish(self._result)
        except (CoheriqError, MemoryError):
            raise
        except Exception as error:
            self._result = error

    def get_tree(self) -> Any:
        if self._compare is not None:
            return super().get_tree()

        converter = _ResultConverter(self._tolerance, may_iterate=True)
        references = [candidate.reference for candidate in self._candidates]
        converter.containers = tuple(cls for cls in references if isinstance(cls, type))
        return converter.convert(self._result)
